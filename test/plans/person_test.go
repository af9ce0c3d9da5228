package plans_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
)

// people words each person's group as "<address> <peers>", with "used" if a policy has it.
func (s *simulation) people() (lines []string) {
	view := s.Engine.Account.Snapshot()
	for _, group := range view.Groups().All() {
		if group.Person() != "" {
			used := slices.ContainsFunc(view.Policies().Find(account.UsingGroup(group.ID)), account.Policy.Grants)
			lines = append(lines, strings.TrimSpace(fmt.Sprint(group.Person(), " ", plan.IDsOf(view.Peers().Find(account.UsingGroup(group.ID))), " ", flag("used", used))))
		}
	}
	return lines
}

func (s *simulation) reasonsOf(name string) (reasons []string) {
	s.Outcomes(func(object plan.Object, last reconcile.Outcome) {
		if plan.Describe(object) == name {
			reasons = plan.Each(slices.Concat(last.Problems, last.Warnings), func(found *problem.Problem) string { return found.Reason })
		}
	})
	return reasons
}

func forPerson(name, from, more string) string {
	return ours("AccessPolicy", "name: "+name, more+"rules: [{from: ["+from+"], to: [{resourceRef: {name: db}}], ports: [{port: 22}]}]")
}

func allowingSources(groups string) string {
	return previewtest.File("apiVersion: v1, kind: Namespace, metadata: {name: shop, annotations: {netbird.io/allowed-source-groups: '" + groups + "'}}")
}

// Each case starts with a policy for bo, who is in devs.
func TestAPerson(t *testing.T) {
	t.Parallel()
	const (
		bo, inForce = "{person: Bo@Example.com}", "bo@example.com [laptop-bo] used"
		newPhone    = "{op: add, path: /Peers/-, value: {id: phone-bo, user_id: u-bo, groups: [id-All]}}"
	)
	start := startFrom(t, goldenCases, assertionCases)
	start.apply(forPerson("p", bo, ""))
	start.settle()
	for name, test := range map[string]struct {
		manifests, deleted, dashboard string
		unlistable                    []account.Collection
		want, reasons                 []string
	}{
		"has their devices":          {want: []string{inForce}},
		"and a new one":              {dashboard: "[" + newPhone + "]", want: []string{"bo@example.com [laptop-bo phone-bo] used"}},
		"and nobody else's":          {dashboard: "[{op: add, path: /Peers/0/groups/-, value: group-2}]", want: []string{inForce}},
		"one group for two policies": {manifests: forPerson("q", "{person: bo@example.com}", ""), want: []string{inForce}},
		"which stays for the second": {manifests: forPerson("q", "{person: bo@example.com}", ""), deleted: "AccessPolicy shop/p", want: []string{inForce}},
		"and goes with the last":     {deleted: "AccessPolicy shop/p"},
		"or at its deadline":         {manifests: forPerson("p", bo, "expiresAt: '2029-01-01T00:00:00Z', ")},
		"or for another person":      {manifests: forPerson("p", "{person: ada@example.com}", ""), want: []string{"ada@example.com [laptop-ada] used"}},
		"blocked":                    {dashboard: "[{op: add, path: /Users/1/is_blocked, value: true}]", want: []string{"bo@example.com [] used"}, reasons: []string{"PersonBlocked"}},
		"deleted":                    {dashboard: "[{op: remove, path: /Users/1}]", reasons: []string{"PersonNotFound"}},
		"an address that two have":   {dashboard: "[{op: add, path: /Users/-, value: {id: u-2, email: BO@example.com}}]", reasons: []string{"AmbiguousName"}},
		"a typo":                     {manifests: forPerson("p", "{person: ob@example.com}", ""), reasons: []string{"PersonNotFound"}},
		"in an allowed group":        {manifests: allowingSources("ops, dev*"), want: []string{inForce}},
		"allowed by name":            {manifests: allowingSources("ops, person:*@example.com"), want: []string{inForce}},
		"not by a group's pattern":   {manifests: allowingSources("ops, p*, *.com"), reasons: []string{"NotPermitted"}},
		"not by one device's group": {
			manifests: allowingSources("ops"), dashboard: "[{op: add, path: /Peers/1/groups/-, value: id-ops}, " + newPhone + "]", reasons: []string{"NotPermitted"},
		},
		"a tenant learns of nobody": {manifests: allowingSources("ops") + forPerson("p", "{person: nobody@example.com}", ""), reasons: []string{"NotPermitted"}},
		"an orphan gains no device": {manifests: forPerson("p", bo, "deletionPolicy: Orphan, "), deleted: "AccessPolicy shop/p", dashboard: "[" + newPhone + "]", want: []string{inForce}},
		"nor does a suspended one":  {manifests: forPerson("p", bo, "suspend: true, "), dashboard: "[" + newPhone + "]", want: []string{inForce}},
		"an annotation": {
			manifests: previewtest.File("apiVersion: v1, kind: Service, metadata: {name: api, annotations: {netbird.io/network-router: vpn/prod, netbird.io/access-from: 'person:ada@example.com'}}, spec: {selector: {app: api}, ports: [{port: 80}]}"),
			want:      []string{inForce, "ada@example.com [laptop-ada] used"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := start.restarted(t)
			s.apply(test.manifests)
			if s.settle(); test.deleted != "" {
				s.delete(test.deleted)
			}
			s.editAccount(test.dashboard)
			s.settle()
			NewWithT(t).Expect(s.people()).To(ConsistOf(test.want))
			NewWithT(t).Expect(s.reasonsOf("AccessPolicy shop/p")).To(ConsistOf(test.reasons))
		})
	}

	for _, collection := range []account.Collection{account.Users, account.Peers, account.Groups, account.Policies} {
		s := start.restarted(t, collection)
		s.apply(allowingSources("devs, ops"))
		s.settle()
		NewWithT(t).Expect(s.writes).To(BeEmpty(), "while the %s cannot be listed", collection)
	}
	blocked := start.restarted(t)
	blocked.editAccount("[{op: add, path: /Users/1/is_blocked, value: true}]")
	blocked = blocked.restarted(t, account.Policies)
	blocked.settle()
	NewWithT(t).Expect(blocked.NetBird.Peers[1].Groups).NotTo(ContainElement("group-2"), "a block should not wait for the policies")
}

func TestNobodyJoinsOrOwnsAPersonsGroup(t *testing.T) {
	t.Parallel()
	s := startFrom(t, goldenCases, assertionCases)
	name := account.PersonGroup(clusterName, "bo@example.com").Name
	s.apply(forPerson("p", "{person: bo@example.com}", "") + ours("SetupKey", "name: k", "name: k, autoGroups: [{name: '"+name+"'}]") +
		ours("Group", "name: g", "name: '"+account.PersonGroup(clusterName, "ada@example.com").Name+"'"))
	s.settle()
	g := NewWithT(t)
	g.Expect([][]string{s.reasonsOf("SetupKey shop/k"), s.reasonsOf("Group shop/g")}).To(HaveEach(ContainElement("NotPermitted")))
	g.Expect(s.people()).To(ConsistOf("bo@example.com [laptop-bo] used"))
}

func TestAnyAddressStaysTextInItsGroupsName(t *testing.T) {
	for _, email := range []string{"a+b@example.com", "o'brien/x y@example.com", "x@y] [netbird-operator/v1 a/b/c/d/e]", "zoë@example.com", strings.Repeat("long", 60) + "@example.com"} {
		group := account.PersonGroup(clusterName, email)
		NewWithT(t).Expect([]string{group.Person(), group.Marker.Cluster}).To(Equal([]string{email, clusterName}))
	}
}
