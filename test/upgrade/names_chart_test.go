package upgrade

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

const chart = "../../helm/netbird-operator"

func crdNames(t *testing.T) (names []string) {
	g := NewWithT(t)
	helm, err := cluster.Tool("helm")
	g.Expect(err).NotTo(HaveOccurred())
	objects, err := cluster.Decode(outputOf(t, helm, "template", chart, "--set=cluster.name=prod-eu", "--show-only=templates/crds.yaml"))
	g.Expect(err).NotTo(HaveOccurred())
	for _, object := range objects {
		if object.GetKind() != "CustomResourceDefinition" {
			continue
		}
		var crd apiextensionsv1.CustomResourceDefinition
		g.Expect(runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &crd)).To(Succeed())
		kind := crd.Spec.Names
		for _, name := range slices.Concat([]string{crd.Name, kind.Singular}, kind.ShortNames, kind.Categories) {
			names = append(names, fmt.Sprintf("%s is %s and found as %s", kind.Kind, crd.Spec.Scope, name))
		}
		for _, version := range crd.Spec.Versions {
			if version.Served {
				names = append(names, versionNames(kind.Kind+"/"+version.Name, version)...)
			}
		}
	}
	return append(names, provenFormats(t)...)
}

func versionNames(kind string, version apiextensionsv1.CustomResourceDefinitionVersion) []string {
	names := schemaNames(kind, *version.Schema.OpenAPIV3Schema)
	for _, column := range version.AdditionalPrinterColumns {
		names = append(names, kind+" has the column "+column.Name)
	}
	if version.Subresources != nil && version.Subresources.Scale != nil {
		names = append(names, kind+" can be scaled")
	}
	return names
}

// helmValueNames reads the schema, which refuses any value that it does not list.
func helmValueNames(t *testing.T) []string {
	g := NewWithT(t)
	content, err := os.ReadFile(chart + "/values.schema.json")
	g.Expect(err).NotTo(HaveOccurred())
	var schema apiextensionsv1.JSONSchemaProps
	g.Expect(yaml.Unmarshal(content, &schema)).To(Succeed())
	return schemaNames("values", schema)
}

// schemaNames gives a default, each allowed value and being optional a line of its own, since gaining one breaks nobody.
func schemaNames(path string, schema apiextensionsv1.JSONSchemaProps) []string {
	names := []string{strings.TrimSpace(fmt.Sprint(path, " ", schema.Type, " ", schema.Format))}
	for _, allowed := range schema.AnyOf {
		names = append(names, schemaNames(path, allowed)...)
	}
	if schema.Default != nil {
		names = append(names, fmt.Sprintf("%s defaults to %s", path, schema.Default.Raw))
	}
	for _, value := range schema.Enum {
		names = append(names, fmt.Sprintf("%s allows %s", path, value.Raw))
	}
	for name, field := range schema.Properties {
		names = append(names, schemaNames(path+"."+name, field)...)
		if !slices.Contains(schema.Required, name) && strings.Contains(path, ".spec") {
			names = append(names, path+"."+name+" is optional")
		}
	}
	if schema.Items != nil {
		names = append(names, schemaNames(path+"[]", *schema.Items.Schema)...)
	}
	if more := schema.AdditionalProperties; more != nil && more.Schema != nil {
		names = append(names, schemaNames(path+".*", *more.Schema)...)
	}
	return names
}
