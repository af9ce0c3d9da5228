package plans_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

var webPublished = ref{v1alpha1.PublishedRouteKind, "web"}

const (
	webTarget   = "/ > http://resource-1:443"
	afterReread = " after reading it again"
)

func admitting(groups string) func(*fixture) {
	return annotatingRoute(webRoute, v1alpha1.AccessFromAnnotation, groups)
}

func TestPublishing(t *testing.T) {
	created := func(fields string) []string { return []string{"create service (web.proxy.example, " + fields + ")"} }
	private := declaring(webRoute, strings.Replace(webRouteSpec, "public", "private", 1))
	domains := func(listed ...netbird.ProxyDomain) func(*fixture) {
		return func(f *fixture) { f.remote.ProxyDomains = listed }
	}
	unpublished := all(withGateways, domains(), settled(webRoute, webRouteSpec), domains(netbird.ProxyDomain{Domain: "proxy.example", Validated: true, SupportsPrivate: true}))
	runCases(t, webPublished, unpublished, []planCase{
		{name: "a login is the default", writes: created("login, " + webTarget)},
		{name: "groups", when: admitting("ops, devs"), writes: created("login, for devs+ops, " + webTarget)},
		{name: "All is every user", when: admitting("All"), writes: created("login, " + webTarget)},
		{name: "a group that is missing is not every user", when: admitting("gone"), problems: []string{"GroupNotFound: gone"}},
		{name: "no login", writes: created("open, " + webTarget), when: all(annotatingRoute(webRoute, v1alpha1.AuthenticationAnnotation, "none"),
			annotatingRoute(publicGateway, v1alpha1.AllowUnauthenticatedAnnotation, "true"))},
		{name: "private", when: all(private, admitting("devs")), writes: created("private, for devs, " + webTarget)},
		{name: "private without groups", when: private, problems: []string{"stalled InvalidSpec: needs the groups"}},
		{name: "private, on a proxy that would serve it to anyone", when: all(private, admitting("devs"), domains(netbird.ProxyDomain{Domain: "proxy.example", Validated: true})),
			problems: []string{"stalled PrivateNotSupported: NB_PROXY_PRIVATE"}},
		{name: "paths", when: declaring(webRoute, onPublic+", rules: [{"+toWeb+", matches: [{path: {value: /a}}, {path: {value: /b}}]}]"),
			writes: created("login, /a > http://resource-1:443, /b > http://resource-1:443")},
		{name: "HTTPS to the backend", when: declaring(webService, "selector: {app: web}, clusterIPs: ["+webIP+"], ports: [{port: 443, appProtocol: https}]"),
			writes: created("login, / > https://resource-1:443"), warnings: []string{"BackendCertificate: against 10.0.0.1 ... 502 ... netbird.io/skip-tls-verify"}},
		{name: "any certificate", writes: created("login, / > https://resource-1:443, any certificate"), when: all(annotatingRoute(webRoute, v1alpha1.SkipTLSVerifyAnnotation, "true"),
			declaring(webService, "selector: {app: web}, clusterIPs: ["+webIP+"], ports: [{port: 443, appProtocol: https}]"))},
		{name: "any certificate, from a plain backend", when: annotatingRoute(webRoute, v1alpha1.SkipTLSVerifyAnnotation, "true"), writes: created("login, " + webTarget), warnings: []string{"BackendCertificate: no effect"}},
		{name: "neither true nor false", when: annotatingRoute(webRoute, v1alpha1.SkipTLSVerifyAnnotation, "ture"), writes: created("login, " + webTarget), warnings: []string{"BackendCertificate: counts as false"}},
		{name: "another proxy's domain", when: domains(netbird.ProxyDomain{Domain: "other.example", Validated: true}), problems: []string{"NoProxy: under other.example"}},
		{name: "a custom domain that is not validated", problems: []string{"DomainNotValidated: proxy.example"},
			when: domains(netbird.ProxyDomain{Domain: "other.example", Validated: true}, netbird.ProxyDomain{Domain: "proxy.example", Cluster: "other.example"})},
		{name: "someone else's hostname", problems: []string{"stalled HostnameConflict: (theirs) ... someone else's"}, when: func(f *fixture) {
			f.remote.ProxyServices = []netbird.ProxyService{{ID: "theirs", Settings: netbird.ProxyServiceSettings{Name: "web.proxy.example", Domain: "web.proxy.example"}}}
		}},
		{name: "a namespace that may not admit every user", when: limiting(v1alpha1.AllowedSourceGroupsAnnotation, "devs"), problems: []string{"stalled NotPermitted: every user may sign in"}},
		{name: "a namespace that may not have the hostname", when: limiting(v1alpha1.AllowedAddressesAnnotation, "*.shop.example"), problems: []string{"stalled NotPermitted: web.proxy.example"}},
	})
}

