package plans_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

var (
	sshPolicy  = ref{v1alpha1.AccessPolicyKind, "ssh"}
	dbResource = ref{v1alpha1.NetworkResourceKind, "db"}
)

const dbAddress = "192.0.2.1"

var withDB = settled(dbResource, "address: "+dbAddress, withRouter)

// toDB is a rule for the groups, with the rest of its fields.
func toDB(groups, rest string) string {
	return fmt.Sprintf("{from: [%s], to: [{resourceRef: {name: db}}], %s}", named(groups), rest)
}

// named turns "devs ops" into references by name.
func named(list string) string {
	return "{name: " + strings.Join(strings.Fields(list), "}, {name: ") + "}"
}

func rules(each ...string) string { return "rules: [" + strings.Join(each, ", ") + "]" }

const (
	port22        = "ports: [{port: 22}]"
	port22Managed = port22 + ", postureChecks: [{name: managed}]"
)

func expectPolicyStatus(enabled int32, ids ...string) func(*fixture) {
	return func(f *fixture) {
		f.t.Helper()
		status := get[*v1alpha1.AccessPolicy](f, sshPolicy.name).Status
		expect(f, "policyIDs", status.PolicyIDs, ids)
		expect(f, "enabledPolicies", status.EnabledPolicies, enabled)
	}
}

func expectOpen(group, address, traffic string) func(*fixture) {
	return func(f *fixture) {
		f.t.Helper()
		expect(f, "open to "+group+" at "+address, f.laptop(group).OpenTo(address), traffic)
	}
}

func TestANewAccessPolicy(t *testing.T) {
	runCases(t, sshPolicy, withDB, []planCase{{
		name: "makes a policy for each protocol",
		spec: rules(toDB("ops devs", "ports: [{port: 22}, {protocol: UDP, port: 60, endPort: 70}, {protocol: ICMP}]")),
		writes: []string{
			"create policy (devs+ops > resource-1, tcp/22)", "create policy (devs+ops > resource-1, udp/60-70)", "create policy (devs+ops > resource-1, icmp)",
		},
		then: expectPolicyStatus(3, "policy-1", "policy-2", "policy-3"),
	}, {
		name:   "opens groups, both ways if asked",
		spec:   rules("{from: [{id: id-ops}], to: [{group: {name: guests}}, {group: {name: devs}}], bidirectional: true, " + port22 + "}"),
		writes: []string{"create policy (ops > devs+guests, tcp/22, both ways)"},
	}, {
		name: "attaches a check before it enables the policy",
		spec: rules(toDB("ops", port22Managed)),
		writes: []string{
			"create policy (ops > resource-1, tcp/22, if managed, disabled)", "update policy-1 (ops > resource-1, tcp/22, if managed)",
		},
	}, {
		name: "keeps apart rules that differ only in their ports or checks",
		spec: rules(toDB("ops", "ports: [{port: 443}]"), toDB("ops", "ports: [{port: 443}]"), toDB("ops", "ports: [{port: 80}]"),
			toDB("ops", "ports: [{protocol: All}, {port: 22}], postureChecks: [{name: managed}]")),
		writes: []string{
			"create policy (ops > resource-1, tcp/443)", "create policy (ops > resource-1, tcp/80)",
			"create policy (ops > resource-1, all, if managed, disabled)", "create policy (ops > resource-1, tcp/22, if managed, disabled)",
			"update policy-3 (ops > resource-1, all, if managed)", "update policy-4 (ops > resource-1, tcp/22, if managed)",
		},
		then: all(expectOpen("ops", dbAddress, "tcp/80 tcp/443"), func(f *fixture) {
			expect(f, "open with the check", f.laptop("ops").Passing("managed").OpenTo(dbAddress), reach.Everything)
		}),
	}, {
		name: "makes nothing while a check is missing", spec: rules(toDB("ops", port22+", postureChecks: [{name: managed}, {name: absent}]")),
		problems: []string{"PostureCheckNotFound: absent"},
		then: func(f *fixture) {
			expect(f, "rereads", f.last.Rereads, []plan.Reread{{Collection: account.PostureChecks, Since: f.now.Add(-f.specAge)}})
		},
	}, {
		name: "makes nothing for a name that two checks have", spec: rules(toDB("ops", port22Managed)),
		when:     func(f *fixture) { row(f.remote.PostureChecks, idOf("patched")).Name = "managed" },
		problems: []string{"stalled AmbiguousName: managed"},
	}, {
		name: "only warns of a missing optional source", spec: rules("{from: [{name: ops}, {name: later, optional: true}], to: [{resourceRef: {name: db}}], " + port22 + "}"),
		writes: []string{"create policy (ops > resource-1, tcp/22)"}, warnings: []string{"OptionalGroupMissing: later"},
	}, {
		name: "leaves out a source that the namespace may not use", spec: rules(toDB("ops devs", port22)),
		when:   limiting(v1alpha1.AllowedSourceGroupsAnnotation, "dev*"),
		writes: []string{"create policy (devs > resource-1, tcp/22)"}, problems: []string{"stalled NotPermitted: ops"},
	}, {
		name: "needs the member permission for the sources of a bidirectional rule",
		spec: rules("{from: [{name: ops}], to: [{group: {name: devs}}], bidirectional: true, " + port22 + "}"),
		when: limiting(v1alpha1.AllowedMemberGroupsAnnotation, "devs"), problems: []string{"stalled NotPermitted: ops"},
	}, {
		name: "plans nothing until its namespace has been seen", spec: rules(toDB("ops", port22)),
		when: removing(ref{"Namespace", "/" + namespace}), problems: []string{"Retrying: Namespace shop"},
	}})
}

