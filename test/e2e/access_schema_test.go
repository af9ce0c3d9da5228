package e2e_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("Access: the schema", Ordered, ContinueOnFailure, func() {
	const (
		from = "from: [{name: devs}]"
		to   = "to: [{group: {name: web}}]"
		ssh  = "ports: [{port: 22}]"
		rule = "{" + from + ", " + to + ", " + ssh + "}"
	)
	var env *testenv.Env
	var applied int

	BeforeAll(func() { env = testenv.New(testenv.Options{OperatorStopped: true}) })

	try := func(kind, spec string) error {
		applied++
		if kind == "NetworkResource" {
			spec = testenv.ViaProd + ", " + spec
		}
		return env.TryApply(testenv.Manifest(kind, fmt.Sprint("object-", applied), spec))
	}
	withPort := func(port string) string { return "rules: [{" + from + ", " + to + ", ports: [" + port + "]}]" }

	DescribeTable("refuses",
		func(kind, spec, words string) { Expect(try(kind, spec)).To(MatchError(ContainSubstring(words))) },
		Entry("a resource for nothing", "NetworkResource", "", "exactly one of serviceRef and address"),
		Entry("a resource for two things", "NetworkResource", "address: a, serviceRef: {name: a}", "exactly one of serviceRef and address"),
		Entry("via for an address", "NetworkResource", "address: a, via: DNS", "via applies to serviceRef only"),
		Entry("an unknown via", "NetworkResource", "serviceRef: {name: a}, via: NodePort", "spec.via"),
		Entry("access to an address without ports", "NetworkResource", "address: a, access: [{"+from+"}]", "needs ports"),
		Entry("an empty list of ports", "NetworkResource", "serviceRef: {name: a}, access: [{"+from+", ports: []}]", "access[0].ports"),
		Entry("access for nobody", "NetworkResource", "serviceRef: {name: a}, access: [{from: []}]", "access[0].from"),
		Entry("a group named twice", "NetworkResource", "address: a, groups: [{name: a, id: b}]", "exactly one of name, id and localRef"),
		Entry("no rule", "AccessPolicy", "rules: []", "spec.rules"),
		Entry("a rule without ports", "AccessPolicy", "rules: [{"+from+", "+to+"}]", "rules[0].ports"),
		Entry("a source that names no group", "AccessPolicy", "rules: [{from: [{optional: true}], "+to+", "+ssh+"}]", "exactly one of name"),
		Entry("an empty destination", "AccessPolicy", "rules: [{"+from+", to: [{}], "+ssh+"}]", "exactly one of resourceRef and group"),
		Entry("SCTP", "AccessPolicy", withPort("{protocol: SCTP, port: 3868}"), `"SCTP"`),
		Entry("TCP without a port", "AccessPolicy", withPort("{protocol: TCP}"), "TCP and UDP need a port"),
		Entry("All with a port", "AccessPolicy", withPort("{protocol: All, port: 22}"), "ICMP and All take none"),
		Entry("port 0", "AccessPolicy", withPort("{port: 0}"), "ports[0].port"),
		Entry("port 65536", "AccessPolicy", withPort("{port: 65536}"), "ports[0].port"),
		Entry("a reversed range", "AccessPolicy", withPort("{port: 90, endPort: 80}"), "must not be below it"),
		Entry("an expiry without a time zone", "AccessPolicy", "expiresAt: '2030-01-01T00:00:00', rules: ["+rule+"]", "spec.expiresAt"),
		Entry("a TXT record", "DNSZone", "domain: a, records: [{name: a, type: TXT, content: a}]", `"TXT"`),
		Entry("a negative TTL", "DNSZone", "domain: a, records: [{name: a, type: A, content: a, ttl: -1}]", "records[0].ttl"),
	)

	It("refuses a change of a zone's domain", func() {
		env.Declare("DNSZone", "fixed", "domain: a.internal")
		Expect(env.TryApply(testenv.Manifest("DNSZone", "fixed", "domain: b.internal"))).To(MatchError(ContainSubstring("cannot change")))
	})

	DescribeTable("takes a list up to its limit",
		func(kind, spec, item string, limit int) {
			Expect(try(kind, fmt.Sprintf(spec, strings.Repeat(item+",", limit)))).To(Succeed())
			Expect(try(kind, fmt.Sprintf(spec, strings.Repeat(item+",", limit+1)))).
				To(MatchError(ContainSubstring("must have at most %d items", limit)))
		},
		Entry("of rules", "AccessPolicy", "rules: [%s]", rule, 64),
		Entry("of sources", "AccessPolicy", "rules: [{from: [%s], "+to+", "+ssh+"}]", "{name: devs}", 64),
		Entry("of destinations", "AccessPolicy", "rules: [{"+from+", to: [%s], "+ssh+"}]", "{resourceRef: {name: web}}", 64),
		Entry("of ports", "AccessPolicy", withPort("%s"), "{port: 22}", 256),
		Entry("of aliases", "NetworkResource", "address: a, dnsAliases: [%s]", "wiki", 64),
		Entry("of access entries", "NetworkResource", "serviceRef: {name: a}, access: [%s]", "{"+from+"}", 64),
		Entry("of records", "DNSZone", "domain: a, records: [%s]", "{name: a, type: A, content: 192.0.2.1}", 1000),
	)
})
