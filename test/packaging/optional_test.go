package packaging

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/legacy"
)

const (
	egressWithoutRouter = `{apiVersion: netbird.io/v1alpha1, kind: NetworkEgress, metadata: {name: db, annotations: {netbird.io/typo: x}},
  spec: {networkRouterRef: {name: none, namespace: default}, target: {ip: {address: 192.0.2.1}}, ports: [{name: db, port: 5432}]}}`
	profileWithoutKey = `{apiVersion: netbird.io/v1alpha1, kind: SidecarProfile, metadata: {name: web}, spec: {setupKeyRef: {name: none}, podSelector: {matchLabels: {app: none}}}}`
)

// withholdRights leaves the operator's role as an earlier release had it: only a list of the resource, and nothing on roles.
func (s site) withholdRights(role client.Object, rules *[]rbacv1.PolicyRule, resource string) (restore func()) {
	s.Expect(s.Client.Get(s.t.Context(), client.ObjectKeyFromObject(role), role)).To(Succeed())
	all := *rules
	kept := []rbacv1.PolicyRule{{APIGroups: []string{"netbird.io"}, Resources: []string{resource}, Verbs: []string{"list"}}}
	for _, rule := range *rules {
		rule.Resources = slices.DeleteFunc(slices.Clone(rule.Resources), func(name string) bool { return name == resource })
		if len(rule.Resources) > 0 && !slices.Contains(rule.APIGroups, rbacv1.GroupName) {
			kept = append(kept, rule)
		}
	}
	*rules = kept
	s.Expect(s.Client.Update(s.t.Context(), role)).To(Succeed())
	s.Eventually(s.operatorMay).WithArguments("watch", resource+".netbird.io", "default").Should(BeFalse())
	return func() {
		*rules = all
		s.Expect(s.Client.Update(s.t.Context(), role)).To(Succeed())
	}
}

func TestAKindIsServedOnceItHasItsCRDAndRights(t *testing.T) {
	for namespace, watched := range map[string]string{"late": "null", "late-watching": "{default}"} {
		t.Run(namespace, func(t *testing.T) {
			s := newSite(t, namespace)
			w := watching{site: s, server: s.startNetBird("default")}
			w.chart = []string{chart, "--set=cluster.name=prod,crds.install=false,watchNamespaces=" + watched,
				"--set=netbirdAPI.syncInterval=1s,netbirdAPI.rateLimit=6000,managementURL=" + w.server.URL}
			s.Expect(s.helm("install", w.chart...)).To(Succeed())

			t.Log("ClusterProxy has no CRD, NetworkEgress has NetBird's, and SidecarProfile lacks rights")
			s.kubectl("apply", "--server-side", "-f", repository+"config/crd/bases")
			s.kubectl("delete", "crd", "clusterproxies.netbird.io", "networkegresses.netbird.io")
			s.Expect(s.Apply(t.Context(), "", legacy.EgressCRD)).Error().NotTo(HaveOccurred())
			s.awaitKinds()
			s.Eventually(s.operatorMay).WithArguments("watch", "sidecarprofiles.netbird.io", "default").Should(BeTrue())
			var restoreRights func()
			if role := (&rbacv1.Role{}); watched != "null" {
				role.Namespace, role.Name = "default", release
				restoreRights = s.withholdRights(role, &role.Rules, "sidecarprofiles")
			} else {
				role := &rbacv1.ClusterRole{}
				role.Name = release + ":" + namespace
				restoreRights = s.withholdRights(role, &role.Rules, "sidecarprofiles")
			}
			for _, manifest := range []string{egressWithoutRouter, profileWithoutKey} {
				s.Eventually(s.Apply).WithArguments(t.Context(), "default", manifest).ShouldNot(BeEmpty())
			}
			kinds := []string{"ClusterProxy", "NetworkEgress", "SidecarProfile"}
			for _, kind := range append(kinds, "NetworkRouter") {
				marker := account.Marker{Owner: account.NewOwner("prod", kind, "default", "gone")}
				s.Expect(w.server.Networks().Create(t.Context(), netbirdserver.Network{Name: kind, Description: marker.String()})).Error().NotTo(HaveOccurred())
			}
			orphansOf := func(kind string) float64 { return w.metric("orphans", model.LabelSet{"kind": model.LabelValue(kind)}) }
			finalizers := func() []string {
				return strings.Fields(s.kubectl("get", "networkegresses,sidecarprofiles", "-n", "default", "-o=jsonpath={.items[*].metadata.finalizers[*]}"))
			}

			w.operator = s.runOperator()
			s.Expect(s.Apply(t.Context(), "default", prodRouter)).Error().NotTo(HaveOccurred())
			s.kubectl("wait", "networkrouter/prod", "-n", "default", "--for=condition=Ready", "--timeout=2m")
			s.Eventually(orphansOf).WithArguments("NetworkRouter").Should(Equal(1.0))
			s.Expect(w.metric("orphans", nil)).To(Equal(1.0), "what a kind that is not served has marked is no orphan")
			s.Expect(finalizers()).To(BeEmpty())
			for kind, cause := range map[string]string{"ClusterProxy": "not installed", "NetworkEgress": "NetBird's own", "SidecarProfile": "forbidden"} {
				s.Expect(w.operator.Logs()).To(MatchRegexp(fmt.Sprintf("does not serve a kind.*%s.*%s", kind, cause)))
			}

			t.Log("the same process serves them")
			s.kubectl("apply", "--server-side", "--force-conflicts", "-f", repository+"config/crd/bases")
			restoreRights()
			for _, kind := range kinds {
				s.Eventually(orphansOf).WithArguments(kind).Should(Equal(1.0), kind)
			}
			s.Eventually(finalizers).Should(HaveLen(2))
			s.Eventually(func() string {
				return s.kubectl("get", "events", "-n", "default", "--field-selector=reason=UnknownAnnotation")
			}).
				Should(ContainSubstring("networkegress/db"))

			t.Log("and does without a CRD that is deleted")
			s.kubectl("delete", "crd", "networkegresses.netbird.io", "--timeout=1m")
			s.Eventually(orphansOf).WithArguments("NetworkEgress").Should(BeZero())
			s.awaitKinds()
			s.kubectl("delete", "events", "--all", "-n", "default")
			w.finish()
		})
	}
}
