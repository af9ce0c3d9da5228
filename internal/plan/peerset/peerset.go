// Package peerset runs a set of pods that are NetBird peers, with their group and their key.
package peerset

import (
	"cmp"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/childspec"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	acv1alpha1 "github.com/netbird-operator/netbird-operator/pkg/applyconfigurations/api/v1alpha1"
)

// Observed is what was observed of the objects that run a set of NetBird peers. One that does not exist is blank.
type Observed struct {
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

// Planner plans a group, a key that enrols into it, and the pods that use the key.
type Planner struct {
	p *plan.Planner
	// Name is that of the children.
	Name     string
	Observed Observed
	// knownPeers are the ids of the peers that were matched with its pods before.
	knownPeers []string
	// ExtraDNSLabels lets the pods register more names.
	ExtraDNSLabels bool
}

// New starts from what the last status says of the set.
func New(p *plan.Planner, observed Observed, last v1alpha1.PeerSetStatus) *Planner {
	return &Planner{p: p, Name: observed.Names.Child(), Observed: observed, knownPeers: knownPeers(last.Peers, last.FormerPeerIDs)}
}

// ApplyGroup returns the id of the peers' group, once the child has one.
func (s *Planner) ApplyGroup(name string, deletion v1alpha1.DeletionPolicy) (id string) {
	group := s.Observed.Group
	desired := acv1alpha1.Group(s.Name, s.p.Object.GetNamespace()).WithLabels(s.p.Settings.ChildLabels()).WithSpec(
		acv1alpha1.GroupSpec().WithName(name).WithOwnership(v1alpha1.OwnershipOwn).WithDeletionPolicy(deletion))
	current, err := plan.ApplyChild(s.p, desired, group)
	if err != nil {
		s.p.Report(err)
		return ""
	}
	s.p.Report(plan.ChildProblem(group, s.Name, current))
	s.p.PassOnWarnings(group)
	return group.Status.GroupID
}

// ApplyKey returns a digest of the key's groups, once it has the peers' own. A key's groups reach
// only new peers, so the digest goes in the pod template.
func (s *Planner) ApplyKey(groupID string, extraGroups []v1alpha1.GroupReference, deletion v1alpha1.DeletionPolicy) (groupsHash string) {
	key := s.Observed.Key
	if err := plan.CheckChild(key, s.p.Object); err != nil || (!plan.Exists(key) && groupID == "") {
		s.p.Report(err)
		return ""
	}
	// A taken-over key keeps its name: another name would be another key.
	spec := acv1alpha1.SetupKeySpec().WithName(cmp.Or(key.Spec.Name, s.Name)).WithEphemeral(true).WithDeletionPolicy(deletion).
		WithAutoGroups(childspec.GroupReference(v1alpha1.GroupReference{LocalRef: &v1alpha1.LocalReference{Name: s.Name}}))
	if s.ExtraDNSLabels {
		spec.WithAllowExtraDNSLabels(true)
	}
	for _, ref := range extraGroups {
		spec.WithAutoGroups(childspec.GroupReference(ref))
	}
	desired := acv1alpha1.SetupKey(s.Name, s.p.Object.GetNamespace()).WithLabels(s.p.Settings.ChildLabels()).WithSpec(spec)
	current, err := plan.ApplyChild(s.p, desired, key)
	s.p.Report(cmp.Or(err, plan.ChildProblem(key, s.Name, current)))
	s.p.PassOnWarnings(key)
	if current && plan.HasReported(key) && slices.Contains(key.Status.GroupIDs, groupID) {
		return s.groupsHash(groupID)
	}
	return ""
}

func (s *Planner) RemovePodsAndPeers(groups []account.Group) error {
	gone, err := s.p.DeleteChild(s.Observed.Deployment)
	if err != nil {
		return err
	}
	if pods := s.Observed.Pods; !gone || len(pods) > 0 {
		waiting := problem.Progressing(v1alpha1.ReasonDeleting, "waiting for Deployment %s and its %d pods to go", s.Name, len(pods))
		if plan.IsDeleting(s.Observed.Deployment) {
			// Someone else's finalizer can keep the pods running.
			return errors.Join(waiting, s.LeaveForbiddenGroups())
		}
		return waiting
	}
	for _, group := range groups {
		// Now that no pod can enrol, a listing shows all the peers that there will be.
		s.p.View.Require(account.Peers, s.Observed.PodHistory.GoneAt)
		for _, peer := range s.match(nil, group.ID).podless {
			s.p.Write(account.Delete(peer))
		}
	}
	if s.p.MayOnlyRevoke() {
		// The key must not stay valid while the stages before its own wait for a listing.
		_, err = s.p.DeleteChild(s.Observed.Key)
	}
	return err
}

// RemoveExtras is for an owner that stays without pods.
func (s *Planner) RemoveExtras() error {
	_, budgetErr := s.p.DeleteChild(s.Observed.Budget)
	_, secretErr := s.p.DeleteChild(s.Observed.CASecret)
	return errors.Join(budgetErr, secretErr)
}

func (s *Planner) RemoveKey() error {
	// If someone else's object has the child's name, what carries its marker is not ours either.
	if err := s.p.AwaitChildGone(s.Observed.Key); err != nil || plan.Exists(s.Observed.Key) {
		return err
	}
	for _, key := range s.p.View.SetupKeys().Find(account.OwnedBy(s.p.Settings.Owner(v1alpha1.SetupKeyKind, s.p.Object.GetNamespace(), s.Name))) {
		s.p.Write(account.Delete(key))
	}
	return nil
}

func (s *Planner) RemoveGroups(groups []account.Group) (blocked error) {
	if err := s.p.AwaitChildGone(s.Observed.Group); err != nil {
		return err
	}
	for _, group := range groups {
		blocked = errors.Join(blocked, groupref.Delete(s.p, group))
	}
	return blocked
}
