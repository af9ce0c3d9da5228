package setupkey

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
)

func (k *keyPlanner) resolveGroups() (ids []string, unresolved error) {
	k.p.DependOnGroups()
	// Every peer joins All, and NetBird refuses a key that says so.
	refs := slices.DeleteFunc(slices.Clone(k.key.Spec.AutoGroups), func(ref v1alpha1.GroupReference) bool {
		if ref.Name != "" {
			return ref.Name == netbird.AllGroup
		}
		group, err := groupref.Find(k.p, ref, groupref.InUse(k.p, k.key.Spec.AutoGroups))
		return err == nil && group.Name == netbird.AllGroup
	})
	if ids, unresolved = groupref.ResolveAll(k.p, refs, plan.AsMember); unresolved == nil {
		return ids, nil
	}
	inUse := k.groupsInNetBird()
	// A router's key keeps the peers' group while the Group is missing, as in a restore: a pod that enrolled without it would never route.
	for _, id := range inUse {
		group, _ := k.p.View.Groups().Get(id)
		router := k.p.RouterBehind(group)
		if k.p.Settings.Owner(v1alpha1.SetupKeyKind, router.Namespace, plan.PeerSetOf(account.Marker{Owner: router, Part: group.Marker.Part}).Child()) == k.p.Owner && router.Cluster == k.p.Owner.Cluster {
			ids = append(ids, id)
		}
	}
	return groupref.KeepUnlisted(k.p, plan.Sorted(ids), inUse, unresolved), unresolved
}

func (k *keyPlanner) groupsInNetBird() (ids []string) {
	for _, key := range k.own {
		ids = append(ids, key.AutoGroups...)
	}
	return ids
}

// checkEnrolment lets the key of a router's or a proxy's own pods pass, also under --restrict-namespaces.
func (k *keyPlanner) checkEnrolment() error {
	if k.isOfPeerSet() {
		return nil
	}
	return k.p.Allowed.LimitUnlessTrusted(k.p.Allowed.Limits.CheckEnrolment())
}

func (k *keyPlanner) isOfPeerSet() bool {
	owner := metav1.GetControllerOfNoCopy(k.key)
	return owner != nil && slices.Contains([]string{v1alpha1.NetworkRouterKind, v1alpha1.ClusterProxyKind}, owner.Kind) &&
		k.p.Input.Cluster.Declares(k.p.Settings.Owner(owner.Kind, k.key.Namespace, owner.Name))
}

// groupsInForce returns those of the wanted groups that every key has already.
func (k *keyPlanner) groupsInForce(wanted netbird.IDs) []string {
	for _, key := range k.own {
		wanted = wanted.Common(key.AutoGroups)
	}
	return wanted
}

func (k *keyPlanner) setGroups(groups []string) {
	for _, key := range k.own {
		k.update(key, groups)
		if key.ID == k.key.Status.SetupKeyID {
			k.recordGroups(key, groups)
		}
	}
}

// update gives a key the groups. NetBird cannot take extra DNS labels from a key, so one that may not have them is revoked.
func (k *keyPlanner) update(key account.SetupKey, groups []string) {
	wanted := key.WithGroups(groups)
	refusal := k.p.Allowed.CheckDNSLabels(key.AllowExtraDNSLabels)
	if wanted.Revoked = key.Revoked || refusal != nil; k.p.Input.Suspended {
		k.p.Report(refusal)
	}
	if wanted.Revoked != key.Revoked || !key.AutoGroups.Equal(groups) {
		k.p.Write(account.Save(key, wanted))
	}
}

// recordGroups follows the spec as far as the key has, and never an edit in the dashboard: a
// router's pods roll when this changes.
func (k *keyPlanner) recordGroups(key account.SetupKey, wanted []string) {
	switch status := &k.key.Status; {
	case key.AutoGroups.Equal(wanted):
		status.GroupIDs = wanted
	case key.AutoGroups.Within(wanted):
		status.GroupIDs = netbird.IDs(status.GroupIDs).Common(wanted)
	}
}

// enforce takes from a suspended object's keys what its namespace may no longer have.
func (k *keyPlanner) enforce() {
	for _, key := range k.own {
		kept, refusals := groupref.KeepPermitted(k.p, key.AutoGroups, plan.AsMember)
		k.p.Report(refusals)
		if k.update(key, kept); refusals == nil && key.ID == k.key.Status.SetupKeyID && k.p.WroteInThisPass() {
			k.key.Status.GroupIDs = plan.Sorted(kept)
		}
	}
}
