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
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// GroupUse is what a group is wanted for, which decides the permissions that it takes.
type GroupUse int

const (
	AsAudience GroupUse = 0
	AsSource   GroupUse = 1 << iota
	AsMember
	// AsOpened gives others access to the group's members. It goes with AsMember.
	AsOpened
)

// Permissions answers what one namespace may do.
type Permissions struct {
	Planner *Planner
	Limits  tenancy.Limits
	Labels  labels.Set
	// AssumesGranted lets pass what lacks only an absent permission.
	AssumesGranted bool
}

func (p *Planner) PermissionsOf(name string) (Permissions, error) {
	namespace := &corev1.Namespace{}
	if !p.Input.Cluster.Get(types.NamespacedName{Name: name}, namespace) {
		// Going on without its annotations would allow everything.
		return Permissions{}, problem.Raced("Namespace %s has not been seen yet", name)
	}
	return Permissions{
		Planner: p, Limits: tenancy.LimitsOf(namespace, p.Settings.RestrictNamespaces), Labels: namespace.Labels,
		AssumesGranted: p.Input.WasGranted != nil && p.Input.WasGranted(p.Object),
	}, nil
}

// IsTrusted says that the namespace is an administrator's. Whoever can create a router or a proxy there can do all that trust allows.
func (n Permissions) IsTrusted() bool {
	name, listed, cluster := n.Limits.Namespace, n.Planner.Settings.TrustedNamespaces, n.Planner.Input.Cluster
	return !n.Limits.Restricted && (slices.Contains(listed, name) || slices.Contains(listed, AllNamespaces) ||
		len(cluster.Find(RoutersByNamespace, name)) > 0 || len(cluster.Find(ProxiesByNamespace, name)) > 0)
}

// LimitUnlessTrusted is for what a trusted namespace may do without an annotation.
func (n Permissions) LimitUnlessTrusted(exceeded error) error {
	if tenancy.IsAbsent(exceeded) && n.IsTrusted() {
		return nil
	}
	return n.Limit(exceeded)
}

// WithdrawingRefusal returns a refusal if it takes away what is in force, and nil for an absent permission.
func WithdrawingRefusal(refusal error) error {
	if tenancy.IsAbsent(refusal) {
		return nil
	}
	return refusal
}

// HoldGrants reports an absent permission. What the object has stays, loses what the spec drops, and gains nothing.
func (p *Planner) HoldGrants(refusal error) {
	p.Report(refusal)
	p.Input.RevokeOnly = true
}

// Limit turns what one of the namespace's limits says into a refusal, or with WarnOnly into a warning.
// Every such limit goes through it. What protects a router does not, and so holds in both modes.
func (n Permissions) Limit(exceeded error) (refusal error) {
	switch absent, isAbsent := errors.AsType[*tenancy.AbsentError](exceeded); {
	case isAbsent && n.AssumesGranted:
		return nil
	case isAbsent && absent.Annotation != "":
		exceeded = problem.Stalled(v1alpha1.ReasonNotPermitted, "%w", exceeded).About(absent.Subject).WithFix("an administrator can allow it with: %s", n.commandToAllow(absent.Annotation))
	case isAbsent && absent.Fix != "":
		exceeded = problem.Stalled(v1alpha1.ReasonNotPermitted, "%w", exceeded).WithFix("%s", absent.Fix)
	}
	if exceeded == nil || !n.Planner.Settings.WarnOnly {
		return notPermitted(exceeded)
	}
	if n.Limits.Namespace == n.Planner.Allowed.Limits.Namespace {
		n.Planner.Warn(v1alpha1.ReasonWouldBeRefused, "allowed only because of --tenancy=warn: %w", exceeded)
	}
	return nil
}

func (n Permissions) Check(group account.Group, use GroupUse) error {
	if group.Person() != "" && use&AsSource != 0 {
		return n.checkPerson(group, use)
	}
	if use&AsSource != 0 {
		if refusal := n.Limit(n.Limits.CheckSource(group.Name)); refusal != nil {
			return refusal
		}
	}
	if use&AsMember == 0 {
		return nil
	}
	if refusal := n.CheckMember(group); refusal != nil || use&AsOpened == 0 || group.ID == "" {
		return refusal
	}
	return n.checkOpening(group)
}

