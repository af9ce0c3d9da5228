package gateway

import (
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkresource"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/proxyservice"
)

// ErrWithheld is in the problem of a hostname that is withheld for the sake of one path.
var ErrWithheld = errors.New("is not published meanwhile")

// wantedTargets returns a target for each path whose backend is routed, and a problem for each of the others. The first rule with a path has it.
// It returns none if the requests of a path without a backend would go to another's: NetBird has no way to answer a path with an error.
func (s *publisher) wantedTargets(at site, existing account.ProxyService) (targets []netbird.ProxyTarget, unrouted error) {
	var seen, missing []string
	for i, rule := range s.route.rules {
		target, err := s.targetOf(at, i, rule, existing)
		unrouted = errors.Join(unrouted, err)
		for _, path := range rule.paths {
			switch {
			case slices.Contains(seen, path):
			case err == nil:
				targets = append(targets, atPath(target, path, existing.Settings.Targets))
			case !isBeingAdded(path, err, existing):
				missing = append(missing, path)
			}
			seen = append(seen, path)
		}
	}
	if len(s.route.rules) == 0 {
		return nil, problem.Stalled(v1alpha1.ReasonWaitingForBackend, "the route has no rule")
	}
	for _, path := range missing {
		if i := slices.IndexFunc(targets, func(target netbird.ProxyTarget) bool { return target.Catches(path) }); i >= 0 {
			withheld := problem.Waiting(v1alpha1.ReasonWaitingForBackend, "%s %w, because the requests for %s would go to the backend of %s", at.hostname, ErrWithheld, path, targets[i].PathOrRoot())
			withheld.Expected = problem.List(unrouted, problem.Unexplained)[0].Expected
			return nil, errors.Join(unrouted, withheld)
		}
	}
	return targets, unrouted
}

// isBeingAdded says that a path is new to a published service, and that its backend is on its way. Its requests go where they went before the edit until then.
func isBeingAdded(path string, unrouted error, existing account.ProxyService) bool {
	return existing.Settings.Enabled && problem.List(unrouted, problem.Unexplained)[0].Expected &&
		!slices.ContainsFunc(existing.Settings.Targets, func(target netbird.ProxyTarget) bool { return target.PathOrRoot() == path })
}

// atPath keeps the options that the path has in the dashboard, such as a header for the backend.
func atPath(target netbird.ProxyTarget, path string, existing []netbird.ProxyTarget) netbird.ProxyTarget {
	if i := slices.IndexFunc(existing, func(other netbird.ProxyTarget) bool { return other.PathOrRoot() == path }); i >= 0 {
		if target.Path = existing[i].Path; existing[i].ID == target.ID {
			target.Host = existing[i].Host
		}
		target.Options = existing[i].Options
	}
	if path == "/" {
		return target
	}
	target.Path = path
	return target.KeepingPath()
}

func (s *publisher) targetOf(at site, place int, rule routeRule, existing account.ProxyService) (netbird.ProxyTarget, error) {
	if len(rule.backends) == 0 {
		return netbird.ProxyTarget{}, problem.Stalled(v1alpha1.ReasonWaitingForBackend, "rules[%d] has no backend", place)
	}
	found, unresolved := resolveBackend(s.p, s.route, rule.backends[0])
	if unresolved != nil {
		waiting := problem.Waiting(v1alpha1.ReasonWaitingForBackend, "%w", unresolved)
		if target, inForce := s.targetInForce(s.route.backendKey(rule.backends[0]), existing); inForce && unresolved.Retry {
			s.p.HoldGrants(waiting.Retried())
			return target, nil
		}
		return netbird.ProxyTarget{}, waiting
	}
	if refusal := checkTLSPolicy(s.p, s.route, found); refusal != nil {
		return netbird.ProxyTarget{}, problem.Waiting(v1alpha1.ReasonWaitingForBackend, "%w", refusal)
	}
	resource := resourceFor(s.p, found.service, at.router)
	if resource == nil {
		return netbird.ProxyTarget{}, problem.Progressing(v1alpha1.ReasonWaitingForBackend, "waiting for a NetworkResource for %s", plan.Describe(found.service))
	}
	routed := s.routedResourceOf(resource)
	ports, err := expose.DialledPorts(found.service, found.port, resource.Status.TargetPorts)
	switch {
	case routed.ID == "":
		waiting := problem.Waiting(v1alpha1.ReasonWaitingForBackend, "%s is not routed: %s", plan.Describe(resource), plan.ConditionOf(resource, v1alpha1.ReadyCondition).Message)
		waiting.Expected = !plan.IsTrue(resource, v1alpha1.StalledCondition)
		return netbird.ProxyTarget{}, waiting
	case err != nil:
		return netbird.ProxyTarget{}, problem.Waiting(v1alpha1.ReasonWaitingForBackend, "%s cannot be reached at %v", plan.Describe(found.service), err)
	}
	return netbird.ProxyTarget{ID: routed.ID, Type: routed.Type, Protocol: found.protocol(), Port: ports[0].Port, Enabled: true}, nil
}

