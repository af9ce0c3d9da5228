// Package status builds the tree of routers, peers, resources, names and access from Kubernetes alone.
package status

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plugin/declared"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
)

type Report struct {
	Routers        []Router       `json:"routers"`
	Proxies        []Proxy        `json:"proxies,omitempty"`
	Profiles       []Profile      `json:"sidecarProfiles,omitempty"`
	ReverseProxies []ReverseProxy `json:"reverseProxies,omitempty"`
	// Others are the objects of the other kinds that have a problem.
	Others []Object `json:"others,omitempty"`
	// Hidden names the kinds that the user may not list.
	Hidden []string `json:"hidden,omitempty"`
}

type Object struct {
	Kind      string   `json:"kind"`
	Namespace string   `json:"namespace"`
	Name      string   `json:"name"`
	Ready     bool     `json:"ready"`
	Problems  []string `json:"problems,omitempty"`
}

type Router struct {
	Object
	// Found is false for a router that does not exist or may not be read.
	Found         bool                   `json:"found"`
	Mode          v1alpha1.RouterMode    `json:"mode,omitempty"`
	Zone          string                 `json:"zone,omitempty"`
	Peers         []v1alpha1.RoutingPeer `json:"peers,omitempty"`
	ExistingPeers *ExistingPeers         `json:"existingPeers,omitempty"`
	// Agent has the relayed peers, or says why there is no agent.
	Agent     *v1alpha1.RouterAgentStatus `json:"agent,omitempty"`
	Resources []Resource                  `json:"resources,omitempty"`
	// EgressPeers are the pods that its Egresses share.
	EgressPeers []v1alpha1.RoutingPeer `json:"egressPeers,omitempty"`
	Egresses    []Egress               `json:"egresses,omitempty"`
}

type ExistingPeers struct {
	Groups    []string `json:"groups,omitempty"`
	Connected int32    `json:"connected"`
}

// Host is one that is served under PerHost. Without groups of its own, it has those of the resource's access.
type Host struct {
	Name  string   `json:"name"`
	Route string   `json:"route"`
	From  []string `json:"from,omitempty"`
}

type Resource struct {
	Object
	Service   string   `json:"service,omitempty"`
	Addresses []string `json:"addresses,omitempty"`
	Names     []string `json:"names,omitempty"`
	Access    []Access `json:"access,omitempty"`
	Hosts     []Host   `json:"hosts,omitempty"`
	// ReachedOtherwise says that the operator saw a policy on it, though nothing in Access is in force.
	ReachedOtherwise bool `json:"reachedOtherwise,omitempty"`
}

type Access struct {
	Policy        string    `json:"policy"`
	From          []string  `json:"from"`
	Ports         []string  `json:"ports"`
	PostureChecks []string  `json:"postureChecks,omitempty"`
	Until         time.Time `json:"until,omitzero"`
	// Problem says why the rule is not in force, or may not be.
	Problem string `json:"problem,omitempty"`
	// Overdue says that it is past its deadline, and not known to be gone from NetBird.
	Overdue bool `json:"overdue,omitempty"`

	summary string
}

// Read reports on a namespace, or on all if it is empty. A namespace's routers come with all their resources, and its resources with their routers.
func Read(ctx context.Context, cluster client.Reader, namespace string, now time.Time) (Report, error) {
	found, err := readInventory(ctx, cluster, namespace)
	if err != nil {
		return Report{}, err
	}
	return Report{
		Routers: found.tree(now), Proxies: found.describeProxies(), Profiles: found.describeProfiles(), ReverseProxies: found.describeReverseProxies(),
		Others: found.otherProblems(), Hidden: found.hidden,
	}, nil
}

