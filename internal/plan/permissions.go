package plan

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/address"
	"github.com/netbird-operator/netbird-operator/internal/problem"
	"github.com/netbird-operator/netbird-operator/internal/tenancy"
)

// groupUse is what a group is wanted for, which decides the permissions that it takes.
type groupUse int

const (
	asAudience groupUse = 0
	asSource   groupUse = 1 << iota
	asMember
)

// permissions answers what one namespace may do.
type permissions struct {
	p      *planner
	limits tenancy.Limits
	labels labels.Set
}

func (p *planner) permissionsOf(name string) (permissions, error) {
	namespace := &corev1.Namespace{}
	if !p.in.Cluster.Get(types.NamespacedName{Name: name}, namespace) {
		// Going on without its annotations would allow everything.
		return permissions{}, problem.Raced("Namespace %s has not been seen yet", name)
	}
	limits := tenancy.Limits{Namespace: name, Annotations: namespace.Annotations, Restricted: p.settings.RestrictNamespaces}
	return permissions{p: p, limits: limits, labels: namespace.Labels}, nil
}

// limit turns what one of the namespace's limits says into a refusal, or with WarnOnly into a warning.
// Every such limit goes through it. What protects a router does not, and so holds in both modes.
func (n permissions) limit(exceeded error) (refusal error) {
	if exceeded == nil || !n.p.settings.WarnOnly {
		return notPermitted(exceeded)
	}
	if n.limits.Namespace == n.p.allowed.limits.Namespace {
		n.p.warn(v1alpha1.ReasonWouldBeRefused, "allowed only because of --tenancy=warn: %v", exceeded)
	}
	return nil
}

func (n permissions) check(group account.Group, use groupUse) error {
	if use&asSource != 0 {
		if refusal := n.limit(n.limits.CheckSource(group.Name)); refusal != nil {
			return refusal
		}
	}
	if use&asMember != 0 {
		return n.checkMember(group)
	}
	return nil
}

// checkMember keeps a router's group to that router's namespace whatever the annotations say: its
// members receive the router's traffic.
func (n permissions) checkMember(group account.Group) error {
	router := n.p.routerBehind(group)
	here := n.p.settings.owner(v1alpha1.NetworkRouterKind, n.limits.Namespace, "")
	if !router.IsZero() && (router.Cluster != here.Cluster || router.Namespace != here.Namespace) {
		return notPermitted(fmt.Errorf("group %q belongs to %s; only that namespace may own it, join it or open it up", group.Name, router))
	}
	// Anyone can end a name with a marker, so one counts only in the exact name of a group that exists.
	if current, _ := group.MarkedAnew(); !router.IsZero() && group.ID != "" && (group.Marker.IsZero() || current.Name == peerGroupName(peerSetOf(group.Marker), router)) {
		return nil
	}
	exceeded := n.limits.CheckMember(group.Name)
	if exceeded == nil || n.isOwnRoutersGroup(group) {
		return nil
	}
	return n.limit(exceeded)
}

// routerBehind returns the router whose peer group this is, by the markers in NetBird.
func (p *planner) routerBehind(group account.Group) account.Owner {
	if !group.Marker.IsZero() || group.ID == "" {
		return group.Marker.Owner
	}
	if found := p.view.Networks().Find(account.UsingGroup(group.ID)); len(found) > 0 {
		return found[0].Marker.Owner
	}
	return account.Owner{}
}

// isOwnRoutersGroup recognises the group of one of the namespace's routers where markers cannot:
// before it is created, before its takeover, and after a rename in the dashboard.
func (n permissions) isOwnRoutersGroup(group account.Group) bool {
	if marker := account.GroupNamed(group.Name).Marker; marker.Namespace == n.limits.Namespace && n.p.isDeclared(marker) &&
		slices.Contains([]string{v1alpha1.NetworkRouterKind, v1alpha1.ClusterProxyKind}, marker.Kind) && group.Name == peerGroupName(peerSetOf(marker), marker.Owner) {
		return true
	}
	routers := Find[*v1alpha1.NetworkRouter](n.p.in.Cluster, RoutersByNamespace, n.limits.Namespace)
	if slices.ContainsFunc(routers, func(router *v1alpha1.NetworkRouter) bool {
		return group.Name == generatedGroupName(n.p.settings.OwnerOf(router)) || (group.ID != "" && router.Status.GroupID == group.ID)
	}) {
		return true
	}
	return group.ID != "" && strings.HasPrefix(group.Name, routerGroupPrefix) && slices.ContainsFunc(routers, func(router *v1alpha1.NetworkRouter) bool {
		entry, _ := n.p.view.Routers().Get(router.Status.RoutingPeerID)
		return slices.Contains(entry.PeerGroups, group.ID)
	})
}

// checkRouter checks the router's allowedNamespaces.
func (n permissions) checkRouter(router *v1alpha1.NetworkRouter) error {
	if router.Namespace == n.limits.Namespace || router.Spec.AllowedNamespaces == nil {
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(router.Spec.AllowedNamespaces)
	if err != nil {
		return notPermitted(fmt.Errorf("the allowedNamespaces of %s is not a valid selector: %w", Describe(router), err))
	}
	if !selector.Matches(n.labels) {
		return notPermitted(fmt.Errorf("the allowedNamespaces of %s (%s) does not select namespace %s", Describe(router), selector, n.limits.Namespace))
	}
	return nil
}

// checkDNSLabels checks a key's allowExtraDnsLabels.
func (n permissions) checkDNSLabels(allowExtra bool) error {
	if !allowExtra {
		return nil
	}
	return n.limit(n.limits.CheckDNSLabels())
}

// checkDNSName checks a zone's domain or a full-name alias.
func (n permissions) checkDNSName(field, name string, ownRouter bool) error {
	parsed, err := address.Parse(name)
	if err == nil && !parsed.IsDomain() {
		err = fmt.Errorf("%q is an IP, not a name", name)
	}
	if err != nil {
		return invalid(field, err)
	}
	return n.limit(n.limits.CheckAddress(ownRouter, parsed))
}
