package why

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/target"
)

// publishedTarget is one hostname that NetBird's reverse proxy serves.
type publishedTarget struct {
	*survey
	// published is a PublishedRoute, or under PerHost the controller's NetworkResource, and then perHost is set.
	published v1alpha1.Object
	perHost   *v1alpha1.HostnameStatus
	title     string
	// proxy is nil unless this cluster runs it.
	proxy   *v1alpha1.ReverseProxy
	service v1alpha1.PublishedService
	// backends are none if the HTTPRoute may not be read.
	backends []*evidence
}

// readPublished takes the first hostname if none is given.
func (s *survey) readPublished(ctx context.Context, published *v1alpha1.PublishedRoute, hostname string) (destination, error) {
	if err := s.readAlso(ctx, account.ProxyServices); err != nil {
		return nil, err
	}
	t := &publishedTarget{survey: s, published: published, title: "HTTPRoute " + kube.Key(published)}
	if i := slices.IndexFunc(published.Status.Services, func(each v1alpha1.PublishedService) bool {
		return strings.EqualFold(cmp.Or(hostname, each.Hostname), each.Hostname)
	}); i >= 0 {
		t.service = published.Status.Services[i]
	}
	stored, declared := &unstructured.Unstructured{}, gatewayv1.HTTPRoute{}
	stored.SetAPIVersion(gatewayv1.GroupVersion.String())
	stored.SetKind(target.RouteKind)
	if _, err := ifPermitted(stored, client.IgnoreNotFound(s.cluster.Get(ctx, client.ObjectKeyFromObject(published), stored))); err != nil {
		return nil, err
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, &declared); err != nil {
		return nil, err
	}
	for _, rule := range declared.Spec.Rules {
		for _, ref := range rule.BackendRefs {
			backend := &evidence{
				Service: types.NamespacedName{Namespace: string(ptr.Deref(ref.Namespace, gatewayv1.Namespace(published.Namespace))), Name: string(ref.Name)},
				port:    Port{Number: ptr.Deref(ref.Port, 0)},
			}
			if _, err := s.routed(ctx, backend); err != nil {
				return nil, err
			}
			t.backends = append(t.backends, backend)
		}
	}
	return t, t.readReverseProxy(ctx)
}

// chain shows the worst backend. NetBird lets its proxy in without a policy.
func (t *publishedTarget) chain() ([]Link, []Path) {
	var paths []Path
	for _, backend := range t.backends {
		ways := []Path{{Links: []Link{backend.missingResourceLink()}}}
		for i, resource := range backend.resources.value {
			ways = append(ways[:i], Path{Resource: kube.Key(resource), Links: route{backend, resource}.delivery()})
		}
		best := slices.MinFunc(ways, comparePaths)
		paths = append(paths, Path{best.Resource, append([]Link{backend.serviceLink(), backend.endpointsLink()}, best.Links...)})
	}
	path := Path{Links: []Link{Service.is(Unchecked, "you may not read HTTPRoute %s, which names the backends", kube.Key(t.published))}}
	if len(paths) > 0 {
		path = slices.MaxFunc(paths, comparePaths)
	}
	path.Links = append(path.Links, t.visitorLinks()...)
	shared := []Link{t.routeLink()}
	if t.proxy != nil {
		shared = append(shared, t.reverseProxyLink(t.proxy))
	}
	return shared, []Path{path}
}

func (t *publishedTarget) routeLink() Link {
	enabled, active := t.service.Enabled, health.Ready(t.published)
	if t.account != nil {
		stored, _ := t.account.ProxyServices().Get(t.service.ID)
		enabled, active = stored.Settings.Enabled, stored.State == netbird.ProxyServiceActive
	}
	fix := cmp.Or(health.Failure(t.published), awaitRepair)
	switch {
	case t.perHost != nil && t.perHost.Reason != "" && (!enabled || t.perHost.Reason == v1alpha1.ReasonNoProxy):
		return t.byStatus(refusedHost(*t.perHost), t.published)
	case !enabled:
		return t.byStatus(Route.is(Broken, "%s is not published", t.title).fixedBy("%s", fix), t.published)
	case !active:
		return t.byStatus(Route.is(Suspect, "NetBird's proxy may not serve %s yet", t.service.Hostname).fixedBy("%s", fix), t.published)
	default:
		return t.byStatus(Route.is(OK, "NetBird's proxy serves %s", t.service.Hostname).noting("whether the name leads to the proxy is not tested"), t.published)
	}
}

