package plans_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

func stale(collection account.Collection) func(*fixture) {
	return func(f *fixture) { f.remote.Stale = append(f.remote.Stale, collection) }
}

func unread(collection account.Collection) func(*fixture) {
	return func(f *fixture) { f.remote.Unread = append(f.remote.Unread, collection) }
}

// outage is a way in which NetBird cannot be relied on.
type outage struct {
	name       string
	collection account.Collection
	unread     bool
	begin      func(*fixture)
}

func outages() []outage {
	var each []outage
	for _, collection := range account.Collections {
		each = append(each,
			outage{name: "stale " + string(collection), collection: collection, begin: stale(collection)},
			outage{name: "unread " + string(collection), collection: collection, unread: true, begin: unread(collection)})
	}
	return each
}

// withEverything has the kinds at rest that write to NetBird for themselves.
var withEverything = all(withWeb, withCorp, declaring(teamGroup, "name: team"), declaring(ciKey, ciSpec), declaring(dbResource, "address: "+dbAddress), settling,
	settled(sshPolicy, rules(toDB("devs ops", port22Managed), toDB("guests", "ports: [{port: 80}]"))))

func inEachOutage(t *testing.T, start *fixture, test func(*fixture, outage)) {
	for _, o := range outages() {
		t.Run(o.name, func(t *testing.T) { test(start.copyFor(t), o) })
	}
}

// inForce lists what the fixture's groups can reach, resolve and enrol into.
func (f *fixture) inForce() (facts []string) {
	note := func(holds bool, fact ...string) {
		if holds {
			facts = append(facts, strings.Join(fact, " "))
		}
	}
	for _, group := range []string{"devs", "guests", "ops"} {
		laptop := f.laptop(group)
		note(laptop.Reaches(webIP, reach.TCP(443)), group, "web")
		note(laptop.Reaches(dbAddress, reach.TCP(80)), group, "db:80")
		note(laptop.Reaches(dbAddress, reach.TCP(22)), group, "db:22 unchecked")
		note(laptop.Passing("managed").Reaches(dbAddress, reach.TCP(22)), group, "db:22")
		note(len(laptop.Resolve("db.corp.internal")) > 0, group, "resolves corp")
		note(slices.ContainsFunc(f.remote.SetupKeys, func(key netbird.SetupKey) bool { return slices.Contains(key.AutoGroups, idOf(group)) }), group, "by key")
		note(slices.ContainsFunc(f.remote.Resources, func(r netbird.Resource) bool { return r.Enabled && slices.Contains(r.Groups, idOf(group)) }), group, "holds web")
	}
	for _, name := range []string{webName, "wiki.prod.internal"} {
		note(len(f.laptop().Resolve(name)) > 0, name)
	}
	return facts
}

func TestAnOutageAloneChangesNothing(t *testing.T) {
	inEachOutage(t, newFixture(t, withEverything), func(f *fixture, o outage) {
		before := f.objects.deepCopy()
		o.begin(f)
		for _, object := range before {
			if _, isOurs := object.(v1alpha1.Object); isOurs {
				if writes, problems := f.pass(refTo(object)); len(writes)+len(problems) > 0 {
					f.t.Errorf("%s writes %q, and reports %v", plan.Describe(object), writes, problems)
				}
			}
		}
		expect(f, "change of status", gocmp.Diff(before, f.objects, cmpopts.EquateEmpty(), cmpopts.IgnoreSliceElements(func(condition metav1.Condition) bool {
			return condition.Type == v1alpha1.SyncedCondition
		})), "")
	})
}

