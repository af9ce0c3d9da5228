package gateway

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
	"github.com/netbird-operator/netbird-operator/internal/plan/childspec"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// backendNeed is what the routes want of one Service behind one router.
type backendNeed struct {
	router types.NamespacedName
	// accepted is false while all of them are refused for a fault of their own. Their resource then stays, and none is made.
	accepted bool
	name     string
	groups   []string
	access   []*acv1alpha1.AccessApplyConfiguration
}

// planBackend plans the NetworkResources that routes need for a Service. They share one for each router, and use one that is there anyway.
func planBackend(p *plan.Planner, service *corev1.Service) {
	if plan.IsDeleting(service) {
		// The garbage collector deletes its resources.
		return
	}
	needs, referredTo := needsOf(p, service)
	namesake := &v1alpha1.NetworkResource{}
	nameIsTaken := p.Input.Cluster.Get(plan.KeyOf(service), namesake)
	annotated := expose.Parse(service, p.Settings, namesake)
	var own []*v1alpha1.NetworkResource
	var served []types.NamespacedName
	if annotated.Wanted && annotated.Router.Name != "" {
		served = append(served, types.NamespacedName{Namespace: cmp.Or(annotated.Router.Namespace, service.Namespace), Name: annotated.Router.Name})
	}
	for _, resource := range plan.Find[*v1alpha1.NetworkResource](p.Input.Cluster, resourcesByService, plan.KeyOf(service).String()) {
		switch {
		case annotated.Wanted && resource.Name == service.Name && expose.IsFromRoute(resource):
			// The annotations take it over.
		case expose.IsFromRoute(resource) && expose.IsDeclaredOver(resource):
			expose.HandOver(p, resource)
			return
		case expose.IsFromRoute(resource):
			own = append(own, resource)
		case !plan.IsDeleting(resource):
			served = append(served, resource.RouterKey())
		}
	}
	routers := plan.Each(needs, func(need *backendNeed) string { return need.router.String() })
	paired, leftover := adoption.PairUp(routers, own, func(resource *v1alpha1.NetworkResource) string { return resource.RouterKey().String() }, func(string) string { return "" })
	nameIsFree := !annotated.Wanted && !nameIsTaken
	for i, need := range needs {
		switch {
		case paired[i] != nil:
			applyBackend(p, service, paired[i].Name, need, paired[i])
		case !need.accepted, slices.Contains(served, need.router):
		case nameIsFree:
			nameIsFree = false
			applyBackend(p, service, service.Name, need, &v1alpha1.NetworkResource{})
		default:
			name, live := service.Name+"-route-"+digest.Of(routers[i])[:8], &v1alpha1.NetworkResource{}
			p.Input.Cluster.Get(p.LocalKey(name), live)
			applyBackend(p, service, name, need, live)
		}
	}
	for _, resource := range leftover {
		if isDisposable(resource, referredTo) {
			p.Report(p.ChangeChild(resource.Name, plan.ChildChange{Live: resource}))
		}
	}
}

// isDisposable is false for a resource of NetBird's own operator, which keeps working until its route is put right.
func isDisposable(resource *v1alpha1.NetworkResource, referredTo bool) bool {
	return !plan.IsDeleting(resource) && (resource.Labels[expose.FromRouteLabel] != "" || !referredTo)
}

// needsOf returns one need for each router. ReferredTo says that a route with a parent of ours names the Service, rightly or not.
func needsOf(p *plan.Planner, service *corev1.Service) (needs []*backendNeed, referredTo bool) {
	for _, r := range routesReferringTo(p, service) {
		ports := portsUsedBy(p, r, service)
		for _, parent := range attach(p, r) {
			referredTo = referredTo || plan.Exists(parent.gateway) || parent.unknown != nil
			var inForce *v1alpha1.NetworkResource
			if parent.unknown != nil {
				if inForce = resourceFor(p, service, types.NamespacedName{Namespace: parent.gateway.Namespace}); inForce != nil {
					parent.listeners = []attachedListener{{router: inForce.RouterKey()}}
				}
			}
			for _, listener := range parent.listeners {
				if len(ports) == 0 {
					continue
				}
				i := slices.IndexFunc(needs, func(need *backendNeed) bool { return need.router == listener.router })
				if i < 0 {
					i, needs = len(needs), append(needs, &backendNeed{router: listener.router})
				}
				if parent.refusal == nil {
					addToNeed(p, needs[i], r, service, ports, inForce)
				}
			}
		}
	}
	return needs, referredTo
}

func portsUsedBy(p *plan.Planner, r route, service *corev1.Service) (ports []corev1.ServicePort) {
	for _, rule := range r.rules {
		for _, ref := range rule.backends {
			if r.backendKey(ref) != plan.KeyOf(service) {
				continue
			}
			if found, unresolved := resolveBackend(p, r, ref); unresolved == nil {
				ports = append(ports, found.port)
			}
		}
	}
	return ports
}

// addToNeed adds what a route's annotations ask for. With inForce, it adds only what that has too.
func addToNeed(p *plan.Planner, need *backendNeed, r route, service *corev1.Service, ports []corev1.ServicePort, inForce *v1alpha1.NetworkResource) {
	asked, _ := backendOptionsOf(p, r)
	var opened []v1alpha1.Port
	for _, port := range ports {
		dialled, _ := expose.DialledPorts(service, port, targetPortsOf(p, service))
		opened = expose.AppendNew(opened, dialled)
	}
	if inForce != nil {
		opened = asked.narrowTo(inForce.Spec, opened)
	}
	need.accepted, need.name, need.groups = true, cmp.Or(need.name, asked.name), plan.Sorted(append(need.groups, asked.groups...))
	if len(asked.sources) > 0 && len(opened) > 0 {
		need.access = append(need.access, childspec.Access(asked.sources, opened))
	}
}

