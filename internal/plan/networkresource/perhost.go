package networkresource

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/adoption"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/proxyservice"
)

const servicesPart = "services"

func (r *resourcePlanner) wantsPerHost() bool {
	return r.resource.Spec.HostAccess == v1alpha1.HostAccessPerHost && len(r.resource.Spec.HostnamesFrom) > 0
}

func (r *resourcePlanner) isMarkedAsPublishing() bool {
	return slices.ContainsFunc(r.own, func(own account.Resource) bool { return own.Marker.Publishes })
}

// mayHaveServices spares every other resource the listing of the reverse proxy's services.
func (r *resourcePlanner) mayHaveServices() bool {
	return r.wantsPerHost() || r.isMarkedAsPublishing() || len(r.resource.Status.HostnameGroups) > 0
}

// hasServices is true too while that cannot be told.
func (r *resourcePlanner) hasServices() (has bool) {
	if r.mayHaveServices() {
		r.p.Part(servicesPart, func() {
			has = len(r.ownServices()) > 0 || !r.p.View.IsCurrent(account.ProxyServices) && r.isMarkedAsPublishing()
		})
	}
	return has
}

func (r *resourcePlanner) ownServices() []account.ProxyService {
	services := r.p.View.ProxyServices()
	own := services.Find(account.OwnedBy(r.p.Owner))
	for _, entry := range r.resource.Status.Hostnames {
		// One that was renamed in the dashboard has lost its marker.
		if service, found := services.Get(entry.ServiceID); found && service.Marker.IsZero() && !slices.Contains(plan.IDsOf(own), service.ID) {
			own = append(own, service)
		}
	}
	return own
}

func hostnameOf(service account.ProxyService) string { return strings.ToLower(service.Settings.Domain) }

// hostPublisher keeps a private service for each hostname, which passes its Host on to the controller.
type hostPublisher struct {
	*resourcePlanner
	found target
	// row is the resource that the services lead to. New ones wait until it is routed, and marked as having some.
	row      account.Resource
	mayAdd   bool
	services []account.ProxyService
	groups   audiences
	// reported has the reasons of the problems that many hosts would repeat.
	reported map[string]bool
}

// planServices comes before the resource's own changes, so that those who lose a host never reach a new controller.
func (r *resourcePlanner) planServices(found target, routable bool) {
	if !r.mayHaveServices() {
		return
	}
	remembered, inUse, revokeOnly := r.p.Remembered, r.p.InUse, r.p.Input.RevokeOnly
	r.p.Input.RevokeOnly = revokeOnly || r.p.Input.Suspended
	r.p.Part(servicesPart, func() {
		h := &hostPublisher{resourcePlanner: r, found: found, services: r.ownServices(), reported: map[string]bool{}}
		for _, own := range r.own {
			if routed, _ := address.Parse(own.Address); routed.IsHost() && (h.row.ID == "" || own.Marker.Part == dnsrecord.IPv4Family) {
				h.row = own
			}
		}
		h.mayAdd = routable && !r.p.Input.Suspended && h.row.Marker.Publishes && !r.retargets(found)
		h.reconcile()
		r.hosts.unseen = !r.p.View.IsComplete()
	})
	r.p.Remembered, r.p.InUse, r.p.Input.RevokeOnly = remembered, inUse, revokeOnly
}

func (h *hostPublisher) reconcile() {
	var wanted []hostname.Host
	if h.hosts.perHost {
		wanted = h.hosts.served()
	}
	h.groups = h.resolveAudiences(wanted, h.services)
	paired, leftover := adoption.PairUp(plan.Each(wanted, func(host hostname.Host) string { return host.Name }), h.services, hostnameOf)
	isUnexplained := h.unexplained()
	for _, service := range leftover {
		if !h.hosts.perHost || !isUnexplained(hostnameOf(service)) {
			h.p.Write(account.Delete(service))
		}
	}
	var inStep []account.ProxyService
	for i, host := range wanted {
		if h.publish(host, paired[i]) {
			inStep = append(inStep, paired[i])
		}
	}
	h.hosts.serviceIDs = map[string]string{}
	for _, service := range h.services {
		if len(h.p.Result.Changes) <= fewWrites || service.Marker.IsZero() {
			h.hosts.serviceIDs[hostnameOf(service)] = service.ID
		}
	}
	// While more are to be made, a listing would only delay them.
	if i := slices.IndexFunc(inStep, func(service account.ProxyService) bool { return service.State != netbird.ProxyServiceActive }); i >= 0 && len(h.p.Result.Changes) == 0 {
		proxyservice.AwaitActive(h.p, inStep[i])
	}
	h.hosts.published = len(inStep)
	if len(wanted)+len(h.services) == 0 && h.p.View.IsCurrent(account.ProxyServices) {
		h.resource.Status.HostnameGroups = nil
	}
}

