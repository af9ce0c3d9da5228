package plans_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
)

func annotating(router, groups, aliases string) func(*fixture) {
	return func(f *fixture) {
		f.find(webService).SetAnnotations(map[string]string{
			v1alpha1.NetworkRouterAnnotation: router, v1alpha1.AccessFromAnnotation: groups, v1alpha1.DNSAliasesAnnotation: aliases,
		})
	}
}

func unannotating(f *fixture) {
	delete(f.find(webService).GetAnnotations(), v1alpha1.NetworkRouterAnnotation)
}

func TestAnAnnotatedService(t *testing.T) {
	apply, exposed := []string{"apply NetworkResource web"}, all(annotating("prod", "devs,ops", ""), settling)
	const mistake = "InvalidAnnotation: " + v1alpha1.NetworkRouterAnnotation
	runCases(t, webService, all(withRouter, withWebService), []planCase{
		{name: "has nothing without annotations"},
		{name: "gets a NetworkResource", when: annotating("shop/prod", " ops, devs,", "Wiki"), writes: apply, then: func(f *fixture) {
			resource := get[*v1alpha1.NetworkResource](f, "web")
			expect(f, "spec", resource.Spec, v1alpha1.NetworkResourceSpec{
				Lifecycle:        v1alpha1.Lifecycle{DeletionPolicy: v1alpha1.DeletionPolicyDelete},
				NetworkRouterRef: v1alpha1.RouterReference{Namespace: namespace, Name: "prod"}, ServiceRef: &v1alpha1.LocalReference{Name: "web"}, DNSAliases: []string{"wiki"},
				Access: []v1alpha1.Access{{From: []v1alpha1.Source{{GroupReference: v1alpha1.GroupReference{Name: "devs"}}, {GroupReference: v1alpha1.GroupReference{Name: "ops"}}}}},
			})
			expect(f, "owner", resource.OwnerReferences, []metav1.OwnerReference{
				{APIVersion: "v1", Kind: "Service", Name: "web", UID: f.find(webService).GetUID(), Controller: new(true)},
			})
		}},
		{name: "writes nothing at rest", when: exposed},
		{name: "undoes an edit of the child", writes: apply, when: all(exposed, func(f *fixture) {
			get[*v1alpha1.NetworkResource](f, "web").Spec.Access[0].From[0].Name = "guests"
		})},
		{
			name: "loses its child with the annotation", when: all(exposed, annotating("prod", "", ""), unannotating),
			writes: []string{"delete NetworkResource web"},
		},
		{
			name: "loses a removed group though the router has a typo", when: all(exposed, annotating("a/b/c", "ops", "")), writes: apply, notices: []string{mistake},
			then: all(settling, expectOpen("devs", webIP, ""), expectOpen("ops", webIP, "tcp/443")),
		},
		{name: "leaves alone someone else's NetworkResource", when: all(declaring(webResource, webSpec), annotating("prod", "", "")), notices: []string{"ChildConflict"}},
		{name: "reports a malformed router", when: annotating("a/b/c", "", ""), notices: []string{mistake}},
		{name: "reports an empty router", when: annotating("", "", ""), notices: []string{mistake}},
		{name: "reports access without a router", when: all(annotating("", "devs", ""), unannotating), notices: []string{mistake}},
		{name: "reports a router that does not exist", when: all(annotating("other/absent", "", ""), settling), notices: []string{"RouterNotFound: absent"}},
		{name: "reports a group that does not exist", when: all(annotating("prod", "nobody", ""), settling), notices: []string{"GroupNotFound: nobody"}},
		{name: "passes on a warning", notices: []string{"AddressOverlap: web: take care"}, when: all(exposed, func(f *fixture) {
			status := &get[*v1alpha1.NetworkResource](f, "web").Status
			status.Conditions = append(status.Conditions, metav1.Condition{Type: v1alpha1.WarningCondition, Reason: v1alpha1.ReasonAddressOverlap, Message: "take care"})
		})},
		{name: "reports an alias that NetBird would refuse", when: annotating("prod", "", "db_"), writes: apply, notices: []string{"InvalidAnnotation: db_"}},
		{name: "reports a bad alias", when: annotating("prod", "", "a..b"), writes: apply, notices: []string{"InvalidAnnotation: a..b"}},
	})
}

