package plan

import (
	"cmp"
	"errors"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// ProxyChildren is what was observed of a ClusterProxy's children. One that does not exist is blank.
type ProxyChildren struct {
	PeerSet              PeerSet
	Identities, Requests *corev1.Secret
	Role                 *rbacv1.Role
	Binding              *rbacv1.RoleBinding
	Policy               *v1alpha1.AccessPolicy
	// RequestDueAt is when the listing is due that the pods last asked for, or zero.
	RequestDueAt time.Time
}

// planProxy plans a peer set, with a Secret that tells its pods who each peer is.
func planProxy(p *planner, proxy *v1alpha1.ClusterProxy, observed ProxyChildren) {
	c := &proxyPlanner{p: p, proxy: proxy, observed: observed, peers: newPeerSet(p, observed.PeerSet, proxy.Status.PeerSetStatus)}
	c.peers.extraDNSLabels = true
	p.inUse = func() (recorded, written []string) {
		for _, policy := range c.childPolicies() {
			for _, rule := range policy.Rules {
				written = append(written, rule.Sources...)
			}
		}
		return proxy.Status.MachineGroupIDs, written
	}
	switch {
	case IsDeleting(proxy):
		c.finalize()
	case p.in.Suspended:
		c.keepRefusing()
	default:
		c.reconcile()
	}
}

// childPolicies returns what the child AccessPolicy has in NetBird.
func (c *proxyPlanner) childPolicies() []account.Policy {
	return c.p.view.Policies().Find(account.OwnedBy(c.p.settings.owner(v1alpha1.AccessPolicyKind, c.proxy.Namespace, c.peers.name)))
}

type proxyPlanner struct {
	p        *planner
	proxy    *v1alpha1.ClusterProxy
	observed ProxyChildren
	peers    *peerSet
}

func (c *proxyPlanner) reconcile() {
	set, spec := c.observed.PeerSet, c.proxy.Spec
	c.recordIdentity(ptr.Deref(spec.Identity, v1alpha1.ProxyIdentity{}))
	if err := cmp.Or(CheckChild(set.Deployment, c.proxy), CheckChild(set.Group, c.proxy)); err != nil {
		c.p.report(err)
	} else {
		groupID := c.peers.applyGroup(peerGroupName(set.Names, c.p.owner), spec.DeletionPolicy)
		c.proxy.Status.GroupID = cmp.Or(groupID, c.proxy.Status.GroupID)
		c.runPods(c.peers.applyKey(groupID, spec.Groups, spec.DeletionPolicy))
	}
	c.p.report(c.applyAccess())
	// A listing of the users that fails must not hold up the peer set's writes.
	c.p.part("identities", func() { c.p.report(c.publishIdentities()) })
	if strings.Contains(spec.ClusterName, ".") {
		c.p.warn(v1alpha1.ReasonNotListed, "netbird kubernetes does not find a clusterName with a dot").
			WithFix("Write the kubeconfig by hand, or make a ClusterProxy with a one-label name")
	}
	c.p.warnOfTokenExpiry()
	c.p.warnOfAllToAll("the proxy's pods")
}

// recordIdentity spells the prefix out, so that status says what RBAC sees.
func (c *proxyPlanner) recordIdentity(naming v1alpha1.ProxyIdentity) {
	naming.GroupPrefix = naming.EffectiveGroupPrefix()
	c.proxy.Status.Identity = &naming
}

// keepRefusing is what goes on during a suspension: whoever loses access in NetBird loses it here.
func (c *proxyPlanner) keepRefusing() {
	c.p.report(c.peers.leaveForbiddenGroups(), c.stopForbiddenUpstream())
	if held := ptr.Deref(c.proxy.Status.Identity, v1alpha1.ProxyIdentity{}); !held.HasGroupPrefix() {
		// A status without a prefix says nothing of it, or of machines.
		naming := ptr.Deref(c.proxy.Spec.Identity, v1alpha1.ProxyIdentity{})
		naming.User = held.User
		c.recordIdentity(naming)
	}
	if c.observed.Identities.Data[identity.ListedAtKey] != nil || c.observed.PeerSet.Deployment.Annotations[AppliedAnnotation] != "" {
		c.p.report(c.publishIdentities())
	}
}

// stopForbiddenUpstream deletes pods whose API server is no longer allowed.
func (c *proxyPlanner) stopForbiddenUpstream() error {
	deployment := c.observed.PeerSet.Deployment
	_, refusal := c.p.settings.ProxyUpstream(deployment.Spec.Template.Annotations[workload.APIServerAnnotation])
	if refusal == nil {
		return nil
	}
	_, err := c.p.deleteChild(deployment)
	return errors.Join(refusal, err)
}

// runPods leaves pods that work as they are while the spec names an API server that is not allowed.
func (c *proxyPlanner) runPods(groupsHash string) {
	status := &c.proxy.Status.PeerSetStatus
	upstream, refusal := c.p.settings.ProxyUpstream(c.proxy.Spec.APIServer)
	if stopped := c.stopForbiddenUpstream(); stopped != nil || refusal != nil {
		if c.p.report(refusal, stopped); stopped == nil && exists(c.observed.PeerSet.Deployment) {
			c.p.report(c.peers.leaveForbiddenGroups())
			c.peers.recordPods(status, groupsHash, true)
		} else {
			status.Replicas, status.ReadyReplicas, status.ConnectedPeers = 0, 0, 0
		}
		return
	}
	c.peers.runPods(status, groupsHash, func(groupsHash string) (workload.Workload, error) {
		desired, err := workload.BuildProxy(c.proxy, c.p.settings.Workload, upstream, groupsHash)
		if err == nil {
			// An override may name another account than the spec.
			c.p.report(c.applyRights(*desired.Deployment.Spec.Template.Spec.ServiceAccountName))
		}
		return desired, err
	})
}

// finalize finds everything from markers, so it works without status and without the children.
func (c *proxyPlanner) finalize() {
	groups := c.p.peerGroupsOf(c.p.owner)
	c.p.inStages("removal",
		func() error {
			return errors.Join(c.p.awaitChildGone(c.observed.Policy), c.peers.removePodsAndPeers(groups))
		},
		c.removePolicies,
		c.peers.removeKey,
		func() error { return c.peers.removeGroups(groups) },
	)
}

// removePolicies deletes what a child AccessPolicy that was lost has left, which would keep the group.
func (c *proxyPlanner) removePolicies() error {
	if !exists(c.observed.Policy) {
		for _, policy := range c.childPolicies() {
			c.p.write(account.Delete(policy))
		}
	}
	return nil
}
