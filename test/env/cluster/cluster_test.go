package cluster_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

func TestControlPlane(t *testing.T) {
	g := NewWithT(t)
	started, err := cluster.Start(t.Context(), cluster.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() {
		g.Expect(started.Stop()).To(Succeed())
		g.Expect(started.Dir).NotTo(BeADirectory())
	})
	attached, err := cluster.Attach(started.Dir)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(attached.Stop()).To(Succeed(), "and it must leave the control plane running")

	for name, check := range map[string]func(context.Context, *WithT, *cluster.Cluster, string){
		"garbage-collection": collectsWhatACustomObjectOwned,
		"pod-security":       refusesAPrivilegedPod,
		"dual-stack":         allocatesBothFamilies,
		"operator-rights":    limitsTheOperator,
		"helm":               runsHelm,
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(attached.CreateNamespace(t.Context(), name)).To(Succeed())
			check(t.Context(), g, attached, name)
		})
	}
}

func collectsWhatACustomObjectOwned(ctx context.Context, g *WithT, c *cluster.Cluster, namespace string) {
	owners, err := c.Apply(ctx, namespace, `
# A document may hold only comments.
---
apiVersion: netbird.io/v1alpha1
kind: Group
metadata: {name: owner}
spec: {name: owner}`)
	g.Expect(err).NotTo(HaveOccurred())
	owned, err := c.Apply(ctx, namespace, `
apiVersion: v1
kind: Secret
metadata:
  name: owned
  ownerReferences: [{apiVersion: netbird.io/v1alpha1, kind: Group, name: owner, uid: "`+string(owners[0].GetUID())+`"}]`)
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(c.Client.Delete(ctx, owners[0])).To(Succeed())
	g.Eventually(func() error {
		return c.Client.Get(ctx, client.ObjectKeyFromObject(owned[0]), &corev1.Secret{})
	}, 20*time.Second).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func refusesAPrivilegedPod(ctx context.Context, g *WithT, c *cluster.Cluster, namespace string) {
	g.Expect(c.Kubectl(ctx, "label", "namespace", namespace, "pod-security.kubernetes.io/enforce=baseline")).To(ContainSubstring("labeled"))
	g.Eventually(func() error {
		_, err := c.Kubectl(ctx, "run", "root", "--namespace", namespace, "--image=example", "--privileged", "--dry-run=server")
		return err
	}, 20*time.Second).Should(MatchError(ContainSubstring(`violates PodSecurity "baseline`)))
}

func allocatesBothFamilies(ctx context.Context, g *WithT, c *cluster.Cluster, namespace string) {
	g.Expect(c.Apply(ctx, namespace, `
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ipFamilyPolicy: RequireDualStack, ports: [{port: 80}]}`)).To(HaveLen(1))
	var service corev1.Service
	g.Expect(c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "web"}, &service)).To(Succeed())
	g.Expect(service.Spec.ClusterIPs).To(HaveExactElements(HavePrefix("10.96."), HavePrefix("fd00:10:96:")))
}

func limitsTheOperator(ctx context.Context, g *WithT, c *cluster.Cluster, namespace string) {
	kubeconfig, err := c.AuthorizeOperator(ctx, namespace)
	g.Expect(err).NotTo(HaveOccurred())
	can := func(verb, resource, namespace string) string {
		// kubectl fails when its answer is no.
		answer, _ := c.Kubectl(ctx, "--kubeconfig", kubeconfig, "auth", "can-i", verb, resource, "--namespace", namespace)
		return answer
	}
	g.Expect(can("list", "networkrouters.netbird.io", "default")).To(HavePrefix("yes"))
	g.Expect(can("create", "leases.coordination.k8s.io", namespace)).To(HavePrefix("yes"))
	g.Expect(can("create", "leases.coordination.k8s.io", "default")).To(HavePrefix("no"))
	g.Expect(can("create", "clusterrolebindings", namespace)).To(HavePrefix("no"))
	// Without these, a Role or RoleBinding of the operator's gives no more than the operator has.
	for _, resource := range []string{"roles", "clusterroles"} {
		g.Expect(can("bind", resource, namespace)).To(HavePrefix("no"))
		g.Expect(can("escalate", resource, namespace)).To(HavePrefix("no"))
	}
}

func runsHelm(ctx context.Context, g *WithT, c *cluster.Cluster, namespace string) {
	g.Expect(c.Helm(ctx, "list", "--namespace", namespace, "--output=json")).To(MatchJSON("[]"))
}

func TestMissingToolsAreExplained(t *testing.T) {
	t.Setenv(cluster.ToolsVariable, t.TempDir())
	_, err := cluster.Start(t.Context(), cluster.Options{})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("make tools")))
}
