package plan

import (
	"bytes"
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/identity"
	"github.com/netbird-operator/netbird-operator/internal/names"
	"github.com/netbird-operator/netbird-operator/internal/problem"
)

const (
	// heartbeatPeriod is how often identities that have not changed are vouched for.
	heartbeatPeriod = 5 * time.Minute
	// maxIdentitiesSize leaves room for the time.
	maxIdentitiesSize = corev1.MaxSecretSize - 1024
)

var identityCollections = []account.Collection{account.Peers, account.Users, account.Groups}

// publishIdentities goes by the rows as last seen, and says how old they are. So a person who is
// blocked is refused even while the peers cannot be listed, and an outage never renews the hour.
func (c *proxyPlanner) publishIdentities() error {
	if err := CheckChild(c.observed.Identities, c.proxy); err != nil {
		return err
	}
	if c.p.allowed.checkDNSLabels(true) != nil {
		// The key says why. A namespace that may not run a proxy learns nothing.
		return c.saveIdentities(identity.Encode(nil), time.Time{})
	}
	listedAt := c.p.in.Now
	for _, collection := range identityCollections {
		c.p.view.Require(collection, c.p.in.StartedAt.Add(-heartbeatPeriod))
		listedAt = slices.MinFunc([]time.Time{listedAt, c.p.view.ReadAt(collection)}, time.Time.Compare)
	}
	if listedAt.IsZero() {
		return c.dropOldToken()
	}
	peers := c.listCallers()
	encoded, kept := encodeWithin(peers, maxIdentitiesSize)
	if err := c.saveIdentities(encoded, listedAt); err != nil || kept == len(peers) {
		return err
	}
	return problem.Stalled(v1alpha1.ReasonTooManyIdentities,
		"not all peers fit in the 1 MiB of Secret %s, so some are refused: those without a user first, then the newest. "+
			"Publish fewer, by naming the groups that need the proxy in the Namespace's annotation %s",
		names.ProxyIdentities(c.proxy.Name), v1alpha1.AllowedSourceGroupsAnnotation)
}

// encodeWithin leaves out as many of the last peers as it must.
func encodeWithin(peers []identity.Peer, limit int) (encoded []byte, kept int) {
	for kept = len(peers); ; kept = min(kept*limit/len(encoded), kept*99/100) {
		if encoded = identity.Encode(peers[:kept]); len(encoded) <= limit {
			return encoded, kept
		}
	}
}

// listCallers returns people before machines, and each by age.
func (c *proxyPlanner) listCallers() []identity.Peer {
	naming := ptr.Deref(c.proxy.Status.Identity, v1alpha1.ProxyIdentity{})
	groups := c.visibleGroups(naming.GroupPrefix)
	users := map[string]account.User{}
	for _, user := range c.p.view.Users().All() {
		users[user.ID] = user
	}
	var people, machines []identity.Peer
	c.rereadIfAsked(account.Peers)
	for _, peer := range c.p.view.Peers().All() {
		if peer.LoginExpired || peer.ApprovalRequired || slices.Contains(peer.Groups, c.proxy.Status.GroupID) {
			continue
		}
		caller, visible := identity.Peer{Addresses: addressesOf(peer)}, false
		for _, id := range peer.Groups {
			group, listed := groups[id]
			if !listed {
				c.rereadIfAsked(account.Groups)
			}
			if visible = visible || group.admits; group.name != "" {
				caller.Groups = append(caller.Groups, group.name)
			}
		}
		// NetBird lists them in any order.
		slices.Sort(caller.Groups)
		caller.Groups = slices.Compact(caller.Groups)
		switch caller.User = userName(users[peer.UserID], naming.User); {
		case !visible:
		case peer.UserID == "":
			caller.User = identity.MachinePrefix + peer.ID
			machines = append(machines, caller)
		case caller.User == "":
			c.rereadIfAsked(account.Users)
		default:
			people = append(people, caller)
		}
	}
	return append(people, machines...)
}

func addressesOf(peer account.Peer) (addresses []netip.Addr) {
	for _, text := range []string{peer.IP, peer.IPv6} {
		if parsed, err := netip.ParseAddr(text); err == nil {
			addresses = append(addresses, parsed)
		}
	}
	return addresses
}

// userName is empty for a person who is to be refused.
func userName(user account.User, naming v1alpha1.UserNaming) string {
	name := user.ID
	if naming == v1alpha1.UserByEmail {
		name = user.Email
	}
	if user.Blocked || user.PendingApproval || !identity.IsSafeName(name) || strings.HasPrefix(name, identity.MachinePrefix) {
		return ""
	}
	return name
}