func (in *inventory) tree(now time.Time) []Router {
	existing, shown := map[types.NamespacedName]*v1alpha1.NetworkRouter{}, map[types.NamespacedName][]Resource{}
	for _, router := range all[*v1alpha1.NetworkRouter](in) {
		key := client.ObjectKeyFromObject(router)
		if existing[key] = router; in.inScope(router.Namespace) {
			shown[key] = nil
		}
	}
	grants := declared.NewIndex(all[*v1alpha1.AccessPolicy](in), declared.NewDirectory(all[*v1alpha1.Group](in)), now)
	for _, resource := range all[*v1alpha1.NetworkResource](in) {
		if key := resource.RouterInUse(); in.inScope(resource.Namespace) || in.inScope(key.Namespace) {
			shown[key] = append(shown[key], describeResource(resource, grants.On(resource)))
		}
	}
	egresses := map[types.NamespacedName][]Egress{}
	for _, egress := range all[*v1alpha1.NetworkEgress](in) {
		if key := egress.RouterKey(); in.inScope(egress.Namespace) || in.inScope(key.Namespace) {
			if egresses[key] = append(egresses[key], describeEgress(egress)); shown[key] == nil {
				shown[key] = nil
			}
		}
	}
	routers := []Router{}
	for _, key := range slices.SortedFunc(maps.Keys(shown), func(a, b types.NamespacedName) int { return cmp.Compare(a.String(), b.String()) }) {
		router := in.describeRouter(key, existing[key])
		router.Resources, router.Egresses = shown[key], egresses[key]
		routers = append(routers, router)
	}
	return routers
}

func describe(object v1alpha1.Object) Object {
	return Object{Kind: plan.KindOf(object), Namespace: object.GetNamespace(), Name: object.GetName(), Ready: health.Ready(object), Problems: health.Problems(object)}
}

func (in *inventory) describeRouter(key types.NamespacedName, router *v1alpha1.NetworkRouter) Router {
	if router != nil {
		status := router.Status
		result := Router{Object: describe(router), Found: true, Mode: status.Mode, Zone: status.DNSDomain, Peers: status.Peers, Agent: status.Agent}
		if router.Spec.ExistingPeers != nil {
			result.ExistingPeers = &ExistingPeers{plan.Each(status.ExistingPeerGroups, func(group v1alpha1.NamedGroup) string { return group.Name }), status.ConnectedPeers}
		}
		if status.Egress != nil {
			result.EgressPeers = status.Egress.Peers
		}
		return result
	}
	problem := "it does not exist"
	if !in.byKind[v1alpha1.NetworkRouterKind].Covers(key.Namespace) {
		problem = "you may not read it"
	}
	return Router{Object: Object{Kind: v1alpha1.NetworkRouterKind, Namespace: key.Namespace, Name: key.Name, Problems: []string{problem}}}
}

func describeResource(resource *v1alpha1.NetworkResource, grants []access.Grant) Resource {
	result := Resource{Object: describe(resource), Addresses: resource.Status.Addresses, Names: resource.Status.DNSNames}
	if ref := resource.Spec.ServiceRef; ref != nil {
		result.Service = ref.Name
	}
	for _, host := range resource.Status.Hostnames {
		if host.ServiceID != "" {
			result.Hosts = append(result.Hosts, Host{host.Name, host.Route.String(), host.AccessFrom})
		}
	}
	for _, g := range grants {
		rule := Access{Policy: g.Policy, Ports: g.Ports.Strings(), PostureChecks: g.PostureChecks, Until: g.Until, Problem: g.Caveat, Overdue: g.Caveat == health.Overdue, summary: g.String()}
		for _, group := range g.From {
			rule.From = append(rule.From, group.String())
		}
		result.Access = append(result.Access, rule)
	}
	switch reachable := meta.FindStatusCondition(resource.Status.Conditions, v1alpha1.ReachableCondition); {
	case reachable == nil:
	case reachable.Reason == v1alpha1.ReasonNoPolicy:
		result.Problems = append(result.Problems, reachable.Message)
	case reachable.Reason == v1alpha1.ReasonPolicyFound:
		result.ReachedOtherwise = !slices.ContainsFunc(grants, func(g access.Grant) bool { return g.InForce != access.No })
	}
	return result
}

// otherProblems leaves out children, whose problems their parents repeat.
func (in *inventory) otherProblems() (others []Object) {
	for _, kind := range otherKinds() {
		for _, object := range in.byKind[kind].Items {
			owner, described := metav1.GetControllerOf(object), describe(object)
			if (owner == nil || owner.APIVersion != v1alpha1.GroupVersion.String()) && len(described.Problems) > 0 && in.inScope(described.Namespace) {
				others = append(others, described)
			}
		}
	}
	return others
}