func TestAnExistingAccessPolicy(t *testing.T) {
	const ports = "ports: [{port: 22}, {port: 80}, {protocol: UDP, port: 53}]"
	const restored = "revoke: update policy-1 (devs+ops > resource-1, tcp/22+80)"
	spec := rules(toDB("ops devs", ports))
	narrowed := []string{"revoke: delete policy-2", "revoke: update policy-1 (ops > resource-1, tcp/22)"}
	deletions := []string{"revoke: delete policy-1", "revoke: delete policy-2"}
	onlyOpsAt22 := all(expectOpen("devs", dbAddress, ""), expectOpen("ops", dbAddress, "tcp/22"))
	runCases(t, sshPolicy, settled(sshPolicy, spec, withDB), []planCase{
		{name: "writes nothing at rest", then: expectPolicyStatus(2, "policy-1", "policy-2")},
		{name: "writes nothing for another order", spec: rules(toDB("devs ops", "ports: [{protocol: UDP, port: 53}, {port: 80}, {port: 22}]"))},
		{
			name: "is found by its markers after a rebuild", when: func(f *fixture) { f.remove(sshPolicy); f.declare(sshPolicy, spec) },
			then: expectPolicyStatus(2, "policy-1", "policy-2"),
		},
		{
			name: "revokes before it creates", spec: rules(toDB("ops", "ports: [{port: 22}, {protocol: ICMP}, {protocol: All}]")),
			writes: []string{
				"revoke: update policy-2 (ops > resource-1, all)", "revoke: update policy-1 (ops > resource-1, tcp/22)", "create policy (ops > resource-1, icmp)",
			},
		},
		{
			name: "creates nothing while a revocation fails", spec: rules(toDB("ops", "ports: [{port: 22}, {protocol: UDP, port: 53}, {protocol: ICMP}]")),
			when: refusing("policy-1"),
			// The third leaves out all that is no revocation, such as the new marker.
			writes: []string{"revoke: update policy-1 (ops > resource-1, tcp/22) fails", "revoke: update policy-2 (ops > resource-1, udp/53)", "revoke: update policy-1 (ops > resource-1, tcp/22) fails"},
		},
		{
			name:   "withdraws a source and a port while other sources are unresolved",
			spec:   rules("{from: [{name: ops}, {name: absent}, {id: gone}, {localRef: {name: absent}}], to: [{resourceRef: {name: db}}], " + port22 + "}"),
			writes: narrowed, problems: []string{`GroupNotFound: named "absent"`, `GroupNotFound: id "gone"`, "GroupNotFound: Group shop/absent"}, then: onlyOpsAt22,
		},
		{
			name:   "withdraws a source and a port while a destination group is unresolved",
			spec:   rules("{from: [{name: ops}], to: [{resourceRef: {name: db}}, {group: {name: absent}}], " + port22 + "}"),
			writes: narrowed, problems: []string{"GroupNotFound: absent"}, then: onlyOpsAt22,
		},
		{
			name:   "withdraws a source and a port while a destination resource is unresolved",
			spec:   rules("{from: [{name: ops}], to: [{resourceRef: {name: db}}, {resourceRef: {name: absent}}], " + port22 + "}"),
			writes: narrowed, problems: []string{"ResourceNotFound: absent"}, then: onlyOpsAt22,
		},
		{
			name: "is disabled while its resource's object is missing", when: removing(dbResource),
			writes:   []string{"revoke: update policy-1 (devs+ops > resource-1, tcp/22+80, disabled)", "revoke: update policy-2 (devs+ops > resource-1, udp/53, disabled)"},
			problems: []string{"ResourceNotFound: does not exist"}, then: expectPolicyStatus(0, "policy-1", "policy-2"),
		},
		{name: "lets go of a resource that is being deleted", when: deleting(dbResource), writes: deletions, problems: []string{"ResourceNotFound: being deleted"}},
		{name: "undoes a source added in the dashboard", writes: []string{restored}, when: func(f *fixture) {
			f.remote.Policies[0].Rules[0].Sources = []string{idOf("devs"), idOf("guests"), idOf("ops")}
		}},
		{name: "undoes ports removed in the dashboard", writes: []string{restored}, when: func(f *fixture) { f.remote.Policies[0].Rules[0].Ports = nil }},
		{
			name: "puts back a marker", when: func(f *fixture) { f.remote.Policies[0].Description = "" },
			writes: []string{"update policy-1 (devs+ops > resource-1, tcp/22+80)"},
		},
		{
			name: "leaves alone a policy that has another's marker", spec: rules(toDB("ops", port22)),
			when:     func(f *fixture) { f.remote.Policies[0].Description = markerOf("west", sshPolicy, "x").String() },
			problems: []string{"stalled OwnedByAnother: policy-1 ... west"},
		},
		{name: "ignores an edit while suspended", spec: "suspend: true, " + rules(toDB("guests", port22))},
		{
			name: "loses a forbidden source while suspended", spec: "suspend: true, " + spec, when: limiting(v1alpha1.AllowedSourceGroupsAnnotation, "ops"),
			writes:   []string{"revoke: update policy-1 (ops > resource-1, tcp/22+80)", "revoke: update policy-2 (ops > resource-1, udp/53)"},
			problems: []string{"stalled NotPermitted: devs"},
		},
		{name: "is deleted", when: deleting(sshPolicy), writes: deletions},
		{
			name: "deletes the siblings of a policy that cannot be deleted", when: func(f *fixture) { f.beginDeletion(sshPolicy); f.refuseWrites("policy-1") },
			writes: []string{deletions[0] + " fails", deletions[1], "revoke: update policy-1 (devs+ops > resource-1, tcp/22+80, disabled) fails"},
		},
	})
}