// visibleGroup is what a namespace learns through a group.
type visibleGroup struct {
	// name is empty if the group is not passed on.
	name string
	// admits says that its peers are published.
	admits bool
}

// visibleGroups keeps a limited namespace from reading the account's directory: it learns only of
// the groups that it may grant access to, and of their peers.
func (c *proxyPlanner) visibleGroups(prefix string) map[string]visibleGroup {
	groups := map[string]visibleGroup{}
	var firstExceeded error
	for _, group := range c.p.view.Groups().All() {
		exceeded := c.p.allowed.limits.CheckSource(group.Name)
		visible := visibleGroup{admits: exceeded == nil || c.p.settings.WarnOnly}
		if name := prefix + group.Name; visible.admits && identity.IsSafeName(group.Name) && identity.IsSafeName(name) {
			visible.name = name
		}
		groups[group.ID], firstExceeded = visible, cmp.Or(firstExceeded, exceeded)
	}
	if firstExceeded != nil && c.p.settings.WarnOnly {
		c.p.warn(v1alpha1.ReasonWouldBeRefused, "every peer and group is passed on only because of --tenancy=warn: %v", firstExceeded)
	}
	return groups
}

// rereadIfAsked serves a pod's request for a listing, once its turn has come.
func (c *proxyPlanner) rereadIfAsked(collection account.Collection) {
	switch reread := (Reread{Collection: collection, Since: c.observed.RequestDueAt}); {
	case reread.Since.IsZero(), slices.Contains(c.p.result.Rereads, reread):
	case reread.Since.After(c.p.in.Now):
		c.p.runAgainAt(reread.Since)
	case !c.p.view.ReadAt(collection).After(reread.Since):
		c.p.result.Rereads = append(c.p.result.Rereads, reread)
	}
}

// saveIdentities writes the Secret whole, so that the token of NetBird's own operator goes from it.
func (c *proxyPlanner) saveIdentities(encoded []byte, listedAt time.Time) error {
	live := c.observed.Identities
	vouchedAt, _ := time.Parse(time.RFC3339, string(live.Data[identity.ListedAtKey]))
	listedAt = listedAt.Truncate(time.Second)
	heartbeatAt := vouchedAt.Add(heartbeatPeriod)
	// A time ahead of the listing's would vouch for what nobody has seen.
	renew := !c.p.in.Now.Before(heartbeatAt) && listedAt.After(vouchedAt) || vouchedAt.After(listedAt)
	if !renew && len(live.Data) == 2 && bytes.Equal(live.Data[identity.PeersKey], encoded) && c.isAdopted(live) {
		if heartbeatAt.After(c.p.in.Now) {
			c.p.runAgainAt(heartbeatAt)
		}
		return nil
	}
	return c.saveSecret(map[string][]byte{identity.PeersKey: encoded, identity.ListedAtKey: []byte(listedAt.UTC().Format(time.RFC3339))})
}

// dropOldToken does not wait for NetBird. Pods that use the token have it in their environment.
func (c *proxyPlanner) dropOldToken() error {
	if live := c.observed.Identities; exists(live) && live.Data[identity.ListedAtKey] == nil && (len(live.Data) > 0 || !c.isAdopted(live)) {
		return c.saveSecret(nil)
	}
	return nil
}

func (c *proxyPlanner) isAdopted(secret *corev1.Secret) bool {
	return metav1.IsControlledBy(secret, c.proxy) && secret.Labels[names.ManagedByLabel] == names.Operator
}

func (c *proxyPlanner) saveSecret(data map[string][]byte) error {
	next := c.observed.Identities.DeepCopy()
	next.Namespace, next.Name, next.Data = c.proxy.Namespace, names.ProxyIdentities(c.proxy.Name), data
	for name, value := range c.p.settings.childLabels() {
		metav1.SetMetaDataLabel(&next.ObjectMeta, name, value)
	}
	// It would hold a copy of the token.
	delete(next.Annotations, corev1.LastAppliedConfigAnnotation)
	owner := metav1.NewControllerRef(c.proxy, v1alpha1.GroupVersion.WithKind(KindOf(c.proxy)))
	next.OwnerReferences = append(slices.DeleteFunc(next.OwnerReferences, func(other metav1.OwnerReference) bool { return other.Kind == owner.Kind }), *owner)
	return c.p.changeChild(next.Name, ChildChange{Live: c.observed.Identities, Save: next})
}