func TestAServiceWithOnlyAMistakeCountsAsAnnotated(t *testing.T) {
	for annotation, want := range map[[2]string]bool{
		{v1alpha1.NetworkRouterAnnotation, "prod"}: true,
		{v1alpha1.NetworkRouterAnnotation, ""}:     true,
		{v1alpha1.AccessFromAnnotation, "devs"}:    true,
		{"example.com/other", "devs"}:              false,
	} {
		service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{annotation[0]: annotation[1]}}}
		if got := expose.IsAnnotated(service); got != want {
			t.Errorf("%q: got %t, want %t", annotation, got, want)
		}
	}
}

func TestTheGroupsAndNameAnnotations(t *testing.T) {
	const groups, name = v1alpha1.GroupsAnnotation, v1alpha1.ResourceNameAnnotation
	exposed := annotating("prod", "", "")
	expectResource := func(name string, groups ...string) func(*fixture) {
		return func(f *fixture) {
			f.t.Helper()
			expect(f, "name", f.remote.Resources[0].Name, name)
			expect(f, "groups", []string(f.remote.Resources[0].Groups), groups)
		}
	}
	runCases(t, webService, all(withRouter, withWebService), []planCase{
		{name: "take effect", when: all(exposed, annotatingWith(groups, "ops, guests"), annotatingWith(name, " Web shop ")), then: expectResource("Web shop", idOf("guests"), idOf("ops"))},
		{name: "are undone by removing them", when: all(exposed, annotatingWith(groups, "ops"), annotatingWith(name, "Web"), exposed, settling), then: expectResource("east/shop/web")},
		{
			name: "obey the namespace's limits", when: all(exposed, limiting(v1alpha1.AllowedMemberGroupsAnnotation, "guests"), annotatingWith(groups, "ops, guests")),
			notices: []string{"NotPermitted: ops"}, then: expectResource("east/shop/web", idOf("guests")),
		},
		{
			name: "leave out a name that is too long", when: all(exposed, annotatingWith(name, strings.Repeat("a", 256))),
			notices: []string{"InvalidAnnotation: longer than 255"}, then: expectResource("east/shop/web"),
		},
		{
			name: "expose nothing by themselves", when: all(annotatingWith(groups, "ops"), annotatingWith(name, "Web")), then: expectResourceIDs(),
			notices: []string{"InvalidAnnotation: " + groups + " ... no effect", "InvalidAnnotation: " + name + " ... no effect"},
		},
	})
}

func TestAMistakeInAccessPortsOpensNone(t *testing.T) {
	start := newFixture(t, withRouter, withWebService, annotating("prod", "devs", ""), settling, expectOpen("devs", webIP, "tcp/443"))
	for name, c := range map[string]struct {
		when    func(*fixture)
		warning string
	}{
		"a typo": {annotatingRoute(webService, "netbird.io/acess-ports", "443"), "netbird.io/acess-ports is unknown"},
		"a label": {func(f *fixture) {
			f.find(webService).SetLabels(map[string]string{v1alpha1.AccessPortsAnnotation: "443"})
		}, "label netbird.io/access-ports"},
		"no value": {annotatingRoute(webService, v1alpha1.AccessPortsAnnotation, " "), "is empty"},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			all(c.when, settling, expectOpen("devs", webIP, ""))(f)
			f.run(webResource, planCase{warnings: []string{"PortsLeftOut: " + c.warning}})
		})
	}
}

func TestWhichServicesHaveNodePorts(t *testing.T) {
	const ours = "type: LoadBalancer, loadBalancerClass: " + v1alpha1.LoadBalancerClass
	for spec, want := range map[string]bool{
		ours: true,
		ours + ", allocateLoadBalancerNodePorts: false":                                       false,
		ours + ", allocateLoadBalancerNodePorts: false, ports: [{port: 80, nodePort: 30080}]": true,
		"type: LoadBalancer, ports: [{port: 80, nodePort: 30080}]":                            false,
	} {
		f := newFixture(t, declaring(webService, spec))
		expect(f, spec, expose.HasNodePorts(get[*corev1.Service](f, webService.name)), want)
	}
}