// checkPerson is for a person's group as a source. While the users have never been listed it refuses nothing, and the plan adds nothing.
func (n Permissions) checkPerson(group account.Group, use GroupUse) error {
	view, groups := n.Planner.View, []string{netbird.AllGroup}
	if n.Limits.CheckPerson(group.Title(), groups) != nil && view.IsKnown(account.Users) && view.IsKnown(account.Peers) && view.IsKnown(account.Groups) {
		person, peers, _ := view.Person(group.Person())
		ids, _ := account.GroupsOf(person, peers)
		for _, id := range ids {
			// Their own group would let one grant justify the next.
			if other, _ := view.Groups().Get(id); other.ID != "" && other.Person() == "" {
				groups = append(groups, other.Name)
			}
		}
		if refusal := n.Limit(n.Limits.CheckPerson(group.Title(), groups)); refusal != nil && !person.Assumed {
			return refusal
		}
	}
	switch {
	case use&AsOpened != 0:
		return n.LimitUnlessTrusted(n.Limits.CheckOthersGroup(group.Title()))
	case use&AsMember != 0:
		return n.Limit(n.Limits.CheckMember(group.Title()))
	default:
		return nil
	}
}

// checkOpening lets any namespace open up the groups that it created.
func (n Permissions) checkOpening(group account.Group) error {
	exceeded := n.Limits.CheckOthersGroup(group.Name)
	if !tenancy.IsAbsent(exceeded) || n.IsTrusted() || slices.ContainsFunc(Find[*v1alpha1.Group](n.Planner.Input.Cluster, GroupsByID, group.ID), func(object *v1alpha1.Group) bool {
		return object.Namespace == n.Limits.Namespace && OriginOf(object) == v1alpha1.GroupCreated
	}) {
		return nil
	}
	for _, object := range Find[*v1alpha1.Group](n.Planner.Input.Cluster, GroupsByName, group.Name) {
		// Its status, which says who made the group, can be behind NetBird. That is no reason to call for a person.
		behind := !HasReported(object) || object.Status.GroupID != group.ID && !IsTrue(object, v1alpha1.StalledCondition)
		if behind && object.Namespace == n.Limits.Namespace && !n.AssumesGranted {
			waiting := problem.Progressing(v1alpha1.ReasonGroupNotFound, "waiting for %s", Describe(object))
			waiting.Cause = exceeded
			return waiting
		}
	}
	return n.Limit(exceeded)
}

// CheckOwning is for a group that the namespace did not create.
func (n Permissions) CheckOwning(group account.Group) error {
	if refusal := n.CheckMember(group); refusal != nil {
		return refusal
	}
	if exceeded := n.Limits.CheckOthersGroup(group.Name); tenancy.IsAbsent(exceeded) {
		return n.LimitUnlessTrusted(exceeded)
	}
	return nil
}

// CheckMember keeps a router's group to that router's namespace whatever the annotations say: its
// members receive the router's traffic.
func (n Permissions) CheckMember(group account.Group) error {
	if person := group.Person(); person != "" {
		return notPermitted(fmt.Errorf("group %q has the devices of %s, and nobody may own it, join it or open it up", group.Name, person))
	}
	router := n.Planner.RouterBehind(group)
	here := n.Planner.Settings.Owner(v1alpha1.NetworkRouterKind, n.Limits.Namespace, "")
	if !router.IsZero() && (router.Cluster != here.Cluster || router.Namespace != here.Namespace) {
		return notPermitted(fmt.Errorf("group %q belongs to %s; only that namespace may own it, join it or open it up", group.Name, router))
	}
	// Anyone can end a name with a marker, so one counts only in the exact name of a group that exists.
	if current, _ := group.WithCurrentMarker(); !router.IsZero() && group.ID != "" && (group.Marker.IsZero() || current.Name == PeerGroupName(PeerSetOf(group.Marker), router)) {
		return nil
	}
	exceeded := n.Limits.CheckMember(group.Name)
	if exceeded == nil || n.isOwnRoutersGroup(group) {
		return nil
	}
	return n.Limit(exceeded)
}

