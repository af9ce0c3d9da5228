// Package world gives a Ginkgo spec everything around the operator: namespaces on the suite's control
// plane, a NetBird server behind a fault proxy, a stand-in node and the operator's own process. Its
// methods fail the spec instead of returning errors.
//
//	w := world.New(world.Options{})
//	w.Apply(`{apiVersion: netbird.io/v1alpha1, kind: Group, metadata: {name: devs}, spec: {name: devs}}`)
//	group := w.Group("devs").WaitReady()
package world

import (
	"context"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/testenv/cluster"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/testenv/node"
	"github.com/netbird-operator/netbird-operator/test/testenv/operator"
)

// ClusterName is the operator's --cluster-name, unless a spec changes it.
const ClusterName = "test"

// Options configure New. The zero value gives one namespace and a running operator.
type Options struct {
	// Cluster replaces the suite's control plane, for a spec that needs a second installation.
	Cluster *cluster.Cluster
	// Namespaces is how many namespaces the operator watches.
	Namespaces int
	// NamespaceNames replaces the generated names. Specs that share a name must be Serial.
	NamespaceNames []string
	// NetBird configures the world's own server.
	NetBird netbirdserver.Options
	// SharedNetBird is another world's server to use instead, for two clusters on one account.
	SharedNetBird *netbirdserver.Server
	// Proxy configures the fault proxy. With TLS, the operator is given its CA.
	Proxy faultproxy.Options
	// Node configures the stand-in node, whose namespaces default to the world's.
	Node node.Options
	// Operator changes the operator's options before its first start.
	Operator func(*operator.Options)
	// OperatorStopped leaves the first start to the spec.
	OperatorStopped bool
	// KubeProxy sends the operator's Kubernetes requests through World.KubeProxy.
	KubeProxy bool
}

// World is one spec's surroundings. All of it is removed when the spec ends.
type World struct {
	// Ctx ends with the world.
	Ctx     context.Context
	Cluster *cluster.Cluster
	// Client has an administrator's rights and no cache.
	Client client.WithWatch

	// Namespace is the first of Namespaces, and the default of every method.
	Namespace  string
	Namespaces []string
	// RuntimeNamespace holds the operator's ServiceAccount and lease.
	RuntimeNamespace string

	// NetBird is reached directly, so the spec's own requests meet no fault and are not recorded by Proxy.
	NetBird *netbirdserver.Server
	// Proxy carries the operator's requests to NetBird.
	Proxy     *faultproxy.Proxy
	Node      *node.Node
	Operator  *operator.Operator
	KubeProxy *operator.KubeProxy
	TokenFile string

	nodeOptions node.Options
	operators   []*operator.Operator
}

// New builds a world. Call it in a spec or its BeforeEach, or in BeforeAll to share one among ordered specs.
func New(options Options) *World {
	GinkgoHelper()
	ctx, cancel := context.WithCancel(context.Background())
	DeferCleanup(cancel)
	if options.Cluster == nil {
		options.Cluster = ControlPlane()
	}
	w := &World{Ctx: ctx, Cluster: options.Cluster, Client: options.Cluster.Client, nodeOptions: options.Node}
	w.createNamespaces(options)
	w.startNetBird(options)
	w.StartNode()

	operatorOptions := w.operatorOptions(options)
	// Cleanups run in reverse, so this one also sees a failure to stop an operator.
	DeferCleanup(w.reportIfFailed)
	w.Operator = w.addOperator(operatorOptions)
	if !options.OperatorStopped {
		w.StartOperator()
	}
	return w
}

func (w *World) createNamespaces(options Options) {
	GinkgoHelper()
	stem := "w-" + rand.String(8)
	w.Namespaces = options.NamespaceNames
	if len(w.Namespaces) == 0 {
		for i := range max(1, options.Namespaces) {
			w.Namespaces = append(w.Namespaces, stem+"-"+string(rune('a'+i)))
		}
	}
	w.Namespace, w.RuntimeNamespace = w.Namespaces[0], stem+"-operator"
	for _, name := range append([]string{w.RuntimeNamespace}, w.Namespaces...) {
		w.CreateNamespace(name)
	}
}

