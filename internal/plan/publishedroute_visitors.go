package plan

import (
	"fmt"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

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

// setVisitors sets who may enter, or says why nobody may. It leaves a password or a header from the dashboard alone.
func (s *publisher) setVisitors(at site, existing account.ProxyService, settings *netbird.ProxyServiceSettings) (refusal error) {
	names := s.route.listed(v1alpha1.AccessFromAnnotation)
	settings.Private, settings.AccessGroups, settings.Auth.SSO = at.private, nil, netbird.SSO{}
	switch {
	case at.private && len(names) == 0:
		return problem.InAnnotation(v1alpha1.ReasonInvalidSpec, v1alpha1.AccessFromAnnotation, "a private service needs the groups whose peers may reach it")
	case s.route.authentication() == v1alpha1.RouteAccessNone:
		return s.p.allowed.checkEveryone()
	case !at.private && len(names) == 0:
		settings.Auth.SSO.Enabled = true
		return s.p.allowed.checkEveryUser()
	}
	refs := make([]v1alpha1.GroupReference, len(names))
	for i, name := range names {
		refs[i].Name = name
	}
	groups, unresolved := s.p.resolveGroups(refs, asSource)
	if groups = s.p.keepUnlisted(groups, existing.Groups(), unresolved); len(groups) == 0 && (s.p.view.IsKnown(account.Groups) || len(existing.Groups()) > 0) {
		// NetBird would take no groups for every user.
		return unresolved
	}
	s.p.reportIfSeen(unresolved)
	if at.private {
		settings.AccessGroups = groups
		return nil
	}
	// No person is in the group All, which has only peers.
	if slices.ContainsFunc(groups, func(id string) bool { return s.p.nameOfGroup(id) == netbird.AllGroup }) {
		groups = nil
	}
	settings.Auth.SSO = netbird.SSO{Enabled: true, Groups: groups}
	return nil
}

// checkVisitors holds a service whose authentication is not the route's to the namespace's limits.
func (p *planner) checkVisitors(service account.ProxyService) error {
	switch settings := service.Settings; {
	case !settings.Private && !settings.Auth.SSO.Enabled:
		return p.allowed.checkEveryone()
	case len(service.Groups()) == 0:
		return p.allowed.checkEveryUser()
	default:
		_, refusals := p.keepPermitted(service.Groups(), asSource)
		return refusals
	}
}

func (n permissions) checkEveryUser() error {
	if err := n.limits.CheckSource(netbird.AllGroup); err != nil {
		return n.limit(fmt.Errorf("without %s every user may sign in, and %w", v1alpha1.AccessFromAnnotation, err))
	}
	return nil
}

func (n permissions) checkEveryone() error {
	if err := n.limits.CheckSource("*"); err != nil {
		return n.limit(fmt.Errorf("with no login anyone may enter, and %w", err))
	}
	return nil
}
