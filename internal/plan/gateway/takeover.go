package gateway

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
)

// isOldService recognises what NetBird's own operator made: a service named after its domain, all of whose
// targets are the resources that it made for this route's backends.
func (s *publisher) isOldService(service account.ProxyService, hostname string) bool {
	var ids []string
	for _, key := range backendsOf(s.route.object) {
		// That operator looked for every backend in the route's own namespace.
		for _, resource := range plan.Find[*v1alpha1.NetworkResource](s.p.Input.Cluster, resourcesByService, s.p.LocalKey(key.Name).String()) {
			if expose.IsOldBackend(resource) {
				ids = append(ids, resource.Status.ResourceID)
			}
		}
	}
	settings := service.Settings
	return settings.Name == hostname && settings.Domain == hostname && settings.Mode == "http" && len(settings.Targets) > 0 &&
		!slices.ContainsFunc(settings.Targets, func(target netbird.ProxyTarget) bool { return !slices.Contains(ids, target.ID) })
}

// claimOldServices has a route that is deleted before it was taken over take its services with it.
func (s *publisher) claimOldServices() {
	for _, hostname := range s.route.hostnames {
		if service, _ := s.findHolder(string(hostname)); service.ID != "" && !s.isInStatus(service) {
			s.own = append(s.own, service)
		}
	}
}

// keepsAuthentication says that a service was taken over, and that its route has not said since who may enter.
func (s *publisher) keepsAuthentication(service account.ProxyService) bool {
	wasKept := service.Marker.Part == keptPart
	if service.ID != "" && service.Marker.IsZero() {
		// Either it is about to be taken over, or it was renamed in the dashboard.
		wasKept = !slices.ContainsFunc(s.published.Status.Services, func(entry v1alpha1.PublishedService) bool {
			return entry.ID == service.ID && entry.Access != v1alpha1.RouteAccessUnchanged
		})
	}
	return wasKept && s.route.authentication() == "" && len(s.route.listed(v1alpha1.AccessFromAnnotation)) == 0
}
