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

	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

const (
	refusedName = "kubernetes"
	chooseName  = "set cluster.name to a name that no other cluster in the NetBird account has"
)

func (s *survey) checkClusterName(ctx context.Context) error {
	const subject = "the cluster's name"
	refusal := fmt.Sprintf("the operator does not start without a cluster name, or with %q, the old chart's default", refusedName)
	if s.ClusterName == refusedName {
		s.findings = append(s.findings, Finding{Effect: Stops, Subject: subject, Detail: refusal, Fix: chooseName})
	}
	if s.ClusterName != "" {
		return nil
	}
	deployments, err := kube.List[*appsv1.Deployment](ctx, s.cluster)
	if err != nil {
		return err
	}
	seen := false
	for _, operator := range kube.Operators(deployments) {
		name, known := operator.Flag("cluster-name")
		if seen = seen || known; known && (name == "" || name == refusedName) {
			s.add(Stops, "Deployment", operator.Deployment, refusal, chooseName)
		}
	}
	if !seen {
		s.findings = append(s.findings, Finding{Effect: Unchecked, Subject: subject, Detail: "no operator's Deployment shows it", Fix: "give --cluster-name"})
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

func (s *survey) checkMutatingWebhooks(ctx context.Context) error {
	configurations, err := kube.List[*admissionv1.MutatingWebhookConfiguration](ctx, s.cluster)
	for _, configuration := range configurations {
		var hooks []webhook
		for _, hook := range configuration.Webhooks {
			hooks = append(hooks, webhook{hook.Name, hook.ClientConfig.Service, hook.Rules, hook.FailurePolicy})
		}
		s.checkWebhooks("MutatingWebhookConfiguration", configuration, hooks)
	}
	return err
}

func (s *survey) checkValidatingWebhooks(ctx context.Context) error {
	configurations, err := kube.List[*admissionv1.ValidatingWebhookConfiguration](ctx, s.cluster)
	for _, configuration := range configurations {
		var hooks []webhook
		for _, hook := range configuration.Webhooks {
			hooks = append(hooks, webhook{hook.Name, hook.ClientConfig.Service, hook.Rules, hook.FailurePolicy})
		}
		s.checkWebhooks("ValidatingWebhookConfiguration", configuration, hooks)
	}
	return err
}

func (s *survey) checkWebhooks(kind string, configuration client.Object, hooks []webhook) {
	hooks = slices.DeleteFunc(hooks, func(hook webhook) bool {
		return !isNetBirds(configuration.GetName(), hook.name, ptr.Deref(hook.service, admissionv1.ServiceReference{}).Name)
	})
	if len(hooks) == 0 {
		return
	}
	detail := "this operator serves no webhook"
	if slices.ContainsFunc(hooks, webhook.blocksPods) {
		detail += ", and this one fails closed: left in place, it blocks new pods"
	}
	s.add(Stops, kind, configuration, detail,
		"remove it with the old operator, and if it is left: "+terminal.Command("kubectl", "delete", strings.ToLower(kind), configuration.GetName()))
}

func (w webhook) blocksPods() bool {
	return ptr.Deref(w.policy, admissionv1.Fail) == admissionv1.Fail &&
		slices.ContainsFunc(w.rules, func(rule admissionv1.RuleWithOperations) bool { return slices.Contains(rule.Resources, "pods") })
}

// isNetBirds goes by a part of the names, which differ with the old chart's version and release name.
func isNetBirds(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "netbird") })
}
