// Package reverseproxy plans a ReverseProxy: its token, its pods and its public Service.
package reverseproxy

import (
	"cmp"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

type proxyPlanner struct {
	p     *plan.Planner
	proxy *v1alpha1.ReverseProxy
	seen  *observed
	pods  *peerset.Planner
	// domain is the clean form of the spec's.
	domain string
	// tokens are the valid ones with our marker.
	tokens []account.ProxyToken
}

func planProxy(p *plan.Planner, seen *observed) {
	r := &proxyPlanner{p: p, proxy: seen.proxy, seen: seen, pods: peerset.New(p, seen.workload, v1alpha1.PeerSetStatus{})}
	r.tokens = p.View.ProxyTokens().Find(account.OwnedBy(p.Owner))
	r.domain, _ = address.ParseDomain(r.proxy.Spec.Domain)
	p.DependOnGroups()
	switch refusal := r.checkDomain(); {
	case plan.IsDeleting(r.proxy):
		r.shutDown()
	case refusal != nil:
		p.Report(refusal)
		r.shutDown()
	case !p.Input.Suspended:
		r.reconcile()
	}
}

func (r *proxyPlanner) checkDomain() error {
	if strings.HasPrefix(r.domain, "*") {
		return problem.Invalid("spec.domain", "the proxy serves every name under its domain, so write %s", strings.TrimPrefix(r.domain, "*."))
	}
	return r.p.Allowed.CheckDNSName("spec.domain", r.proxy.Spec.Domain, true)
}

// shutDown stops the pods too, since a revoked token does not end a proxy's connection.
func (r *proxyPlanner) shutDown() {
	r.revokeTokensBut()
	for _, child := range []plan.Object{r.seen.service, r.seen.workload.Deployment} {
		_, err := r.p.DeleteChild(child)
		r.p.Report(err)
	}
	if status := &r.proxy.Status; len(r.tokens) == 0 && r.p.View.IsKnown(account.ProxyTokens) {
		status.TokenID, status.Replicas, status.ReadyReplicas, status.RolledOut = "", 0, 0, ""
	}
}

// reconcile goes on without NetBird, so that the pods can be scaled and updated during an outage.
func (r *proxyPlanner) reconcile() {
	deployment := r.seen.workload.Deployment
	if err := plan.CheckChild(deployment, r.proxy); err != nil {
		r.p.Report(err)
		return
	}
	tokenID := cmp.Or(r.keepToken(), deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation])
	r.p.Report(r.judgeCertificate(), plan.ApplyOrDelete(r.p, workload.ReverseProxyService(r.proxy, r.p.Settings.ChildLabels()), r.seen.service))
	if r.p.View.ServerLacks(account.ProxyTokens) {
		r.p.Warn(v1alpha1.ReasonServerTooOld, "the management server answers 404 for the tokens of reverse proxies").WithFix("Upgrade it").Certain = true
	}
	desired, err := workload.BuildReverseProxy(r.proxy, r.p.Settings.Workload, r.domain, tokenID)
	for _, warning := range desired.Warnings {
		r.p.Warn(v1alpha1.ReasonOverrideIgnored, "%s", warning)
	}
	var current bool
	switch {
	case err != nil:
		err = problem.Stalled(v1alpha1.ReasonInvalidOverride, "%w", err)
	case tokenID == "":
		err = problem.Progressing(v1alpha1.ReasonWaitingForChild, "the pods wait for their token")
	default:
		current, err = r.pods.ApplyWorkload(desired)
	}
	if r.p.Report(err); plan.Exists(deployment) || err == nil {
		r.p.Report(r.judgePods(current || err != nil))
	}
}

// judgePods takes whether the Deployment, as it was read, is the one that is wanted. A pod is ready while it is connected to NetBird.
func (r *proxyPlanner) judgePods(current bool) error {
	deployment, status := r.seen.workload.Deployment, &r.proxy.Status
	status.Replicas, status.ReadyReplicas = deployment.Status.Replicas, deployment.Status.ReadyReplicas
	status.Selector = labels.Set(r.seen.workload.Names.Selector()).String()
	revision := deployment.Annotations[plan.AppliedAnnotation]
	if current && peerset.IsRolledOut(deployment) {
		// Remembered, so that losing a pod later is not mistaken for a rollout.
		status.RolledOut = revision
	}
	rolledOut, cause := current && status.RolledOut == revision, r.pods.Diagnose()
	switch {
	case cause != nil && (!rolledOut || status.ReadyReplicas == 0):
		return cause
	case !rolledOut:
		return problem.Progressing(v1alpha1.ReasonRollingOut, "waiting for Deployment %s to roll out", r.pods.Name)
	case status.ReadyReplicas == 0:
		return problem.Waiting(v1alpha1.ReasonProxyNotConnected, "none of the pods of Deployment %s is connected to NetBird", r.pods.Name).
			WithFix("Check their logs, and that they can reach %s", r.p.Settings.Workload.ManagementURL)
	case status.ReadyReplicas < *deployment.Spec.Replicas:
		r.p.Warn(v1alpha1.ReasonDegraded, "only %d of %d pods are connected", status.ReadyReplicas, *deployment.Spec.Replicas)
	}
	r.p.Part("domains", r.awaitListed)
	if service := r.seen.service; r.proxy.Spec.Public != nil && service.Spec.Type == corev1.ServiceTypeLoadBalancer && len(service.Status.LoadBalancer.Ingress) == 0 {
		return problem.Waiting(v1alpha1.ReasonNoPublicAddress, "the load balancer of %s has no address yet", plan.Describe(service))
	}
	r.p.Succeed(v1alpha1.ReasonReconciled, "%d of %d pods serve %s", status.ReadyReplicas, *deployment.Spec.Replicas, r.domain)
	return nil
}

// awaitListed asks for a listing newer than the pods, which also tells the routes that wait for a proxy.
func (r *proxyPlanner) awaitListed() {
	if domain, online := r.p.View.ProxyDomains().Get(r.domain); online && domain.Cluster == "" {
		return
	}
	var readyAt time.Time
	for i := range r.seen.workload.Pods {
		readyAt = plan.Earliest(readyAt, peerset.ReadySince(&r.seen.workload.Pods[i]))
	}
	wait := problem.Waiting(v1alpha1.ReasonProxyNotConnected, "NetBird does not list %s among the proxies that are online", r.domain).WithFix("Check the pods' logs")
	if wait.Expected = !r.p.View.ReadAt(account.ProxyDomains).After(readyAt.Add(time.Second)); wait.Expected {
		r.p.Result.Rereads = append(r.p.Result.Rereads, plan.Reread{Collection: account.ProxyDomains, Since: r.p.Input.StartedAt, Awaited: true})
	}
	r.p.ReportIfViewCurrent(wait)
}
