package webhook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/sidecarprofile"
)

const (
	// API servers and replicas learn of a write by a watch, and nothing tells when they all have.
	propagation = time.Second
	// A renewal is in no hurry, and would refuse pods if it were too quick.
	renewalPropagation = 3 * time.Second

	// Without it AKS adds to each entry's namespaceSelector, and would do so again after each of our writes.
	aksAnnotation = "admissions.enforcer/disabled"
)

// registration keeps the MutatingWebhookConfiguration and the certificate's Secret. Only the leader uses it.
// Each write names the version that it was made from, so two leaders cannot undo each other.
type registration struct {
	options Options
	labels  map[string]string
	kube    kubernetes.Interface

	self *types.NamespacedName
	// next is a certificate that is not saved yet. It is kept, so that retries do not add to the bundle.
	next *certificate
}

// sync returns the entries once they are in force.
func (r *registration) sync(ctx context.Context, profiles []v1alpha1.SidecarProfile) (entries sidecarprofile.WebhookEntries, err error) {
	if len(profiles) > 0 && r.options.BindAddress != turnedOff {
		if err := r.findSelf(ctx); err != nil {
			return entries, err
		}
		entries = sidecarprofile.Webhooks(profiles, *r.self, r.options.Limits, r.options.endpoint)
	}
	if len(entries.Webhooks) == 0 {
		return entries, r.remove(ctx)
	}
	return entries, r.keep(ctx, entries.Webhooks)
}