// CreateNamespace adds a namespace that goes with the world. The operator and the node do not watch it
// unless their options name it.
func (w *World) CreateNamespace(name string) {
	GinkgoHelper()
	// An earlier spec's namespace of that name may still be terminating.
	Eventually(w.Cluster.CreateNamespace).WithArguments(w.Ctx, name).Should(Succeed())
	DeferCleanup(w.removeNamespace, name)
}

func (w *World) startNetBird(options Options) {
	GinkgoHelper()
	if w.NetBird = options.SharedNetBird; w.NetBird == nil {
		w.NetBird = must(netbirdserver.Start(w.Ctx, options.NetBird))
		DeferCleanup(w.NetBird.Stop)
	}
	w.Proxy = must(faultproxy.Start(w.NetBird.URL, options.Proxy))
	DeferCleanup(w.Proxy.Close)
	w.TokenFile = filepath.Join(GinkgoT().TempDir(), "token")
	w.SetToken(w.NetBird.Token)
}

// SetToken replaces the operator's token file in one step, as the kubelet does.
func (w *World) SetToken(token string) {
	GinkgoHelper()
	Expect(os.WriteFile(w.TokenFile+".new", []byte(token), 0o600)).To(Succeed())
	Expect(os.Rename(w.TokenFile+".new", w.TokenFile)).To(Succeed())
}

// StartNode replaces Node with a new one, which takes over its pods and peers.
func (w *World) StartNode() {
	GinkgoHelper()
	if w.Node == nil {
		DeferCleanup(w.stopNode)
	}
	w.stopNode()
	if len(w.nodeOptions.Namespaces) == 0 {
		w.nodeOptions.Namespaces = w.Namespaces
	}
	w.Node = must(node.Start(w.Ctx, w.Cluster.Clientset, w.NetBird, w.nodeOptions))
}

func (w *World) stopNode() {
	if w.Node != nil {
		w.Node.Stop()
	}
}

func (w *World) operatorOptions(options Options) operator.Options {
	GinkgoHelper()
	const lifted = 1_000_000
	result := operator.Options{
		Kubeconfig:       must(w.Cluster.AuthorizeOperator(w.Ctx, w.RuntimeNamespace)),
		ManagementURL:    w.Proxy.URL,
		APIKeyFile:       w.TokenFile,
		RateLimit:        lifted,
		RateBurst:        lifted,
		SyncInterval:     time.Second,
		ClusterName:      ClusterName,
		RuntimeNamespace: w.RuntimeNamespace,
		WatchNamespaces:  w.Namespaces,
	}
	if options.Proxy.TLS {
		result.CAFile = filepath.Join(GinkgoT().TempDir(), "ca.crt")
		Expect(os.WriteFile(result.CAFile, w.Proxy.CA, 0o600)).To(Succeed())
	}
	if options.KubeProxy {
		w.KubeProxy = must(operator.StartKubeProxy(result.Kubeconfig))
		DeferCleanup(w.KubeProxy.Close)
		result.Kubeconfig = w.KubeProxy.Kubeconfig
	}
	if options.Operator != nil {
		options.Operator(&result)
	}
	return result
}

func (w *World) addOperator(options operator.Options) *operator.Operator {
	added := operator.New(options)
	w.operators = append(w.operators, added)
	// Stop fails the spec on a crash or a data race.
	DeferCleanup(added.Stop)
	return added
}

// AddReplica returns another operator with the same options, not yet started.
func (w *World) AddReplica() *operator.Operator { return w.addOperator(w.Operator.Options) }

// StartOperator starts the operator, or restarts it if it runs, with Operator.Options as they are now.
func (w *World) StartOperator() {
	GinkgoHelper()
	Expect(w.Operator.Restart(w.Ctx)).To(Succeed())
}

// StopOperator sends the operator SIGTERM and expects a clean exit.
func (w *World) StopOperator() {
	GinkgoHelper()
	Expect(w.Operator.Stop()).To(Succeed())
}
