package gateway

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/proxyservice"
)

const (
	// The parts of a service's marker. The second is that of a service that was taken over, and keeps its authentication.
	managedPart = "http"
	keptPart    = "kept"
)

// planPublishedRoute plans the reverse-proxy services of the HTTPRoute with its name.
func planPublishedRoute(p *plan.Planner, published *v1alpha1.PublishedRoute) {
	p.Input.RevokeOnly = p.Input.RevokeOnly || p.Input.Suspended
	s := &publisher{p: p, published: published}
	ids := plan.Each(published.Status.Services, func(service v1alpha1.PublishedService) string { return service.ID })
	p.DependOnGroups()
	s.own, _ = adoption.OwnedRows("service", p.View.ProxyServices(), p.Owner, ids)
	p.InUse = func() (_, written []string) {
		for _, service := range slices.Concat(s.own, s.backups) {
			written = append(written, service.Groups()...)
		}
		return nil, written
	}
	p.Remembered = &published.Status.Groups
	s.setBackupsAside()
	s.reconcile()
}

type publisher struct {
	p         *plan.Planner
	published *v1alpha1.PublishedRoute
	route     route
	own       []account.ProxyService
	// backups are those of services that are still there.
	backups []account.ProxyService
	// services and visitors are the next status.
	services []v1alpha1.PublishedService
	visitors []v1alpha1.RouteVisitors
}

// site is a hostname that a Gateway accepts.
type site struct {
	hostname string
	// router has no name while its Gateway cannot be read.
	router  types.NamespacedName
	private bool
}

func (s *publisher) reconcile() {
	object := &gatewayv1.HTTPRoute{}
	found := s.p.Settings.GatewayAPI && s.p.Input.Cluster.Get(plan.KeyOf(s.published), object)
	s.route = routeOf(object)
	leaving := plan.IsDeleting(s.published) || plan.IsDeleting(object)
	var sites []site
	switch {
	case plan.IsDeleting(object):
		s.claimOldServices()
	case leaving:
	case !s.p.Settings.GatewayAPI:
		s.p.Report(problem.Stalled(v1alpha1.ReasonRouteNotAccepted, "the operator runs without --gateway-api-enabled, so nothing is published").
			WithFix("Turn it on, or delete this object"))
	case !found:
		s.p.Report(problem.NotFound(v1alpha1.ReasonRouteNotAccepted, "HTTPRoute", plan.KeyOf(s.published)))
	default:
		sites = s.acceptedSites()
	}
	hostnames := plan.Each(sites, func(accepted site) string { return accepted.hostname })
	paired, leftover := adoption.PairUp(hostnames, s.own, s.hostnameOf)
	for _, service := range leftover {
		if !leaving && (!found || slices.Contains(s.route.hostnames, gatewayv1.Hostname(s.hostnameOf(service)))) {
			s.withdraw(service)
		} else {
			s.p.Write(account.Delete(service))
			s.record(service)
		}
	}
	for i, accepted := range sites {
		s.publish(accepted, paired[i])
	}
	s.finishReplacing(paired)
	if s.p.View.IsKnown(account.ProxyServices) {
		slices.SortStableFunc(s.services, func(a, b v1alpha1.PublishedService) int { return cmp.Compare(a.Hostname, b.Hostname) })
		s.published.Status.Services, s.published.Status.Visitors = s.services, s.visitors
	}
	if len(sites) > 0 && !s.p.Input.Suspended {
		s.p.Succeed(v1alpha1.ReasonReconciled, "published at %s", problem.Summarize(hostnames, ", "))
	}
}

func (s *publisher) acceptedSites() (sites []site) {
	refusal := &problem.Problem{Message: "the route names no Gateway of this operator"}
	var unknown []attachment
	for _, parent := range attach(s.p, s.route) {
		if parent.refusal != nil {
			refusal = parent.refusal
			continue
		}
		if parent.unknown != nil {
			unknown = append(unknown, parent)
		}
		for _, listener := range parent.listeners {
			for _, hostname := range listener.hostnames {
				sites = append(sites, site{hostname: hostname, router: listener.router, private: parent.isPrivate()})
			}
		}
	}
	for _, parent := range unknown {
		s.p.HoldGrants(problem.Waiting(v1alpha1.ReasonRouteNotAccepted, "%w", parent.unknown).Retried())
		sites = append(sites, s.sitesInForce(parent.gateway.Namespace, sites)...)
	}
	if len(sites)+len(unknown) == 0 {
		s.p.Report(problem.Stalled(v1alpha1.ReasonRouteNotAccepted, "%w", refusal))
	}
	return sites
}

// sitesInForce stands in for a Gateway that cannot be read, with the hostnames that are published, still asked for, and no other Gateway's.
func (s *publisher) sitesInForce(namespace string, others []site) (sites []site) {
	for _, service := range s.own {
		hostname := s.hostnameOf(service)
		_, asked := s.route.hostnamesAt(gatewayv1.Listener{Hostname: new(gatewayv1.Hostname(hostname))})
		if asked && !slices.ContainsFunc(others, func(other site) bool { return other.hostname == hostname }) {
			sites = append(sites, site{hostname: hostname, router: types.NamespacedName{Namespace: namespace}, private: service.Settings.Private})
		}
	}
	return sites
}

