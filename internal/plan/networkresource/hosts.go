package networkresource

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
	"github.com/netbird-operator/netbird-operator/internal/plan/hostname"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
)

// Status must fit in etcd with an entry and a record for each hostname. The budget is about 1,500 of them.
const (
	hostsBudget    = 1100 << 10
	entryBytes     = 550
	maxHostMessage = 450
)

// hosts are the hostnames of hostnamesFrom, and what comes of each.
type hosts struct {
	hostname.Selection
	list []hostname.Host
	// perHost is the spec's, or for a suspended resource what is in force.
	perHost bool
	// refusals are of the namespace that holds a hostname, by that name.
	refusals map[string]*problem.Problem
	// unpermitted are the hostnames for which the resource's own namespace merely lacks a permission. They stay if they are in force.
	unpermitted map[string]bool
	allowed     map[string]plan.Permissions
	// serviceIDs has those under PerHost, of which published are as they should be.
	serviceIDs map[string]string
	published  int
	// unseen says that not all was known on which the refusals depend.
	unseen bool
}

func (h *hosts) refuse(name string, cause error) {
	if h.refusals[name] == nil {
		h.refusals[name] = problem.List(cause, problem.Unexplained)[0]
	}
}

// findHosts holds each hostname to the limits of its route's namespace, and to those of the resource's, which takes its traffic.
func (r *resourcePlanner) findHosts(selection hostname.Selection, router *v1alpha1.NetworkRouter, perHost bool) {
	r.hosts = hosts{Selection: selection, perHost: perHost}
	if len(selection.Routes) == 0 {
		return
	}
	r.hosts.refusals, r.hosts.unpermitted, r.hosts.allowed = map[string]*problem.Problem{}, map[string]bool{}, map[string]plan.Permissions{}
	holders := r.holdersInForce()
	holds := func(name, namespace string) bool { return holders[name] == holderPart(namespace) }
	r.hosts.list = r.withinBudget(hostname.Hosts(selection.Routes, holds, func(name string, route hostname.Route) error {
		refusal := r.checkRoute(name, route)
		if tenancy.IsAbsent(refusal) && holds(name, route.Namespace) {
			return nil
		}
		return refusal
	}))
	var first error
	for _, host := range r.hosts.list {
		if len(host.Holders) == 0 {
			continue
		}
		parsed, _ := address.Parse(host.Name)
		refusal := r.p.Allowed.LimitUnlessTrusted(r.p.Allowed.Limits.CheckAddress(router.Namespace == r.resource.Namespace, parsed))
		if tenancy.IsAbsent(refusal) {
			r.hosts.unpermitted[host.Name], first = true, cmp.Or(first, refusal)
		}
		if refusal != nil && (!tenancy.IsAbsent(refusal) || !holds(host.Name, host.Holders[0].Namespace)) {
			r.hosts.refuse(host.Name, problem.Stalled(v1alpha1.ReasonNotPermitted, "%s is not served, because namespace %s, which has the controller's NetworkResource, may not use that name", host.Name, r.resource.Namespace).
				WithFix("an administrator can allow it in that Namespace's annotation %s", v1alpha1.AllowedAddressesAnnotation))
		}
	}
	r.p.Report(first)
}

// holderPart stands for a namespace in a service's marker, which has no room for its name.
func holderPart(namespace string) string { return digest.Of(namespace)[:8] }

// holdersInForce has the holderPart of each hostname. The services' markers tell after a rebuild.
func (r *resourcePlanner) holdersInForce() map[string]string {
	holders := map[string]string{}
	for _, entry := range r.resource.Status.Hostnames {
		if hostname.IsHolder(entry) {
			holders[entry.Name] = holderPart(entry.Route.Namespace)
		}
	}
	if r.mayHaveServices() {
		r.p.Part(servicesPart, func() {
			for _, service := range r.ownServices() {
				holders[hostnameOf(service)] = service.Marker.Part
			}
		})
	}
	return holders
}

func (r *resourcePlanner) permissionsOf(namespace string) (plan.Permissions, error) {
	allowed, known := r.hosts.allowed[namespace]
	if known {
		return allowed, nil
	}
	allowed, err := r.p.PermissionsOf(namespace)
	if err == nil {
		r.hosts.allowed[namespace] = allowed
	}
	return allowed, err
}

