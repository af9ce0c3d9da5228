package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// groupUse is what a group is wanted for, which decides the permissions that it takes.
type groupUse int

const (
	asAudience groupUse = 0
	asSource   groupUse = 1 << iota
	asMember
	// asOpened gives others access to the group's members. It goes with asMember.
	asOpened
)

// permissions answers what one namespace may do.
type permissions struct {
	p      *planner
	limits tenancy.Limits
	labels labels.Set
	// assumesGranted lets pass what lacks only an absent permission.
	assumesGranted bool
}

func (p *planner) permissionsOf(name string) (permissions, error) {
	namespace := &corev1.Namespace{}
	if !p.in.Cluster.Get(types.NamespacedName{Name: name}, namespace) {
		// Going on without its annotations would allow everything.
		return permissions{}, problem.Raced("Namespace %s has not been seen yet", name)
	}
	return permissions{
		p: p, limits: tenancy.LimitsOf(namespace, p.settings.RestrictNamespaces), labels: namespace.Labels,
		assumesGranted: p.in.WasGranted != nil && p.in.WasGranted(p.object),
	}, nil
}

// isTrusted says that the namespace is an administrator's. Whoever can create a router or a proxy there can do all that trust allows.
func (n permissions) isTrusted() bool {
	name, listed, cluster := n.limits.Namespace, n.p.settings.TrustedNamespaces, n.p.in.Cluster
	return !n.limits.Restricted && (slices.Contains(listed, name) || slices.Contains(listed, AllNamespaces) ||
		len(cluster.Find(RoutersByNamespace, name)) > 0 || len(cluster.Find(ProxiesByNamespace, name)) > 0)
}

// limitUnlessTrusted is for what a trusted namespace may do without an annotation.
func (n permissions) limitUnlessTrusted(exceeded error) error {
	if tenancy.IsAbsent(exceeded) && n.isTrusted() {
		return nil
	}
	return n.limit(exceeded)
}

// withdrawing returns a refusal if it takes away what is in force, and nil for an absent permission.
func withdrawing(refusal error) error {
	if tenancy.IsAbsent(refusal) {
		return nil
	}
	return refusal
}

// hold reports an absent permission. What the object has stays, loses what the spec drops, and gains nothing.
func (p *planner) hold(refusal error) {
	p.report(refusal)
	p.in.RevokeOnly = true
}

// limit turns what one of the namespace's limits says into a refusal, or with WarnOnly into a warning.
// Every such limit goes through it. What protects a router does not, and so holds in both modes.
func (n permissions) limit(exceeded error) (refusal error) {
	switch absent, isAbsent := errors.AsType[*tenancy.AbsentError](exceeded); {
	case isAbsent && n.assumesGranted:
		return nil
	case isAbsent && absent.Annotation != "":
		exceeded = problem.Stalled(v1alpha1.ReasonNotPermitted, "%w", exceeded).About(absent.Subject).WithFix("an administrator can allow it with: %s", n.commandToAllow(absent.Annotation))
	case isAbsent && absent.Fix != "":
		exceeded = problem.Stalled(v1alpha1.ReasonNotPermitted, "%w", exceeded).WithFix("%s", absent.Fix)
	}
	if exceeded == nil || !n.p.settings.WarnOnly {
		return notPermitted(exceeded)
	}
	if n.limits.Namespace == n.p.allowed.limits.Namespace {
		n.p.warn(v1alpha1.ReasonWouldBeRefused, "allowed only because of --tenancy=warn: %w", exceeded)
	}
	return nil
}

func (n permissions) check(group account.Group, use groupUse) error {
	if use&asSource != 0 {
		if refusal := n.limit(n.limits.CheckSource(group.Name)); refusal != nil {
			return refusal
		}
	}
	if use&asMember == 0 {
		return nil
	}
	if refusal := n.checkMember(group); refusal != nil || use&asOpened == 0 || group.ID == "" {
		return refusal
	}
	return n.checkOpening(group)
}

// checkOpening lets any namespace open up the groups that it created.
func (n permissions) checkOpening(group account.Group) error {
	exceeded := n.limits.CheckOthersGroup(group.Name)
	if !tenancy.IsAbsent(exceeded) || n.isTrusted() || slices.ContainsFunc(Find[*v1alpha1.Group](n.p.in.Cluster, GroupsByID, group.ID), func(object *v1alpha1.Group) bool {
		return object.Namespace == n.limits.Namespace && originOf(object) == v1alpha1.GroupCreated
	}) {
		return nil
	}
	for _, object := range Find[*v1alpha1.Group](n.p.in.Cluster, GroupsByName, group.Name) {
		// Its status, which says who made the group, can be behind NetBird. That is no reason to call for a person.
		behind := !hasReported(object) || object.Status.GroupID != group.ID && !isTrue(object, v1alpha1.StalledCondition)
		if behind && object.Namespace == n.limits.Namespace && !n.assumesGranted {
			waiting := problem.Progressing(v1alpha1.ReasonGroupNotFound, "waiting for %s", Describe(object))
			waiting.Cause = exceeded
			return waiting
		}
	}
	return n.limit(exceeded)
}

// checkOwning is for a group that the namespace did not create.
func (n permissions) checkOwning(group account.Group) error {
	if refusal := n.checkMember(group); refusal != nil {
		return refusal
	}
	if exceeded := n.limits.CheckOthersGroup(group.Name); tenancy.IsAbsent(exceeded) {
		return n.limitUnlessTrusted(exceeded)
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
