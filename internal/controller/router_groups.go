package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fluxcd/pkg/runtime/conditions"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/workload"
)

// groupsHash is the value in the pod template that rolls the pods into the key's groups. Groups that
// change and change back leave their digest as it was, so a pod that enrolled in between adds the
// time of that change. That allows one roll for each change, and so no loop.
func (r *routerPass) groupsHash(ctx context.Context, key *v1alpha1.SetupKey, deployment *appsv1.Deployment) string {
	want, running := digest(key.Status.GroupIDs), deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation]
	switch {
	case !strings.HasPrefix(running, want):
		return want
	case key.Status.GroupsChangedAt != nil && r.hasPeerInOtherGroups(ctx, key, running):
		return fmt.Sprintf("%s-%d", want, key.Status.GroupsChangedAt.Unix())
	default:
		return running
	}
}

// hasPeerInOtherGroups looks at the pods that no rollout is about to replace. While it cannot tell, it says no.
func (r *routerPass) hasPeerInOtherGroups(ctx context.Context, key *v1alpha1.SetupKey, runningHash string) bool {
	pods, podsErr := r.pods(ctx)
	groups, groupsErr := r.netbird.Groups(ctx)
	peers, peersErr := r.netbird.Peers(ctx)
	if errors.Join(podsErr, groupsErr, peersErr) != nil {
		return false
	}
	staying := slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.Annotations[workload.GroupsHashAnnotation] != runningHash })
	misplaced := slices.DeleteFunc(peers.Find(account.UsingGroup(r.router.Status.GroupID)), func(peer account.Peer) bool {
		joined := slices.DeleteFunc(slices.Clone(peer.Groups), func(id string) bool {
			group, exists := groups.Get(id)
			return !exists || group.Name == netbird.AllGroup
		})
		return sameSet(joined, key.Status.GroupIDs)
	})
	return callRoll(r.router.Name, staying, misplaced).connected > 0
}

// leaveForbiddenGroups rolls the pods out of a group whose permission is withdrawn, when the
// Deployment is otherwise left alone. Only new peers take the key's groups.
func (r *routerPass) leaveForbiddenGroups(ctx context.Context) error {
	key, deployment := &v1alpha1.SetupKey{}, &appsv1.Deployment{}
	found, err := r.getChild(ctx, r.childName, key)
	if !found || conditions.GetReason(key, v1alpha1.ReadyCondition) != v1alpha1.ReasonNotPermitted {
		return err
	}
	if _, err := r.getChild(ctx, r.childName, deployment); err != nil {
		return err
	}
	rolled := deployment.DeepCopy()
	if have, want := deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation], digest(key.Status.GroupIDs); have != "" && !strings.HasPrefix(have, want) {
		rolled.Spec.Template.Annotations[workload.GroupsHashAnnotation] = want
		err = r.client.Patch(ctx, rolled, client.MergeFrom(deployment))
	}
	return errors.Join(childProblem(key, r.childName, true), err)
}