func (r *resourcePlanner) checkRoute(name string, route hostname.Route) error {
	allowed, err := r.permissionsOf(route.Namespace)
	if err != nil {
		return err
	}
	return cmp.Or(allowed.CheckDNSName("hostname", name, true), dnsrecord.CheckNotOthersDNSName(allowed, name))
}

func (r *resourcePlanner) withinBudget(all []hostname.Host) []hostname.Host {
	left := hostsBudget
	for i, host := range all {
		for _, route := range slices.Concat(host.Holders, host.Rivals, plan.Each(host.Refused, func(refusal hostname.Refusal) hostname.Route { return refusal.Route })) {
			left -= entryBytes + 4*len(host.Name) + len(route.Namespace) + len(route.Name) + plan.JSONSize(route.AccessFrom)
		}
		if left < 0 {
			r.p.Warn(v1alpha1.ReasonTooManyNames, "the newest %d hostnames, from %s on, are not served, because status has no room for them", len(all)-i, host.Name).
				WithFix("Spread the routes over more classes, each with a NetworkResource")
			return all[:i]
		}
	}
	return all
}

// served returns the hosts that nothing has refused so far.
func (h *hosts) served() []hostname.Host {
	return slices.DeleteFunc(slices.Clone(h.list), func(host hostname.Host) bool { return len(host.Holders) == 0 || h.refusals[host.Name] != nil })
}

// unexplained returns a test for what is in NetBird and that no known route accounts for, which stays while some routes are not known.
func (r *resourcePlanner) unexplained() func(name string) bool {
	explained := map[string]bool{}
	for _, entry := range r.resource.Status.Hostnames {
		explained[entry.Name] = true
	}
	for _, host := range r.hosts.list {
		explained[host.Name] = true
	}
	return func(name string) bool { return r.hosts.Partial && !explained[strings.ToLower(name)] }
}

// hostSets returns the records of the hostnames under Shared. An alias with the same name is its record already.
func (r *resourcePlanner) hostSets(found target, aliases []dnsrecord.Name) []dnsrecord.Set {
	if r.hosts.perHost {
		return nil
	}
	var wanted []dnsrecord.Name
	for _, host := range r.hosts.served() {
		name, refusal := r.placeHost(host, found)
		if refusal != nil {
			r.hosts.refuse(host.Name, refusal)
		} else if !slices.ContainsFunc(aliases, name.Equal) {
			wanted = append(wanted, name)
		}
	}
	r.warnOfDisabledZones(wanted)
	return recordSetsFor(wanted, found.ownAddresses())
}

// deleteLostHostRecords is for a resource that stays routed while nothing can be published.
func (r *resourcePlanner) deleteLostHostRecords() {
	if len(r.resource.Status.Hostnames) == 0 && r.ownTag() == 0 {
		return
	}
	served, isUnexplained := map[string]bool{}, r.unexplained()
	for _, host := range r.hosts.served() {
		_, named, _ := host.Audience()
		served[host.Name] = !named
	}
	for _, record := range r.heldRecords(false).HeldInOrder() {
		zone, _ := r.p.View.Zones().Get(record.ZoneID)
		if record.HasTag() && !served[strings.ToLower(record.Name)] && !isUnexplained(record.Name) &&
			!isMemberRecord(record, dnsrecord.NameIn(zone, record.Name).Relative, r.resource.Namespace, r.p.Settings.ClusterDNS) {
			r.p.Write(account.Delete(record))
		}
	}
}

func (r *resourcePlanner) placeHost(host hostname.Host, controller target) (dnsrecord.Name, error) {
	if _, named, _ := host.Audience(); named {
		return dnsrecord.Name{}, problem.Stalled(v1alpha1.ReasonNeedsPerHost,
			"%s gets no record, because %s asks for an audience of its own, and %s has one for all hosts. The controller still serves it to that audience, if they send its name",
			host.Name, v1alpha1.AccessFromAnnotation, plan.Describe(r.resource)).WithFix("Set hostAccess: PerHost there, or remove the annotation")
	}
	zone, found := r.p.View.Zones().Holding(host.Name)
	if !found {
		r.p.RereadForMissing(account.Zones)
		return dnsrecord.Name{}, problem.Waiting(v1alpha1.ReasonZoneNotFound, "%s gets no record, because no zone in NetBird holds it", host.Name).
			WithFix("Declare a DNSZone with the domain %s", parentOf(host.Name))
	}
	name := dnsrecord.NameIn(zone, host.Name)
	return name, cmp.Or(r.checkNoServiceHas(name), r.checkNoWildcardHas(host, zone, controller))
}

