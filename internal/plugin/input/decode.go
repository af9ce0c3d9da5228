package input

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/simulate/schema"
)

// decode returns no object for a kind that does not matter here.
func decode(source manifests.Object, namespace string) (plan.Object, []Mistake) {
	blank, mistake := blankFor(source)
	if blank == nil || mistake != nil {
		return nil, mistake
	}
	if namespace = cmp.Or(source.Namespace, namespace); !kube.IsNamespaced(blank) {
		namespace = ""
	}
	blank.SetNamespace(namespace)
	blank.SetName(source.Name)
	var header metav1.PartialObjectMetadata
	fields := &unstructured.Unstructured{}
	if err := cmp.Or(json.Unmarshal(source.JSON, &header), utiljson.Unmarshal(source.JSON, &fields.Object)); err != nil {
		return blank, []Mistake{{Line: source.Line("metadata"), Message: manifests.DescribeMistype(err).Error(), Fix: "correct it. Labels and annotations are text, so put numbers, true and false in quotes"}}
	}
	// What the cluster filled in is dropped, so that its own output can be read.
	metadata := metav1.ObjectMeta{Namespace: namespace, Name: header.Name, Labels: header.Labels, Annotations: header.Annotations}
	delete(fields.Object, "status")
	refusals := validation.ValidateObjectMeta(&metadata, namespace != "", validation.NameIsDNSSubdomain, field.NewPath("metadata"))
	if own := schema.Of(source.Kind); own != nil {
		refusals = append(refusals, own.Admit(fields)...)
	}
	mistakes := plan.Each(refusals, func(refusal *field.Error) Mistake { return Refusal(source, refusal) })
	if source.Repeated != nil {
		mistakes = append(mistakes, Mistake{Line: source.LineOf(source.Repeated), Message: source.Repeated.Error(), Fix: "write each key once"})
	}
	fields.Object["metadata"], _ = runtime.DefaultUnstructuredConverter.ToUnstructured(&metadata)
	if err := fill(blank, fields); err != nil && len(mistakes) == 0 {
		path, _, _ := strings.Cut(err.Error(), ":")
		mistakes = append(mistakes, Mistake{Line: source.Line(path), Message: err.Error(), Fix: "correct the value", ofValue: true})
	}
	return blank, mistakes
}

func fill(blank plan.Object, fields *unstructured.Unstructured) error {
	encoded, err := json.Marshal(fields.Object)
	return cmp.Or(err, manifests.DescribeMistype(utiljson.Unmarshal(encoded, blank)))
}

// Refusal words what the API server would answer.
func Refusal(source manifests.Object, refusal *field.Error) Mistake {
	path := strings.TrimPrefix(refusal.Field, "<nil>")
	mistake := Mistake{File: source.File, Line: source.Line(path), Message: strings.TrimPrefix(path+": "+strings.TrimSuffix(refusal.ErrorBody(), "."), ": ")}
	explain := "kubectl explain --api-version=" + source.APIVersion + " " + strings.ToLower(source.Kind)
	switch {
	case refusal.Detail == schema.UnknownField:
		mistake.Message, mistake.Fix = path+": "+refusal.Detail, "correct its spelling or its indentation, or remove it. "+explain+" --recursive lists the fields"
	case refusal.Type == field.ErrorTypeRequired:
		mistake.Fix = "add " + path
	default:
		mistake.Fix, mistake.ofValue = "change "+cmp.Or(path, "the object")+" as the message says", true
	}
	return mistake
}

var declaredKinds = kube.DeclaredKinds()

func blankFor(source manifests.Object) (plan.Object, []Mistake) {
	group, _, _ := strings.Cut(source.APIVersion, "/")
	for _, blank := range declaredKinds {
		kind := plan.KindOf(blank)
		switch blank.(type) {
		case v1alpha1.Object:
			if !source.Means(kind) {
				continue
			}
			if err := source.CheckType(v1alpha1.GroupVersion.String(), kind); err != nil {
				return plan.BlankOf(blank), []Mistake{{Message: err.Error(), Fix: "write apiVersion: " + v1alpha1.GroupVersion.String() + " and kind: " + kind}}
			}
			return plan.BlankOf(blank), nil
		case *corev1.Namespace, *corev1.Service:
			if source.Kind == kind && source.APIVersion == "v1" {
				return plan.BlankOf(blank), nil
			}
		case *networkingv1.Ingress:
			if source.Kind == kind && source.APIVersion == networkingv1.SchemeGroupVersion.String() {
				return plan.BlankOf(blank), nil
			}
		default:
			if source.Kind == kind && group == gatewayv1.GroupName {
				return plan.BlankOf(blank), nil
			}
		}
	}
	if group != v1alpha1.GroupVersion.Group {
		return nil, nil
	}
	fix := "correct the kind. kubectl api-resources --api-group=netbird.io lists them"
	if slices.Contains(kinds.Unserved, (&metav1.TypeMeta{APIVersion: source.APIVersion, Kind: source.Kind}).GroupVersionKind()) {
		fix = "replace it with the output of kubectl netbird convert"
	}
	return nil, []Mistake{{Message: fmt.Sprintf("the operator does not serve the kind %q", source.Kind), Fix: fix}}
}
