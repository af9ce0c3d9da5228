package plans_test

import (
	"encoding/json"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/networkegress"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

const (
	sqlPort     = "ports: [{name: sql, port: 5432}]"
	toPeer      = "target: {ip: {address: 100.64.0.7}}, " + sqlPort
	saveIPv4    = "save EndpointSlice networkegress-db-ipv4"
	saveIPv6    = "save EndpointSlice networkegress-db-ipv6"
	takeService = "apply Service db"
)

func toName(name string) string { return "target: {fqdn: {hostname: " + name + "}}, " + sqlPort }

// withEgressPods has a router with one connected egress pod in the group egress, and a target of each sort.
func withEgressPods(f *fixture) {
	f.addGroups("egress", "routers", "databases")
	f.declare(prodRouter, "")
	get[*v1alpha1.NetworkRouter](f, "prod").Status = v1alpha1.NetworkRouterStatus{
		GroupID: idOf("routers"),
		Egress:  &v1alpha1.RouterEgressStatus{PeerSetStatus: v1alpha1.PeerSetStatus{GroupID: idOf("egress"), ConnectedPeers: 1}},
	}
	f.addEgressPod("one", "10.0.0.1", "fd00::1")
	f.remote.Peers = []netbird.Peer{{ID: "db", IP: "100.64.0.7", DNSLabel: "db.netbird.cloud", Groups: netbird.IDs{idOf("All"), idOf("databases")}}}
	for id, routed := range map[string]string{"office": "192.168.0.0/16", "wildcard": "*.office.test"} {
		f.remote.Resources = append(f.remote.Resources, netbird.Resource{ID: id, ResourceSettings: netbird.ResourceSettings{Address: routed, Enabled: true, Groups: netbird.IDs{idOf("databases")}}})
	}
	f.remote.Zones = []netbird.Zone{{ID: "zone"}}
	f.addRecord("sql.corp.test", "192.168.1.1")
}

func (f *fixture) addEgressPod(name string, ips ...string) *corev1.Pod {
	pod := &corev1.Pod{Status: readyStatus(f.now), ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: name, Labels: names.Egress("prod").Selector(), Annotations: map[string]string{workload.GroupsHashAnnotation: "x"},
	}}
	for _, ip := range ips {
		pod.Status.PodIPs = append(pod.Status.PodIPs, corev1.PodIP{IP: ip})
	}
	f.put(pod)
	return pod
}

func allowing(source, destination, port string) func(*fixture) {
	return func(f *fixture) {
		f.remote.Policies = append(f.remote.Policies, netbird.Policy{ID: f.nextID("policy"), PolicySettings: netbird.PolicySettings{Enabled: true, Rules: []netbird.Rule{{
			Enabled: true, Action: netbird.ActionAccept, Protocol: netbird.ProtocolTCP, Ports: []string{port},
			Sources: netbird.IDs{idOf(source)}, Destinations: netbird.IDs{idOf(destination)},
		}}}})
	}
}

// declareEgress also does the router's part, and gives the egress a dual-stack Service that has yet to be applied.
func (f *fixture) declareEgress(spec string) *v1alpha1.NetworkEgress {
	egress := &v1alpha1.NetworkEgress{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "db"}}
	f.must(yaml.UnmarshalStrict([]byte("spec: {networkRouterRef: {name: prod}, "+spec+"}"), egress))
	f.put(egress)
	f.put(&corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "db", Labels: map[string]string{networkegress.RouterLabel: "prod"}},
		Spec:       corev1.ServiceSpec{IPFamilies: []corev1.IPFamily{corev1.IPv4Protocol, corev1.IPv6Protocol}},
	})
	f.giveRules()
	return egress
}

// giveRules takes over only the rules and the NetworkPolicy from a pass of the router.
func (f *fixture) giveRules(unreadable ...string) {
	tried := f.copyFor(f.t)
	tried.unreadable = unreadable
	tried.passOnce(prodRouter)
	get[*v1alpha1.NetworkRouter](f, "prod").Status.Egress.Rules = ptr.Deref(get[*v1alpha1.NetworkRouter](tried, "prod").Status.Egress, v1alpha1.RouterEgressStatus{}).Rules
	for _, object := range tried.objects {
		if kind := plan.KindOf(object); kind == "Pod" || kind == "NetworkPolicy" {
			f.put(object)
		}
	}
}

// planEgress returns one pass's writes, and its problems but the wait for the Service that it applies.
func (f *fixture) planEgress(egress *v1alpha1.NetworkEgress) (writes, problems []string) {
	tried := f.copyFor(f.t)
	writes = tried.passOnce(refTo(egress)).writes
	f.last = tried.last
	return writes, describeProblems(slices.DeleteFunc(problem.List(f.last.Problems, problem.Unexplained), func(p *problem.Problem) bool {
		return p.Message == "waiting for Service db"
	}))
}