// publish deletes a service that nobody may enter: NetBird stores none without a group, and a disabled one would keep its groups from being deleted.
func (h *hostPublisher) publish(host hostname.Host, existing account.ProxyService) (inStep bool) {
	settings, refusal := h.wantedService(host, existing)
	unserved, forbidden := proxyservice.CheckProxy(h.p, host.Name, true)
	if refusal = cmp.Or(refusal, forbidden); existing.ID == "" {
		refusal = cmp.Or(refusal, h.checkDomainFree(host.Name), unserved)
	}
	if unserved != nil && (existing.ID != "" || errors.Is(unserved, proxyservice.ErrNoneOnline)) {
		// Unlike a hostname under no proxy's domain, this is not its route's doing.
		h.reportOnce(unserved)
	}
	if cause := cmp.Or(refusal, unserved, h.groups.remark(host)); cause != nil {
		h.hosts.refuse(host.Name, cause)
	}
	switch {
	case existing.ID == "" && (refusal != nil || !h.mayAdd || len(settings.Targets) == 0):
	case existing.Terminated:
		h.hosts.refuse(host.Name, proxyservice.Terminated(host.Name))
	case refusal != nil:
		h.p.Write(account.Delete(existing))
	case reflect.DeepEqual(settings, existing.Settings):
		return unserved == nil
	case h.hosts.unpermitted[host.Name]:
		if narrowed, revokes := proxyservice.Save(existing, settings).Narrowed(); revokes {
			h.p.Write(narrowed)
		}
	default:
		h.p.Write(proxyservice.Save(existing, settings))
	}
	return false
}

func (h *hostPublisher) reportOnce(found *problem.Problem) {
	if !h.reported[found.Reason] {
		h.reported[found.Reason] = true
		h.p.ReportIfViewCurrent(found)
	}
}

func (h *hostPublisher) checkDomainFree(name string) *problem.Problem {
	if holders := h.p.View.ProxyServices().Find(account.AtDomain(name)); len(holders) > 0 {
		return proxyservice.Conflict(h.p, name, holders[0])
	}
	return nil
}

// wantedService keeps what else the dashboard has set, such as a header for the app.
func (h *hostPublisher) wantedService(host hostname.Host, existing account.ProxyService) (netbird.ProxyServiceSettings, *problem.Problem) {
	settings := existing.Settings
	if strings.HasPrefix(host.Name, "*") {
		return settings, problem.Stalled(v1alpha1.ReasonInvalidSpec, "%s is not served, because under PerHost it would need a wildcard, which NetBird's reverse proxy lacks", host.Name).
			WithFix("List the hostnames")
	}
	groups, refusal := h.groups.of(host, existing)
	settings.Name = account.Marker{Owner: h.p.Owner, Part: holderPart(host.Holders[0].Namespace)}.ShortName(host.Name)
	settings.Domain, settings.Enabled, settings.PassHostHeader = host.Name, true, true
	settings.Private, settings.AccessGroups, settings.Auth.SSO = true, groups, netbird.SSO{}
	if target, known := h.targetFor(host, existing); known {
		settings.Targets = []netbird.ProxyTarget{target}
	}
	return settings, refusal
}

// targetFor takes any certificate, since the proxy dials the controller by its address, for which it has none.
func (h *hostPublisher) targetFor(host hostname.Host, existing account.ProxyService) (target netbird.ProxyTarget, known bool) {
	if len(existing.Settings.Targets) > 0 {
		last := existing.Settings.Targets[0]
		if target.Options, target.Protocol, target.Port = last.Options, last.Protocol, last.Port; last.ID == h.row.ID {
			target.Host, target.Path = last.Host, last.Path
		}
	}
	if h.found.service != nil && !h.p.Input.Suspended && (!host.IsRemembered() || target.Port == 0) {
		port, err := controllerPort(h.found.service, h.resource.Spec.Access, h.resource.Status.TargetPorts, host.TakesHTTP())
		if err != nil {
			h.reportOnce(err)
			return target, false
		}
		target.Protocol, target.Port = port.protocol, port.number
	}
	if target.ID, target.Type, target.Enabled = h.row.ID, h.row.Type, true; target.PathOrRoot() != "/" {
		target.Path = ""
	}
	return target.WithSkipTLSVerify(target.Protocol == "https"), target.ID != "" && target.Port != 0
}

type webPort struct {
	protocol string
	number   int32
}

// controllerPort picks among the ports that access lists, or among all. It prefers HTTPS, since a controller's plain port often only redirects.
func controllerPort(service *corev1.Service, audiences []v1alpha1.Access, targets []v1alpha1.TargetPort, preferHTTP bool) (webPort, *problem.Problem) {
	var listed access.Ports
	for _, each := range audiences {
		listed = append(listed, each.Ports...)
	}
	var known, others []webPort
	for _, port := range service.Spec.Ports {
		dialled, _ := expose.DialledPorts(service, port, targets)
		if len(dialled) == 0 || expose.ProtocolOf(port) != v1alpha1.ProtocolTCP || len(listed) > 0 && !listed.Open(dialled[0]) {
			continue
		}
		switch {
		case proxyservice.SpeaksTLS(port), port.Port == 443, slices.Contains([]string{"https", "websecure"}, port.Name):
			known = append(known, webPort{"https", dialled[0].Port})
		case ptr.Deref(port.AppProtocol, "") == "http", port.Port == 80, slices.Contains([]string{"http", "web"}, port.Name):
			known = append(known, webPort{"http", dialled[0].Port})
		default:
			others = append(others, webPort{"http", dialled[0].Port})
		}
	}
	switch i := slices.IndexFunc(known, func(port webPort) bool { return (port.protocol == "http") == preferHTTP }); {
	case len(known) > 0:
		return known[max(i, 0)], nil
	case len(others) == 1:
		return others[0], nil
	default:
		return webPort{}, problem.Invalid("spec.access", "under PerHost the proxy needs the controller's web port, and none of the TCP ports of %s is plainly that", plan.Describe(service)).
			WithFix("List it in ports, or give it the appProtocol http or https")
	}
}

func (r *resourcePlanner) childOwner() account.Owner {
	return r.p.Settings.Owner(v1alpha1.AccessPolicyKind, r.resource.Namespace, names.ResourcePolicy(r.resource.Name))
}
