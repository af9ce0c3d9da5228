package why

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/clusterproxy"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/netpol"
)

// proxyTarget is the Kubernetes API behind a ClusterProxy.
type proxyTarget struct {
	*survey
	proxy *v1alpha1.ClusterProxy
	pods  podSet
	// namespace has the limits on whom it learns of, and hasUsers says that NetBird's were read.
	namespace permitted[*corev1.Namespace]
	hasUsers  bool
}

var proxyPort = Port{Number: 443, Protocol: corev1.ProtocolTCP}

func (s *survey) readProxy(ctx context.Context, proxy *v1alpha1.ClusterProxy) (destination, error) {
	s.namespaces = append(s.namespaces, proxy.Namespace)
	pods, err := readPodSet(ctx, s.cluster, proxy.Namespace, names.Proxy(proxy.Name).Selector())
	t := &proxyTarget{survey: s, proxy: proxy, pods: pods}
	var namespaceErr error
	t.namespace, namespaceErr = ifPermitted(kube.Get[*corev1.Namespace](ctx, s.cluster, client.ObjectKey{Name: proxy.Namespace}))
	if s.account != nil {
		// Not every token may read them.
		t.hasUsers = s.view.Open(nil).Refresh(ctx, account.Users, time.Time{}) == nil
		s.account = s.view.Snapshot()
	}
	return t, cmp.Or(err, namespaceErr)
}

func (t *proxyTarget) chain() ([]Link, []Path) {
	proxy, status := t.proxy, t.proxy.Status
	// A grant to a group reaches a peer of it as it would a resource.
	member := &v1alpha1.NetworkResource{ObjectMeta: proxy.ObjectMeta, Spec: v1alpha1.NetworkResourceSpec{Groups: proxy.Spec.Groups}}
	member.Name, member.Status.Progress, member.Status.GroupIDs = "", status.Progress, []string{status.GroupID}
	g := gate{survey: t.survey, object: proxy, ports: proxyPort.asked(), declared: t.grants.On(member)}
	connected := int(status.ConnectedPeers)
	if t.account != nil {
		peers := t.account.Peers().Find(account.UsingGroup(status.GroupID))
		able := usable(peers, unablePeers(status.Peers, status.FormerPeerIDs))
		if connected = len(able); len(peers) > 0 {
			g.live = t.rulesOnProxy(slices.Concat(able, peers)[0])
		}
	}
	peers := Peers.is(OK, "%d connected", connected)
	if connected == 0 {
		peers = Peers.is(Broken, "no proxy pod is connected").fixedBy("look at them: %s", describePods(proxy.Namespace, names.Proxy(proxy.Name)))
	}
	policy, granting := g.policyLink()
	upstream := judgeConnections("the proxy's pods", t.pods, podSet{ends: []netpol.End{{}}}, func(*corev1.Pod) []netpol.Port { return nil })
	return nil, []Path{{Links: []Link{t.proxyLink(granting), t.byStatus(peers, proxy), upstream, policy, t.sourceLink(granting)}}}
}

// rulesOnProxy leaves out what a policy on All lets in, if spec.access keeps the proxy from serving it.
func (t *proxyTarget) rulesOnProxy(peer account.Peer) access.Rules {
	rules := t.rulesOnPeer(peer)
	if len(t.proxy.Spec.Access) > 0 {
		peer.Groups = slices.DeleteFunc(slices.Clone(peer.Groups), func(id string) bool { return t.judge().Names.GroupName(id) == netbird.AllGroup })
		rules.Accepts = t.rulesOnPeer(peer).Accepts
	}
	return rules
}

