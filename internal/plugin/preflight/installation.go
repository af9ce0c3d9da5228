package preflight

import (
	"context"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/shell"
)

const (
	refusedName = "kubernetes"
	chooseName  = "set cluster.name to a name that no other cluster in the NetBird account has"
)

func (c *checker) checkClusterName(ctx context.Context) error {
	const subject = "the cluster's name"
	refusal := fmt.Sprintf("the operator does not start without a cluster name, or with %q, the old chart's default", refusedName)
	if c.givenName == refusedName {
		c.findings = append(c.findings, Finding{Effect: Stops, Subject: subject, Detail: refusal, Fix: chooseName})
	}
	if c.givenName != "" {
		return nil
	}
	deployments, err := kube.List[*appsv1.Deployment](ctx, c.cluster)
	if err != nil {
		return err
	}
	seen := false
	for _, operator := range kube.Operators(deployments) {
		name, known := operator.Flag("cluster-name")
		if seen = seen || known; known && (name == "" || name == refusedName) {
			c.add(Stops, "Deployment", operator.Deployment, refusal, chooseName)
		}
	}
	if !seen {
		c.findings = append(c.findings, Finding{Effect: Unchecked, Subject: subject, Detail: "no operator's Deployment shows it", Fix: "give --cluster-name"})
	}
	return nil
}

// webhook is what mutating and validating webhooks have in common.
type webhook struct {
	name    string
	service *admissionv1.ServiceReference
	rules   []admissionv1.RuleWithOperations
	policy  *admissionv1.FailurePolicyType
}

func (c *checker) checkMutatingWebhooks(ctx context.Context) error {
	configurations, err := kube.List[*admissionv1.MutatingWebhookConfiguration](ctx, c.cluster)
	for _, configuration := range configurations {
		c.checkWebhooks(configuration, plan.Each(configuration.Webhooks, func(hook admissionv1.MutatingWebhook) webhook {
			return webhook{hook.Name, hook.ClientConfig.Service, hook.Rules, hook.FailurePolicy}
		}))
	}
	return err
}

func (c *checker) checkValidatingWebhooks(ctx context.Context) error {
	configurations, err := kube.List[*admissionv1.ValidatingWebhookConfiguration](ctx, c.cluster)
	for _, configuration := range configurations {
		c.checkWebhooks(configuration, plan.Each(configuration.Webhooks, func(hook admissionv1.ValidatingWebhook) webhook {
			return webhook{hook.Name, hook.ClientConfig.Service, hook.Rules, hook.FailurePolicy}
		}))
	}
	return err
}

func (c *checker) checkWebhooks(configuration client.Object, hooks []webhook) {
	kind := plan.KindOf(configuration)
	hooks = slices.DeleteFunc(hooks, func(hook webhook) bool {
		return !belongsToNetBird(configuration.GetName(), hook.name, ptr.Deref(hook.service, admissionv1.ServiceReference{}).Name)
	})
	if len(hooks) == 0 || configuration.GetLabels()[names.ManagedByLabel] == names.Operator {
		return
	}
	detail := "this operator does not serve this webhook"
	if slices.ContainsFunc(hooks, webhook.blocksPods) {
		detail += ", which fails closed: left in place, it blocks new pods"
	}
	c.add(Stops, kind, configuration, detail,
		"remove it with the old operator, and if it is left: "+shell.Command("kubectl", "delete", strings.ToLower(kind), configuration.GetName()))
}

func (w webhook) blocksPods() bool {
	return ptr.Deref(w.policy, admissionv1.Fail) == admissionv1.Fail &&
		slices.ContainsFunc(w.rules, func(rule admissionv1.RuleWithOperations) bool { return slices.Contains(rule.Resources, "pods") })
}

// belongsToNetBird goes by a part of the names, which differ with the old chart's version and release name.
func belongsToNetBird(candidates ...string) bool {
	return slices.ContainsFunc(candidates, func(name string) bool { return strings.Contains(name, "netbird") })
}