func TestAnEgressWarnsOnlyOfWhatIsKnownToBeClosed(t *testing.T) {
	warned := []string{`NoPolicy: 5432/TCP ... group "egress"`}
	start := newFixture(t, withEgressPods)
	for name, spec := range map[string]string{
		"a peer's address": toPeer, "a peer's name": toName("DB.netbird.cloud"), "a record": toName("sql.corp.test"),
		"a wildcard resource": toName("sql.office.test"), "a range": "target: {ip: {address: 192.168.3.4}}, " + sqlPort, "the unknown": toName("sql.elsewhere.test"),
	} {
		elsewhere := warned
		if name == "the unknown" {
			elsewhere = nil
		}
		for policy, c := range map[string]struct {
			given func(*fixture)
			want  []string
		}{
			"none":               {nothing, warned},
			"for the pods":       {allowing("egress", "databases", "5432"), nil},
			"for All":            {allowing("All", "databases", "5432"), nil},
			"for the router":     {allowing("routers", "databases", "5432"), warned},
			"for another port":   {allowing("egress", "databases", "80"), warned},
			"to another group":   {allowing("egress", "ops", "5432"), elsewhere},
			"that is not listed": {func(f *fixture) { f.remote.Unread = []account.Collection{account.Policies} }, nil},
			"for an extra group": {all(allowing("devs", "databases", "5432"), func(f *fixture) {
				f.put(&v1alpha1.SetupKey{
					ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "networkegress-prod"}, Status: v1alpha1.SetupKeyStatus{GroupIDs: []string{idOf("devs")}},
				})
			}), nil},
		} {
			t.Run(name+", policy "+policy, func(t *testing.T) {
				f := start.copyFor(t)
				c.given(f)
				_, problems := f.planEgress(f.declareEgress(spec))
				f.expectMessages("problems", problems, nil)
				f.expectMessages("warnings", describeProblems(f.last.Warnings), c.want)
			})
		}
	}
}

func TestAnEgress(t *testing.T) {
	served, withdrawn := []string{saveIPv4, saveIPv6, "delete EndpointSlice old", takeService}, []string{"delete EndpointSlice old"}
	shared := func(change func(*v1alpha1.RouterEgressStatus)) func(*fixture) {
		return func(f *fixture) { change(get[*v1alpha1.NetworkRouter](f, "prod").Status.Egress) }
	}
	takenOver := func(f *fixture) {
		f.put(&appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: routerChild, Annotations: map[string]string{plan.AppliedAnnotation: "x"}}})
	}
	covered, unknown := allowing("egress", "databases", "5432"), toName("sql.elsewhere.test")
	start := newFixture(t, withEgressPods)
	// Each starts with the Service and a slice of NetBird's own operator.
	for _, c := range []planCase{
		{name: "stays with the old forwarder without a policy", problems: []string{`stalled OldForwarderInUse: 100.64.0.7 on 5432/TCP ... "egress"`}},
		{name: "switches with one", when: covered, writes: served},
		{name: "switches when the old forwarder is gone", when: takenOver, writes: served},
		{
			name: "does not switch to pods that are not connected", problems: []string{"NoConnectedPeers", "OldForwarderInUse"},
			when: all(covered, shared(func(s *v1alpha1.RouterEgressStatus) { s.ConnectedPeers, s.Reason = 0, v1alpha1.ReasonNoConnectedPeers })),
		},
		{
			name: "does not switch on an old listing", problems: []string{"OldForwarderInUse"},
			when: all(covered, func(f *fixture) { f.remote.Stale = []account.Collection{account.Policies} }),
		},
		{
			name: "does not switch an unknown target while the router reaches more", spec: unknown,
			when: all(covered, allowing("routers", "ops", "5432")), problems: []string{"stalled OldForwarderInUse: all else"},
		},
		{name: "switches it once the pods reach as much", spec: unknown, when: all(allowing("egress", "ops", "5432"), allowing("routers", "ops", "5432")), writes: served},
		{
			name: "is withdrawn without the address", when: limiting(v1alpha1.AllowedAddressesAnnotation, "100.64.1.0/24"),
			writes: withdrawn, problems: []string{"stalled NotPermitted: 100.64.0.7"},
		},
		{name: "is withdrawn in a restricted namespace", when: func(f *fixture) { f.settings.RestrictNamespaces = true }, writes: withdrawn, problems: []string{"stalled NotPermitted"}},
		{name: "only warns with warning tenancy", when: all(covered, func(f *fixture) { f.settings.RestrictNamespaces, f.settings.WarnOnly = true, true }), writes: served},
		{name: "is withdrawn without its router", when: deleting(prodRouter), writes: withdrawn, problems: []string{"RouterNotFound"}},
		{
			name: "leads no Service with a selector", writes: withdrawn, problems: []string{"stalled ChildConflict"},
			when: func(f *fixture) { get[*corev1.Service](f, "db").Spec.Selector = map[string]string{"app": "db"} },
		},
		{name: "refuses loopback", spec: "target: {ip: {address: 127.0.0.1}}, " + sqlPort, writes: withdrawn, problems: []string{"stalled InvalidSpec: spec.target.ip.address"}},
		{
			name: "serves the first of two equal ports", spec: "target: {ip: {address: 100.64.0.7}}, ports: [{name: a, port: 5432}, {name: b, port: 5432}]",
			when: covered, writes: served, problems: []string{"stalled InvalidSpec: spec.ports[1]"},
		},
		{
			name: "is not ready while a pod has an old rule", writes: served, problems: []string{"WaitingForPods"},
			when: all(takenOver, func(f *fixture) {
				f.addEgressPod("two", "10.0.0.2").Annotations[workload.EgressRulesAnnotation] = `[{"egress": "shop/db", "host": "100.64.0.8"}]`
			}),
		},
		{
			name: "has a slice for each family, with the ready pods that know of it", writes: served,
			when: all(covered, func(f *fixture) {
				f.addEgressPod("unready", "10.0.0.2").Status.Conditions = nil
				f.addEgressPod("leaving", "10.0.0.3").DeletionTimestamp = &metav1.Time{Time: f.now}
				f.giveRules()
				f.addEgressPod("new", "10.0.0.4")
			}),
			then: func(f *fixture) {
				for i, want := range []string{"10.0.0.1", "fd00::1"} {
					endpoints := f.last.Children[i].Save.(*discoveryv1.EndpointSlice).Endpoints
					expect(f, "endpoints", len(endpoints), 1)
					expect(f, "addresses", endpoints[0].Addresses, []string{want})
				}
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := start.copyFor(t)
			if c.spec == "" {
				c.spec = toPeer
			}
			egress := f.declareEgress(c.spec)
			if c.when != nil {
				c.when(f)
			}
			f.put(&discoveryv1.EndpointSlice{AddressType: discoveryv1.AddressTypeIPv4, ObjectMeta: metav1.ObjectMeta{
				Namespace: namespace, Name: "old", Labels: map[string]string{discoveryv1.LabelServiceName: "db", discoveryv1.LabelManagedBy: networkegress.SliceManager},
			}})
			writes, problems := f.planEgress(egress)
			expect(f, "writes", writes, c.writes)
			f.expectMessages("problems", problems, c.problems)
			if c.then != nil {
				c.then(f)
			}
		})
	}
}

