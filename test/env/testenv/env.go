// Package testenv gives a Ginkgo spec everything around the operator: namespaces on the suite's control
// plane, a NetBird server behind a fault proxy, a stand-in node and the operator's own process. Its
// methods fail the spec instead of returning errors.
//
//	env := testenv.New(testenv.Options{})
//	env.Declare("Group", "devs", "name: devs")
//	group := env.Group("devs").WaitReady()
//
// The NewWith functions add fixtures. The packages below this one run the processes, and need no Ginkgo.
package testenv

import (
	"context"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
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
	// Untrusted leaves the first namespace a tenant's, as the others are. Otherwise it is in --trusted-namespaces.
	Untrusted bool
	// NetBird configures the environment's own server.
	NetBird netbirdserver.Options
	// SharedNetBird is another environment's server to use instead, for two clusters on one account.
	SharedNetBird *netbirdserver.Server
	// Proxy configures the fault proxy. With TLS, the operator is given its CA.
	Proxy faultproxy.Options
	// Node configures the stand-in node, whose namespaces default to the environment's.
	Node node.Options
	// Operator changes the operator's options before its first start.
	Operator func(*operator.Options)
	// OperatorStopped leaves the first start to the spec.
	OperatorStopped bool
	// KubeProxy sends the operator's Kubernetes requests through Env.KubeProxy.
	KubeProxy bool
}

// WithoutPolls is an operator option that leaves watches, timers and early rereads as the only causes
// of what the operator does, so that no poll repairs a mistake.
func WithoutPolls(options *operator.Options) { options.SyncInterval = time.Hour }

// Env is one spec's surroundings. All of it is removed when the spec ends.
type Env struct {
	// Ctx ends with the environment.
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

	// Foreign is what the operator must leave alone. NewWithLookalikes sets it to all that the account holds.
	Foreign Baseline
	// ConvergeTimeout bounds a wait for convergence, which under faults is a chain of back-offs.
	ConvergeTimeout time.Duration

	nodeOptions node.Options
	operators   []*operator.Operator
}

// New builds an environment. Call it in a spec or its BeforeEach, or in BeforeAll to share one among ordered specs.
func New(options Options) *Env {
	GinkgoHelper()
	ctx, cancel := context.WithCancel(context.Background())
	DeferCleanup(cancel)
	if options.Cluster == nil {
		options.Cluster = ControlPlane()
	}
	e := &Env{Ctx: ctx, Cluster: options.Cluster, Client: options.Cluster.Client, ConvergeTimeout: 2 * Timeout, nodeOptions: options.Node}
	e.createNamespaces(options)
	e.startNetBird(options)
	e.StartNode()

	operatorOptions := e.operatorOptions(options)
	// Cleanups run in reverse, so this one also sees a failure to stop an operator.
	DeferCleanup(e.reportIfFailed)
	e.Operator = e.addOperator(operatorOptions)
	if !options.OperatorStopped {
		e.StartOperator()
	}
	return e
}

// In returns the same environment with another of its namespaces as the default.
func (e *Env) In(namespace int) *Env {
	other := *e
	other.Namespace = e.Namespaces[namespace]
	return &other
}

func (e *Env) createNamespaces(options Options) {
	GinkgoHelper()
	stem := "t-" + rand.String(8)
	e.Namespaces = options.NamespaceNames
	if len(e.Namespaces) == 0 {
		for i := range max(1, options.Namespaces) {
			e.Namespaces = append(e.Namespaces, stem+"-"+string(rune('a'+i)))
		}
	}
	e.Namespace, e.RuntimeNamespace = e.Namespaces[0], stem+"-operator"
	for _, name := range append([]string{e.RuntimeNamespace}, e.Namespaces...) {
		e.CreateNamespace(name)
	}
}

