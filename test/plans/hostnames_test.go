package plans_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

const (
	traefikService = "apiVersion: v1, kind: Service, metadata: {namespace: vpn, name: traefik}, spec: {selector: {app: traefik}, clusterIP: %s, ports: [{port: 80}, {port: 443}]}"
	traefik        = "kind: NetworkResource, metadata: {namespace: vpn, name: traefik}, spec: {networkRouterRef: {name: prod}, serviceRef: {name: traefik}, " +
		"hostnamesFrom: [{ingressClassName: internal}], access: [{from: [{name: devs}]}], %s}"
	perHost = "hostAccess: PerHost"
)

// ingress takes <namespace>/<name>, and the groups of its annotation.
func ingress(key, host string, groups ...string) string {
	namespace, name, _ := strings.Cut(key, "/")
	return fmt.Sprintf("apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {namespace: %s, name: %s, annotations: {%s}}, spec: {ingressClassName: internal, rules: [{host: %q}]}",
		namespace, name, flag(fmt.Sprintf("netbird.io/access-from: %q", strings.Join(groups, ",")), len(groups) > 0), host)
}

// withController has the fields given in its resource.
func withController(t *testing.T, fields string, more ...string) *simulation {
	s := startFrom(t, goldenCases)
	s.change(append([]string{fmt.Sprintf(traefikService, "10.96.0.1"), fmt.Sprintf(traefik, fields)}, more...)...)
	return s
}

func (s *simulation) controller() *v1alpha1.NetworkResource {
	return s.Cluster.Object(simulate.NewKey(v1alpha1.NetworkResourceKind, "vpn", "traefik")).(*v1alpha1.NetworkResource)
}

// hosts has the records and the services, but for the controller's own name.
func (s *simulation) hosts() (lines []string) {
	for _, zone := range s.NetBird.Zones {
		for _, record := range zone.Records {
			if record.Name != "traefik.vpn.prod.internal" {
				lines = append(lines, record.Name+" > "+record.Content)
			}
		}
	}
	for _, service := range s.NetBird.ProxyServices {
		lines = append(lines, service.Settings.Domain+" for "+listOf(service.Settings.AccessGroups)+flag(" disabled", !service.Settings.Enabled))
	}
	slices.Sort(lines)
	return lines
}

func TestAThousandHostnamesCostOneWriteEach(t *testing.T) {
	t.Parallel()
	for fields, domain := range map[string]string{"": "prod.internal", perHost: "proxy.example"} {
		s, many := withController(t, fields), make([]string, 1000)
		for i := range many {
			many[i] = ingress(fmt.Sprint("shop/app-", i), fmt.Sprintf("a-rather-long-name-for-an-app-%d.%s", i, domain))
		}
		writes := s.change(many...)
		same(t, "writes", len(writes), len(many))
		same(t, "hosts", len(s.hosts()), len(many))
		const etcdLimit, longestText = 1536 << 10, 255
		if size := len(s.encode(s.controller())); size > etcdLimit/2 {
			t.Errorf("the resource takes %d bytes", size)
		}
		if text := s.NetBird.Resources[0].Description; len(text) > longestText {
			t.Errorf("the marker is %s", text)
		}
		same(t, "one more", len(s.change(ingress("shop/last", "last."+domain))), 1)
		s.delete("Ingress shop/app-7")
		same(t, "one fewer", len(s.change()), 1)
	}
}

func TestHostnamesBeyondWhatStatusHoldsAreRefusedAndNoneIsLost(t *testing.T) {
	t.Parallel()
	s, many := withController(t, "", ingress("shop/zz-first", "zz.prod.internal")), make([]string, 2500)
	for i := range many {
		many[i] = ingress(fmt.Sprint("shop/app-", i), fmt.Sprintf("app-%d.prod.internal", i))
	}
	s.change(many...)
	hosts, warning := s.hosts(), meta.FindStatusCondition(s.controller().Status.Conditions, v1alpha1.WarningCondition)
	if len(hosts) < 1500 || len(hosts) > 2000 || !slices.Contains(hosts, "zz.prod.internal > 10.96.0.1") || warning.Reason != v1alpha1.ReasonTooManyNames || len(s.encode(s.controller())) > 1<<20 {
		t.Errorf("%d hosts in %d bytes, with the warning %+v", len(hosts), len(s.encode(s.controller())), warning)
	}
}

