package clusterproxy

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

const (
	// heartbeatPeriod is how often identities that have not changed are vouched for.
	heartbeatPeriod = 5 * time.Minute
	// maxIdentitiesSize leaves room for the time.
	maxIdentitiesSize = corev1.MaxSecretSize - 1024
)

var identityCollections = []account.Collection{account.Peers, account.Users, account.Groups}

// publishIdentities goes by the rows as last seen, and says how old they are. So a person who is blocked is refused
// even while the peers cannot be listed. An outage lets nobody in, and one of these listings never renews the hour.
func (c *proxyPlanner) publishIdentities() error {
	if err := plan.CheckChild(c.observed.Identities, c.proxy); err != nil {
		return err
	}
	if c.p.Allowed.CheckDNSLabels(true) != nil {
		// The key says why. A namespace that may not run a proxy learns nothing.
		return c.saveIdentities(identity.Encode(nil), time.Time{})
	}
	listedAt := c.p.Input.Now
	for _, collection := range identityCollections {
		c.p.View.Require(collection, c.p.Input.StartedAt.Add(-heartbeatPeriod))
		listedAt = slices.MinFunc([]time.Time{listedAt, c.p.View.ReadAt(collection)}, time.Time.Compare)
	}
	if listedAt.IsZero() {
		return cmp.Or(c.dropOldToken(), c.narrowIdentities())
	}
	admitted, refused := c.listCallers()
	if c.p.MayOnlyRevoke() {
		admitted = c.withinPublished(admitted)
	}
	encoded, kept := encodeWithin(append(admitted, refused...), c.hostnames(), maxIdentitiesSize)
	if err := c.saveIdentities(encoded, listedAt); err != nil || kept >= len(admitted) {
		return err
	}
	return problem.Stalled(v1alpha1.ReasonTooManyIdentities,
		"not all peers fit in the 1 MiB of Secret %s, so some are refused: those without a user first, then the newest", names.ProxyIdentities(c.proxy.Name)).
		WithFix("Publish fewer, by naming the groups that need the proxy in spec.access, or in the Namespace's annotation %s", v1alpha1.AllowedSourceGroupsAnnotation)
}

// encodeWithin leaves out as many of the last peers as it must.
func encodeWithin(peers []identity.Peer, hosts []string, limit int) (encoded []byte, kept int) {
	for kept = len(peers); ; kept = min(kept*limit/len(encoded), kept*99/100) {
		if encoded = identity.Encode(peers[:kept], hosts...); len(encoded) <= limit {
			return encoded, kept
		}
	}
}

// hostnames returns the names of the proxy's peers. Any other name that leads to them may be an attacker's, whose page would then be same-origin.
func (c *proxyPlanner) hostnames() []string {
	label := c.proxy.Spec.ClusterName + workload.ProxyLabelSuffix
	hosts := []string{label}
	// Any peer shows the account's domain, so a new pod need not be listed first.
	for _, peer := range c.p.View.Peers().All() {
		if _, domain, found := strings.Cut(peer.DNSLabel, "."); found && len(hosts) == 1 {
			hosts = append(hosts, label+"."+domain)
		}
	}
	for _, peer := range c.p.View.Peers().Find(account.UsingGroup(c.proxy.Status.GroupID)) {
		hosts = append(append(hosts, peer.DNSLabel), peer.ExtraDNSLabels...)
	}
	for i, host := range hosts {
		hosts[i] = strings.ToLower(strings.TrimSuffix(host, "."))
	}
	return plan.Sorted(slices.DeleteFunc(hosts, func(host string) bool { return host == "" }))
}

// rereadIfAsked serves a pod's request for a listing, once its turn has come.
func (c *proxyPlanner) rereadIfAsked(collection account.Collection) {
	switch reread := (plan.Reread{Collection: collection, Since: c.observed.RequestDueAt}); {
	case reread.Since.IsZero(), slices.Contains(c.p.Result.Rereads, reread):
	case reread.Since.After(c.p.Input.Now):
		c.p.RunAgainAt(reread.Since)
	case !c.p.View.ReadAt(collection).After(reread.Since):
		c.p.Result.Rereads = append(c.p.Result.Rereads, reread)
	}
}

// saveIdentities writes the Secret whole, so that the token of NetBird's own operator goes from it.
func (c *proxyPlanner) saveIdentities(encoded []byte, listedAt time.Time) error {
	live := c.observed.Identities
	vouchedAt, _ := time.Parse(time.RFC3339, string(live.Data[identity.ListedAtKey]))
	listedAt = listedAt.Truncate(time.Second)
	heartbeatAt := vouchedAt.Add(heartbeatPeriod)
	// A time ahead of the listing's would vouch for what nobody has seen.
	renew := !c.p.Input.Now.Before(heartbeatAt) && listedAt.After(vouchedAt) || vouchedAt.After(listedAt)
	if !renew && len(live.Data) == 2 && bytes.Equal(live.Data[identity.PeersKey], encoded) && c.isAdopted(live) {
		if heartbeatAt.After(c.p.Input.Now) {
			c.p.RunAgainAt(heartbeatAt)
		}
		return nil
	}
	return c.saveSecret(map[string][]byte{identity.PeersKey: encoded, identity.ListedAtKey: []byte(listedAt.UTC().Format(time.RFC3339))})
}

// dropOldToken does not wait for NetBird. Pods that use the token have it in their environment.
func (c *proxyPlanner) dropOldToken() error {
	if live := c.observed.Identities; plan.Exists(live) && live.Data[identity.ListedAtKey] == nil && (len(live.Data) > 0 || !c.isAdopted(live)) {
		return c.saveSecret(nil)
	}
	return nil
}

func (c *proxyPlanner) isAdopted(secret *corev1.Secret) bool {
	return metav1.IsControlledBy(secret, c.proxy) && secret.Labels[names.ManagedByLabel] == names.Operator
}

func (c *proxyPlanner) saveSecret(data map[string][]byte) error {
	next := c.p.Settings.ChildSecret(c.observed.Identities, c.proxy)
	next.Namespace, next.Name, next.Data = c.proxy.Namespace, names.ProxyIdentities(c.proxy.Name), data
	// It would hold a copy of the token.
	delete(next.Annotations, corev1.LastAppliedConfigAnnotation)
	return c.p.ChangeChild(next.Name, plan.ChildChange{Live: c.observed.Identities, Save: next})
}