func TestAnAccessPolicyWithAnExpiry(t *testing.T) {
	spec := "expiresAt: '2030-01-01T01:00:00Z', " + rules(toDB("ops", port22))
	expiry, deletion := time.Date(2030, 1, 1, 1, 0, 0, 0, time.UTC), []string{"revoke: delete policy-1"}
	expired := all(expectPolicyStatus(0), func(f *fixture) { expect(f, "reason", f.last.Reason, v1alpha1.ReasonExpired) })
	runCases(t, sshPolicy, settled(sshPolicy, spec, withDB), []planCase{
		{name: "says when it will revoke", when: after(time.Hour - 1), then: func(f *fixture) { expect(f, "RevokeAt", f.last.RevokeAt, expiry) }},
		{name: "revokes at that very time", when: after(time.Hour), writes: deletion, then: expired},
		{name: "is Expired once a later listing shows nothing", when: after(2 * time.Hour), writes: deletion, then: expired},
		{name: "expires while suspended", spec: "suspend: true, " + spec, when: after(2 * time.Hour), writes: deletion, then: expired},
		{
			name: "is not Expired by a listing from before its deletes", when: all(after(2*time.Hour), func(f *fixture) { f.listingAge = time.Second }),
			writes: deletion, problems: []string{"Expiring"},
		},
		{
			name: "is not Expired while a delete fails", when: all(after(2*time.Hour), refusing("delete")),
			writes: []string{deletion[0] + " fails", "revoke: update policy-1 (ops > resource-1, tcp/22, disabled)"}, problems: []string{"Expiring"}, then: expectPolicyStatus(1, "policy-1"),
		},
	})
}

