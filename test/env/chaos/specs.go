package chaos

import (
	"fmt"

	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// rewrite gives a slot a new random spec. It may refer to objects that are absent.
func (r *repository) rewrite(s slot) {
	var e entry
	switch s.kind {
	case "Group":
		e.spec = "name: " + s.name + pick(r.random, "", "-renamed")
	case "Service":
		e.spec = "ports: " + list(some(r.random, 1, 2, "{name: a, port: 80}", "{name: b, port: 443}", "{name: c, port: 53, protocol: UDP}"))
	case "SetupKey":
		e = r.key(s.name)
	case "DNSZone":
		e = r.zone()
	case "NetworkRouter":
		e = r.router(s.name)
	case "NetworkResource":
		e.spec = r.resource(s.name)
	case "AccessPolicy":
		e.spec = r.policy()
	}
	r.entries[s] = e
}

// groups refers to Groups by localRef only: a reference by name would rightly block their deletion.
func (r *repository) groups(least, most int) (refs string, needs []slot) {
	var items []string
	for _, name := range some(r.random, least, most, "g0", "g1", "g2", testenv.ForeignGroup) {
		if name == testenv.ForeignGroup {
			items = append(items, "{name: "+name+"}")
		} else {
			items, needs = append(items, "{localRef: {name: "+name+"}}"), append(needs, slot{"Group", name})
		}
	}
	return list(items), needs
}

func (r *repository) key(name string) entry {
	groups, needs := r.groups(0, 2)
	immutable := pick(r.random, "", "", ", ephemeral: true", ", duration: 720h", ", usageLimit: 5, allowExtraDnsLabels: true")
	return entry{fmt.Sprintf("name: %s, autoGroups: %s%s", name, groups, immutable), needs}
}

func (r *repository) zone() entry {
	groups, needs := r.groups(1, 2)
	records := some(r.random, 0, 3,
		pick(r.random, "{name: db, type: CNAME, content: db.example.com}", "{name: db, type: A, content: 198.51.100.1}"),
		fmt.Sprintf("{name: cache, type: A, content: 198.51.100.%d}", pick(r.random, 2, 3)),
		fmt.Sprintf(`{name: cache, type: AAAA, content: "2001:db8::1", ttl: %d}`, pick(r.random, 60, 300)),
	)
	return entry{fmt.Sprintf("domain: %s, distributionGroups: %s, searchDomain: %t, records: %s",
		zoneDomain, groups, pick(r.random, true, false), list(records)), needs}
}

func (r *repository) router(name string) entry {
	groups, needs := r.groups(0, 1)
	spec := fmt.Sprintf("networkName: %s, metric: %d, masquerade: %t, groups: %s, workloadOverride: {replicas: %d}",
		pick(r.random, name, "shared"), pick(r.random, 100, 9999), pick(r.random, true, false), groups, pick(r.random, 1, 1, 2))
	if pick(r.random, true, true, false) {
		spec, needs = spec+", dnsZoneRef: {name: "+zoneDomain+"}", append(needs, zoneSlot)
	}
	return entry{spec, needs}
}

func (r *repository) resource(name string) string {
	groups, _ := r.groups(0, 2)
	spec := fmt.Sprintf("networkRouterRef: {name: %s}, groups: %s", pick(r.random, "prod", "prod", "r1"), groups)
	ports := ", ports: " + r.ports(1000)
	if name == "a2" || pick(r.random, true, false, false, false) {
		spec += ", address: " + pick(r.random, "10.0.0.0/24", "10.0.1.1/32", "db.example.com")
	} else {
		aliases := some(r.random, 0, 2, name+"-a", name+"-b", name+"."+testenv.ForeignDomain)
		spec += fmt.Sprintf(", serviceRef: {name: %s}, dnsAliases: %s", name, list(aliases))
		ports = pick(r.random, ports, "")
	}
	if pick(r.random, true, false) {
		spec += ", access: [{" + r.sources() + ports + "}]"
	}
	return spec
}

func (r *repository) policy() string {
	var rules []string
	// Rules have ports of their own, so that no grant is asked for twice.
	for _, firstPort := range some(r.random, 1, 2, 1000, 2000, 3000) {
		to := some(r.random, 1, 2, "{resourceRef: {name: web}}", "{resourceRef: {name: s1}}", "{resourceRef: {name: a2}}",
			"{group: {localRef: {name: g0}}}", "{group: {localRef: {name: g1}}}")
		rules = append(rules, fmt.Sprintf("{%s, to: %s, ports: %s}", r.sources(), list(to), r.ports(firstPort)))
	}
	return "rules: " + list(rules)
}

func (r *repository) sources() string {
	from, _ := r.groups(1, 2)
	return "from: " + from + pick(r.random, "", "", ", postureChecks: [{name: "+testenv.ForeignPostureCheck+"}]")
}

func (r *repository) ports(first int) string {
	return list(some(r.random, 1, 2,
		fmt.Sprintf("{port: %d}", first),
		fmt.Sprintf("{port: %d, endPort: %d}", first+10, first+20),
		fmt.Sprintf("{protocol: UDP, port: %d}", first),
	))
}
