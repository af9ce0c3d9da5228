package plan

import (
	"cmp"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// PeerSet is what was observed of the objects that run a set of NetBird peers. One that does not exist is blank.
type PeerSet struct {
	Names      names.PeerSet
	Group      *v1alpha1.Group
	Key        *v1alpha1.SetupKey
	Deployment *appsv1.Deployment
	Budget     *policyv1.PodDisruptionBudget
	CASecret   *corev1.Secret
	// Pods are the unfinished ones, by name. PodsLive says that they were read from the API server,
	// and that any that seemed lost were probed once more after that.
	Pods       []corev1.Pod
	PodsLive   bool
	PodHistory PodHistory
	Probes     ProbeVerdict
}

// peerSet plans a group, a key that enrols into it, and the pods that use the key.
type peerSet struct {
	p *planner
	// name is that of the children.
	name     string
	observed PeerSet
	// knownPeers are the ids of the peers that were matched with its pods before.
	knownPeers []string
	// extraDNSLabels lets the pods register more names.
	extraDNSLabels bool
}

// newPeerSet starts from what the last status says of the set.
func newPeerSet(p *planner, observed PeerSet, last v1alpha1.PeerSetStatus) *peerSet {
	return &peerSet{p: p, name: observed.Names.Child(), observed: observed, knownPeers: knownPeers(last.Peers, last.FormerPeerIDs)}
}

// peerGroupName is the name that is generated for a set's group. It ends in the owner's marker.
func peerGroupName(set names.PeerSet, owner account.Owner) string {
	part := "peers"
	if set.App == names.EgressApp {
		part = egressPart
	}
	return account.Marker{Owner: owner, Part: part}.After(set.App + "-" + owner.Name)
}

// egressPart tells the group of a router's egress pods from that of its routing pods.
const egressPart = "egress"

// peerSetOf returns the set whose group has this marker.
func peerSetOf(marker account.Marker) names.PeerSet {
	switch {
	case marker.Kind == v1alpha1.ClusterProxyKind:
		return names.Proxy(marker.Name)
	case marker.Part == egressPart:
		return names.Egress(marker.Name)
	default:
		return names.Router(marker.Name)
	}
}

// applyGroup returns the id of the peers' group, once the child has one.
func (s *peerSet) applyGroup(name string, deletion v1alpha1.DeletionPolicy) (id string) {
	group := s.observed.Group
	desired := acv1alpha1.Group(s.name, s.p.object.GetNamespace()).WithLabels(s.p.settings.childLabels()).WithSpec(
		acv1alpha1.GroupSpec().WithName(name).WithOwnership(v1alpha1.OwnershipOwn).WithDeletionPolicy(deletion))
	current, err := applyChild(s.p, desired, group)
	if err != nil {
		s.p.report(err)
		return ""
	}
	s.p.report(childProblem(group, s.name, current))
	s.p.passOnWarnings(group)
	return group.Status.GroupID
}

// applyKey returns a digest of the key's groups, once it has the peers' own. A key's groups reach
// only new peers, so the digest goes in the pod template.
func (s *peerSet) applyKey(groupID string, extraGroups []v1alpha1.GroupReference, deletion v1alpha1.DeletionPolicy) (groupsHash string) {
	key := s.observed.Key
	if err := CheckChild(key, s.p.object); err != nil || (!exists(key) && groupID == "") {
		s.p.report(err)
		return ""
	}
	// A taken-over key keeps its name: another name would be another key.
	spec := acv1alpha1.SetupKeySpec().WithName(cmp.Or(key.Spec.Name, s.name)).WithEphemeral(true).WithDeletionPolicy(deletion).
		WithAutoGroups(groupReferenceConfiguration(v1alpha1.GroupReference{LocalRef: &v1alpha1.LocalReference{Name: s.name}}))
	if s.extraDNSLabels {
		spec.WithAllowExtraDNSLabels(true)
	}
	for _, ref := range extraGroups {
		spec.WithAutoGroups(groupReferenceConfiguration(ref))
	}
	desired := acv1alpha1.SetupKey(s.name, s.p.object.GetNamespace()).WithLabels(s.p.settings.childLabels()).WithSpec(spec)
	current, err := applyChild(s.p, desired, key)
	s.p.report(cmp.Or(err, childProblem(key, s.name, current)))
	s.p.passOnWarnings(key)
	if current && hasReported(key) && slices.Contains(key.Status.GroupIDs, groupID) {
		return s.groupsHash(groupID)
	}
	return ""
}

// peerGroupsOf returns a peer set's groups: the generated one, and those with the given ids.
func (p *planner) peerGroupsOf(owner account.Owner, ids ...string) []account.Group {
	groups := p.view.Groups()
	found := groups.Find(account.OwnedBy(owner))
	for _, id := range sorted(ids) {
		if group, listed := groups.Get(id); listed && group.Marker.IsZero() {
			found = append(found, group)
		}
	}
	return found
}

func (s *peerSet) removePodsAndPeers(groups []account.Group) error {
	gone, err := s.p.deleteChild(s.observed.Deployment)
	if err != nil {
		return err
	}
	if pods := s.observed.Pods; !gone || len(pods) > 0 {
		waiting := problem.Progressing(v1alpha1.ReasonDeleting, "waiting for Deployment %s and its %d pods to go", s.name, len(pods))
		if IsDeleting(s.observed.Deployment) {
			// Someone else's finalizer can keep the pods running.
			return errors.Join(waiting, s.leaveForbiddenGroups())
		}
		return waiting
	}
	for _, group := range groups {
		// Now that no pod can enrol, a listing shows all the peers that there will be.
		s.p.view.Require(account.Peers, s.observed.PodHistory.GoneAt)
		for _, peer := range s.match(nil, group.ID).podless {
			s.p.write(account.Delete(peer))
		}
	}
	return nil
}

func (s *peerSet) removeKey() error {
	// If someone else's object has the child's name, what carries its marker is not ours either.
	if err := s.p.awaitChildGone(s.observed.Key); err != nil || exists(s.observed.Key) {
		return err
	}
	for _, key := range s.p.view.SetupKeys().Find(account.OwnedBy(s.p.settings.owner(v1alpha1.SetupKeyKind, s.p.object.GetNamespace(), s.name))) {
		s.p.write(account.Delete(key))
	}
	return nil
}

func (s *peerSet) removeGroups(groups []account.Group) (blocked error) {
	if err := s.p.awaitChildGone(s.observed.Group); err != nil {
		return err
	}
	for _, group := range groups {
		blocked = errors.Join(blocked, s.p.deleteGroup(group))
	}
	return blocked
}
