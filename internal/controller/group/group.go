// Package group reconciles Groups.
package group

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Kind returns what the loop runs.
func Kind(o *scope.Operator) lifecycle.Kind[*v1alpha1.Group] {
	// One worker, so that two objects never decide about one name at once.
	return lifecycle.Kind[*v1alpha1.Group]{Workers: 1, Reconcile: scope.Step(o, reconcile)}
}

func reconcile(ctx context.Context, s *scope.Scope, group *v1alpha1.Group) error {
	kept, err := isKeptByParent(ctx, s, group)
	if err != nil {
		return err
	}
	return scope.Converge(ctx, s, &group.Status, func(in plan.Input) (plan.Result, v1alpha1.GroupStatus, error) {
		result, status := plan.Group(in, *group, kept)
		return result, status, nil
	}, func(change account.Change, _ []account.Change, send scope.Send) error {
		if change.Before == nil {
			return create(ctx, s, group, send)
		}
		_, err := send()
		if err == nil && change.After != nil {
			// The write may have undone a resource's joining or leaving at that very moment.
			s.Reread(account.Resources)
		}
		return err
	})
}

// isKeptByParent says that a Group in deletion is the child of a live router or proxy, which will put it back.
func isKeptByParent(ctx context.Context, s *scope.Scope, group *v1alpha1.Group) (bool, error) {
	owner := metav1.GetControllerOfNoCopy(group)
	if !plan.IsDeleting(group) || owner == nil {
		return false, nil
	}
	parent := map[string]v1alpha1.Object{v1alpha1.NetworkRouterKind: &v1alpha1.NetworkRouter{}, v1alpha1.ClusterProxyKind: &v1alpha1.ClusterProxy{}}[owner.Kind]
	if parent == nil {
		return false, nil
	}
	found, err := s.GetLive(ctx, owner.Name, parent)
	return found && !plan.IsDeleting(parent), err
}

// create saves its intent first. A group has no room for a marker, so only that says after a crash that it is ours.
func create(ctx context.Context, s *scope.Scope, group *v1alpha1.Group, send scope.Send) error {
	status, earlier := &group.Status, group.Status.Creating
	status.Creating = group.Spec.Name
	if err := s.SaveStatus(ctx); err != nil {
		status.Creating = earlier
		return err
	}
	outcome, err := send()
	switch class := netbird.ClassOf(err); {
	case err == nil:
		plan.RecordCreated(status, outcome.Row.Identity())
	case class == netbird.Unavailable, class == netbird.Unclassified:
		// It may have been created all the same.
	case class == netbird.Conflict:
		status.Creating = ""
	default:
		status.Creating = earlier
	}
	return err
}