// RouterBehind returns the router whose peer group this is, by the markers in NetBird.
func (p *Planner) RouterBehind(group account.Group) account.Owner {
	if !group.Marker.IsZero() || group.ID == "" {
		return group.Marker.Owner
	}
	if found := p.View.Networks().Find(account.UsingGroup(group.ID)); len(found) > 0 {
		return found[0].Marker.Owner
	}
	return account.Owner{}
}

// isOwnRoutersGroup recognises the group of one of the namespace's routers where markers cannot:
// before it is created, before its takeover, and after a rename in the dashboard.
func (n Permissions) isOwnRoutersGroup(group account.Group) bool {
	if marker := account.GroupNamed(group.Name).Marker; marker.Namespace == n.Limits.Namespace && n.Planner.IsDeclared(marker) &&
		slices.Contains([]string{v1alpha1.NetworkRouterKind, v1alpha1.ClusterProxyKind}, marker.Kind) && group.Name == PeerGroupName(PeerSetOf(marker), marker.Owner) {
		return true
	}
	routers := Find[*v1alpha1.NetworkRouter](n.Planner.Input.Cluster, RoutersByNamespace, n.Limits.Namespace)
	if slices.ContainsFunc(routers, func(router *v1alpha1.NetworkRouter) bool {
		return group.Name == GeneratedGroupName(n.Planner.Settings.OwnerOf(router)) || (group.ID != "" && router.Status.GroupID == group.ID)
	}) {
		return true
	}
	return group.ID != "" && strings.HasPrefix(group.Name, RouterGroupPrefix) && slices.ContainsFunc(routers, func(router *v1alpha1.NetworkRouter) bool {
		entry, _ := n.Planner.View.Routers().Get(router.Status.RoutingPeerID)
		return slices.Contains(entry.PeerGroups, group.ID)
	})
}

func (n Permissions) CheckRouter(router *v1alpha1.NetworkRouter) error {
	if router.Namespace == n.Limits.Namespace || router.Spec.AllowedNamespaces == nil {
		return nil
	}
	selector, err := metav1.LabelSelectorAsSelector(router.Spec.AllowedNamespaces)
	if err != nil {
		return notPermitted(fmt.Errorf("the allowedNamespaces of %s is not a valid selector: %w", Describe(router), err))
	}
	if !selector.Matches(n.Labels) {
		return notPermitted(fmt.Errorf("the allowedNamespaces of %s (%s) does not select namespace %s", Describe(router), selector, n.Limits.Namespace))
	}
	return nil
}

func (n Permissions) CheckDNSLabels(allowExtra bool) error {
	if !allowExtra {
		return nil
	}
	return n.Limit(n.Limits.CheckDNSLabels())
}

// CheckDNSName checks a zone's domain or a full-name alias.
func (n Permissions) CheckDNSName(field, name string, ownRouter bool) error {
	parsed, err := address.Parse(name)
	if err == nil && !parsed.IsDomain() {
		err = fmt.Errorf("%q is an IP, not a name", name)
	}
	if err != nil {
		return Invalid(field, err)
	}
	return n.Limit(n.Limits.CheckAddress(ownRouter, parsed))
}

// OriginOf also reads a status without an origin, where only Own can have come to own a group that it found.
func OriginOf(group *v1alpha1.Group) v1alpha1.GroupOrigin {
	switch {
	case group.Status.Origin != "":
		return group.Status.Origin
	case group.Status.Ownership == v1alpha1.Borrowed, group.Spec.Ownership == v1alpha1.OwnershipOwn:
		return v1alpha1.GroupFound
	default:
		return v1alpha1.GroupCreated
	}
}

// MayTakeDefaultNames is for a name that its namespace does not use yet.
func (n Permissions) MayTakeDefaultNames() bool { return !n.Limits.IsSet() && n.IsTrusted() }
