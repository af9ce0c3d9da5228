package peerset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// groupsHash is the value in the pod template that rolls the pods into the key's groups. Groups that
// change and change back leave their digest as it was, so a pod that enrolled in between adds the
// time of that change. That allows one roll for each change, and so no loop.
func (s *Planner) groupsHash(groupID string) string {
	key := s.Observed.Key.Status
	want, running := digest.Of(key.GroupIDs), s.Observed.Deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation]
	if !strings.HasPrefix(running, want) {
		return want
	}
	s.p.Part(peersPart, func() {
		if key.GroupsChangedAt != nil && s.hasPeerInOtherGroups(groupID, running) {
			running = fmt.Sprintf("%s-%d", want, key.GroupsChangedAt.Unix())
		}
	})
	return running
}

// hasPeerInOtherGroups looks at the pods that no rollout is about to replace. While it cannot tell, it says no.
func (s *Planner) hasPeerInOtherGroups(groupID, runningHash string) bool {
	if !s.p.View.IsCurrent(account.Groups, account.Peers) {
		return false
	}
	match := s.match(s.Observed.Pods, groupID)
	isLeaving := func(pair podPeer) bool { return pair.pod.Annotations[workload.GroupsHashAnnotation] != runningHash }
	return slices.ContainsFunc(match.pairs, func(pair podPeer) bool {
		joined := slices.DeleteFunc(slices.Clone(pair.peer.Groups), func(id string) bool {
			group, listed := s.p.View.Groups().Get(id)
			return !listed || group.Name == netbird.AllGroup
		})
		// A peer with a hostname that several pods share may be any one's.
		return pair.member && pair.peer.Connected && !pair.guessed && !plan.IsDeleting(pair.pod) &&
			!joined.Equal(s.Observed.Key.Status.GroupIDs) && !slices.ContainsFunc(match.named(pair.peer.Hostname), isLeaving)
	})
}

// restoreGroups puts the pods' peers back in the key's groups. It goes by the ids that were seen in the
// set's own group, since anyone can enrol with a pod's hostname. Pods that are to be replaced are left out.
func (s *Planner) restoreGroups(match peerMatch, ownID, groupsHash string) {
	key := s.Observed.Key
	if !problem.Converged(key) || !strings.HasPrefix(groupsHash, digest.Of(key.Status.GroupIDs)) {
		return
	}
	for _, id := range key.Status.GroupIDs {
		var missing []string
		for _, pair := range match.pairs {
			staying := !plan.IsDeleting(pair.pod) && pair.pod.Annotations[workload.GroupsHashAnnotation] == groupsHash && (id != ownID || !match.leavesGroup(pair))
			if staying && pair.peer.Ephemeral && !pair.guessed && slices.Contains(s.knownPeers, pair.peer.ID) && !slices.Contains(pair.peer.Groups, id) {
				missing = append(missing, pair.peer.ID)
			}
		}
		if group, found := s.p.View.Groups().Get(id); found && len(missing) > 0 {
			s.p.Write(account.Change{Before: group, After: group, AddPeers: plan.Sorted(missing)})
		}
	}
}

// LeaveForbiddenGroups rolls the pods out of a group whose permission is withdrawn, when the
// Deployment is otherwise left alone. Only new peers take the key's groups.
func (s *Planner) LeaveForbiddenGroups() error {
	key, deployment := s.Observed.Key, s.Observed.Deployment
	if plan.ConditionOf(key, v1alpha1.ReadyCondition).Reason != v1alpha1.ReasonNotPermitted {
		return nil
	}
	err := cmp.Or(plan.CheckChild(key, s.p.Object), plan.CheckChild(deployment, s.p.Object))
	if err != nil {
		return err
	}
	if have, want := deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation], digest.Of(key.Status.GroupIDs); have != "" && !strings.HasPrefix(have, want) {
		rolled := deployment.DeepCopy()
		rolled.Spec.Template.Annotations[workload.GroupsHashAnnotation] = want
		err = s.p.ChangeChild(s.Name, plan.ChildChange{Live: deployment, Patch: rolled})
	}
	return errors.Join(plan.ChildProblem(key, s.Name, true), err)
}
