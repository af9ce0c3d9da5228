package networkresource

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/dnsrecord"
)

const (
	// memberGrace keeps a name while its pod is being replaced, which spares two writes and a cached "no such name".
	memberGrace = time.Minute
	maxMembers  = 500
)

// membersAddress stands for the names of a headless Service's pods. It is blank for any other Service: the cluster's DNS
// names the pods of those too, and a grant that was for the cluster IP must not reach them.
func membersAddress(service *corev1.Service, clusterDNS string) (wildcard address.Address) {
	if service.Spec.ClusterIP == corev1.ClusterIPNone && len(service.Spec.Selector) > 0 {
		wildcard, _ = address.Parse("*." + service.Name + "." + service.Namespace + "." + clusterDNS)
	}
	return wildcard
}

func hostnamesIn(slice *discoveryv1.EndpointSlice) (hostnames []string) {
	for _, endpoint := range slice.Endpoints {
		if endpoint.Hostname != nil {
			hostnames = append(hostnames, *endpoint.Hostname)
		}
	}
	return plan.Sorted(hostnames)
}

// addMembers routes the members' names from when the Service first has one. They stay routed, so that no policy waits for a new id.
func (r *resourcePlanner) addMembers(found *target) {
	wildcard := membersAddress(found.service, r.p.Settings.ClusterDNS)
	if !wildcard.IsDomain() {
		return
	}
	for _, slice := range plan.Find[*discoveryv1.EndpointSlice](r.p.Input.Cluster, EndpointSlicesByService, plan.KeyOf(found.service).String()) {
		found.members = append(found.members, hostnamesIn(slice)...)
	}
	isRouted := slices.Contains(r.resource.Status.Addresses, wildcard.String()) ||
		slices.ContainsFunc(r.own, func(own account.Resource) bool { return own.Address == wildcard.Stored() })
	if found.members = plan.Sorted(found.members); len(found.members) > 0 || isRouted {
		found.addresses, found.routesMembers = append(found.addresses, wildcard), true
	}
}

// nextMembers returns those that are present, and those that have only just left. Next is when the first of these goes.
func nextMembers(last []v1alpha1.Member, present []string, now time.Time) (members []v1alpha1.Member, next time.Time) {
	for _, member := range last {
		if _, isPresent := slices.BinarySearch(present, member.Name); isPresent {
			continue
		}
		if member.LeftAt = cmp.Or(member.LeftAt, &metav1.Time{Time: now.Truncate(time.Second)}); now.Before(member.LeftAt.Add(memberGrace)) && len(members) < maxMembers {
			members, next = append(members, member), plan.Earliest(next, member.LeftAt.Add(memberGrace))
		}
	}
	for _, name := range present[:min(len(present), maxMembers)] {
		members = append(members, v1alpha1.Member{Name: name})
	}
	slices.SortFunc(members, func(a, b v1alpha1.Member) int { return cmp.Compare(a.Name, b.Name) })
	return members, next
}

// memberSets points <member>.<the Service's name in the zone> to each member's name in the cluster.
func (r *resourcePlanner) memberSets(found target, wanted []dnsrecord.Name) (sets []dnsrecord.Set) {
	status := &r.resource.Status
	if !found.routesMembers {
		status.Members = nil
		return nil
	}
	if status.ServiceName != "" && status.ServiceName != found.service.Name {
		status.Members = nil
	}
	var next time.Time
	status.Members, next = nextMembers(status.Members, found.members, r.p.Input.Now)
	r.p.RunAgainAt(next)
	if len(wanted) == 0 || wanted[0].String() != status.ServiceDNSName {
		return nil
	}
	if len(found.members) > maxMembers {
		r.p.Warn(v1alpha1.ReasonTooManyNames, "only %d of the members get a name in the zone. The names of all in the cluster are routed", maxMembers)
	}
	for _, member := range status.Members {
		set := dnsrecord.Set{Name: dnsrecord.Name{Zone: wanted[0].Zone, Relative: member.Name + "." + wanted[0].Relative}, Kind: v1alpha1.RecordTypeCNAME}
		if _, tooLong := address.ParseDomain(set.Name.String()); tooLong == nil {
			set.Add(member.Name+"."+found.addresses[0].String(), dnsrecord.DefaultTTL)
			sets = append(sets, set)
		}
	}
	return sets
}

// isMemberRecord goes by its content, which only a Service of the namespace can have.
func isMemberRecord(record account.Record, relative, namespace, clusterDNS string) bool {
	return strings.Count(relative, ".") == 2 && strings.HasSuffix(relative, "."+namespace) && record.Content == relative+"."+clusterDNS
}