func TestHostnamesAfterARebuildFromGit(t *testing.T) {
	t.Parallel()
	before := withController(t, "", ingress("shop/wiki", "wiki.prod.internal"), ingress("shop/old", "old.prod.internal"))
	zone := &before.NetBird.Zones[0]
	zone.Records = append(zone.Records, netbird.Record{ID: "theirs", RecordSettings: netbird.RecordSettings{Name: "theirs.prod.internal", Type: "A", Content: "10.96.0.1", TTL: 300}})

	s := before.rebuilt(t, fmt.Sprintf(traefikService, "10.96.0.2"), fmt.Sprintf(traefik, ""), ingress("shop/wiki", "wiki.prod.internal"))
	same(t, "the records", s.hosts(), []string{"theirs.prod.internal > 10.96.0.1", "wiki.prod.internal > 10.96.0.2"})
	s.delete("NetworkResource vpn/traefik")
	s.settle()
	same(t, "after deletion", s.hosts(), []string{"theirs.prod.internal > 10.96.0.1"})

	before = withController(t, perHost, ingress("shop/wiki", "wiki.proxy.example"), ingress("shop/old", "old.proxy.example"))
	// The rival is older in the new cluster, and first by name.
	s = before.rebuilt(t, fmt.Sprintf(traefikService, "10.96.0.2"), fmt.Sprintf(traefik, perHost), ingress("other/wiki", "wiki.proxy.example", "guests"), ingress("shop/wiki", "wiki.proxy.example"))
	same(t, "the services", s.hosts(), []string{"wiki.proxy.example for devs"})
	same(t, "the id", slices.Contains(plan.IDsOf(before.NetBird.ProxyServices), s.NetBird.ProxyServices[0].ID), true)

	s = before.rebuilt(t, fmt.Sprintf(traefikService, "10.96.0.1"), strings.Replace(fmt.Sprintf(traefik, ""), "hostnamesFrom: [{ingressClassName: internal}], ", "", 1))
	same(t, "without hostnamesFrom", s.hosts(), nil)
}

func TestAnAliasBecomesAHostnameWithoutAGap(t *testing.T) {
	t.Parallel()
	s := withController(t, "dnsAliases: [wiki]")
	same(t, "both", s.change(ingress("shop/wiki", "wiki.prod.internal")), nil)
	id := s.NetBird.Zones[0].Records[slices.IndexFunc(s.NetBird.Zones[0].Records, func(record netbird.Record) bool { return record.Name == "wiki.prod.internal" })].ID
	same(t, "without the alias", s.change(fmt.Sprintf(traefik, "")), []string{
		"update " + id + " (wiki.prod.internal A 10.96.0.1, tagged)", "update resource-1 (10.96.0.1/32, named traefik.vpn)",
	})
}

func TestAHostnameThatIsSomeoneElses(t *testing.T) {
	t.Parallel()
	s := withController(t, "",
		"apiVersion: v1, kind: Service, metadata: {name: web, annotations: {netbird.io/network-router: vpn/prod, netbird.io/dns-aliases: wiki}}, spec: {selector: {a: b}, clusterIP: 10.96.0.9, ports: [{port: 80}]}")
	s.editAccount("[{op: add, path: /Zones/0/records/-, value: {id: theirs, name: docs.prod.internal, type: A, content: 192.0.2.1, ttl: 60}}]")
	same(t, "writes", s.change(ingress("shop/wiki", "wiki.prod.internal"), ingress("shop/docs", "docs.prod.internal")), nil)
	same(t, "reasons", s.hostReasons(), []string{v1alpha1.ReasonDNSNameConflict, v1alpha1.ReasonDNSNameConflict})

	s = withController(t, perHost)
	s.editAccount("[{op: add, path: /ProxyServices, value: [{id: theirs, name: wiki, domain: wiki.proxy.example, enabled: true}]}]")
	same(t, "writes under PerHost", s.change(ingress("shop/wiki", "wiki.proxy.example")), nil)
	same(t, "reasons under PerHost", s.hostReasons(), []string{v1alpha1.ReasonHostnameConflict})
}

func (s *simulation) hostReasons() []string {
	return plan.Each(s.controller().Status.Hostnames, func(host v1alpha1.HostnameStatus) string { return host.Reason })
}

func TestAHostnamePassesToTheNextNamespaceWithItsOwnAudience(t *testing.T) {
	t.Parallel()
	s := withController(t, perHost, ingress("shop/wiki", "wiki.proxy.example", "ops"))
	same(t, "a rival", s.change(ingress("other/wiki", "wiki.proxy.example", "guests")), nil)
	s.delete("Ingress shop/wiki")
	s.settle()
	same(t, "afterwards", s.hosts(), []string{"wiki.proxy.example for guests"})
}

