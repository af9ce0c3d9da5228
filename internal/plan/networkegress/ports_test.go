package networkegress

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

var portsEpoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func wantedRule(egress string, ports ...int32) v1alpha1.EgressRule {
	rule := v1alpha1.EgressRule{Egress: egress, Host: "100.64.0.7"}
	for _, port := range ports {
		rule.Ports = append(rule.Ports, v1alpha1.ForwardedPort{Name: fmt.Sprint("p", port), Port: port, Protocol: v1alpha1.EgressTCP})
	}
	return rule
}

func assigned(status v1alpha1.RouterEgressStatus, wait time.Duration, inUse []v1alpha1.EgressRule, wanted ...v1alpha1.EgressRule) v1alpha1.RouterEgressStatus {
	assignPorts(&status, wanted, inUse, portsEpoch.Add(wait))
	return status
}

func localPortOf(status v1alpha1.RouterEgressStatus, egress string) int32 {
	return ruleFor(status.Rules, egress).Ports[0].LocalPort
}

// clashingRules returns two rules that would each like the same local port.
func clashingRules() (first, second v1alpha1.EgressRule) {
	seen := map[int32]v1alpha1.EgressRule{}
	for i := 0; ; i++ {
		second = wantedRule(fmt.Sprintf("shop/db-%04d", i), 5432)
		port := localPortOf(assigned(v1alpha1.RouterEgressStatus{}, 0, nil, second), second.Egress)
		if first, clash := seen[port]; clash {
			return first, second
		}
		seen[port] = second
	}
}

func TestALocalPortIsTheSameInEveryRelease(t *testing.T) {
	NewWithT(t).Expect(localPortOf(assigned(v1alpha1.RouterEgressStatus{}, 0, nil, wantedRule("shop/orders-db", 5432)), "shop/orders-db")).To(BeEquivalentTo(20893))
}

func TestLocalPortsThatClash(t *testing.T) {
	g, none := NewWithT(t), v1alpha1.RouterEgressStatus{}
	first, second := clashingRules()
	alone := assigned(none, 0, nil, second)
	liked := localPortOf(alone, second.Egress)

	both := assigned(alone, 0, nil, first, second)
	g.Expect(localPortOf(both, second.Egress)).To(Equal(liked), "a newcomer takes nobody's port")
	g.Expect(localPortOf(both, first.Egress)).NotTo(Equal(liked))
	g.Expect(assigned(both, time.Hour, nil, second, first)).To(Equal(both))
	g.Expect(assigned(none, 0, both.Rules, first, second)).To(Equal(both), "pods and slices make up for a lost status")

	freed := assigned(alone, 0, nil)
	g.Expect(localPortOf(assigned(freed, portQuarantine-time.Second, nil, first), first.Egress)).NotTo(Equal(liked))
	g.Expect(localPortOf(assigned(freed, time.Hour, alone.Rules, first), first.Egress)).NotTo(Equal(liked), "a slice still leads there")
	g.Expect(localPortOf(assigned(freed, portQuarantine, nil, first), first.Egress)).To(Equal(liked))
	g.Expect(assigned(freed, time.Minute, nil, second)).To(Equal(alone), "its own egress gets it back")
	g.Expect(assigned(freed, time.Minute, nil)).To(Equal(freed))
	g.Expect(assigned(freed, portQuarantine, nil)).To(Equal(none))
}

func TestRulesThatDoNotFitHarmNoOther(t *testing.T) {
	g := NewWithT(t)
	var many []int32
	for port := range int32(maxHeldPorts) {
		many = append(many, port+1)
	}
	working := assigned(v1alpha1.RouterEgressStatus{}, 0, nil, wantedRule("shop/db", 1))

	status := assigned(working, 0, nil, wantedRule("a/greedy", many...), wantedRule("shop/db", 1), wantedRule("z/small", 1))
	g.Expect(status.Unfitted).To(ConsistOf("a/greedy"))
	g.Expect(status.Rules).To(ConsistOf(working.Rules[0], HaveField("Egress", "z/small")))

	status = assigned(working, 0, nil, wantedRule("shop/db", append(many, 9999)...))
	g.Expect(status.Unfitted).To(ConsistOf("shop/db"))
	g.Expect(status.Rules).To(Equal(working.Rules))

	long := []v1alpha1.EgressRule{wantedRule("shop/db", 1)}
	for i := range 1000 {
		long = append(long, wantedRule(fmt.Sprint("a/", i), 1))
		long[i+1].Host = strings.Repeat("x", 250)
	}
	status = assigned(working, 0, nil, long...)
	g.Expect(len(encodeRules(status.Rules...))).To(BeNumerically("<=", maxRulesBytes))
	g.Expect(status.Rules).To(ContainElement(working.Rules[0]))
	g.Expect(len(status.Rules) + len(status.Unfitted)).To(Equal(len(long)))
	var ports []int32
	for _, rule := range status.Rules {
		ports = append(ports, rule.Ports[0].LocalPort)
	}
	g.Expect(slices.Compact(slices.Sorted(slices.Values(ports)))).To(HaveLen(len(ports)))
}