// findSelf leaves self blank for an operator that runs as a person.
func (r *registration) findSelf(ctx context.Context) error {
	if r.self != nil {
		return nil
	}
	review, err := r.kube.AuthenticationV1().SelfSubjectReviews().Create(ctx, &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
	if err != nil {
		return fmt.Errorf("asking which ServiceAccount the operator runs as: %w", err)
	}
	r.self = &types.NamespacedName{}
	if account, found := strings.CutPrefix(review.Status.UserInfo.Username, "system:serviceaccount:"); found {
		r.self.Namespace, r.self.Name, _ = strings.Cut(account, ":")
	}
	return nil
}

// keep has the API server trust a new certificate before any replica can serve it.
func (r *registration) keep(ctx context.Context, webhooks []admissionv1.MutatingWebhook) error {
	if r.options.Namespace == "" {
		return errors.New("the certificate's Secret has no namespace: start the operator with --runtime-namespace")
	}
	owners, err := r.owners(ctx)
	if err != nil {
		return err
	}
	live, secret, err := r.read(ctx)
	if err != nil {
		return err
	}
	if secret.UID != "" && !isOurs(secret) {
		return fmt.Errorf("%s is someone else's, and the webhook's certificate needs that name. Delete it", plan.Describe(secret))
	}
	if err := r.prepareRenewal(secret); err != nil {
		return err
	}
	var trustedNow []byte
	if len(live.Webhooks) > 0 {
		trustedNow = live.Webhooks[0].ClientConfig.CABundle
	}
	trusted := bundle(r.next, secret, trustedNow, time.Now())
	for i := range webhooks {
		webhooks[i].ClientConfig.CABundle = trusted
	}
	desired := live.DeepCopy()
	r.describe(&desired.ObjectMeta, owners, aksAnnotation, "true")
	desired.Webhooks = webhooks
	changed := !equality.Semantic.DeepEqual(desired, live)
	if changed {
		if err := r.saveConfiguration(ctx, desired); err != nil {
			return fmt.Errorf("saving MutatingWebhookConfiguration %s: %w", desired.Name, err)
		}
	}
	if r.next != nil {
		if len(trustedNow) > 0 {
			pause(ctx, renewalPropagation)
		}
		if err := r.saveCertificate(ctx, secret, owners); err != nil {
			return fmt.Errorf("saving the webhook's certificate in %s: %w", plan.Describe(secret), err)
		}
		changed, r.next = true, nil
	}
	if changed {
		pause(ctx, propagation)
	}
	return nil
}

func (r *registration) prepareRenewal(secret *corev1.Secret) (err error) {
	switch {
	case !needsRenewal(secret, r.options.host(), time.Now()):
		r.next = nil
	case r.next == nil:
		r.next, err = issue(r.options.host(), time.Now())
	}
	return err
}

// owners has the garbage collector remove both objects with the release, when no operator is left to do it.
func (r *registration) owners(ctx context.Context) ([]metav1.OwnerReference, error) {
	role, err := r.kube.RbacV1().ClusterRoles().Get(ctx, r.options.Configuration, metav1.GetOptions{})
	switch {
	case err == nil:
		return []metav1.OwnerReference{{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRole", Name: role.Name, UID: role.UID}}, nil
	case r.options.URL != "" && (apierrors.IsNotFound(err) || apierrors.IsForbidden(err)):
		// An operator outside the cluster need not belong to a release.
		return nil, nil
	default:
		return nil, fmt.Errorf("reading the ClusterRole that owns the webhook, which comes with the chart and with config/webhook: %w", err)
	}
}

// read returns an object that does not exist with just its name.
func (r *registration) read(ctx context.Context) (*admissionv1.MutatingWebhookConfiguration, *corev1.Secret, error) {
	live, err := r.kube.AdmissionregistrationV1().MutatingWebhookConfigurations().Get(ctx, r.options.Configuration, metav1.GetOptions{})
	if client.IgnoreNotFound(err) != nil {
		return nil, nil, fmt.Errorf("reading the webhook configuration: %w", err)
	}
	secret, err := r.kube.CoreV1().Secrets(r.options.Namespace).Get(ctx, r.options.secretName(), metav1.GetOptions{})
	if client.IgnoreNotFound(err) != nil {
		return nil, nil, fmt.Errorf("reading the webhook's certificate: %w", err)
	}
	live.Name, secret.Namespace, secret.Name = r.options.Configuration, r.options.Namespace, r.options.secretName()
	return live, secret, nil
}

func (r *registration) describe(object *metav1.ObjectMeta, owners []metav1.OwnerReference, annotation, value string) {
	object.OwnerReferences = owners
	metav1.SetMetaDataAnnotation(object, annotation, value)
	for name, label := range r.labels {
		metav1.SetMetaDataLabel(object, name, label)
	}
	metav1.SetMetaDataLabel(object, names.ManagedByLabel, names.Operator)
}

func isOurs(object metav1.Object) bool {
	return object.GetLabels()[names.ManagedByLabel] == names.Operator
}

// saveConfiguration creates by server-side apply, the only create that RBAC can limit to one name.
// It updates the whole object, which also removes what others have added.
func (r *registration) saveConfiguration(ctx context.Context, desired *admissionv1.MutatingWebhookConfiguration) error {
	configurations := r.kube.AdmissionregistrationV1().MutatingWebhookConfigurations()
	if desired.UID != "" {
		_, err := configurations.Update(ctx, desired, metav1.UpdateOptions{FieldManager: names.Operator})
		return err
	}
	desired.SetGroupVersionKind(admissionv1.SchemeGroupVersion.WithKind("MutatingWebhookConfiguration"))
	body, err := json.Marshal(desired)
	if err == nil {
		_, err = configurations.Patch(ctx, desired.Name, types.ApplyPatchType, body, metav1.PatchOptions{FieldManager: names.Operator})
	}
	return err
}

func (r *registration) saveCertificate(ctx context.Context, secret *corev1.Secret, owners []metav1.OwnerReference) (err error) {
	r.describe(&secret.ObjectMeta, owners, savedAtAnnotation, time.Now().UTC().Format(time.RFC3339))
	secret.Data = map[string][]byte{corev1.TLSCertKey: r.next.certPEM, corev1.TLSPrivateKeyKey: r.next.keyPEM}
	if secrets := r.kube.CoreV1().Secrets(secret.Namespace); secret.UID != "" {
		_, err = secrets.Update(ctx, secret, metav1.UpdateOptions{FieldManager: names.Operator})
	} else {
		secret.Type = corev1.SecretTypeTLS
		_, err = secrets.Create(ctx, secret, metav1.CreateOptions{FieldManager: names.Operator})
	}
	if err == nil {
		log.FromContext(ctx).Info("Made a certificate for the webhook", "expires", r.next.leaf.NotAfter)
	}
	return err
}

// remove reads first, so that a cluster which has never had a profile sees no write.
func (r *registration) remove(ctx context.Context) error {
	if r.options.Namespace == "" {
		return nil
	}
	live, secret, err := r.read(ctx)
	if err != nil {
		return err
	}
	if live.UID != "" {
		if err := r.kube.AdmissionregistrationV1().MutatingWebhookConfigurations().Delete(ctx, live.Name, metav1.DeleteOptions{}); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting the webhook configuration: %w", err)
		}
		pause(ctx, propagation)
	}
	if isOurs(secret) {
		if err := r.kube.CoreV1().Secrets(secret.Namespace).Delete(ctx, secret.Name, metav1.DeleteOptions{}); client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("deleting the webhook's certificate: %w", err)
		}
	}
	return nil
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}
