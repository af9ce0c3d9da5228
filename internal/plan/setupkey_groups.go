package plan

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

func (k *keyPlanner) resolveGroups() (ids []string, unresolved error) {
	k.p.dependOnGroups()
	// Every peer joins All, and NetBird refuses a key that says so.
	refs := slices.DeleteFunc(slices.Clone(k.key.Spec.AutoGroups), func(ref v1alpha1.GroupReference) bool {
		if ref.Name != "" {
			return ref.Name == netbird.AllGroup
		}
		group, err := k.p.findGroup(ref, k.p.groupsInUse(k.key.Spec.AutoGroups))
		return err == nil && group.Name == netbird.AllGroup
	})
	if ids, unresolved = k.p.resolveGroups(refs, asMember); unresolved == nil {
		return ids, nil
	}
	inUse := k.groupsInNetBird()
	// A router's key keeps the peers' group while the Group is missing, as in a restore: a pod that enrolled without it would never route.
	for _, id := range inUse {
		group, _ := k.p.view.Groups().Get(id)
		router := k.p.routerBehind(group)
		if k.p.settings.owner(v1alpha1.SetupKeyKind, router.Namespace, peerSetOf(account.Marker{Owner: router, Part: group.Marker.Part}).Child()) == k.p.owner && router.Cluster == k.p.owner.Cluster {
			ids = append(ids, id)
		}
	}
	return k.p.keepUnlisted(sorted(ids), inUse, unresolved), unresolved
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
	return k.p.allowed.limitUnlessTrusted(k.p.allowed.limits.CheckEnrolment())
}

func (k *keyPlanner) isOfPeerSet() bool {
	owner := metav1.GetControllerOfNoCopy(k.key)
	return owner != nil && slices.Contains([]string{v1alpha1.NetworkRouterKind, v1alpha1.ClusterProxyKind}, owner.Kind) &&
		k.p.in.Cluster.Declares(k.p.settings.owner(owner.Kind, k.key.Namespace, owner.Name))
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
	refusal := k.p.allowed.checkDNSLabels(key.AllowExtraDNSLabels)
	if wanted.Revoked = key.Revoked || refusal != nil; k.p.in.Suspended {
		k.p.report(refusal)
	}
	if wanted.Revoked != key.Revoked || !key.AutoGroups.Equal(groups) {
		k.p.write(account.Save(key, wanted))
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
		kept, refusals := k.p.keepPermitted(key.AutoGroups, asMember)
		k.p.report(refusals)
		if k.update(key, kept); refusals == nil && key.ID == k.key.Status.SetupKeyID && k.p.wroteInThisPass() {
			k.key.Status.GroupIDs = sorted(kept)
		}
	}
}
