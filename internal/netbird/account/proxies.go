package account

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

type ProxyService struct {
	ID, State  string
	Terminated bool
	Settings   netbird.ProxyServiceSettings
	Marker     Marker
}

func newProxyService(s netbird.ProxyService) ProxyService {
	return ProxyService{ID: s.ID, State: s.State, Terminated: s.Terminated, Settings: s.Settings, Marker: markerOf(s.Settings.Name)}
}

func (s ProxyService) Identity() string { return s.ID }

func (s ProxyService) queries() []Query {
	return append(s.Marker.ownerQueries(), AtDomain(s.Settings.Domain))
}

// With returns the service with other settings. It leaves out the state, so that a change's key does not depend on it.
func (s ProxyService) With(settings netbird.ProxyServiceSettings) ProxyService {
	return newProxyService(netbird.ProxyService{ID: s.ID, Settings: settings})
}

func (s ProxyService) WithCurrentMarker() (next ProxyService, differs bool) {
	title, _ := SplitMarker(s.Settings.Name)
	s.Settings.Name = s.Marker.ShortName(title)
	return s.With(s.Settings), s.Marker.HasPreviousName()
}

// Groups returns those that may enter. With none, SSO lets every user in.
func (s ProxyService) Groups() netbird.IDs {
	if s.Settings.Private {
		return s.Settings.AccessGroups
	}
	return s.Settings.Auth.SSO.Groups
}

// IsOpen says that anyone on the internet may enter.
func (s ProxyService) IsOpen() bool {
	return !s.Settings.Private && !s.Settings.Auth.SSO.Enabled && !s.Settings.Auth.HasSecret()
}

// hasGuardOf says whether two services have the same kind of login.
func (s ProxyService) hasGuardOf(other ProxyService) bool {
	return s.Settings.Private == other.Settings.Private && s.Settings.Auth.SSO.Enabled == other.Settings.Auth.SSO.Enabled
}

// keepsVisitors says whether all who could enter still can.
func keepsVisitors(before, after ProxyService) bool {
	return after.IsOpen() || before.hasGuardOf(after) && (len(after.Groups()) == 0 || len(before.Groups()) > 0 && before.Groups().Within(after.Groups()))
}

func keptTargets(before, after ProxyService) []netbird.ProxyTarget {
	return slices.DeleteFunc(slices.Clone(before.Settings.Targets), func(target netbird.ProxyTarget) bool {
		return !slices.ContainsFunc(after.Settings.Targets, target.LeadsAs)
	})
}

func keepsPublished(before, after ProxyService) bool {
	return after.Settings.Enabled && before.Settings.Domain == after.Settings.Domain && keepsVisitors(before, after) &&
		len(keptTargets(before, after)) == len(before.Settings.Targets)
}

// misleads says that with only the kept targets, a path that had a backend of its own, and is to have one, would go to another's.
func misleads(kept []netbird.ProxyTarget, before, after ProxyService) bool {
	has := func(targets []netbird.ProxyTarget, path string) bool {
		return slices.ContainsFunc(targets, func(target netbird.ProxyTarget) bool { return target.PathOrRoot() == path })
	}
	return slices.ContainsFunc(before.Settings.Targets, func(dropped netbird.ProxyTarget) bool {
		path := dropped.PathOrRoot()
		return !has(kept, path) && has(after.Settings.Targets, path) && slices.ContainsFunc(kept, func(target netbird.ProxyTarget) bool { return target.Catches(path) })
	})
}

// narrowProxyService disables a service that would have no target or no group left: NetBird takes no groups for everyone.
func narrowProxyService(before, after ProxyService) ProxyService {
	settings, targets := before.Settings, keptTargets(before, after)
	common := before.Groups().Common(after.Groups())
	if len(before.Groups()) == 0 {
		common = after.Groups()
	}
	switch {
	case !after.Settings.Enabled, len(targets) == 0, settings.Domain != after.Settings.Domain, misleads(targets, before, after):
		settings.Enabled = false
	case keepsVisitors(before, after):
	case before.IsOpen():
		settings.Private, settings.AccessGroups, settings.Auth.SSO = after.Settings.Private, after.Settings.AccessGroups, after.Settings.Auth.SSO
	case !before.hasGuardOf(after), len(common) == 0:
		settings.Enabled = false
	case settings.Private:
		settings.AccessGroups = common
	default:
		settings.Auth.SSO.Groups = common
	}
	if len(targets) > 0 {
		settings.Targets = targets
	}
	return before.With(settings)
}

type ProxyDomain struct{ netbird.ProxyDomain }

func newProxyDomain(d netbird.ProxyDomain) ProxyDomain { return ProxyDomain{d} }

func (ProxyDomain) queries() []Query { return nil }

func (s *Snapshot) ProxyServices() View[ProxyService] {
	return viewOf(s, ProxyServices, s.session.account.proxyServices)
}

func (s *Snapshot) ProxyDomains() View[ProxyDomain] {
	return viewOf(s, ProxyDomains, s.session.account.proxyDomains)
}

// ProxyToken is one that is not revoked. Deleting it revokes it.
type ProxyToken struct {
	netbird.ProxyToken
	Marker Marker
}

func newProxyToken(t netbird.ProxyToken) ProxyToken { return ProxyToken{t, markerOf(t.Name)} }

// ProxyTokenNamed stands for one that is still to be issued.
func ProxyTokenNamed(name string) ProxyToken { return newProxyToken(netbird.ProxyToken{Name: name}) }

func (t ProxyToken) queries() []Query { return t.Marker.ownerQueries() }

func (s *Snapshot) ProxyTokens() View[ProxyToken] {
	return viewOf(s, ProxyTokens, s.session.account.proxyTokens)
}
