package plans_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// egressCallers describes each peer of the NetworkPolicy of the egress pods as <namespaces> <pods>, or by its range.
func (f *fixture) egressCallers() (callers []string) {
	policy := get[*networkingv1.NetworkPolicy](f, "networkegress-prod")
	expect(f, "the pods", policy.Spec.PodSelector.MatchLabels, names.Egress("prod").Selector())
	expect(f, "the types", policy.Spec.PolicyTypes, []networkingv1.PolicyType{networkingv1.PolicyTypeIngress})
	for _, ingress := range policy.Spec.Ingress {
		expect(f, "a rule is open to all", len(ingress.From) == 0 || len(ingress.Ports) == 0, false)
		expect(f, "the port", ingress.Ports[0].Port.IntVal, get[*v1alpha1.NetworkRouter](f, "prod").Status.Egress.Rules[0].Ports[0].LocalPort)
		for _, peer := range ingress.From {
			if peer.IPBlock != nil {
				callers = append(callers, peer.IPBlock.CIDR)
				continue
			}
			text := metav1.FormatLabelSelector(peer.NamespaceSelector) + " " + metav1.FormatLabelSelector(peer.PodSelector)
			callers = append(callers, strings.NewReplacer("<none>", "*", corev1.LabelMetadataName+"=", "").Replace(text))
		}
	}
	return callers
}

func TestWhoMayUseAnEgress(t *testing.T) {
	const api, everyone = "{podSelector: {matchLabels: {app: api}}}", "{namespaceSelector: {}}"
	suspendRouter := func(f *fixture) { get[*v1alpha1.NetworkRouter](f, "prod").Spec.Suspend = true }
	invalid := []string{"stalled InvalidSpec: spec.allowFrom[0] ... lets nobody in"}
	start := newFixture(t, withEgressPods, func(f *fixture) { f.declareEgress(toPeer) })
	for name, c := range map[string]struct {
		when           func(*fixture)
		fields         string
		want, problems []string
	}{
		"its own namespace by default": {nothing, "", []string{"shop *"}, nil},
		"an empty list is the default": {nothing, "allowFrom: []", []string{"shop *"}, nil},
		"some of its pods":             {nothing, "allowFrom: [" + api + "]", []string{"shop app=api"}, nil},
		"other namespaces and a range": {nothing, "allowFrom: [{namespaceSelector: {matchLabels: {team: a}}}, {ipBlock: {cidr: 10.0.0.0/8}}]", []string{"team=a *", "10.0.0.0/8"}, nil},
		"an empty entry is not all":    {nothing, "allowFrom: [{}]", nil, invalid},
		"a wrong selector":             {nothing, "allowFrom: [{podSelector: {matchExpressions: [{key: a, operator: Is}]}}, " + api + "]", []string{"shop app=api"}, invalid},
		"a wrong range":                {nothing, "allowFrom: [{ipBlock: {cidr: 10.0.0.1/8}}]", nil, invalid},
		"a wrong exception":            {nothing, "allowFrom: [{ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/24]}}]", nil, invalid},
		"a suspended egress stays":     {nothing, "suspend: true, allowFrom: [" + everyone + "]", []string{"shop *"}, nil},
		"a suspended router narrows":   {suspendRouter, "allowFrom: [" + api + "]", []string{"shop app=api"}, nil},
		"and lets nobody new in":       {suspendRouter, "allowFrom: [" + api + ", " + everyone + "]", []string{"shop app=api"}, []string{"stalled Suspended: no new callers"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			c.when(f)
			_, problems := f.planEgress(f.declareEgress(toPeer + ", " + c.fields))
			expect(f, "callers", f.egressCallers(), c.want)
			f.expectMessages("problems", problems, c.problems)
		})
	}
}

func TestNoPortOpensBeforeTheNetworkPolicy(t *testing.T) {
	f := newFixture(t, withEgressPods)
	f.childErrors = map[plan.ChildKey]error{{Kind: "NetworkPolicy", Name: "networkegress-prod"}: errors.New("forbidden")}
	egress := f.declareEgress(toPeer)
	expect(f, "the pod has the rule", strings.Contains(get[*corev1.Pod](f, "one").Annotations[workload.EgressRulesAnnotation], "shop/db"), false)
	_, problems := f.planEgress(egress)
	f.expectMessages("problems", problems, []string{"WaitingForPods"})
}

func TestATenantsEgressNeedsWhatAnAddressNeeds(t *testing.T) {
	ruleOfTenant := func(f *fixture, host string) (hosts, problems []string) {
		egress := &v1alpha1.NetworkEgress{ObjectMeta: metav1.ObjectMeta{Namespace: "other", Name: "ssh"}}
		f.must(yaml.UnmarshalStrict([]byte("spec: {networkRouterRef: {name: prod, namespace: shop}, target: {ip: {address: "+host+"}}, ports: [{name: ssh, port: 22}]}"), egress))
		f.put(egress)
		f.giveRules()
		for _, rule := range get[*v1alpha1.NetworkRouter](f, "prod").Status.Egress.Rules {
			hosts = append(hosts, rule.Host)
		}
		_, problems = f.planEgress(egress)
		return hosts, slices.DeleteFunc(problems, func(line string) bool { return !strings.Contains(line, "NotPermitted") })
	}
	annotated := func(annotations map[string]string) func(*fixture) {
		return func(f *fixture) {
			f.put(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "other", Annotations: annotations}})
		}
	}
	listing := func(list string) func(*fixture) {
		return annotated(map[string]string{v1alpha1.AllowedAddressesAnnotation: list})
	}
	inForce := all(listing("100.64.0.7"), func(f *fixture) { ruleOfTenant(f, "100.64.0.7") })
	laptop, refused := []string{"100.64.0.7"}, []string{"stalled NotPermitted: kubectl annotate namespace other netbird.io/allowed-addresses=100.64.0."}
	for name, c := range map[string]struct {
		given          func(*fixture)
		host           string
		want, problems []string
	}{
		"refused by default":            {nothing, "100.64.0.7", nil, refused},
		"listed":                        {listing("100.64.0.0/24"), "100.64.0.7", laptop, nil},
		"trusted":                       {func(f *fixture) { f.settings.TrustedNamespaces = []string{"other"} }, "100.64.0.7", laptop, nil},
		"in force without a permission": {all(inForce, annotated(nil)), "100.64.0.7", laptop, refused},
		"and not led elsewhere":         {all(inForce, annotated(nil)), "100.64.0.8", nil, refused},
		"withdrawn by a limit":          {all(inForce, listing("10.0.0.0/8")), "100.64.0.7", nil, []string{"stalled NotPermitted"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, withEgressPods, c.given)
			hosts, problems := ruleOfTenant(f, c.host)
			expect(f, "rules", hosts, c.want)
			f.expectMessages("problems", problems, c.problems)
		})
	}
}
