package networkrouter

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// observeOldForwarder asks the API server only once the cached Service shows that there is something to remove.
func observeOldForwarder(ctx context.Context, s *scope.Scope, router *v1alpha1.NetworkRouter, routing plan.PeerSet) (plan.OldForwarder, error) {
	name := plan.OldForwarderName(router.Name)
	old := plan.OldForwarder{Service: &corev1.Service{}, Binding: &rbacv1.RoleBinding{}, Role: &rbacv1.Role{}, Account: &corev1.ServiceAccount{}}
	if _, err := s.Get(ctx, name, old.Service); err != nil || !plan.IsOldForwarderUnused(router, old.Service, routing) {
		return plan.OldForwarder{}, err
	}
	_, bindingErr := s.GetLive(ctx, name, old.Binding)
	_, roleErr := s.GetLive(ctx, name, old.Role)
	_, accountErr := s.GetLive(ctx, name, old.Account)
	return old, errors.Join(bindingErr, roleErr, accountErr)
}
