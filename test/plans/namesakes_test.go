package plans_test

import (
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// newcomer sorts before every other id, so that the oldest row is not the right answer.
const newcomer = "a-newcomer"

func secondGroup(name string) func(*fixture) {
	return func(f *fixture) {
		f.remote.Groups = append(f.remote.Groups, netbird.Group{ID: newcomer, Name: name, Issued: "jwt"})
	}
}

func keeps(name string) []string {
	return []string{"AmbiguousName: \"" + name + "\" ... in use (" + idOf(name) + ") ... others (" + newcomer + ")"}
}

func TestAPolicyKeepsWhatItUsesOfSeveralWithOneName(t *testing.T) {
	const toGuests = "{from: [{name: ops}], to: [{group: {name: guests}}], ports: [{port: 80}]}"
	spec := rules(toDB("devs", port22Managed), toGuests)
	runCases(t, sshPolicy, settled(sshPolicy, spec, withDB), []planCase{
		{name: "a source", when: secondGroup("devs"), warnings: keeps("devs")},
		{name: "a destination", when: secondGroup("guests"), warnings: keeps("guests")},
		{name: "a posture check", warnings: keeps("managed"), when: func(f *fixture) {
			f.remote.PostureChecks = append(f.remote.PostureChecks, netbird.PostureCheck{ID: newcomer, Name: "managed"})
		}},
		{
			name: "without status", warnings: keeps("devs"),
			when: all(secondGroup("devs"), removing(sshPolicy), declaring(sshPolicy, spec)),
		},
		{
			name: "through an edit", spec: rules(toDB("devs", "ports: [{port: 23}], postureChecks: [{name: managed}]"), toGuests), when: secondGroup("devs"),
			writes: []string{"revoke: update policy-1 (devs > resource-1, tcp/23, if managed) after listing posture-checks"}, warnings: keeps("devs"),
		},
		{
			name:   "when another rule's group takes the name",
			when:   func(f *fixture) { row(f.remote.Groups, idOf("devs")).Name = "ops" },
			writes: []string{"revoke: update policy-1 (nobody > resource-1, tcp/22, if managed, disabled)"}, problems: []string{"GroupNotFound: devs"},
			warnings: []string{"AmbiguousName: in use (id-ops)"},
		},
		{
			name: "when the newcomer is named by id too", warnings: keeps("devs"),
			when: all(secondGroup("devs"), settled(sshPolicy, rules("{from: [{name: devs}, {id: "+newcomer+"}], to: [{resourceRef: {name: db}}], "+port22+"}"))),
			then: expectOpen("devs", dbAddress, "tcp/22"),
		},
		{
			name: "but not a group that the namespace has lost", when: all(secondGroup("devs"), limiting(v1alpha1.AllowedSourceGroupsAnnotation, "ops")),
			writes: []string{"revoke: update policy-1 (nobody > resource-1, tcp/22, if managed, disabled)"}, problems: []string{"stalled NotPermitted: devs"},
		},
	})
}

func TestOtherKindsKeepTheGroupThatTheyUse(t *testing.T) {
	runCases(t, webResource, withWeb, []planCase{
		{name: "a resource's group", when: secondGroup("guests"), warnings: keeps("guests")},
		{name: "a resource's group, without status", when: all(secondGroup("guests"), func(f *fixture) {
			get[*v1alpha1.NetworkResource](f, webResource.name).Status.GroupIDs = nil
		}), warnings: keeps("guests")},
	})
	runCases(t, webPolicy, withWeb, []planCase{{name: "a resource's access", when: secondGroup("devs"), warnings: keeps("devs")}})
	runCases(t, prodZone, withRouter, []planCase{{name: "a zone", when: secondGroup("All"), warnings: keeps("All")}})
	runCases(t, teamGroup, settled(teamGroup, "name: devs"), []planCase{
		{name: "a Group", when: secondGroup("devs"), warnings: keeps("devs"), then: expectGroup(idOf("devs"), v1alpha1.Borrowed)},
	})
	runCases(t, ciKey, settled(ciKey, "name: ci, autoGroups: [{name: devs}, {name: All}]"), []planCase{
		{name: "a key", when: secondGroup("devs"), warnings: keeps("devs")},
		{name: "a key that names All", when: secondGroup("All")},
		{
			name: "a key that is replaced after a wait", warnings: keeps("devs"), writes: []string{"create key (ci, in devs)"},
			when: all(secondGroup("devs"), removing(ciSecret), refusing("create key"), passOf(ciKey), refusing("nothing")),
		},
	})
}

func TestARouterKeepsTheZoneThatItUses(t *testing.T) {
	byName := func(f *fixture) {
		f.remote.Zones = append(f.remote.Zones, netbird.Zone{ID: idOf("corp"), ZoneSettings: netbird.ZoneSettings{Name: "corp", Domain: "corp.internal", Enabled: true}})
		f.declare(prodRouter, "dnsZoneRef: {name: corp}, workloadOverride: {replicas: 1}")
	}
	second := func(f *fixture) {
		f.remote.Zones = append(f.remote.Zones, netbird.Zone{ID: newcomer, ZoneSettings: netbird.ZoneSettings{Name: "corp", Domain: "new.internal", Enabled: true}})
	}
	given := settled(webResource, webSpec, withRouter, byName, withWebService)
	runCases(t, prodRouter, given, []planCase{{name: "the router", when: second, warnings: keeps("corp")}})
	runCases(t, webResource, given, []planCase{{name: "its resources", when: all(second, passOf(prodRouter)), warnings: keeps("corp")}})
}

func TestARouterKeepsTheGroupThatItUses(t *testing.T) {
	f := newFixture(t, withRouter, settled(prodRouter, routerSpec+", groups: [{name: ops}]"), secondGroup("ops"))
	expect(f, "writes", f.settle(), nil)
}