// hostnameOf goes by status first, so that a domain that was edited in the dashboard is put back.
func (s *publisher) hostnameOf(service account.ProxyService) string {
	for _, entry := range s.published.Status.Services {
		if entry.ID == service.ID {
			return entry.Hostname
		}
	}
	hostname := strings.ToLower(service.Settings.Domain)
	if isBackup(service) {
		_, hostname, _ = strings.Cut(hostname, ".")
	}
	return hostname
}

func (s *publisher) record(service account.ProxyService) (entry v1alpha1.PublishedService) {
	if service.ID == "" {
		return entry
	}
	entry = v1alpha1.PublishedService{Hostname: s.hostnameOf(service), ID: service.ID, Enabled: service.Settings.Enabled, GroupIDs: service.Groups(), Access: v1alpha1.RouteAccessNone}
	switch {
	case s.keepsAuthentication(service):
		entry.Access = v1alpha1.RouteAccessUnchanged
	case service.Settings.Private:
		entry.Access = v1alpha1.RouteAccessPrivate
	case service.Settings.Auth.SSO.Enabled:
		entry.Access = v1alpha1.RouteAccessSSO
	}
	entry.EntryLostAt = s.entryLostAt(service)
	s.services = append(s.services, entry)
	return entry
}

// publish keeps the service of one hostname. Existing is blank if there is none of ours.
func (s *publisher) publish(at site, existing account.ProxyService) {
	if existing.ID == "" {
		var conflict error
		if existing, conflict = s.findHolder(at.hostname); conflict != nil {
			s.p.ReportIfViewCurrent(conflict)
			return
		}
	}
	if existing.Terminated {
		s.record(existing)
		s.p.ReportIfViewCurrent(proxyservice.Terminated(at.hostname))
		return
	}
	settings, refusal := s.wantedSettings(at, existing)
	unserved, forbidden := proxyservice.CheckProxy(s.p, at.hostname, settings.Private)
	if refusal == nil && forbidden != nil {
		refusal = forbidden
	}
	if refusal != nil {
		s.p.ReportIfViewCurrent(refusal)
		s.withdraw(existing)
		return
	}
	if unserved != nil {
		s.p.ReportIfViewCurrent(unserved)
	}
	entry := s.record(existing)
	switch {
	case (existing.ID == "" || isBackup(existing)) && unserved != nil:
	case isBackup(existing):
		s.restore(existing, settings)
		return
	case !reflect.DeepEqual(settings, existing.Settings):
		s.save(existing, settings)
	case unserved == nil:
		proxyservice.AwaitActive(s.p, existing)
	}
	if entry.EntryLostAt != nil && existing.Settings.Enabled {
		s.endSessions(existing, entry.EntryLostAt.Time)
	}
}

func (s *publisher) save(existing account.ProxyService, settings netbird.ProxyServiceSettings) {
	change := proxyservice.Save(existing, settings)
	s.p.Write(change)
	s.replaceIfRefused(change)
}

func (s *publisher) wantedSettings(at site, existing account.ProxyService) (settings netbird.ProxyServiceSettings, refusal error) {
	if settings = existing.Settings; existing.ID == "" {
		settings.PassHostHeader = true
	}
	part := managedPart
	if s.keepsAuthentication(existing) {
		part, refusal = keptPart, checkVisitors(s.p, existing)
		if existing.IsOpen() {
			s.p.Warn(v1alpha1.ReasonUnauthenticated, "%s was taken over with no login, so it is open to the internet", at.hostname).
				WithFix("Add the annotation %s, or %s: SSO", v1alpha1.AccessFromAnnotation, v1alpha1.AuthenticationAnnotation)
		}
	} else {
		refusal = s.setVisitors(at, existing, &settings)
	}
	var unrouted error
	if settings.Targets, unrouted = s.wantedTargets(at, existing); len(settings.Targets) > 0 {
		s.p.Report(unrouted)
		unrouted = nil
	}
	marker := account.Marker{Owner: s.p.Owner, Part: part, SkipsTLSVerify: s.setTLSVerify(settings.Targets, existing)}
	settings.Name, settings.Domain, settings.Enabled = marker.ShortName(at.hostname), at.hostname, true
	return settings, errors.Join(s.p.Allowed.CheckDNSName("spec.hostnames", at.hostname, true), refusal, unrouted)
}

// withdraw disables a service, which keeps what was set in the dashboard. It deletes one that would keep a resource from
// being deleted, or whose resource is gone: NetBird refuses every update then.
func (s *publisher) withdraw(service account.ProxyService) {
	settings := service.Settings
	if service.Marker.IsZero() && service.ID != "" && !s.isInStatus(service) {
		// It is taken over by the same write, so that it is found again.
		settings.Name = account.Marker{Owner: s.p.Owner, Part: keptPart}.ShortName(settings.Domain)
	}
	s.record(service)
	switch settings.Enabled = false; {
	case service.ID == "":
	case slices.ContainsFunc(settings.Targets, s.isLeaving):
		s.p.Write(account.Delete(service))
	case service.Settings.Enabled && !service.Terminated:
		s.save(service, settings)
	}
}

func (s *publisher) isInStatus(service account.ProxyService) bool {
	return slices.ContainsFunc(s.published.Status.Services, func(entry v1alpha1.PublishedService) bool { return entry.ID == service.ID })
}
