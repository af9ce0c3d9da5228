// Package setupkey reconciles SetupKeys.
package setupkey

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/children"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// Kind returns what the loop runs.
func Kind(o *scope.Operator) lifecycle.Kind[*v1alpha1.SetupKey] {
	return lifecycle.Kind[*v1alpha1.SetupKey]{Workers: 2, Reconcile: scope.Step(o, reconcile)}
}

func reconcile(ctx context.Context, s *scope.Scope, key *v1alpha1.SetupKey) error {
	secret, err := readSecret(ctx, s, key, false)
	// These only take away, which must go on when the namespace's Secrets can no longer be read.
	if err != nil && !plan.IsDeleting(key) && !s.Suspended() {
		return err
	}
	return scope.Converge(ctx, s, &key.Status, func(in plan.Input) (result plan.Result, status v1alpha1.SetupKeyStatus, err error) {
		if result, status = plan.SetupKey(in, *key, secret); result.NeedsLiveRead {
			secret, err = readSecret(ctx, s, key, true)
			result, status = plan.SetupKey(in, *key, secret)
		}
		return result, status, err
	}, func(change account.Change, _ []account.Change, send scope.Send) error {
		switch change.After.(type) {
		case account.NewSetupKey:
			return issue(ctx, s, key, &secret, send)
		case account.SetupKey:
			// Before the write, whose reply may be lost.
			key.Status.GroupsChangedAt = new(metav1.Now())
		}
		_, err := send()
		return err
	})
}

func readSecret(ctx context.Context, s *scope.Scope, key *v1alpha1.SetupKey, live bool) (plan.KeySecret, error) {
	name, get := names.SetupKeySecret(key.Name), s.Get
	if live {
		get = s.GetLive
	}
	secret := &corev1.Secret{}
	found, err := get(ctx, name, secret)
	if !found {
		secret.ObjectMeta = metav1.ObjectMeta{Namespace: key.Namespace, Name: name}
	}
	return plan.KeySecret{Object: secret, Live: live}, err
}

// issue makes a key and puts it in the Secret. NetBird shows its plain text only once.
func issue(ctx context.Context, s *scope.Scope, key *v1alpha1.SetupKey, secret *plan.KeySecret, send scope.Send) error {
	o := s.Operator()
	// A quota or a terminating namespace would otherwise cost a key on every retry.
	if err := children.Save(ctx, client.NewDryRunClient(o.Client), o.Settings.SecretWithKey(key, secret.Object, "trial", []byte("trial"))); err != nil {
		return err
	}
	issued, err := send()
	if err != nil {
		return err
	}
	secret.Object = o.Settings.SecretWithKey(key, secret.Object, issued.Row.Identity(), issued.Secret)
	return children.Save(ctx, o.Client, secret.Object)
}