func TestAnAccessPolicyWithAPostureCheck(t *testing.T) {
	runCases(t, sshPolicy, settled(sshPolicy, rules(toDB("ops devs", port22Managed)), withDB), []planCase{{
		name: "confirms that the check exists before an update", spec: rules(toDB("ops", port22Managed)),
		writes: []string{"revoke: update policy-1 (ops > resource-1, tcp/22, if managed) after listing posture-checks"},
	}, {
		name: "confirms it before enabling a policy that it did not just write", when: func(f *fixture) { f.remote.Policies[0].Enabled = false },
		writes: []string{"update policy-1 (devs+ops > resource-1, tcp/22, if managed) after listing posture-checks"},
	}, {
		name: "is disabled while a check is put back", when: func(f *fixture) { f.remote.Policies[0].PostureChecks = nil },
		writes: []string{
			"revoke: update policy-1 (devs+ops > resource-1, tcp/22, if managed, disabled)", "update policy-1 (devs+ops > resource-1, tcp/22, if managed)",
		},
	}, {
		name: "is disabled when it gains a missing check", spec: rules(toDB("ops devs", port22+", postureChecks: [{name: managed}, {name: absent}]")),
		writes: []string{"revoke: update policy-1 (devs+ops > resource-1, tcp/22, if managed, disabled)"}, problems: []string{"PostureCheckNotFound: absent"},
	}})
}

func TestAnAccessPolicyToAGroup(t *testing.T) {
	servers := ref{v1alpha1.GroupKind, "servers"}
	spec := rules("{from: [{name: ops}], to: [{group: {localRef: {name: servers}}}], " + port22 + "}")
	deletion := []string{"revoke: delete policy-1"}
	runCases(t, sshPolicy, settled(sshPolicy, spec, settled(servers, "name: servers")), []planCase{
		{name: "finds a restored Group that has no status yet", when: func(f *fixture) { f.remove(servers); f.declare(servers, "name: servers") }},
		{
			name: "is disabled while the Group is missing", when: removing(servers),
			writes: []string{"revoke: update policy-1 (ops > group-1, tcp/22, disabled)"}, problems: []string{"GroupNotFound: does not exist"},
		},
		{name: "lets go of a Group that is being deleted", when: deleting(servers), writes: deletion, problems: []string{"GroupNotFound: being deleted"}},
		{
			name: "lets go of a group that it no longer names", spec: rules("{from: [{name: ops}], to: [{group: {name: absent}}], " + port22 + "}"),
			writes: deletion, problems: []string{"GroupNotFound: absent"},
		},
		{
			name: "loses a forbidden group while suspended", spec: "suspend: true, " + spec, when: limiting(v1alpha1.AllowedMemberGroupsAnnotation, ""),
			writes: deletion, problems: []string{"stalled NotPermitted: servers"}, then: expectPolicyStatus(0),
		},
	})
}

func TestAChildPolicyFollowsItsParent(t *testing.T) {
	child := ref{v1alpha1.AccessPolicyKind, "networkresource-db"}
	spec := func(groups string) string {
		return fmt.Sprintf("address: %s, access: [{from: [%s], %s}]", dbAddress, named(groups), port22)
	}
	editParent := func(groups string) func(*fixture) {
		return func(f *fixture) {
			f.declare(dbResource, spec(groups))
			f.childErrors = map[plan.ChildKey]error{{Kind: child.kind, Name: child.name}: errors.New("a webhook refuses it")}
			f.pass(dbResource)
		}
	}
	runCases(t, child, settled(dbResource, spec("devs ops"), withRouter), []planCase{
		{name: "drops a source that the parent could not take out of it", when: editParent("ops"), writes: []string{"revoke: update policy-1 (ops > resource-1, tcp/22)"}},
		{name: "gains none that the parent could not put in", when: editParent("devs ops guests")},
		{name: "waits until the parent has acted on its spec", when: func(f *fixture) { f.declare(dbResource, spec("ops")) }},
	})
}
