package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

const (
	problemMark = "! "
	// maxNames is above what aliases alone can come to.
	maxNames = 70
)

type node struct {
	text     string
	children []node
}

func (r Report) Print(page *terminal.Page) {
	if len(r.Routers)+len(r.Proxies)+len(r.Profiles)+len(r.ReverseProxies) == 0 {
		page.Linef("No NetworkRouter or NetworkResource found. -A shows every namespace.")
	}
	roots := plan.Each(r.Routers, Router.node)
	for _, proxy := range r.Proxies {
		roots = append(roots, proxy.node())
	}
	for _, profile := range r.Profiles {
		roots = append(roots, profile.node())
	}
	roots = append(roots, plan.Each(r.ReverseProxies, ReverseProxy.node)...)
	for _, other := range r.Others {
		roots = append(roots, other.node())
	}
	for i, root := range roots {
		if i > 0 {
			page.Linef("")
		}
		page.Linef("%s", root.text)
		printBranches(page, "", root.children)
	}
	if len(r.Hidden) > 0 {
		page.Linef("")
		page.Linef("Not shown, because you may not list them: %s", strings.Join(r.Hidden, ", "))
	}
}

func printBranches(page *terminal.Page, indent string, nodes []node) {
	for i, next := range nodes {
		branch, trunk := "├─ ", "│  "
		if i == len(nodes)-1 {
			branch, trunk = "└─ ", "   "
		}
		page.Linef("%s%s%s", indent, branch, next.text)
		printBranches(page, indent+trunk, next.children)
	}
}

func (o Object) title() string { return fmt.Sprintf("%s %s/%s", o.Kind, o.Namespace, o.Name) }

func (o Object) problemNodes() []node {
	return plan.Each(o.Problems, func(problem string) node { return node{text: problemMark + problem} })
}

func (o Object) node(facts ...string) node {
	state := "not Ready"
	if o.Ready {
		state = "Ready"
	}
	facts = slices.DeleteFunc(append([]string{state}, facts...), func(fact string) bool { return fact == "" })
	return node{text: o.title() + ": " + strings.Join(facts, ", "), children: o.problemNodes()}
}

func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + value
}

func (r Router) node() node {
	result := node{text: r.title(), children: r.problemNodes()}
	if r.Found {
		result = r.Object.node(string(r.Mode), labelled("zone", r.Zone))
	}
	result.children = append(result.children, peerNodes("peer", r.Peers)...)
	if existing := r.ExistingPeers; existing != nil {
		groups := cmp.Or(strings.Join(existing.Groups, ", "), "the dashboard's choice")
		result.children = append(result.children, node{text: fmt.Sprintf("existing peers of %s: %d connected", groups, existing.Connected)})
	}
	result.children = append(result.children, agentNodes(r.Agent)...)
	for _, resource := range r.Resources {
		result.children = append(result.children, resource.node())
	}
	result.children = append(result.children, peerNodes("egress peer", r.EgressPeers)...)
	for _, egress := range r.Egresses {
		result.children = append(result.children, egress.node())
	}
	return result
}

func agentNodes(agent *v1alpha1.RouterAgentStatus) []node {
	switch {
	case agent != nil && !agent.Enabled:
		return []node{{text: "no agent. " + agent.Message}}
	case agent != nil && len(agent.RelayedPeers) > 0:
		relayed := plan.Each(agent.RelayedPeers, func(peer v1alpha1.RelayedPeer) string { return cmp.Or(peer.Name, peer.Address) })
		return []node{{text: "relayed, and so slower: " + problem.Summarize(relayed, ", ")}}
	default:
		return nil
	}
}

func peerNodes(label string, peers []v1alpha1.RoutingPeer) (nodes []node) {
	for _, peer := range peers {
		text := label + " " + peer.Pod + ": connected"
		if peer.Reason == v1alpha1.RoutingPeerCutOff {
			text = problemMark + label + " " + peer.Pod + ": cannot reach the cluster"
		} else if !peer.Connected {
			text = problemMark + label + " " + peer.Pod + ": not connected"
		}
		nodes = append(nodes, node{text: text})
	}
	return nodes
}

func (r Resource) node() node {
	result := r.Object.node(labelled("Service", r.Service), cmp.Or(strings.Join(r.Addresses, ", "), "not routed"))
	names := plan.Each(r.Names, func(name string) node { return node{text: "name " + name} })
	for _, host := range r.Hosts {
		names = append(names, node{text: fmt.Sprintf("host %s for %s (%s)", host.Name, cmp.Or(strings.Join(host.From, ", "), "the groups of spec.access"), host.Route)})
	}
	if len(names) > maxNames {
		names = append(names[:maxNames], node{text: fmt.Sprintf("and %d more, which -o json lists", len(names)-maxNames)})
	}
	result.children = append(result.children, names...)
	for _, access := range r.Access {
		text := "access for " + access.summary
		if access.Problem != "" {
			text = problemMark + text + ": " + access.Problem
		}
		result.children = append(result.children, node{text: text})
	}
	if r.ReachedOtherwise {
		result.children = append(result.children, node{text: "access by a policy that is not shown here, such as one made in the dashboard"})
	}
	return result
}