// visitors returns how the service admits them, and the ids of the groups.
func (t *publishedTarget) visitors() (v1alpha1.RouteAccess, []string) {
	if t.account == nil {
		return t.service.Access, t.service.GroupIDs
	}
	switch stored, _ := t.account.ProxyServices().Get(t.service.ID); {
	case stored.Settings.Private:
		return v1alpha1.RouteAccessPrivate, stored.Groups()
	case stored.IsOpen():
		return v1alpha1.RouteAccessNone, nil
	case stored.Settings.Auth.SSO.Enabled:
		return v1alpha1.RouteAccessSSO, stored.Groups()
	default:
		return v1alpha1.RouteAccessUnchanged, nil
	}
}

func (t *publishedTarget) visitorLinks() []Link {
	mode, ids := t.visitors()
	grant := access.Grant{InForce: access.Yes}
	for _, id := range ids {
		group := t.groups.Resolve("", v1alpha1.GroupReference{ID: id})[0]
		if t.account != nil {
			group.Name = t.judge().Names.GroupName(id)
		}
		grant.From = append(grant.From, group)
	}
	if t.perHost != nil && t.account == nil {
		if grant.From = t.declaredAudience(); t.perHost.Reason != "" {
			return []Link{Policy.is(Unchecked, "%s", t.perHost.Message).noting(giveToken)}
		}
	}
	switch person := t.asker.person; {
	case mode == v1alpha1.RouteAccessNone:
		return []Link{t.byStatus(Policy.is(OK, "it is open to the internet"), t.published)}
	case mode == v1alpha1.RouteAccessPrivate:
		return []Link{t.admission("the peers of", grant, t.asker.groups), t.sourceLink([]access.Grant{grant})}
	case mode != v1alpha1.RouteAccessSSO:
		return []Link{Policy.is(Unchecked, "it asks for what was set in the dashboard, such as a password")}
	case person != nil && (person.Blocked || person.PendingApproval):
		return []Link{t.sourceLink(nil)}
	case len(ids) == 0:
		return []Link{t.byStatus(Policy.is(OK, "lets in every user who signs in"), t.published)}
	case person != nil:
		// A sign-in goes by the person's groups, unlike a policy.
		return []Link{t.admission("those who sign in as members of", grant, append(access.GroupsWith(t.judge().Names, person.AutoGroups), access.Group{Name: netbird.AllGroup}))}
	case t.asker.peer.ID != "":
		return []Link{Policy.is(Unchecked, "it asks people to sign in, whatever their peer: ask with --person")}
	default:
		return []Link{t.admission("those who sign in as members of", grant, t.asker.groups)}
	}
}

func (t *publishedTarget) admission(who string, grant access.Grant, groups []access.Group) Link {
	link := Policy.is(OK, "lets in %s %s", who, access.Names(grant.From))
	switch (access.Question{Groups: groups}).Matches(grant) {
	case access.No:
		link = Policy.is(Broken, "%s, and not %s", link.Detail, t.asker.name).fixedBy("add the group to the annotation %s of %s", v1alpha1.AccessFromAnnotation, t.routeName())
		if warning, open := health.WarningOf(t.published, v1alpha1.ReasonControllerOpen); open {
			link.State = Suspect
			link = link.noting(warning.Message)
		}
	case access.Maybe:
		link = Policy.is(Unchecked, "%s", link.Detail).noting("Kubernetes does not show whether that is the same group", giveToken)
	case access.Yes:
	}
	return t.byStatus(link, t.published)
}

func (t *publishedTarget) routeName() string {
	if t.perHost != nil {
		return t.perHost.Route.String()
	}
	return "the HTTPRoute"
}