func TestAnOutageAllowsNoGrant(t *testing.T) {
	const g, n = account.Groups, account.Networks
	fresh := func(kind string) ref { return ref{kind, "new"} }
	start := newFixture(t, withEverything)
	for name, c := range map[string]struct {
		subject ref
		spec    string
		reads   []account.Collection
	}{
		"a new group":      {fresh(teamGroup.kind), "name: new", []account.Collection{g}},
		"a new key":        {fresh(ciKey.kind), "name: new", []account.Collection{g, account.SetupKeys}},
		"a key's group":    {ciKey, "name: ci, autoGroups: [" + named("devs ops guests") + "]", []account.Collection{g, n, account.SetupKeys}},
		"a new network":    {fresh(prodRouter.kind), "", []account.Collection{g, n}},
		"a router's entry": {prodRouter, routerSpec + ", metric: 5", []account.Collection{g, n, account.Routers}},
		"a new zone":       {fresh(corpZone.kind), "domain: new.internal, distributionGroups: [{name: ops}]", []account.Collection{g, account.Zones}},
		"a record":         {corpZone, strings.Replace(corpSpec, "192.0.2.1", "192.0.2.2", 1), []account.Collection{g, account.Zones, account.Resources}},
		"a new resource":   {fresh(dbResource.kind), "address: 192.0.2.2, dnsAliases: [new]", []account.Collection{g, n, account.Resources, account.Zones}},
		"a new policy":     {fresh(sshPolicy.kind), rules(toDB("ops", port22Managed)), []account.Collection{g, account.Resources, account.Policies, account.PostureChecks}},
	} {
		t.Run(name, func(t *testing.T) {
			inEachOutage(t, start, func(f *fixture, o outage) {
				f.declare(c.subject, c.spec)
				o.begin(f)
				// What a plan does not read must not hold it up. The networks show whether another cluster has our name.
				wanted := o.collection != n && !slices.Contains(c.reads, o.collection)
				if changes := slices.DeleteFunc(f.passOnce(c.subject).writes, isChildWrite); (len(changes) > 0) != wanted {
					f.t.Errorf("got %v, but a change is wanted: %t", changes, wanted)
				}
			})
		})
	}
}

func TestAnOutageLetsRevocationsThroughAndNoMore(t *testing.T) {
	const g = account.Groups
	guestsAt80 := toDB("guests", "ports: [{port: 80}]")
	policyFacts := []string{"devs db:22", "guests db:80", "ops db:22"}
	webFacts := []string{"devs web", "guests holds web", "ops web"}
	webNames := []string{webName, "wiki.prod.internal"}
	start := newFixture(t, withEverything)
	for name, c := range map[string]struct {
		subject ref
		when    func(*fixture)
		lost    []string
		// needs are the collections that must have been listed once. Without one, it may lose less.
		needs []account.Collection
	}{
		"a removed source": {sshPolicy, declaring(sshPolicy, rules(toDB("ops", port22Managed), guestsAt80)), []string{"devs db:22"}, []account.Collection{account.Policies, g}},
		"a removed rule":   {sshPolicy, declaring(sshPolicy, rules(guestsAt80)), []string{"devs db:22", "ops db:22"}, []account.Collection{account.Policies, g}},
		"a forbidden source of a suspended policy": {
			sshPolicy, all(func(f *fixture) { get[*v1alpha1.AccessPolicy](f, "ssh").Spec.Suspend = true }, limiting(v1alpha1.AllowedSourceGroupsAnnotation, "ops, guests")),
			[]string{"devs db:22"}, []account.Collection{account.Policies, g},
		},
		"an expiry":               {sshPolicy, declaring(sshPolicy, "expiresAt: '2029-01-01T00:00:00Z', "+rules(guestsAt80)), policyFacts, []account.Collection{account.Policies}},
		"a deleted policy":        {sshPolicy, deleting(sshPolicy), policyFacts, []account.Collection{account.Policies}},
		"a resource's group":      {webResource, declaring(webResource, strings.Replace(webSpec, "{name: guests}", "", 1)), []string{"guests holds web"}, []account.Collection{account.Resources}},
		"a removed alias":         {webResource, declaring(webResource, strings.Replace(webSpec, "wiki", "", 1)), webNames[1:], []account.Collection{account.Resources, account.Zones}},
		"a lost Service's route":  {webResource, all(withoutRecords, removing(webService)), webFacts, []account.Collection{account.Resources}},
		"a lost Service's names":  {webResource, removing(webService), slices.Concat(webFacts, webNames), []account.Collection{account.Resources, account.Zones}},
		"a deleted route":         {webResource, all(withoutRecords, deleting(webResource)), webFacts, []account.Collection{account.Resources}},
		"a deleted route's names": {webResource, deleting(webResource), slices.Concat(webFacts, webNames), []account.Collection{account.Resources, account.Zones}},
		"a key's group":           {ciKey, declaring(ciKey, "name: ci, autoGroups: [{name: ops}]"), []string{"devs by key"}, []account.Collection{account.SetupKeys, g}},
		"a deleted key":           {ciKey, deleting(ciKey), []string{"devs by key", "ops by key"}, []account.Collection{account.SetupKeys}},
		"a zone's group":          {corpZone, declaring(corpZone, corpForDevs+", "+dbRecord), []string{"ops resolves corp"}, []account.Collection{account.Zones, g}},
		"a removed record": {
			corpZone, declaring(corpZone, strings.Replace(corpSpec, dbRecord, "", 1)), []string{"devs resolves corp", "ops resolves corp"}, []account.Collection{account.Zones},
		},
		"a deleted zone": {corpZone, deleting(corpZone), []string{"devs resolves corp", "ops resolves corp"}, []account.Collection{account.Zones}},
	} {
		t.Run(name, func(t *testing.T) {
			inEachOutage(t, start, func(f *fixture, o outage) {
				c.when(f)
				before := f.inForce()
				o.begin(f)
				writes, _ := f.pass(c.subject)
				now := f.inForce()
				lost := without(before, now)
				expect(f, "gained", without(now, before), nil)
				expect(f, fmt.Sprintf("lost though wanted, by %q", writes), without(lost, c.lost), nil)
				// A zone's deletion waits for a listing of the zones until that has failed.
				waits := c.subject == corpZone && plan.IsDeleting(f.find(corpZone)) && o.collection == account.Zones
				if !waits && (!o.unread || !slices.Contains(c.needs, o.collection)) {
					expect(f, fmt.Sprintf("still in force after %q", writes), without(c.lost, lost), nil)
				}
			})
		})
	}
}

