package testenv

import (
	. "github.com/onsi/ginkgo/v2"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/operator/webhook"
	"github.com/netbird-operator/netbird-operator/test/env/loopback"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

// Profile names a SidecarProfile in Namespace.
func (e *Env) Profile(name string) Handle[*v1alpha1.SidecarProfile] {
	return Object[*v1alpha1.SidecarProfile](e, name)
}

// WebhookConfiguration names the one that ServeWebhook lets the operator make.
func (e *Env) WebhookConfiguration() Handle[*admissionv1.MutatingWebhookConfiguration] {
	return Object[*admissionv1.MutatingWebhookConfiguration](e, webhook.DefaultService+"."+e.RuntimeNamespace).In("")
}

// WebhookSecret names the Secret with the webhook's certificate.
func (e *Env) WebhookSecret() Handle[*corev1.Secret] {
	return e.Secret(webhook.DefaultService + "-tls").In(e.RuntimeNamespace)
}

// ServeWebhook gives the operator the rights in config/webhook, and from its next start a webhook on loopback, whose address it returns.
func (e *Env) ServeWebhook() (address string) {
	GinkgoHelper()
	name := e.WebhookConfiguration().Key.Name
	rights := Must(e.Cluster.AuthorizeWebhook(e.Ctx, e.RuntimeNamespace, name))
	// The garbage collector then removes the webhook configuration.
	DeferCleanup(func() { e.Delete(rights) })

	address = Must(loopback.FreeAddress())
	e.Operator.Options.ExtraArgs = append(e.Operator.Options.ExtraArgs, operator.WebhookArgs(name, address)...)
	return address
}