func (t *proxyTarget) proxyLink(granting []access.Grant) Link {
	key := kube.Key(t.proxy)
	link := Proxy.is(OK, "ClusterProxy %s serves %s", key, t.proxy.Spec.ClusterName).noting("what a caller may then do is up to RBAC", health.Failure(t.proxy), health.Warning(t.proxy))
	switch {
	case cmp.Or(t.Port.Number, proxyPort.Number) != proxyPort.Number || cmp.Or(t.Port.Protocol, proxyPort.Protocol) != proxyPort.Protocol:
		return Proxy.is(Broken, "a ClusterProxy listens on %s only", proxyPort).fixedBy("leave out --port")
	case t.proxy.DeletionTimestamp != nil || t.proxy.Status.ReadyReplicas == 0:
		link = Proxy.is(Broken, "ClusterProxy %s has no ready pod, or is being deleted", key).fixedBy("%s", cmp.Or(health.Failure(t.proxy), "check that the operator runs"))
	case t.account != nil:
		link = t.judgeCallers(link, t.callers(granting))
	}
	// The pods learn from the operator who a caller is, so NetBird's word is not enough here.
	return link.ifStale(t.staleness(t.proxy))
}

// callers returns the peers that the question is about, of which one is enough.
func (t *proxyTarget) callers(granting []access.Grant) (peers []account.Peer) {
	switch {
	case t.asker.peer.ID != "":
		return []account.Peer{t.asker.peer}
	case t.asker.person != nil, t.asker.mistake != "":
		return nil
	case len(t.asker.groups) > 0:
		peers = t.peersIn(t.asker.groups...)
	default:
		for _, group := range sourcesOf(granting) {
			peers = append(peers, t.peersIn(group)...)
		}
	}
	return slices.DeleteFunc(peers, func(peer account.Peer) bool { return slices.Contains(peer.Groups, t.proxy.Status.GroupID) })
}

// refusals has, for each of the proxy's, what it says of the peer and what to do.
var refusals = map[identity.Refusal]struct{ cause, fix string }{
	identity.Machine:      {"enrolled with a setup key", "list one of its groups in spec.identity.machines"},
	identity.Blocked:      {"belongs to a blocked user", "an administrator can change that in the dashboard"},
	identity.NotApproved:  {"waits for approval", "an administrator can give it in the dashboard"},
	identity.LoginExpired: {"must log in again", "run netbird up there"},
	identity.NoName:       {"belongs to a user without a name that RBAC can take", "give the user an e-mail address, or set spec.identity.user to ID"},
	identity.SharedEmail:  {"belongs to a user whose e-mail address another has too", "delete one of the users, or set spec.identity.user to ID"},
	outsideLimits:         {"is in no group that the proxy's namespace may grant access to", "add one to the Namespace's annotation " + v1alpha1.AllowedSourceGroupsAnnotation},
}

// outsideLimits is no answer of the proxy's, which does not learn of such a peer.
const outsideLimits identity.Refusal = "outside-limits"

func (t *proxyTarget) judgeCallers(served Link, peers []account.Peer) Link {
	refusalOf := clusterproxy.Refusals(t.proxy, t.account.Users().All())
	var refused []Link
	for _, peer := range peers {
		refusal := refusalOf(peer)
		if !t.isWithinLimits(peer) {
			refusal = outsideLimits
		}
		switch {
		case refusal == identity.NoName && !t.hasUsers:
			served.State = Unchecked
			return served.noting("the token may not read the users, so it is not known whether the proxy refuses one")
		case refusal == "" && peer.UserID == "" && len(peers) == 1:
			return served.noting("this peer enrolled with a setup key, so it is no person to RBAC")
		case refusal == "":
			return served
		}
		refused = append(refused, Proxy.is(Broken, "ClusterProxy %s refuses the peer %s, which %s", kube.Key(t.proxy), cmp.Or(peer.Name, peer.ID), refusals[refusal].cause).fixedBy("%s", refusals[refusal].fix))
	}
	switch len(refused) {
	case 0:
		return served
	case 1:
		return refused[0]
	default:
		return refused[0].noting(fmt.Sprintf("it refuses all %d peers that were asked about", len(refused)))
	}
}

func (t *proxyTarget) isWithinLimits(peer account.Peer) bool {
	if _, onlyWarns := health.WarningOf(t.proxy, v1alpha1.ReasonWouldBeRefused); onlyWarns || t.namespace.value == nil {
		return true
	}
	limits := tenancy.LimitsOf(t.namespace.value, false)
	return slices.ContainsFunc(peer.Groups, func(id string) bool { return limits.CheckSource(access.View{Snapshot: t.account}.GroupName(id)) == nil })
}