func TestWhatTakesAHostAway(t *testing.T) {
	t.Parallel()
	limit := func(name, annotation string) string {
		return "apiVersion: v1, kind: Namespace, metadata: {name: " + name + ", annotations: {netbird.io/" + annotation + "}}"
	}
	const crm, wiki = "crm.proxy.example for guests+ops", "wiki.proxy.example for devs"
	start := withController(t, perHost, ingress("shop/wiki", "wiki.proxy.example"), ingress("shop/crm", "crm.proxy.example", "guests", "ops"))
	for name, test := range map[string]struct {
		apply, deleted string
		want           []string
	}{
		"nothing":                          {want: []string{crm, wiki}},
		"a group of the route":             {apply: ingress("shop/crm", "crm.proxy.example", "ops"), want: []string{"crm.proxy.example for ops", wiki}},
		"an empty annotation":              {apply: ingress("shop/crm", "crm.proxy.example", ""), want: []string{wiki}},
		"the route":                        {deleted: "Ingress shop/crm", want: []string{wiki}},
		"the groups of the route's side":   {apply: limit("shop", "allowed-source-groups: ops"), want: []string{"crm.proxy.example for ops"}},
		"the groups of the resource's":     {apply: limit("vpn", "allowed-source-groups: 'devs,ops'"), want: []string{"crm.proxy.example for ops", wiki}},
		"the names of the route's side":    {apply: limit("shop", "allowed-addresses: wiki.proxy.example"), want: []string{wiki}},
		"the names of the resource's side": {apply: limit("vpn", "allowed-addresses: 'prod.internal,wiki.proxy.example'"), want: []string{wiki}},
		"the resource":                     {deleted: "NetworkResource vpn/traefik"},
	} {
		for _, fields := range []string{perHost, perHost + ", suspend: true"} {
			s := start.restarted(t)
			s.change(fmt.Sprintf(traefik, fields))
			if test.deleted != "" {
				s.delete(test.deleted)
			}
			s.change(test.apply)
			same(t, name+", with "+fields, s.hosts(), test.want)
		}
	}
}

func TestASuspendedResourceGainsNoHostAndNoGroup(t *testing.T) {
	t.Parallel()
	for fields, domain := range map[string]string{"": "prod.internal", perHost + ", ": "proxy.example"} {
		s := withController(t, fields, ingress("shop/wiki", "wiki."+domain), ingress("shop/crm", "crm."+domain, "ops"))
		same(t, "writes", s.change(fmt.Sprintf(traefik, fields+"suspend: true"), ingress("shop/new", "new."+domain), ingress("shop/crm", "crm."+domain, "guests", "ops")), nil)
	}
}

func TestHostsOfANamespaceThatCannotBeReadStay(t *testing.T) {
	t.Parallel()
	for fields, domain := range map[string]string{"": "prod.internal", perHost: "proxy.example"} {
		s := withController(t, fields, ingress("other/wiki", "wiki."+domain), ingress("shop/docs", "docs."+domain)).during(t, fault{namespace: "other", afterRestart: true})
		before := s.hosts()
		s.delete("Ingress shop/docs")
		s.change(ingress("shop/rival", "wiki."+domain))
		same(t, "hosts", s.hosts(), before[1:])
		same(t, "reasons", s.hostReasons(), []string{"", v1alpha1.ReasonHostnameConflict})
	}
}

func TestWithoutItsServiceAControllersHostsLeadNowhere(t *testing.T) {
	t.Parallel()
	s := withController(t, perHost, ingress("shop/wiki", "wiki.proxy.example"))
	s.delete("Service vpn/traefik")
	s.settle()
	same(t, "routed", s.NetBird.Resources[0].Enabled, false)
	s.change(fmt.Sprintf(traefikService, "10.96.0.2"))
	same(t, "afterwards", s.hosts(), []string{"wiki.proxy.example for devs"})
	same(t, "its target", s.NetBird.ProxyServices[0].Settings.Targets[0].ID, s.NetBird.Resources[0].ID)
	same(t, "the address", s.NetBird.Resources[0].Address, "10.96.0.2/32")
}

