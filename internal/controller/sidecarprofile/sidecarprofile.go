// Package sidecarprofile reconciles SidecarProfiles.
package sidecarprofile

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/controller/scope"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/operator/webhook"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

var webhookTopic = wake.Topic{Source: "webhook"}

// Register adds the controller and the webhook to the manager.
func Register(loops lifecycle.Runtime, o *scope.Operator, options webhook.Options) error {
	hook, err := webhook.New(loops.Manager, options, o.Settings, func() { loops.Hub.Publish(wake.Routine, nil, webhookTopic) })
	if err != nil {
		return err
	}
	return errors.Join(
		loops.Manager.Add(hook),
		loops.Manager.AddReadyzCheck("webhook", hook.Ready),
		lifecycle.Register(loops, lifecycle.Kind[*v1alpha1.SidecarProfile]{
			Workers: 2,
			Reconcile: scope.Step(o, func(ctx context.Context, s *scope.Scope, profile *v1alpha1.SidecarProfile) error {
				s.Watch(webhookTopic)
				return reconcile(ctx, s, profile, hook.State())
			}),
		}),
	)
}

func reconcile(ctx context.Context, s *scope.Scope, profile *v1alpha1.SidecarProfile, hook plan.WebhookState) error {
	observed := plan.SidecarObservation{Webhook: hook, KeySecret: &corev1.Secret{}, CASecret: &corev1.Secret{}, Recheck: s.Operator().MaxBackoff}
	if _, err := s.Get(ctx, names.SidecarCASecret(profile.Name), observed.CASecret); err != nil {
		return err
	}
	if ref := profile.Spec.SecretKeyRef; ref != nil && !plan.IsDeleting(profile) && !s.Suspended() {
		// The cache has only the operator's own Secrets.
		if _, err := s.GetLive(ctx, ref.Name, observed.KeySecret); err != nil {
			return err
		}
	}
	return scope.Converge(ctx, s, &profile.Status, func(in plan.Input) (plan.Result, v1alpha1.SidecarProfileStatus, error) {
		result, status, peers := plan.SidecarProfile(in, *profile, observed)
		if !result.NeedsLiveRead {
			return result, status, nil
		}
		pods, err := unfinishedPods(ctx, s.Operator().Live, profile.Namespace)
		if err != nil {
			return result, status, err
		}
		observed.Pods, observed.PodsReadFor = pods, peers
		result, status, _ = plan.SidecarProfile(in, *profile, observed)
		return result, status, nil
	}, nil)
}

// unfinishedPods has no label selector, because a pod's labels can be edited and it would then seem gone.
func unfinishedPods(ctx context.Context, live client.Reader, namespace string) (pods []metav1.PartialObjectMetadata, err error) {
	const pageSize = 500
	for next := ""; ; {
		var page metav1.PartialObjectMetadataList
		page.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PodList"))
		unfinished := &metav1.ListOptions{FieldSelector: "status.phase!=Succeeded,status.phase!=Failed"}
		if err := live.List(ctx, &page, &client.ListOptions{Namespace: namespace, Limit: pageSize, Continue: next, Raw: unfinished}); err != nil {
			return nil, fmt.Errorf("listing the pods: %w", err)
		}
		for _, pod := range page.Items {
			pods = append(pods, metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Name: pod.Name, UID: pod.UID, DeletionTimestamp: pod.DeletionTimestamp}})
		}
		if next = page.Continue; next == "" {
			return pods, nil
		}
	}
}
