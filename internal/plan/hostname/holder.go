package hostname

import (
	"cmp"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Host is a hostname with the routes that have it. The first are those of the namespace that holds it.
type Host struct {
	Name    string
	Holders []Route
	// Rivals are other namespaces' routes, and Refused those that may not have it.
	Rivals  []Route
	Refused []Refusal
}

type Refusal struct {
	Route Route
	Cause error
}

// IsHolder is false for the entry of a route that has a hostname and does not decide on it.
func IsHolder(entry v1alpha1.HostnameStatus) bool {
	return entry.Reason != v1alpha1.ReasonHostnameConflict && entry.Reason != v1alpha1.ReasonNotPermitted
}

// Hosts gives each hostname to the namespace that holds it now, for as long as that has a route for it, and else to that of the oldest route.
// Those that are held come first, and then the oldest, so that a limit cuts off the newest.
func Hosts(routes []Route, holds func(hostname, namespace string) bool, check func(hostname string, route Route) error) (hosts []Host) {
	routes = slices.Clone(routes)
	slices.SortStableFunc(routes, func(a, b Route) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	type use struct {
		hostname string
		route    v1alpha1.RouteReference
	}
	places, seen := map[string]int{}, map[use]bool{}
	for _, route := range routes {
		for _, name := range route.Hostnames {
			if _, known := places[name]; !known {
				places[name], hosts = len(hosts), append(hosts, Host{Name: name})
			}
			if seen[use{name, route.RouteReference}] {
				continue
			}
			seen[use{name, route.RouteReference}] = true
			if host, refusal := &hosts[places[name]], check(name, route); refusal != nil {
				host.Refused = append(host.Refused, Refusal{route, refusal})
			} else {
				host.Rivals = append(host.Rivals, route)
			}
		}
	}
	held := map[string]bool{}
	for i := range hosts {
		held[hosts[i].Name] = hosts[i].chooseHolder(holds)
	}
	slices.SortStableFunc(hosts, func(a, b Host) int { return plan.TrueFirst(held[a.Name], held[b.Name]) })
	return hosts
}

func (h *Host) chooseHolder(holds func(hostname, namespace string) bool) (heldBefore bool) {
	all := h.Rivals
	first := slices.IndexFunc(all, func(route Route) bool { return holds(h.Name, route.Namespace) })
	h.Rivals = nil
	for _, route := range all {
		if route.Namespace == all[max(first, 0)].Namespace {
			h.Holders = append(h.Holders, route)
		} else {
			h.Rivals = append(h.Rivals, route)
		}
	}
	return first >= 0
}

// Audience returns the groups that all the holders which name some have in common. One that names none has no say, since
// cert-manager's solver is such a route. Differ says that this leaves out a group which one of them names.
func (h Host) Audience() (groups []string, named, differ bool) {
	for _, route := range h.Holders {
		switch {
		case !route.HasAudience:
		case !named:
			groups, named = route.AccessFrom, true
		default:
			differ = differ || !slices.Equal(groups, route.AccessFrom)
			groups = netbird.IDs(groups).Common(route.AccessFrom)
		}
	}
	return groups, named, differ
}

// TakesHTTP is false if any of its routes needs TLS. The other is then often a redirect to that one.
func (h Host) TakesHTTP() bool {
	return !slices.ContainsFunc(h.Holders, func(route Route) bool { return !route.TakesHTTP })
}

func (h Host) IsRemembered() bool {
	return slices.ContainsFunc(h.Holders, func(route Route) bool { return route.Remembered })
}