// CreateNamespace adds a namespace that goes with the environment. The operator and the node do not watch it
// unless their options name it.
func (e *Env) CreateNamespace(name string) {
	GinkgoHelper()
	// An earlier spec's namespace of that name may still be terminating.
	Eventually(e.Cluster.CreateNamespace).WithArguments(e.Ctx, name).Should(Succeed())
	DeferCleanup(e.removeNamespace, name)
}

func (e *Env) startNetBird(options Options) {
	GinkgoHelper()
	if e.NetBird = options.SharedNetBird; e.NetBird == nil {
		e.NetBird = Must(netbirdserver.Start(e.Ctx, options.NetBird))
		DeferCleanup(e.NetBird.Stop)
	}
	e.Proxy = Must(faultproxy.Start(e.NetBird.URL, options.Proxy))
	DeferCleanup(e.Proxy.Close)
	e.TokenFile = filepath.Join(GinkgoT().TempDir(), "token")
	e.SetToken(e.NetBird.Token)
}

// SetToken replaces the operator's token file in one step, as the kubelet does.
func (e *Env) SetToken(token string) {
	GinkgoHelper()
	Expect(os.WriteFile(e.TokenFile+".new", []byte(token), 0o600)).To(Succeed())
	Expect(os.Rename(e.TokenFile+".new", e.TokenFile)).To(Succeed())
}

// StartNode replaces Node with a new one, which takes over its pods and peers.
func (e *Env) StartNode() {
	GinkgoHelper()
	if e.Node == nil {
		DeferCleanup(e.stopNode)
	}
	e.stopNode()
	if len(e.nodeOptions.Namespaces) == 0 {
		e.nodeOptions.Namespaces = e.Namespaces
	}
	e.Node = Must(node.Start(e.Ctx, e.Cluster.Clientset, e.NetBird, e.nodeOptions))
}

func (e *Env) stopNode() {
	if e.Node != nil {
		e.Node.Stop()
	}
}

func (e *Env) operatorOptions(options Options) operator.Options {
	GinkgoHelper()
	const lifted = 1_000_000
	result := operator.Options{
		Kubeconfig:       Must(e.Cluster.AuthorizeOperator(e.Ctx, e.RuntimeNamespace)),
		ManagementURL:    e.Proxy.URL,
		APIKeyFile:       e.TokenFile,
		RateLimit:        lifted,
		RateBurst:        lifted,
		SyncInterval:     time.Second,
		ClusterName:      ClusterName,
		RuntimeNamespace: e.RuntimeNamespace,
		WatchNamespaces:  e.Namespaces,
	}
	if !options.Untrusted {
		result.TrustedNamespaces = []string{e.Namespace}
	}
	if options.Proxy.TLS {
		result.CAFile = filepath.Join(GinkgoT().TempDir(), "ca.crt")
		Expect(os.WriteFile(result.CAFile, e.Proxy.CA, 0o600)).To(Succeed())
	}
	if options.KubeProxy {
		e.KubeProxy = Must(operator.StartKubeProxy(result.Kubeconfig))
		DeferCleanup(e.KubeProxy.Close)
		result.Kubeconfig = e.KubeProxy.Kubeconfig
	}
	if options.Operator != nil {
		options.Operator(&result)
	}
	return result
}

func (e *Env) addOperator(options operator.Options) *operator.Operator {
	added := operator.New(options)
	e.operators = append(e.operators, added)
	// Stop fails the spec on a crash or a data race.
	DeferCleanup(added.Stop)
	return added
}

// AddReplica returns another operator with the same options, not yet started.
func (e *Env) AddReplica() *operator.Operator { return e.addOperator(e.Operator.Options) }

// StartOperator starts the operator, or restarts it if it runs, with Operator.Options as they are now.
func (e *Env) StartOperator() {
	GinkgoHelper()
	Expect(e.Operator.Restart(e.Ctx)).To(Succeed())
}

// StopOperator sends the operator SIGTERM and expects a clean exit.
func (e *Env) StopOperator() {
	GinkgoHelper()
	Expect(e.Operator.Stop()).To(Succeed())
}