// withoutRecords leaves only the route to be withdrawn.
func withoutRecords(f *fixture) { row(f.remote.Zones, "zone-1").Records = nil }

func without(facts, others []string) []string {
	return slices.DeleteFunc(slices.Clone(facts), func(fact string) bool { return slices.Contains(others, fact) })
}

func TestAnEditDuringAnOutageIsNarrowed(t *testing.T) {
	const http = "ports: [{port: 80}]"
	start := settled(sshPolicy, rules(toDB("devs ops", port22Managed), toDB("devs guests", http)), withDB)
	withheld := func(f *fixture) { expect(f, "Withheld", f.last.Withheld, true) }
	runCases(t, sshPolicy, start, []planCase{
		{
			name: "a swapped source goes and the new one waits", spec: rules(toDB("guests ops", port22Managed), toDB("devs guests", http)), when: stale(account.Groups),
			writes: []string{"revoke: update policy-1 (ops > resource-1, tcp/22, if managed)"}, then: withheld,
		},
		{
			name: "a removed check stays", spec: rules(toDB("ops", port22), toDB("devs guests", http)), when: stale(account.Groups),
			writes: []string{"revoke: update policy-1 (ops > resource-1, tcp/22, if managed)"}, then: withheld,
		},
		{
			name: "a check that cannot be looked up disables a policy that lacks it", when: unread(account.PostureChecks),
			spec:   rules(toDB("devs ops", port22Managed), toDB("devs guests", http+", postureChecks: [{name: managed}]")),
			writes: []string{"revoke: update policy-2 (devs+guests > resource-1, tcp/80, disabled)"},
		},
		{
			name: "a rule keeps its own policy when the rule before it goes", spec: rules(toDB("guests", http)), when: stale(account.Groups),
			writes: []string{"revoke: update policy-2 (guests > resource-1, tcp/80)", "revoke: update policy-1 (devs+ops > resource-1, tcp/22, if managed, disabled)"},
		},
		{
			name: "a rule that is split in two keeps both its sources", when: stale(account.Groups),
			spec: rules(toDB("devs ops", port22Managed), toDB("devs", http), toDB("guests", http)),
			then: all(expectOpen("devs", dbAddress, "tcp/80"), expectOpen("guests", dbAddress, "tcp/80")),
		},
	})
}

func TestALoadBalancerKeepsItsOtherAddressDuringAnOutage(t *testing.T) {
	f := newFixture(t, withRouter)
	f.declare(webService, httpsPorts+", type: LoadBalancer, clusterIPs: ["+webIP+"]")
	balancer := &get[*corev1.Service](f, "web").Status.LoadBalancer
	balancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.1"}, {IP: "192.0.2.2"}}
	settled(webResource, webSpec+", via: LoadBalancer")(f)

	balancer.Ingress = balancer.Ingress[1:]
	all(stale(account.Zones), passOf(webResource), expectOpen("ops", "192.0.2.1", ""), expectOpen("ops", "192.0.2.2", "tcp/443"))(f)
}

func TestARoutersPodsAreUpdatedDuringAnOutage(t *testing.T) {
	inEachOutage(t, newFixture(t, withEverything), func(f *fixture, o outage) {
		f.run(prodRouter, planCase{spec: routerSpec + ", image: example.com/netbird:2", when: o.begin, writes: []string{applyDeployment}, problems: []string{"RollingOut"}})
	})
}

func isChildWrite(write string) bool {
	return !strings.HasPrefix(write, "create ") && !strings.HasPrefix(write, "update ") && !strings.HasPrefix(write, "revoke: ")
}