func TestAPublishedService(t *testing.T) {
	updated := func(fields string) string {
		return "update service-1 (web.proxy.example, " + fields + ")" + afterReread
	}
	disabled := []string{"revoke: " + updated("login, for devs+ops, "+webTarget+", disabled")}
	deleted := []string{"revoke: delete service-1"}
	stored := func(f *fixture) *netbird.ProxyServiceSettings { return &f.remote.ProxyServices[0].Settings }
	pin := netbird.Members{"pin_auth": json.RawMessage(`{"enabled":true}`)}
	runCases(t, webPublished, all(withGateways, declaring(webRoute, webRouteSpec), admitting("devs, ops"), settling), []planCase{
		{name: "is at rest"},
		{name: "loses a group, and keeps a PIN from the dashboard", when: all(admitting("ops"), func(f *fixture) { stored(f).Auth.Other = pin }),
			writes: []string{"revoke: " + updated("login, for ops, "+webTarget)}, warnings: []string{"SessionsKept"}, then: func(f *fixture) { expect(f, "the PIN", stored(f).Auth.Other, pin) }},
		{name: "gets back a login that was turned off", when: func(f *fixture) { stored(f).Auth.SSO = netbird.SSO{} }, writes: []string{"revoke: " + updated("login, for devs+ops, "+webTarget)}},
		{name: "is disabled when no group is left", when: admitting("gone"), writes: disabled, problems: []string{"GroupNotFound: gone"}},
		{name: "is disabled with its Gateway", when: removing(publicGateway), writes: disabled, problems: []string{"stalled RouteNotAccepted: Gateway shop/public does not exist"}},
		{name: "is disabled with the feature", when: func(f *fixture) { f.settings.GatewayAPI = false }, writes: disabled, problems: []string{"stalled RouteNotAccepted: --gateway-api-enabled"}},
		{name: "stays while the proxy is away", when: func(f *fixture) { f.remote.ProxyDomains = nil }, problems: []string{"NoProxy: no reverse proxy is connected"}},
		{name: "is not ready until the proxy has it", when: func(f *fixture) { f.remote.ProxyServices[0].State = "certificate_failed" }, problems: []string{"ServiceNotActive: certificate_failed"}},
		{name: "goes with its hostname", when: all(declaring(webRoute, strings.Replace(webRouteSpec, "web.proxy", "new.proxy", 1)), admitting("ops")),
			writes: append(deleted, "create service (new.proxy.example, login, for ops, "+webTarget+")")},
		{name: "goes with its route", when: deleting(webRoute), writes: deleted},
		{name: "goes before its resource", when: deleting(webResource), writes: deleted, problems: []string{"WaitingForBackend: Service shop/web"}},
	})
}

func TestRequestsGoOnlyWhereTheRouteSays(t *testing.T) {
	paths := func(served, missing string) string {
		return onPublic + ", rules: [{" + toWeb + ", matches: [{path: {value: " + served + "}}]}, {backendRefs: [{name: admin, port: 443}], matches: [{path: {value: " + missing + "}}]}]"
	}
	tlsPolicy := func(target string) func(*fixture) {
		return declaring(ref{"BackendTLSPolicy", "web"}, "targetRefs: [{group: '', kind: Service, "+target+"}], validation: {hostname: web.example}")
	}
	admin := ref{"Service", "admin"}
	withAdmin := all(declaring(admin, httpsPorts+", clusterIPs: [10.0.0.2]"), settled(webRoute, paths("/", "/admin")))
	start := newFixture(t, withGateways)
	for name, c := range map[string]struct {
		when func(*fixture)
		want []string
	}{
		"both backends":                    {withAdmin, []string{"/ http", "/admin http"}},
		"one that / would catch":           {declaring(webRoute, paths("/", "/admin")), nil},
		"one that goes":                    {all(withAdmin, removing(admin)), nil},
		"one that is added with a typo":    {all(settled(webRoute, webRouteSpec), declaring(webRoute, paths("/", "/admin"))), nil},
		"one that nothing catches":         {declaring(webRoute, paths("/shop", "/admin")), []string{"/shop http"}},
		"one above the other":              {declaring(webRoute, paths("/shop", "/")), []string{"/shop http"}},
		"a BackendTLSPolicy":               {all(declaring(webRoute, webRouteSpec), tlsPolicy("name: web")), nil},
		"one that comes later":             {all(settled(webRoute, webRouteSpec), tlsPolicy("name: web")), nil},
		"one for a path under another":     {all(withAdmin, tlsPolicy("name: admin")), nil},
		"one for another port":             {all(declaring(webRoute, webRouteSpec), tlsPolicy("name: web, sectionName: grpc")), []string{"/ http"}},
		"an appProtocol in capitals":       {all(declaring(webRoute, webRouteSpec), declaring(webService, "selector: {app: web}, clusterIPs: ["+webIP+"], ports: [{port: 443, appProtocol: HTTPS}]")), []string{"/ https"}},
		"a Gateway's client certificates":  {all(declaring(webRoute, webRouteSpec), declaring(publicGateway, "gatewayClassName: netbird-public, tls: {}, listeners: [{"+prodListener+"}]")), nil},
		"a near miss of access-from":       {all(declaring(webRoute, webRouteSpec), annotatingRoute(webRoute, "netbird.io/acess-from", "devs")), nil},
		"one on a route that is published": {all(settled(webRoute, webRouteSpec), annotatingRoute(webRoute, "netbird.io/access_from", "devs")), nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			c.when(f)
			f.settle()
			var served []string
			for _, service := range f.remote.ProxyServices {
				for _, target := range service.Settings.Targets {
					if service.Settings.Enabled {
						served = append(served, target.PathOrRoot()+" "+target.Protocol)
					}
				}
			}
			expect(f, "served", served, c.want)
		})
	}
}
