package audit

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/sidecarprofile"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
)

// namespacesOfPeers returns, by the id of a peer or a group, the namespaces whose pods or keys give it a peer.
func (l *lister) namespacesOfPeers() map[string][]string {
	namespaces := map[string][]string{}
	add := func(namespace string, ids ...string) {
		for _, id := range ids {
			if !slices.Contains(namespaces[id], namespace) {
				namespaces[id] = append(namespaces[id], namespace)
			}
		}
	}
	addPeers := func(namespace string, query account.Query) {
		for _, peer := range l.view.Peers().Find(query) {
			add(namespace, append(slices.Clip(peer.Groups), peer.ID)...)
		}
	}
	everyone := plan.IDsOf(l.view.Groups().Find(account.Named(netbird.AllGroup)))
	for _, key := range preview.Objects[*v1alpha1.SetupKey](l.preview) {
		add(key.Namespace, slices.Concat(key.Status.GroupIDs, everyone)...)
	}
	for _, profile := range preview.Objects[*v1alpha1.SidecarProfile](l.preview) {
		add(profile.Namespace, everyone...)
		addPeers(profile.Namespace, account.NameEndingIn(sidecarprofile.PeerTag(&l.preview.Settings, profile)))
	}
	for _, group := range preview.Objects[*v1alpha1.Group](l.preview) {
		if kind := plan.KindOf(l.preview.Origin(group)); kind == v1alpha1.NetworkRouterKind || kind == v1alpha1.ClusterProxyKind {
			addPeers(group.Namespace, account.UsingGroup(group.Status.GroupID))
		}
	}
	return namespaces
}