// checkNoWildcardHas asks for a permission where a new record would take a name from a wildcard that leads elsewhere.
func (r *resourcePlanner) checkNoWildcardHas(host hostname.Host, zone account.Zone, controller target) error {
	leads := func(name string, here bool) bool {
		return slices.ContainsFunc(r.p.View.Records().Find(account.AtDomain(name)), func(record account.Record) bool {
			return record.ZoneID == zone.ID && !record.IsDisabled() && here == (slices.Contains(plan.TextsOf(controller.ownAddresses()), address.Canonical(record.Content)) ||
				record.HasTag() && record.TTL == r.ownTag())
		})
	}
	if wildcard := address.WildcardOver(host.Name); wildcard != host.Name && leads(wildcard, false) && !leads(host.Name, true) {
		parsed, _ := address.Parse(host.Name)
		allowed, _ := r.permissionsOf(host.Holders[0].Namespace)
		if allowed.LimitUnlessTrusted(allowed.Limits.CheckAddress(false, parsed)) != nil {
			return problem.Stalled(v1alpha1.ReasonNotPermitted, "namespace %s may not take %s from the wildcard %s", host.Holders[0].Namespace, host.Name, wildcard).
				WithFix("an administrator can allow it in the Namespace's annotation %s", v1alpha1.AllowedAddressesAnnotation)
		}
	}
	return nil
}

// parentOf leaves a name of two labels as it is.
func parentOf(name string) string {
	if _, parent, _ := strings.Cut(name, "."); strings.Contains(parent, ".") {
		return parent
	}
	return name
}

// recordHosts puts in status what each route is told. A tenant's route is no reason for the controller's resource not to be Ready.
func (r *resourcePlanner) recordHosts() {
	if r.hosts.unseen || !r.p.View.IsComplete() {
		return
	}
	var entries []v1alpha1.HostnameStatus
	affected := map[string][]string{}
	add := func(name string, route hostname.Route, cause *problem.Problem) {
		entry := v1alpha1.HostnameStatus{Name: name, Route: route.RouteReference, AccessFrom: route.AccessFrom}
		if cause != nil {
			entry.Reason, entry.Message = cause.Reason, strings.ToValidUTF8(cause.Message[:min(len(cause.Message), maxHostMessage+len(name))], "")
			affected[cause.Reason] = append(affected[cause.Reason], name+" ("+route.String()+")")
		}
		entries = append(entries, entry)
	}
	for _, host := range r.hosts.list {
		for _, route := range host.Holders {
			add(host.Name, route, r.hosts.refusals[host.Name])
			entries[len(entries)-1].ServiceID = r.hosts.serviceIDs[host.Name]
		}
		for _, route := range host.Rivals {
			add(host.Name, route, problem.Stalled(v1alpha1.ReasonHostnameConflict,
				"%s is held by %s, which decides who reaches it. The controller may serve this route's paths to them too", host.Name, host.Holders[0]).WithFix("Use another hostname"))
		}
		for _, refusal := range host.Refused {
			add(host.Name, refusal.Route, problem.List(refusal.Cause, problem.Unexplained)[0])
		}
	}
	slices.SortFunc(entries, func(a, b v1alpha1.HostnameStatus) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Route.String(), b.Route.String()))
	})
	r.resource.Status.Hostnames = entries
	for i, reason := range slices.Sorted(maps.Keys(affected)) {
		if warning := r.p.Warn(reason, "not served as asked (%s): %s", reason, problem.Summarize(plan.Sorted(affected[reason]), ", ")); i == len(affected)-1 {
			warning.WithFix("See status.hostnames, or the routes' Events")
		}
	}
}

// addHostUsage asks for a whole domain, since hostnames come and go.
func addHostUsage(u *plan.Usage, resource *v1alpha1.NetworkResource) {
	names := plan.Each(resource.Status.Hostnames, func(entry v1alpha1.HostnameStatus) string { return entry.Name })
	// Without a warning of its own to give, since the plan that asks has one.
	for _, route := range hostname.Select(plan.NewPlanner(u.Planner.Input, resource), resource, nil).Routes {
		names = append(names, route.Hostnames...)
	}
	for _, name := range plan.Sorted(names) {
		if parent := parentOf(name); parent != name {
			name = "*." + parent
		}
		u.AddAddresses(name)
	}
}