// targetInForce stands in for a backend that cannot be read, with a target whose resource was made for it.
func (s *publisher) targetInForce(backend types.NamespacedName, existing account.ProxyService) (netbird.ProxyTarget, bool) {
	for _, target := range existing.Settings.Targets {
		row, _ := s.p.View.Resources().Get(target.ID)
		if name := row.Marker.Name; row.Marker.Namespace == backend.Namespace && (name == backend.Name || strings.HasPrefix(name, backend.Name+"-route-")) {
			return netbird.ProxyTarget{ID: target.ID, Type: target.Type, Protocol: target.Protocol, Port: target.Port, Enabled: target.Enabled}, true
		}
	}
	return netbird.ProxyTarget{}, false
}

// routedResourceOf returns the enabled resource of a backend, IPv4 first, or none. While NetBird's have never been listed, status tells.
func (s *publisher) routedResourceOf(resource *v1alpha1.NetworkResource) (routed account.Resource) {
	status := resource.Status
	if networkresource.IsRouterLeaving(s.p, resource) || status.ServiceName != "" && status.ServiceName != resource.Spec.ServiceRef.Name {
		return routed
	}
	own, _ := networkresource.RowsOf(s.p, s.p.Settings.OwnerOf(resource), status)
	if !s.p.View.IsKnown(account.Resources) && len(status.Addresses) > 0 {
		for _, service := range s.own {
			for _, target := range service.Settings.Targets {
				if slices.Contains(status.ResourceIDs, target.ID) {
					routed.ID, routed.Type = target.ID, target.Type
				}
			}
		}
	}
	for _, candidate := range own {
		if candidate.Enabled && !strings.HasPrefix(candidate.Address, "*") && (routed.ID == "" || candidate.Marker.Part == dnsrecord.IPv4Family) {
			routed = candidate
		}
	}
	return routed
}

// isLeaving says that a target's resource is gone from NetBird, or waits to be deleted.
func (s *publisher) isLeaving(target netbird.ProxyTarget) bool {
	row, found := s.p.View.Resources().Get(target.ID)
	if !found {
		return s.p.View.IsCurrent(account.Resources) && target.Type != "peer" && target.Type != "cluster"
	}
	marker, resource := row.Marker, &v1alpha1.NetworkResource{}
	return marker.Cluster == s.p.Owner.Cluster && s.p.Settings.Watches(marker.Namespace) && !s.p.IsUnreadable(marker.Namespace) &&
		s.p.Input.Cluster.Get(types.NamespacedName{Namespace: marker.Namespace, Name: marker.Name}, resource) && (plan.IsLeaving(resource) || networkresource.IsRouterLeaving(s.p, resource))
}

// findHolder returns the service that NetBird's own operator made for a hostname, or a conflict if someone else has one.
func (s *publisher) findHolder(hostname string) (account.ProxyService, error) {
	holders := s.p.View.ProxyServices().Find(account.AtDomain(hostname))
	if len(holders) == 0 {
		return account.ProxyService{}, nil
	}
	if len(holders) == 1 && s.isOldService(holders[0], hostname) {
		return holders[0], nil
	}
	return account.ProxyService{}, proxyservice.Conflict(s.p, hostname, holders[0])
}
