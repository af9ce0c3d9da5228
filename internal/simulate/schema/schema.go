// Package schema does to an object of our kinds what the API server would, with the API server's own libraries.
package schema

import (
	"context"
	"fmt"
	"io/fs"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/config/crd"
)

type Schema struct {
	structure *structuralschema.Structural
	values    validation.SchemaValidator
	rules     func() *cel.Validator
}

var schemas = sync.OnceValue(func() map[string]*Schema {
	byKind := map[string]*Schema{}
	paths, err := fs.Glob(crd.Files, "bases/*.yaml")
	utilruntime.Must(err)
	for _, path := range paths {
		kind, schema, err := load(path)
		if err != nil {
			panic(fmt.Errorf("the built-in %s: %w", path, err))
		}
		byKind[kind] = schema
	}
	return byKind
})

func load(path string) (kind string, _ *Schema, err error) {
	var definition apiextensionsv1.CustomResourceDefinition
	var properties apiextensions.JSONSchemaProps
	content, err := crd.Files.ReadFile(path)
	if err == nil {
		err = yaml.Unmarshal(content, &definition)
	}
	if err == nil {
		err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(definition.Spec.Versions[0].Schema.OpenAPIV3Schema, &properties, nil)
	}
	if err != nil {
		return "", nil, err
	}
	delete(properties.Properties, "status")
	s := &Schema{}
	if s.structure, err = structuralschema.NewStructural(&properties); err != nil {
		return "", nil, err
	}
	s.values, _, err = validation.NewSchemaValidator(&properties)
	s.rules = sync.OnceValue(func() *cel.Validator { return cel.NewValidator(s.structure, true, celconfig.PerCallLimit) })
	return definition.Spec.Names.Kind, s, err
}

// Of returns nil for a kind that is not ours.
func Of(kind string) *Schema { return schemas()[kind] }

func (s *Schema) Default(object *unstructured.Unstructured) {
	defaulting.PruneNonNullableNullsWithoutDefaults(object.Object, s.structure)
	defaulting.Default(object.Object, s.structure)
}

// Admit fills in the defaults of an object without a status, and returns why it would be refused.
func (s *Schema) Admit(object *unstructured.Unstructured) (refusals field.ErrorList) {
	for _, path := range pruning.PruneWithOptions(object.Object, s.structure, true, structuralschema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		refusals = append(refusals, &field.Error{Type: field.ErrorTypeForbidden, Field: path, Detail: UnknownField})
	}
	s.Default(object)
	invalid := validation.ValidateCustomResource(nil, object.Object, s.values)
	invalid = append(invalid, listtype.ValidateListSetsAndMaps(nil, s.structure, object.Object)...)
	if len(invalid) == 0 {
		// The rules count on the types and the sizes.
		invalid, _ = s.rules().Validate(context.Background(), nil, s.structure, object.Object, nil, celconfig.RuntimeCELCostBudget)
	}
	return append(refusals, invalid...)
}

// UnknownField is the detail of a refusal for a field that the kind lacks.
const UnknownField = "unknown field"

// AdmitUpdate returns why an edit would be refused, such as one to a field that cannot change.
func (s *Schema) AdmitUpdate(object, old *unstructured.Unstructured) field.ErrorList {
	refusals, _ := s.rules().Validate(context.Background(), nil, s.structure, object.Object, old.Object, celconfig.RuntimeCELCostBudget)
	return refusals
}
