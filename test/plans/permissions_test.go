package plans_test

import (
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

func warnOnly(f *fixture) { f.settings.WarnOnly = true }

func restricted(f *fixture) { f.settings.RestrictNamespaces = true }

func wouldRefuse(words ...string) (warnings []string) {
	for _, each := range words {
		warnings = append(warnings, "WouldBeRefused: --tenancy=warn ... "+each)
	}
	return warnings
}

func TestWarningTenancyRefusesNothing(t *testing.T) {
	warning := all(warnOnly, restricted)
	runCases(t, sshPolicy, all(withDB, warning), []planCase{
		{
			name: "a source, once for all rules", spec: rules(toDB("ops", port22), toDB("ops", "ports: [{port: 23}]")), warnings: wouldRefuse(`"ops" ... allowed-source-groups`),
			writes: []string{"create policy (ops > resource-1, tcp/22)", "create policy (ops > resource-1, tcp/23)"},
		},
		{
			name: "a suspended policy", warnings: wouldRefuse(`"ops"`),
			when: all(settled(sshPolicy, rules(toDB("ops", port22))), declaring(sshPolicy, "suspend: true, "+rules(toDB("ops", port22)))),
		},
		{
			name: "nothing that is allowed", spec: rules(toDB("ops", port22)), when: limiting(v1alpha1.AllowedSourceGroupsAnnotation, "ops"),
			writes: []string{"create policy (ops > resource-1, tcp/22)"},
		},
	})
	runCases(t, dbResource, all(withDB, warning), []planCase{{name: "an address", warnings: wouldRefuse(dbAddress)}})
	runCases(t, prodZone, all(withRouter, warning), []planCase{{name: "a zone", warnings: wouldRefuse("prod.internal")}})
	runCases(t, teamGroup, warning, []planCase{{name: "a group", spec: "name: team", writes: []string{"create group (team)"}, warnings: wouldRefuse(`"team"`)}})
	runCases(t, ciKey, warning, []planCase{{
		name: "a key", spec: "name: ci, allowExtraDnsLabels: true, autoGroups: [{name: ops}]",
		writes: []string{"create key (ci, in ops, extra labels)"}, warnings: wouldRefuse(`"ops"`, "enrol machines", "allowExtraDnsLabels"),
	}})
}

func TestWarningTenancyStillProtectsRouters(t *testing.T) {
	closed := settled(prodRouter, routerSpec+", allowedNamespaces: {matchLabels: {vpn: 'yes'}}", withRouter, warnOnly)
	runCases(t, ref{v1alpha1.NetworkResourceKind, "other/db"}, closed, []planCase{
		{
			name: "allowedNamespaces", spec: "address: 192.0.2.9, networkRouterRef: {name: prod, namespace: shop}",
			problems: []string{"stalled NotPermitted: allowedNamespaces"}, warnings: wouldRefuse("through another namespace's router"),
		},
	})
	runCases(t, ref{v1alpha1.SetupKeyKind, "other/ci"}, closed, []planCase{
		{name: "the peers' group", spec: "name: ci, autoGroups: [{id: group-1}]", problems: []string{"stalled NotPermitted: only that namespace"}, warnings: wouldRefuse("enrol machines")},
	})
}

func TestExtraDNSLabelsObeyAllowedAddresses(t *testing.T) {
	const labelled = "name: ci, allowExtraDnsLabels: true"
	addresses := func(list string) func(*fixture) { return limiting(v1alpha1.AllowedAddressesAnnotation, list) }
	issued, refused := []string{"create key (ci, extra labels)"}, []string{"stalled NotPermitted: allowExtraDnsLabels ... *.netbird.cloud ... allowed-addresses"}
	runCases(t, ciKey, declaring(ciKey, labelled), []planCase{
		{name: "without limits", writes: issued},
		{name: "with limits on groups alone", when: limiting(v1alpha1.AllowedMemberGroupsAnnotation, "devs"), writes: issued},
		{name: "with other addresses", when: addresses("10.0.0.0/8, *.shop.example, ci.netbird.cloud, *.cloud"), problems: refused},
		{name: "restricted", when: all(restricted, members("devs")), problems: refused},
		{name: "with every address", when: addresses("*"), writes: issued},
		{name: "with the peers' domain", when: addresses("10.0.0.0/8, *.NetBird.selfhosted."), writes: issued},
	})
	revoked := func(id string, want bool) func(*fixture) {
		return func(f *fixture) { expect(f, "revoked", row(f.remote.SetupKeys, id).Revoked, want) }
	}
	revocation := []string{"revoke: update key-1 (in no group)"}
	runCases(t, ciKey, settled(ciKey, labelled, nothing), []planCase{
		{name: "taken back", when: addresses(""), writes: revocation, problems: refused, then: revoked("key-1", true)},
		{name: "taken back while suspended", spec: labelled + ", suspend: true", when: addresses(""), writes: revocation, problems: refused, then: revoked("key-1", true)},
		{
			name: "taken back while no new key can be made", spec: "name: ci, autoGroups: [{name: absent}]", when: addresses(""),
			writes: revocation, problems: []string{"GroupNotFound"}, then: revoked("key-1", true),
		},
		{name: "given again", when: all(addresses(""), settling, addresses("*")), writes: append(issued, "revoke: delete key-1"), then: expectOnlyKey("key-2")},
	})
	withSuffix := func(f *fixture) {
		key := row(f.remote.SetupKeys, "key-1")
		key.Name = strings.Replace(key.Name, "/1 ", "/1-labels ", 1)
	}
	runCases(t, ciKey, all(settled(ciKey, labelled), withSuffix), []planCase{
		{name: "a stored marker with a suffix is at rest", then: expectOnlyKey("key-1")},
		{name: "and obeys the limit", when: addresses(""), writes: revocation, problems: refused, then: revoked("key-1", true)},
	})
	runCases(t, ciKey, settled(ciKey, "name: ci", addresses("")), []planCase{
		{name: "asking for them keeps the key that works", spec: labelled, problems: refused, then: all(expectOnlyKey("key-1"), revoked("key-1", false))},
	})
}
