package preview

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/gateway"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
	"github.com/netbird-operator/netbird-operator/internal/simulate/schema"
)

// Declare applies objects as kubectl would, and returns the edits that the API server would refuse.
func (p *Preview) Declare(objects []input.Object) (refusals error) {
	edited := map[simulate.Key]bool{}
	for _, declared := range objects {
		object := withOwnFinalizer(declared.DeepCopyObject().(plan.Object))
		if p.offline {
			// No id exists in an account that is made up.
			delete(object.GetAnnotations(), v1alpha1.AdoptAnnotation)
		}
		if namespace, isNamespace := object.(*corev1.Namespace); isNamespace {
			metav1.SetMetaDataLabel(&namespace.ObjectMeta, corev1.LabelMetadataName, namespace.Name)
			p.forgetMadeUp(namespace)
		}
		previous := p.Cluster.Object(simulate.KeyOf(object))
		if route, isRoute := object.(*gatewayv1.HTTPRoute); isRoute {
			edited[simulate.KeyOf(route)] = previous == nil && len(route.Status.Parents) == 0 || previous != nil && !simulate.HasSameSpec(route, previous)
		}
		if previous != nil {
			if !p.offline {
				keepClass(object, previous)
			}
			refusals = errors.Join(refusals, keepHandEdits(object, previous), checkEdit(declared, previous))
			// What was made for a Service or a route is handed over to whoever declares it.
			if _, isResource := previous.(*v1alpha1.NetworkResource); !isResource {
				object.SetOwnerReferences(previous.GetOwnerReferences())
			}
		}
		p.Cluster.Apply(object)
	}
	p.assumeNamespaces()
	p.assumeAccepted(edited)
	return refusals
}

// withOwnFinalizer drops the others, which are taken to let go.
func withOwnFinalizer(object plan.Object) plan.Object {
	object.SetFinalizers(slices.DeleteFunc(slices.Clone(object.GetFinalizers()), func(name string) bool { return name != names.Finalizer(plan.KindOf(object)) }))
	return object
}

func fieldsOf(object plan.Object) (*unstructured.Unstructured, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	delete(fields, "status")
	return &unstructured.Unstructured{Object: fields}, err
}

func checkEdit(declared input.Object, previous plan.Object) error {
	own := schema.Of(plan.KindOf(previous))
	if own == nil || simulate.HasSameSpec(declared.Object, previous) {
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

// Declared returns the objects that nothing made on behalf of another.
func (p *Preview) Declared() (objects []plan.Object) {
	for _, blank := range kube.DeclaredKinds() {
		for _, object := range p.Cluster.Objects(plan.KindOf(blank)) {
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
		p.Cluster.Delete(simulate.KeyOf(object))
	}
	p.assumeNamespaces()
}

// Serves says whether the operator acts on an object. Most Services and many routes are none of its business.
func (p *Preview) Serves(object plan.Object) bool {
	switch object := object.(type) {
	case v1alpha1.Object:
		return true
	case *corev1.Service:
		return expose.IsAnnotated(object) || expose.HasOurClass(object)
	case *gatewayv1.Gateway:
		return gateway.ServesClass(string(object.Spec.GatewayClassName))
	case *networkingv1.Ingress:
		return p.Selects(hostname.ClassOf(object))
	case *gatewayv1.HTTPRoute:
		return p.hasOurParent(object, object.Spec.ParentRefs) || p.hasSelectedParent(object)
	case *gatewayv1.TCPRoute:
		return p.hasOurParent(object, object.Spec.ParentRefs)
	default:
		return false
	}
}

func (p *Preview) hasOurParent(route plan.Object, parents []gatewayv1.ParentReference) bool {
	return slices.ContainsFunc(parents, func(parent gatewayv1.ParentReference) bool {
		gateway := p.Get("Gateway", string(ptr.Deref(parent.Namespace, gatewayv1.Namespace(route.GetNamespace()))), string(parent.Name))
		return gateway != nil && p.Serves(gateway)
	})
}
