// Package testbed runs the operator among real parts: a control plane, three nodes with kubelets, NetBird's
// server, and its client in the routing pods and on laptops. All of it is inside a sandbox with no route out.
//
//	func TestMain(m *testing.M) { testbed.Main(m.Run) }
//
//	bed := testbed.Start()  // in BeforeSuite
//	env := bed.NewEnv()     // in a spec
package testbed

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/cluster/child"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

const (
	// SystemNode has the label role=system. It runs CoreDNS and the operator.
	// The nodes worker-a and worker-b have role=worker.
	SystemNode = "system"
	// OperatorNamespace holds the Helm release.
	OperatorNamespace = "netbird"

	// timeout is the default of Eventually. It allows for pods to start on a small machine.
	timeout = 2 * time.Minute
)

// Testbed is a suite's cluster and NetBird account.
type Testbed struct {
	Cluster *cluster.Cluster
	NetBird *netbirdserver.Server
	Nodes   map[string]*Node

	ctx           context.Context
	logs          string
	serverConfig  string
	server        *child.Process
	laptops       int
	defaultPolicy netbirdserver.Policy
	// name is the cluster's in NetBird, and firstNode the number of its first node's address.
	name      string
	firstNode int
	images    []string
	// loaded are the images that specs have asked for.
	loaded []string
}

// Start builds the testbed, and installs the operator from its chart. The logs stay in bin/real/logs.
func Start() *Testbed {
	GinkgoHelper()
	SetDefaultEventuallyTimeout(timeout)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(200 * time.Millisecond)
	b := &Testbed{
		ctx: context.Background(), Nodes: map[string]*Node{}, name: testenv.ClusterName, firstNode: 11,
		logs: testenv.Must(cluster.RepositoryPath("bin", "real", "logs")),
	}
	Expect(os.RemoveAll(b.logs)).To(Succeed())
	Expect(os.MkdirAll(b.logs, 0o750)).To(Succeed())

	createNetwork()
	b.setUpNetBird()
	b.images = buildImages()
	b.startControlPlane()
	routeToServices(b.startNode(SystemNode, "system"))
	b.startNode("worker-a", "worker")
	b.startNode("worker-b", "worker")
	b.installAddOns()
	return b
}

// StartSecondCluster starts a cluster of one node, with the same Service range and NetBird account. It goes when the spec or its container ends.
// Its control groups last for the whole run, so each needs a name of its own.
func (b *Testbed) StartSecondCluster(name string) *Testbed {
	GinkgoHelper()
	second := &Testbed{NetBird: b.NetBird, Nodes: map[string]*Node{}, ctx: b.ctx, logs: b.logs, name: name, firstNode: 21, images: b.images}
	second.startControlPlane()
	second.startNode(name, "system")
	second.installAddOns()
	return second
}

func (b *Testbed) startControlPlane() {
	GinkgoHelper()
	b.Cluster = testenv.Must(cluster.Start(b.ctx, cluster.Options{SkipCRDs: true, NodeAddress: serverAddress}))
	DeferCleanup(b.Cluster.Stop)
}

func (b *Testbed) installAddOns() {
	GinkgoHelper()
	for _, path := range testenv.Must(cluster.GatewayCRDs("standard", cluster.GatewayPlurals...)) {
		testenv.Must(b.Cluster.Kubectl(b.ctx, "apply", "--server-side", "--filename", path))
	}
	b.WaitForNodes()
	testenv.Must(b.Cluster.Apply(b.ctx, "kube-system", file("coredns.yaml")))
	b.installOperator()
	testenv.Must(b.Cluster.Kubectl(b.ctx, "rollout", "status", "--namespace=kube-system", "deployment/coredns", "--timeout="+timeout.String()))
}

// installOperator does as the README says.
func (b *Testbed) installOperator() {
	GinkgoHelper()
	testenv.Must(b.Cluster.Kubectl(b.ctx, "create", "namespace", OperatorNamespace))
	testenv.Must(b.Cluster.Kubectl(b.ctx, "--namespace", OperatorNamespace,
		"create", "secret", "generic", "netbird-mgmt-api-key", "--from-literal=NB_API_KEY="+b.NetBird.Token))
	chart := testenv.Must(cluster.RepositoryPath(filepath.Join("helm", "netbird-operator")))
	testenv.Must(b.Cluster.Helm(b.ctx, "install", "netbird-operator", chart, "--namespace", OperatorNamespace, "--wait", "--timeout="+timeout.String(),
		"--set=cluster.name="+b.name, "--set=gatewayAPI.enabled=true", "--set=managementURL="+managementURL,
		"--set=routingClientImage="+clientImage, "--set=operator.nodeSelector.role=system"))
}

// Client returns what a pod needs to become a peer.
func (b *Testbed) Client() (image, url string) { return clientImage, managementURL }

// OperatorIP is the address of the operator's pod.
func (b *Testbed) OperatorIP() string {
	GinkgoHelper()
	return testenv.Must(b.Cluster.Kubectl(b.ctx, "get", "pods", "--namespace", OperatorNamespace, "--output=jsonpath={.items[0].status.podIP}"))
}

// StopOperator scales it down until start is called, or the spec ends.
func (b *Testbed) StopOperator() (start func()) {
	GinkgoHelper()
	kubectl := func(args ...string) string {
		return testenv.Must(b.Cluster.Kubectl(b.ctx, append(args, "--namespace", OperatorNamespace)...))
	}
	kubectl("scale", "deployment", "--all", "--replicas=0")
	Eventually(kubectl).WithArguments("get", "pods", "--output=name").Should(BeEmpty())
	start = sync.OnceFunc(func() {
		kubectl("scale", "deployment", "--all", "--replicas=1")
		b.WaitForOperator()
	})
	DeferCleanup(start)
	return start
}

// WaitForOperator waits until the operator renews its lease, as after a restart.
func (b *Testbed) WaitForOperator() {
	GinkgoHelper()
	renewedAt := func() (string, error) {
		return b.Cluster.Kubectl(b.ctx, "get", "leases", "--namespace", OperatorNamespace, "--output=jsonpath={.items[0].spec.renewTime}")
	}
	Eventually(renewedAt).ShouldNot(Equal(testenv.Must(renewedAt())))
}

// NewEnv gives a spec a namespace, which the operator cleans up when the spec ends.
func (b *Testbed) NewEnv() *testenv.Env {
	GinkgoHelper()
	return testenv.NewInstalled(b.Cluster, b.NetBird)
}