func TestARuleOutlastsTheLossOfSightOfItsNamespace(t *testing.T) {
	f := newFixture(t, withEgressPods, func(f *fixture) { f.declareEgress(toPeer) })
	f.remove(ref{v1alpha1.NetworkEgressKind, "db"})
	status := get[*v1alpha1.NetworkRouter](f, "prod").Status.Egress
	f.giveRules(namespace)
	expect(f, "rules", len(status.Rules), 1)
	f.limit(v1alpha1.AllowedAddressesAnnotation, "")
	f.giveRules(namespace)
	expect(f, "rules", len(status.Rules), 0)
}

func TestTheRulesOfEgressPods(t *testing.T) {
	const two, moved = "target: {ip: {address: 100.64.0.7}}, ports: [{name: sql, port: 5432}, {name: dns, port: 53, protocol: UDP}]", "target: {ip: {address: 100.64.0.8}}, " + sqlPort
	suspendRouter := func(f *fixture) { get[*v1alpha1.NetworkRouter](f, "prod").Spec.Suspend = true }
	forbid := limiting(v1alpha1.AllowedAddressesAnnotation, "100.64.0.8")
	start := newFixture(t, withEgressPods, func(f *fixture) { f.declareEgress(two) })
	for name, c := range map[string]struct {
		when func(*fixture)
		spec string
		want []string
	}{
		"follow a new target":                           {nothing, moved, []string{"100.64.0.8 sql"}},
		"lose a forbidden one":                          {forbid, two, nil},
		"keep it with warning tenancy":                  {all(forbid, func(f *fixture) { f.settings.WarnOnly = true }), toPeer, []string{"100.64.0.7 sql"}},
		"stay for a suspended egress":                   {nothing, "suspend: true, " + moved, []string{"100.64.0.7 sql", "100.64.0.7 dns"}},
		"judge a suspended egress by what is in force":  {forbid, "suspend: true, " + moved, nil},
		"lose a port under a suspended router":          {suspendRouter, toPeer, []string{"100.64.0.7 sql"}},
		"get no new target under a suspended router":    {suspendRouter, moved, nil},
		"are emptied when the router is being deleted":  {deleting(prodRouter), two, nil},
		"lose a target that is replaced by a wrong one": {nothing, "target: {ip: {address: '::1'}}, " + sqlPort, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			c.when(f)
			f.declareEgress(c.spec)
			var rules []v1alpha1.EgressRule
			f.must(json.Unmarshal([]byte(get[*corev1.Pod](f, "one").Annotations[workload.EgressRulesAnnotation]), &rules))
			var got []string
			for _, rule := range rules {
				for _, port := range rule.Ports {
					got = append(got, rule.Host+" "+port.Name)
				}
			}
			expect(f, "rules", got, c.want)
		})
	}
}
