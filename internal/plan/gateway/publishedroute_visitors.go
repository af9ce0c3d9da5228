package gateway

import (
	"fmt"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/person"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// setVisitors sets who may enter, or says why nobody may. It leaves a password or a header from the dashboard alone.
func (s *publisher) setVisitors(at site, existing account.ProxyService, settings *netbird.ProxyServiceSettings) (refusal error) {
	names := s.route.listed(v1alpha1.AccessFromAnnotation)
	settings.Private, settings.AccessGroups, settings.Auth.SSO = at.private, nil, netbird.SSO{}
	switch {
	case at.private && len(names) == 0:
		return problem.InAnnotation(v1alpha1.ReasonInvalidSpec, v1alpha1.AccessFromAnnotation, "a private service needs the groups whose peers may reach it")
	case s.route.authentication() == v1alpha1.RouteAccessNone:
		return checkEveryone(s.p.Allowed)
	case !at.private && len(names) == 0:
		settings.Auth.SSO.Enabled = true
		return checkEveryUser(s.p.Allowed)
	}
	if groups := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return person.SourceNamed(name).Person != "" }); len(groups) < len(names) {
		mistake := problem.InAnnotation(v1alpha1.ReasonInvalidSpec, v1alpha1.AccessFromAnnotation, "NetBird's reverse proxy takes only groups, so a person gets nothing")
		if names = groups; len(names) == 0 {
			return mistake
		}
		s.p.Report(mistake)
	}
	refs := plan.Each(names, func(name string) v1alpha1.GroupReference { return v1alpha1.GroupReference{Name: name} })
	groups, unresolved := groupref.ResolveAll(s.p, refs, plan.AsSource)
	if groups = groupref.KeepUnlisted(s.p, groups, existing.Groups(), unresolved); len(groups) == 0 && (s.p.View.IsKnown(account.Groups) || len(existing.Groups()) > 0) {
		// NetBird would take no groups for every user.
		return unresolved
	}
	s.p.ReportIfViewCurrent(unresolved)
	if at.private {
		settings.AccessGroups = groups
		return nil
	}
	// No person is in the group All, which has only peers.
	if slices.ContainsFunc(groups, func(id string) bool { return groupref.NameOf(s.p, id) == netbird.AllGroup }) {
		groups = nil
	}
	settings.Auth.SSO = netbird.SSO{Enabled: true, Groups: groups}
	return nil
}

// checkVisitors holds a service whose authentication is not the route's to the namespace's limits.
func checkVisitors(p *plan.Planner, service account.ProxyService) error {
	switch settings := service.Settings; {
	case !settings.Private && !settings.Auth.SSO.Enabled:
		return checkEveryone(p.Allowed)
	case len(service.Groups()) == 0:
		return checkEveryUser(p.Allowed)
	default:
		_, refusals := groupref.KeepPermitted(p, service.Groups(), plan.AsSource)
		return refusals
	}
}

func checkEveryUser(n plan.Permissions) error {
	if err := n.Limits.CheckSource(netbird.AllGroup); err != nil {
		return n.Limit(fmt.Errorf("without %s every user may sign in, and %w", v1alpha1.AccessFromAnnotation, err))
	}
	return nil
}

func checkEveryone(n plan.Permissions) error {
	if err := n.Limits.CheckSource("*"); err != nil {
		return n.Limit(fmt.Errorf("with no login anyone may enter, and %w", err))
	}
	return nil
}