func targetPortsOf(p *plan.Planner, service *corev1.Service) []v1alpha1.TargetPort {
	for _, resource := range plan.Find[*v1alpha1.NetworkResource](p.Input.Cluster, resourcesByService, plan.KeyOf(service).String()) {
		if len(resource.Status.TargetPorts) > 0 {
			return resource.Status.TargetPorts
		}
	}
	return nil
}

// backendOptions are what a route's annotations ask of its backends' resources.
type backendOptions struct {
	name string
	// sources get access, and the resources join the groups.
	sources, groups []string
}

// narrowTo drops the groups and the sources that a resource lacks, and returns the ports that all the others have there.
func (o *backendOptions) narrowTo(spec v1alpha1.NetworkResourceSpec, ports []v1alpha1.Port) []v1alpha1.Port {
	opens := func(source string, port v1alpha1.Port) bool {
		return slices.ContainsFunc(spec.Access, func(access v1alpha1.Access) bool {
			return slices.Contains(access.Ports, port) && slices.ContainsFunc(access.From, func(from v1alpha1.Source) bool {
				named := person.SourceNamed(source)
				return from.Name == named.Name && from.Person == named.Person
			})
		})
	}
	o.groups = slices.DeleteFunc(o.groups, func(name string) bool { return !slices.Contains(spec.Groups, v1alpha1.GroupReference{Name: name}) })
	o.sources = slices.DeleteFunc(o.sources, func(source string) bool {
		return !slices.ContainsFunc(ports, func(port v1alpha1.Port) bool { return opens(source, port) })
	})
	return slices.DeleteFunc(ports, func(port v1alpha1.Port) bool {
		return slices.ContainsFunc(o.sources, func(source string) bool { return !opens(source, port) })
	})
}

// backendOptionsOf holds the annotations to the route's own namespace's limits. A resource obeys only its own, which can be another's.
func backendOptionsOf(p *plan.Planner, r route) (asked backendOptions, refusals []string) {
	allowed, err := p.PermissionsOf(r.object.GetNamespace())
	if err != nil {
		return asked, nil
	}
	permitted := func(annotation string, check func(string) error) []string {
		groups := r.listed(annotation)
		if len(groups) > expose.MaxAnnotationEntries {
			groups, refusals = groups[:expose.MaxAnnotationEntries], append(refusals, annotation+" has too many entries, and only the first are used")
		}
		return slices.DeleteFunc(groups, func(group string) bool {
			refusal := allowed.Limit(check(group))
			if refusal != nil {
				refusals = append(refusals, refusal.Error())
			}
			return refusal != nil
		})
	}
	asked.groups = permitted(v1alpha1.GroupsAnnotation, allowed.Limits.CheckMember)
	if !r.isHTTP() {
		asked.sources = permitted(v1alpha1.AccessFromAnnotation, func(entry string) error {
			if person.SourceNamed(entry).Person == "" {
				return allowed.Limits.CheckSource(entry)
			}
			// Only NetBird knows their groups. The policy of a backend in this namespace is held to those.
			for backend := range BackendPorts(r.object) {
				if backend.Namespace != r.object.GetNamespace() {
					return allowed.Limits.CheckPerson(person.Title(person.SourceNamed(entry).Person), []string{netbird.AllGroup})
				}
			}
			return nil
		})
	}
	if asked.name = strings.TrimSpace(r.object.GetAnnotations()[v1alpha1.ResourceNameAnnotation]); utf8.RuneCountInString(asked.name) > expose.MaxResourceName {
		asked.name, refusals = "", append(refusals, v1alpha1.ResourceNameAnnotation+" is too long, so the default name is used")
	} else if asked.name != "" && len(plan.Sorted(plan.TextsOf(backendsOf(r.object)))) > 1 {
		asked.name, refusals = "", append(refusals, v1alpha1.ResourceNameAnnotation+" can name only one resource, and the route has several backends")
	}
	return asked, refusals
}

func applyBackend(p *plan.Planner, service *corev1.Service, name string, need *backendNeed, live *v1alpha1.NetworkResource) {
	if plan.Exists(live) && !expose.IsFromRoute(live) {
		p.Notify(v1alpha1.ReasonChildConflict, "%s exists and is someone else's, so a route cannot use the Service", plan.Describe(live)).WithFix("Delete or rename it")
		return
	}
	origin := "true"
	if expose.IsOldBackend(live) {
		origin = expose.TakenOver
	}
	spec := childspec.ServiceResource(service.Name, need.router, need.name, need.groups).WithAccess(need.access[:min(len(need.access), expose.MaxAnnotationEntries)]...)
	_, err := plan.ApplyChild(p, acv1alpha1.NetworkResource(name, service.Namespace).WithSpec(spec).
		WithLabels(p.Settings.ChildLabels()).WithLabels(map[string]string{expose.FromRouteLabel: origin}), live)
	p.Report(err)
}

// resourceFor returns the NetworkResource through which a router reaches a backend, or nil. A router without a name is any in its namespace.
func resourceFor(p *plan.Planner, service *corev1.Service, router types.NamespacedName) (found *v1alpha1.NetworkResource) {
	for _, resource := range plan.Find[*v1alpha1.NetworkResource](p.Input.Cluster, resourcesByService, plan.KeyOf(service).String()) {
		if key := resource.RouterKey(); key.Namespace == router.Namespace && cmp.Or(router.Name, key.Name) == key.Name && !plan.IsDeleting(resource) && (found == nil || expose.IsFromRoute(resource)) {
			found = resource
		}
	}
	return found
}
