package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// IsReleased says that the operator has let go of an object, which someone else's finalizer can keep for ever.
func IsReleased(object Object) bool {
	return IsDeleting(object) && !slices.Contains(object.GetFinalizers(), names.Finalizer(KindOf(object)))
}

// Untended returns, by namespace, the marked NetBird objects that none of the objects holds to its namespace's limits.
func Untended(settings *Settings, marked []account.Marked, objects []Object) map[string][]account.Marked {
	tending := make(map[account.Owner]Object, len(objects))
	for _, object := range objects {
		if !IsReleased(object) {
			tending[settings.OwnerOf(object)] = object
		}
	}
	untended := map[string][]account.Marked{}
	for _, row := range marked {
		object, tended := tending[row.Owner]
		if zone, isZone := object.(*v1alpha1.DNSZone); isZone {
			// A new DNSZone of the same name can be about another zone.
			tended = zone.Status.ZoneID == row.ID && zone.Spec.Ownership != v1alpha1.OwnershipBorrow
		}
		if !tended && settings.Watches(row.Owner.Namespace) {
			untended[row.Owner.Namespace] = append(untended[row.Owner.Namespace], row)
		}
	}
	return untended
}

// Orphan holds a NetBird object that a namespace left behind to that namespace's limits. It only narrows and
// disables, so that an object which comes back finds everything under its id. The problems say why.
func Orphan(in Input, orphan account.Marked, services ServiceAddresses) Result {
	namespace := orphan.Owner.Namespace
	// Whatever its kind, no rule asks more of the object that is gone than its namespace and name.
	standIn := &v1alpha1.NetworkResource{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: orphan.Owner.Name}}
	p := newPlanner(in, standIn)
	p.owner = orphan.Owner
	o := orphanPlanner{p: p, standIn: standIn, services: services}
	var err error
	if p.allowed, err = p.permissionsOf(namespace); err != nil {
		if !in.Settings.RestrictNamespaces {
			return Result{}
		}
		p.allowed = permissions{p: p, limits: tenancy.Limits{Namespace: namespace, Restricted: true}}
		o.gone = p.allowed.limit(fmt.Errorf("namespace %s does not exist, so --restrict-namespaces allows it nothing", namespace))
	}
	switch {
	case orphan.Collection == account.Resources:
		o.limitResource(orphan.ID)
	case !p.allowed.limits.IsSet():
	case orphan.Collection == account.Policies:
		o.limitPolicy(orphan.ID)
	case orphan.Collection == account.SetupKeys:
		o.limitKey(orphan.ID)
	case orphan.Collection == account.Zones:
		o.limitZone(orphan.ID)
	case orphan.Collection == account.ProxyServices:
		o.limitProxyService(orphan.ID)
	case orphan.Collection == account.Networks:
		o.limitNetwork(orphan.ID)
	}
	p.result.Warnings = slices.DeleteFunc(p.result.Warnings, func(warning *problem.Problem) bool { return warning.Reason != v1alpha1.ReasonWouldBeRefused })
	return p.result
}

type orphanPlanner struct {
	p        *planner
	standIn  *v1alpha1.NetworkResource
	services ServiceAddresses
	// gone refuses everything, also what no annotation is needed for.
	gone error
}

func (o orphanPlanner) limitPolicy(id string) {
	policy, _ := o.p.view.Policies().Get(id)
	if !policy.Grants() {
		return
	}
	rule, refusedGroups := o.p.permittedPartOf(policy.Rules[0])
	refusal := cmp.Or(o.gone, refusedGroups)
	if refusal == nil {
		return
	}
	want := policy.PolicySettings
	if want.Enabled = o.gone == nil && len(rule.Sources) > 0 && (len(rule.Destinations) > 0 || rule.DestinationResource != nil); want.Enabled {
		want.Rules = []netbird.Rule{rule}
	}
	o.p.report(refusal)
	o.p.write(account.Save(policy, policy.With(want)))
}

// limitKey revokes a key that has lost its purpose. NetBird cannot undo that, but a SetupKey that comes back replaces it.
func (o orphanPlanner) limitKey(id string) {
	key, found := o.p.view.SetupKeys().Get(id)
	if !found || key.Revoked || key.State == netbird.KeyExpired {
		return
	}
	kept, refusedGroups := o.p.keepPermitted(key.AutoGroups, asMember)
	refusedKey := cmp.Or(o.gone, o.p.allowed.checkDNSLabels(key.AllowExtraDNSLabels))
	if refusal := cmp.Or(refusedKey, refusedGroups); refusal != nil {
		want := key.WithGroups(kept)
		want.Revoked = refusedKey != nil || len(kept) == 0
		o.p.report(refusal)
		o.p.write(account.Save(key, want))
	}
}

// limitZone disables a zone, and with it its records.
func (o orphanPlanner) limitZone(id string) {
	zone, _ := o.p.view.Zones().Get(id)
	// After a restore, a DNSZone is about its zone before its status says so.
	if !zone.Enabled || slices.ContainsFunc(Find[*v1alpha1.DNSZone](o.p.in.Cluster, ZonesByDomain, strings.ToLower(zone.Domain)), func(object *v1alpha1.DNSZone) bool {
		return o.p.settings.OwnerOf(object) == o.p.owner && object.Spec.Ownership != v1alpha1.OwnershipBorrow && !IsReleased(object)
	}) {
		return
	}
	z := &zonePlanner{p: o.p, zone: &v1alpha1.DNSZone{ObjectMeta: o.standIn.ObjectMeta}, domain: strings.ToLower(zone.Domain)}
	refusal := cmp.Or(o.gone, o.p.allowed.checkDNSName("domain", zone.Domain, true), withdrawing(z.checkNotOthersDomain()))
	if !problem.Is(refusal, v1alpha1.ReasonNotPermitted) {
		return
	}
	want := zone.ZoneSettings
	if want.Enabled = false; o.p.view.IsKnown(account.Groups) {
		// NetBird keeps the ids of deleted groups, and then refuses them.
		want.DistributionGroups = slices.DeleteFunc(slices.Clone(want.DistributionGroups), func(id string) bool { return !o.p.groupExists(id) })
	}
	if o.p.report(refusal); len(want.DistributionGroups) > 0 {
		o.p.write(account.Save(zone, zone.With(want)))
	}
}

// limitNetwork disables a router's entries. They name only its own group, which a namespace has for as long as it exists.
func (o orphanPlanner) limitNetwork(id string) {
	if o.gone == nil {
		return
	}
	network, _ := o.p.view.Networks().Get(id)
	for _, group := range o.p.peerGroupsOf(o.p.owner, network.Marker.GroupID) {
		for _, entry := range o.p.view.Routers().Find(account.UsingGroup(group.ID)) {
			if entry.Enabled && len(entry.PeerGroups) == 1 && o.p.networkHolding(account.Routers, entry.ID) == id {
				want := entry
				want.Enabled = false
				o.p.report(o.gone)
				o.p.write(account.Save(entry, want).In(id))
			}
		}
	}
}
