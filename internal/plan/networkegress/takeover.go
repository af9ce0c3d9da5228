package networkegress

import (
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/endpointslice"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

func (e *egressPlanner) besideRouter(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: e.router.Namespace, Name: name}
}

// usesOldForwarder says that the Service leads to the router's pods as NetBird's own operator made them.
func (e *egressPlanner) usesOldForwarder() bool {
	if !IsOldServiceOf(e.service, e.egress) || len(e.slices) == 0 || slices.ContainsFunc(e.slices, func(slice discoveryv1.EndpointSlice) bool {
		return slice.Name == e.sliceName(slice.AddressType)
	}) {
		return false
	}
	deployment := &appsv1.Deployment{}
	e.p.Input.Cluster.Get(e.besideRouter(names.Router(e.router.Name).Child()), deployment)
	return deployment.Annotations[plan.AppliedAnnotation] == ""
}

// isCovered says whether the egress pods can take the traffic over. For a target that cannot be located,
// they must reach everything that the router's pods reach on its ports.
func (e *egressPlanner) isCovered(reach egressReach) bool {
	if len(reach.ports) == 0 || len(reach.open) < len(reach.ports) {
		return false
	}
	if reach.located {
		return true
	}
	routerGroups := e.groupsOfPods(names.Router(e.router.Name), e.router.Status.GroupID)
	ours := e.rulesFrom(reach.groups)
	for destination, theirs := range e.rulesFrom(routerGroups) {
		for _, port := range reach.ports {
			if e.ask(theirs, routerGroups, port).Reaches() != access.No && len(e.ask(ours[destination], reach.groups, port).Granting) == 0 {
				return false
			}
		}
	}
	return e.router.Status.GroupID != "" && e.p.View.IsComplete()
}

func (e *egressPlanner) explainOldForwarder(reach egressReach) error {
	const meanwhile = "the forwarder in the pods of %s carries the traffic "
	if len(reach.ports) == 0 || e.isCovered(reach) {
		return problem.Progressing(v1alpha1.ReasonOldForwarderInUse, meanwhile+"until the egress pods can", plan.Describe(e.router))
	}
	missing, what := slices.DeleteFunc(slices.Clone(reach.ports), reach.open.Open), reach.host
	if !reach.located {
		missing, what = reach.ports, reach.host+", and all else that the router's pods may reach,"
	}
	return problem.Stalled(v1alpha1.ReasonOldForwarderInUse, meanwhile+"until the egress pods may reach %s on %s", plan.Describe(e.router), what, missing).
		WithFix("%s", e.adviceOnPolicy(e.egress.Status.GroupName))
}

// followOldPods keeps the old slices on the router's pods as those are replaced, which nothing else does any more.
func (e *egressPlanner) followOldPods() (err error) {
	pods := slices.DeleteFunc(e.readyPods(names.Router(e.router.Name)), IsOwnPod)
	e.egress.Status.Endpoints = int32(len(pods))
	if len(pods) == 0 {
		return nil
	}
	for i := range e.slices {
		live, desired := &e.slices[i], e.slices[i].DeepCopy()
		if desired.Endpoints = endpointsOf(pods, live.AddressType); !slices.Equal(readyAddresses(live), readyAddresses(desired)) {
			err = errors.Join(err, endpointslice.Save(e.p, live, desired))
		}
	}
	return err
}

func readyAddresses(slice *discoveryv1.EndpointSlice) (addresses []string) {
	for _, endpoint := range slice.Endpoints {
		if ready := endpoint.Conditions.Ready; ready == nil || *ready {
			addresses = append(addresses, endpoint.Addresses...)
		}
	}
	return plan.Sorted(addresses)
}

// IsOwnPod tells a pod of this operator's Deployments from one that merely has their labels, as those of NetBird's own operator do.
func IsOwnPod(pod *corev1.Pod) bool { return pod.Annotations[workload.GroupsHashAnnotation] != "" }

// IsOldServiceOf says that NetBird's own operator made the Service, and that it has not been taken over.
func IsOldServiceOf(service *corev1.Service, egress *v1alpha1.NetworkEgress) bool {
	return isServiceOf(service, egress) && len(service.Spec.Selector) == 0 && service.Annotations[plan.AppliedAnnotation] == ""
}