func TestHostnamesOfAGatewaysRoutes(t *testing.T) {
	t.Parallel()
	const gateway = "apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {namespace: vpn, name: traefik}, spec: {gatewayClassName: traefik, " +
		"listeners: [{name: web, protocol: HTTP, port: 8000, hostname: '*.proxy.example', allowedRoutes: {namespaces: {from: All}}}]}"
	s := withController(t, "")
	s.change(strings.Replace(fmt.Sprintf(traefik, perHost), "ingressClassName: internal", "gatewayRef: {name: traefik}", 1),
		"apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: wiki}, spec: {parentRefs: [{namespace: vpn, name: traefik}], hostnames: [wiki.proxy.example, wiki.example.com]}")
	same(t, "without the Gateway", meta.FindStatusCondition(s.controller().Status.Conditions, v1alpha1.ReadyCondition).Reason, v1alpha1.ReasonGatewayNotFound)
	same(t, "before it has answered", s.change(gateway), nil)
	answer := func(accepted metav1.ConditionStatus) []string {
		route := objectsOf[*gatewayv1.HTTPRoute](s)[0].DeepCopy()
		route.Status.Parents = []gatewayv1.RouteParentStatus{{ParentRef: route.Spec.ParentRefs[0], ControllerName: "traefik.io/gateway-controller", Conditions: []metav1.Condition{{Type: "Accepted", Status: accepted}}}}
		s.Cluster.Put(route)
		return s.change()
	}
	same(t, "accepted", answer(metav1.ConditionTrue), []string{"create service (wiki.proxy.example, private, for devs, / > http://resource-1:80)"})
	same(t, "refused", answer(metav1.ConditionFalse), []string{"revoke: delete service-1"})
}

func TestAHostnameThatAWildcardAnswersFor(t *testing.T) {
	t.Parallel()
	s := withController(t, "", ingress("other/old", "old.prod.internal"), ingress("shop/previews", "*.preview.prod.internal"))
	s.editAccount("[{op: add, path: /Zones/0/records/-, value: {id: theirs, name: '*.prod.internal', type: A, content: 192.0.2.1, ttl: 60}}]")
	same(t, "a tenant's", s.change(ingress("other/login", "login.prod.internal")), nil)
	same(t, "its message", s.controller().Status.Hostnames[1].Message, "namespace other may not take login.prod.internal from the wildcard *.prod.internal; "+
		"an administrator can allow it in the Namespace's annotation netbird.io/allowed-addresses")
	same(t, "a trusted namespace's, and one under the controller's own", len(s.change(ingress("shop/docs", "docs.prod.internal"), ingress("other/pr", "pr.preview.prod.internal"))), 2)
	same(t, "once it is allowed", len(s.change("apiVersion: v1, kind: Namespace, metadata: {name: other, annotations: {netbird.io/allowed-addresses: '*.prod.internal'}}")), 1)
}

func TestWhatOpensAControllerDirectly(t *testing.T) {
	t.Parallel()
	routed := func(address string) string {
		return "kind: NetworkResource, metadata: {namespace: vpn, name: x}, spec: {networkRouterRef: {name: prod}, address: '" + address + "', access: [{from: [{name: guests}], ports: [{protocol: All}]}]}"
	}
	exposed := func(spec string) string {
		return "apiVersion: v1, kind: Service, metadata: {namespace: vpn, name: x, annotations: {netbird.io/network-router: prod, netbird.io/access-from: guests}}, spec: {" + spec + "}"
	}
	start := withController(t, perHost, ingress("shop/wiki", "wiki.proxy.example"))
	pod := objectsOf[*corev1.Pod](start)[0].DeepCopy()
	pod.Status.PodIP = "10.244.1.5"
	start.Cluster.Put(pod)
	for manifest, opens := range map[string]bool{
		routed("10.96.0.1"): true, routed("10.96.0.0/16"): true, routed("*.vpn.svc.cluster.local"): true, routed("10.244.0.0/16"): true,
		routed("10.96.0.2"): false, routed("0.0.0.0/0"): false,
		exposed("selector: {app: traefik}, ports: [{port: 8443, targetPort: 443}]"):         true,
		exposed("clusterIP: None, selector: {app: traefik, zone: a}, ports: [{port: 443}]"): true,
		exposed("selector: {app: traefik}, ports: [{port: 9100}]"):                          false,
		exposed("selector: {app: web}, ports: [{port: 443}]"):                               false,
	} {
		s := start.restarted(t)
		s.change(manifest)
		same(t, manifest, slices.ContainsFunc(s.controller().Status.Warnings, func(warning v1alpha1.Warning) bool { return warning.Reason == v1alpha1.ReasonControllerOpen }), opens)
	}
}
