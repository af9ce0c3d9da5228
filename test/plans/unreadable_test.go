package plans_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// losingSightOfOther leaves nothing of that namespace in the cache, as after a restart.
func losingSightOfOther(f *fixture) {
	f.unreadable = []string{"other"}
	f.objects = slices.DeleteFunc(f.objects, func(object plan.Object) bool { return object.GetNamespace() == "other" })
}

// withRouterInOther has a network and no children, which the fixture keeps only in its own namespace.
func withRouterInOther(f *fixture) {
	router := ref{prodRouter.kind, "other/edge"}
	f.declare(router, "suspend: true")
	f.find(router).(*v1alpha1.NetworkRouter).Status.NetworkID = "edge"
	f.remote.Networks = append(f.remote.Networks, netbird.Network{
		ID: "edge", NetworkSettings: netbird.NetworkSettings{Name: "edge", Description: markerOf(clusterName, router, "").String()},
	})
}

func TestAResourceWhoseRouterCannotBeRead(t *testing.T) {
	const (
		access  = "address: 192.0.2.5, groups: [{name: ops}], access: [{from: [{name: devs}, {name: guests}], ports: [{protocol: TCP, port: 443}]}]"
		spec    = access + ", networkRouterRef: {name: edge, namespace: other}"
		unknown = "RouterNotFound: other/edge cannot be read"
	)
	routed := func(want bool) func(*fixture) {
		return func(f *fixture) {
			f.t.Helper()
			expect(f, "enabled", f.remote.Resources[0].Enabled, want)
		}
	}
	given := all(withRouterInOther, limiting(v1alpha1.AllowedAddressesAnnotation, "192.0.2.0/24"), settled(webResource, spec), routed(true))
	runCases(t, webResource, given, []planCase{
		{name: "stays", when: losingSightOfOther, problems: []string{unknown}, then: routed(true)},
		{name: "stays while suspended", spec: spec + ", suspend: true", when: losingSightOfOther, problems: []string{unknown}, then: routed(true)},
		{name: "stays through a typo", spec: access + ", networkRouterRef: {name: egde}", when: losingSightOfOther, problems: []string{"RouterNotFound: egde"}, then: routed(true)},
		{name: "is ready with the router last seen", when: func(f *fixture) { f.unreadable = []string{"other"} }},
		{
			name: "still narrows access", spec: strings.Replace(spec, ", {name: guests}", "", 1), when: all(losingSightOfOther, settling), problems: []string{unknown},
			then: all(routed(true), func(f *fixture) {
				expect(f, "sources", len(get[*v1alpha1.AccessPolicy](f, webPolicy.name).Spec.Rules[0].From), 1)
			}),
		},
		{name: "is withdrawn from a group", spec: strings.Replace(spec, "{name: ops}", "", 1), when: all(losingSightOfOther, settling), problems: []string{unknown}, then: routed(false)},
		{name: "is withdrawn from an old address", spec: strings.Replace(spec, ".5", ".6", 1), when: all(losingSightOfOther, settling), problems: []string{unknown}, then: routed(false)},
		{
			name: "is withdrawn without its permission", problems: []string{unknown}, then: routed(false),
			when: all(losingSightOfOther, limiting(v1alpha1.AllowedAddressesAnnotation, "10.0.0.0/8"), settling),
		},
	})
}
