package preview

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/simulate/schema"
)

// Declare applies objects as kubectl would, and returns the edits that the API server would refuse.
func (p *Preview) Declare(objects []input.Object) (refusals error) {
	for _, declared := range objects {
		object := declared.DeepCopyObject().(plan.Object)
		if _, isGateway := object.(*gatewayv1.Gateway); p.offline {
			p.Settings.GatewayAPI = p.Settings.GatewayAPI || isGateway
			// No id exists in an account that is made up.
			delete(object.GetAnnotations(), v1alpha1.AdoptAnnotation)
		}
		if previous := p.store.get(keyOf(object)); previous != nil {
			refusals = errors.Join(refusals, keepHandEdits(object, previous), checkEdit(declared, previous))
			object.SetOwnerReferences(previous.GetOwnerReferences())
		}
		if namespace, isNamespace := object.(*corev1.Namespace); isNamespace {
			metav1.SetMetaDataLabel(&namespace.ObjectMeta, corev1.LabelMetadataName, namespace.Name)
			p.madeUpNamespaces = slices.DeleteFunc(p.madeUpNamespaces, func(name string) bool { return name == namespace.Name })
		}
		p.apply(object)
	}
	p.assumeNamespaces()
	return refusals
}

func fieldsOf(object plan.Object) (*unstructured.Unstructured, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	delete(fields, "status")
	return &unstructured.Unstructured{Object: fields}, err
}

func checkEdit(declared input.Object, previous plan.Object) error {
	own := schema.Of(plan.KindOf(previous))
	if own == nil || hasSameSpec(declared.Object, previous) {
		return nil
	}
	next, nextErr := fieldsOf(declared.Object)
	old, oldErr := fieldsOf(previous)
	refusals := errors.Join(nextErr, oldErr)
	for _, refusal := range own.AdmitUpdate(next, old) {
		mistake := input.Refusal(declared.Source, refusal)
		mistake.Object = input.Describe(previous)
		refusals = errors.Join(refusals, mistake)
	}
	return refusals
}

// handManagers edit single fields, which applying a manifest without them leaves alone.
var handManagers = []string{"kubectl-annotate", "kubectl-label", "kubectl-patch", "kubectl-edit"}

// keepHandEdits covers labels, annotations and the fields at the top of the spec.
func keepHandEdits(object, live plan.Object) error {
	type fieldSet map[string]json.RawMessage
	var edited struct {
		Metadata struct {
			Labels      fieldSet `json:"f:labels"`
			Annotations fieldSet `json:"f:annotations"`
		} `json:"f:metadata"`
		Spec fieldSet `json:"f:spec"`
	}
	var found bool
	for _, entry := range live.GetManagedFields() {
		if slices.Contains(handManagers, entry.Manager) && entry.FieldsV1 != nil {
			found = json.Unmarshal(entry.FieldsV1.GetRawBytes(), &edited) == nil
		}
	}
	if !found {
		return nil
	}
	next, nextErr := fieldsOf(object)
	old, oldErr := fieldsOf(live)
	keep := func(set fieldSet, section ...string) {
		for name := range set {
			path := append(slices.Clip(section), name[min(len("f:"), len(name)):])
			_, declared, _ := unstructured.NestedFieldNoCopy(next.Object, path...)
			if value, has, _ := unstructured.NestedFieldNoCopy(old.Object, path...); has && !declared {
				nextErr = errors.Join(nextErr, unstructured.SetNestedField(next.Object, value, path...))
			}
		}
	}
	keep(edited.Metadata.Labels, "metadata", "labels")
	keep(edited.Metadata.Annotations, "metadata", "annotations")
	keep(edited.Spec, "spec")
	return errors.Join(nextErr, oldErr, runtime.DefaultUnstructuredConverter.FromUnstructured(next.Object, object))
}

// assumeNamespaces makes those that are missing, trusted and without limits. Offline, they get the labels that routers select by.
func (p *Preview) assumeNamespaces() {
	labels := map[string]string{}
	for _, router := range Objects[*v1alpha1.NetworkRouter](p) {
		if selector := router.Spec.AllowedNamespaces; selector != nil && p.offline {
			maps.Copy(labels, selector.MatchLabels)
		}
	}
	for _, blank := range kube.DeclaredKinds() {
		for key := range p.store.kinds[plan.KindOf(blank)] {
			if key.Namespace != "" && p.Get("Namespace", "", key.Namespace) == nil {
				labels[corev1.LabelMetadataName], p.madeUpNamespaces = key.Namespace, append(p.madeUpNamespaces, key.Namespace)
				p.apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: key.Namespace, Labels: maps.Clone(labels)}})
			}
		}
	}
}

// Declared returns the objects that nothing made on behalf of another.
func (p *Preview) Declared() (objects []plan.Object) {
	for _, blank := range kube.DeclaredKinds() {
		for _, object := range p.store.list(plan.KindOf(blank)) {
			if metav1.GetControllerOfNoCopy(object) == nil {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// Delete deletes objects as kubectl would. A Namespace only loses its limits, since its objects are judged one by one.
func (p *Preview) Delete(objects []plan.Object) {
	for _, object := range objects {
		if stored := p.store.get(keyOf(object)); stored != nil {
			p.delete(stored)
		}
	}
	p.assumeNamespaces()
}

// Serves says whether the operator acts on an object. Most Services and many routes are none of its business.
func (p *Preview) Serves(object plan.Object) bool {
	switch object := object.(type) {
	case v1alpha1.Object:
		return true
	case *corev1.Service:
		return plan.IsAnnotated(object) || plan.HasOurClass(object)
	case *gatewayv1.Gateway:
		return isOurClass(object.Spec.GatewayClassName)
	case *gatewayv1.HTTPRoute:
		return p.hasOurParent(object, object.Spec.ParentRefs)
	case *gatewayv1.TCPRoute:
		return p.hasOurParent(object, object.Spec.ParentRefs)
	default:
		return false
	}
}

func isOurClass(name gatewayv1.ObjectName) bool {
	return slices.ContainsFunc(plan.GatewayClasses(), func(class *gatewayv1.GatewayClass) bool { return class.Name == string(name) })
}

func (p *Preview) hasOurParent(route plan.Object, parents []gatewayv1.ParentReference) bool {
	return slices.ContainsFunc(parents, func(parent gatewayv1.ParentReference) bool {
		gateway := p.Get("Gateway", string(ptr.Deref(parent.Namespace, gatewayv1.Namespace(route.GetNamespace()))), string(parent.Name))
		return gateway != nil && p.Serves(gateway)
	})
}
