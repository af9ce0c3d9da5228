package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/workload"
)

// groupsHash is the value in the pod template that rolls the pods into the key's groups. Groups that
// change and change back leave their digest as it was, so a pod that enrolled in between adds the
// time of that change. That allows one roll for each change, and so no loop.
func (s *peerSet) groupsHash(groupID string) string {
	key := s.observed.Key.Status
	want, running := digest.Of(key.GroupIDs), s.observed.Deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation]
	switch {
	case !strings.HasPrefix(running, want):
		return want
	case key.GroupsChangedAt != nil && s.hasPeerInOtherGroups(groupID, running):
		return fmt.Sprintf("%s-%d", want, key.GroupsChangedAt.Unix())
	default:
		return running
	}
}

// hasPeerInOtherGroups looks at the pods that no rollout is about to replace. While it cannot tell, it says no.
func (s *peerSet) hasPeerInOtherGroups(groupID, runningHash string) bool {
	if !s.p.view.IsCurrent(account.Groups, account.Peers) {
		return false
	}
	staying := slices.DeleteFunc(slices.Clone(s.observed.Pods), func(pod corev1.Pod) bool { return pod.Annotations[workload.GroupsHashAnnotation] != runningHash })
	misplaced := slices.DeleteFunc(s.p.view.Peers().Find(account.UsingGroup(groupID)), func(peer account.Peer) bool {
		joined := slices.DeleteFunc(slices.Clone(peer.Groups), func(id string) bool {
			group, listed := s.p.view.Groups().Get(id)
			return !listed || group.Name == netbird.AllGroup
		})
		return joined.Equal(s.observed.Key.Status.GroupIDs)
	})
	return s.match(staying, misplaced).connected > 0
}

// leaveForbiddenGroups rolls the pods out of a group whose permission is withdrawn, when the
// Deployment is otherwise left alone. Only new peers take the key's groups.
func (s *peerSet) leaveForbiddenGroups() error {
	key, deployment := s.observed.Key, s.observed.Deployment
	if conditionOf(key, v1alpha1.ReadyCondition).Reason != v1alpha1.ReasonNotPermitted {
		return nil
	}
	err := cmp.Or(CheckChild(key, s.p.object), CheckChild(deployment, s.p.object))
	if err != nil {
		return err
	}
	if have, want := deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation], digest.Of(key.Status.GroupIDs); have != "" && !strings.HasPrefix(have, want) {
		rolled := deployment.DeepCopy()
		rolled.Spec.Template.Annotations[workload.GroupsHashAnnotation] = want
		err = s.p.changeChild(s.name, ChildChange{Live: deployment, Patch: rolled})
	}
	return errors.Join(childProblem(key, s.name, true), err)
}
