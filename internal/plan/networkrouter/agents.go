package networkrouter

import (
	"cmp"
	"net/netip"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/table"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Agents returns what only a running operator knows of a router's agents. AgentsTopic changes with it.
type Agents func(router types.NamespacedName) AgentReports

func AgentsTopic(router types.NamespacedName) wake.Topic {
	return wake.Topic{Source: "agents", Field: router.Namespace, Key: router.Name}
}

// AgentReports has its lists in order.
type AgentReports struct {
	// Asked is false until each agent has been asked once.
	Asked bool
	// TableFailure says why the agents cannot be given their table, and Guess why an exit node closes more than the cluster.
	TableFailure, Guess string
	// Unreachable and Behind name pods.
	Unreachable, Behind []string
	Unanswered          []string
	Relayed             []netip.Addr
}

type observedAgents struct {
	AgentReports
	userSpace bool
}

const withoutAgent = "deadlines need the operator, a headless Service's former addresses stay open, an exit node leads into the cluster, " +
	"a pod that is cut off is not noticed, and there is no connection log and no metrics"

// WithoutAgent finds a router by <namespace>/<name> while its pods have no agent.
var WithoutAgent = plan.ValueIndex("withoutAgent", &v1alpha1.NetworkRouter{}, func(router *v1alpha1.NetworkRouter) []string {
	if router.Status.Agent == nil || router.Status.Agent.Enabled {
		return nil
	}
	return []string{plan.KeyOf(router).String()}
})

// ByUnansweredResource finds a router by the id of each resource whose connections get no answer.
var ByUnansweredResource = plan.ValueIndex("unanswered", &v1alpha1.NetworkRouter{}, func(router *v1alpha1.NetworkRouter) []string {
	return slices.Clone(ptr.Deref(router.Status.Agent, v1alpha1.RouterAgentStatus{}).UnansweredResourceIDs)
})

// WarnIfNoAgent tells an object what it lacks, if its router has no agent.
func WarnIfNoAgent(p *plan.Planner, router types.NamespacedName, lack string) {
	if len(p.Input.Cluster.Find(WithoutAgent, router.String())) > 0 {
		p.Warn(v1alpha1.ReasonNoAgent, "NetworkRouter %s has no agent, so %s", router, lack).WithFix("Its status.agent says why")
	}
}

// KeepsOutOfCluster says whether a resource with this address is an exit node that the router's agents keep from the cluster's own addresses.
func KeepsOutOfCluster(router *v1alpha1.NetworkRouter, routed string) bool {
	prefix, _ := netip.ParsePrefix(routed)
	return table.IsExit(prefix) && router != nil && router.Status.Agent != nil && router.Status.Agent.Enabled
}

// recordAgents goes by the Deployment as it was read.
func (r *routerPlanner) recordAgents() {
	deployment := r.peers.Observed.Deployment
	if !plan.Exists(deployment) {
		return
	}
	status := &v1alpha1.RouterAgentStatus{Enabled: workload.HasAgent(deployment)}
	switch {
	case status.Enabled:
		r.warnOfAgents()
		r.recordReports(status)
	case workload.ForwardsInUserSpace(deployment):
		status.Message = "The pods forward in user space because of Cilium, so " + withoutAgent
		r.p.Warn(v1alpha1.ReasonUserSpaceForwarding, "Cilium's kube-proxy replacement leads forwarded packets to no Service, so the pods forward in user space. "+
			"That is slower and stalls some connections, as Rootless does, and they have no agent: %s", withoutAgent).WithFix("To avoid it, give Cilium %s", ciliumRemedy)
	case cmp.Or(r.router.Spec.Mode, r.p.Settings.Workload.Mode) == v1alpha1.RouterModeRootless:
		status.Message = "Rootless forwards in user space, so " + withoutAgent
	default:
		status.Message = "The pods lack the container " + workload.AgentContainer + ", so open connections outlast their access, " + withoutAgent
	}
	if r.router.Status.Agent = status; !status.Enabled && r.router.Spec.ConnectionLog {
		r.p.Warn(v1alpha1.ReasonNoAgent, "spec.connectionLog has no effect, because the pods have no agent").WithFix("status.agent says why")
	}
}

func (r *routerPlanner) warnOfAgents() {
	for i := range r.peers.Observed.Pods {
		pod := &r.peers.Observed.Pods[i]
		if agent := peerset.AgentStatus(pod); agent != nil && agent.State.Running == nil && peerset.IsReady(pod) && !plan.IsDeleting(pod) {
			r.p.Warn(v1alpha1.ReasonAgentNotRunning, "the agent of pod %s is not running, so connections through it can outlast their access", pod.Name).
				WithFix("See kubectl describe pod -n %[1]s %[2]s, and kubectl logs -n %[1]s %[2]s -c %[3]s", pod.Namespace, pod.Name, workload.AgentContainer)
		}
	}
	reports := r.agents
	if !reports.Asked {
		for _, reason := range []string{v1alpha1.ReasonAgentHasNoTable, v1alpha1.ReasonAgentUnreachable, v1alpha1.ReasonClusterRangesGuessed} {
			accountwarning.Keep(r.p, reason)
		}
		return
	}
	if reports.TableFailure != "" {
		r.p.Warn(v1alpha1.ReasonAgentHasNoTable, "the agents cannot be told what has ended: %s", reports.TableFailure)
	} else if len(reports.Behind) > 0 {
		r.p.Warn(v1alpha1.ReasonAgentHasNoTable, "the agent of pod %s lacks the newest table, so connections through it can outlast their access", problem.Summarize(reports.Behind, ", ")).
			WithFix("See the log of its container %s", workload.AgentContainer)
	}
	if len(reports.Unreachable) > 0 {
		r.p.Warn(v1alpha1.ReasonAgentUnreachable, "the agent of pod %s cannot be asked, so unanswered resources and relayed peers are not known", problem.Summarize(reports.Unreachable, ", ")).
			WithFix("Let the operator reach TCP port %d of the routing pods. Access ends on time without that", table.Port)
	}
	if reports.Guess != "" {
		r.p.Warn(v1alpha1.ReasonClusterRangesGuessed, "%s", reports.Guess).WithFix("To open a part of that, give it a NetworkResource of its own")
	}
}

func (r *routerPlanner) recordReports(status *v1alpha1.RouterAgentStatus) {
	if last := r.router.Status.Agent; !r.agents.Asked && last != nil {
		status.UnansweredResourceIDs, status.RelayedPeers = last.UnansweredResourceIDs, last.RelayedPeers
		return
	}
	if status.UnansweredResourceIDs = r.agents.Unanswered; len(r.agents.Relayed) == 0 {
		return
	}
	names := map[string]string{}
	for _, peer := range r.p.View.Aside().Peers().All() {
		names[peer.IP] = peer.Name
	}
	for _, address := range r.agents.Relayed {
		status.RelayedPeers = append(status.RelayedPeers, v1alpha1.RelayedPeer{Address: address.String(), Name: names[address.String()]})
	}
}
