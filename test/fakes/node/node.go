// Package node stands in for a scheduler, a kubelet and the NetBird client. It runs no container: it
// reports pods as running, and enrols each router pod with the setup key that the pod's spec names.
package node

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// Name is the first Node that pods are bound to. Stand-ins for different namespaces share it.
const Name = "stand-in"

const workers = 8

// Options configure Start.
type Options struct {
	// Namespaces limits the node to the pods of these. Empty means all.
	Namespaces []string
	// RealTime makes rollouts wait out minReadySeconds. Otherwise a pod's readiness is back-dated.
	RealTime bool
	// ManualLiveness turns off the listing of peers once a second that finds deleted ones. Call CheckLiveness instead.
	ManualLiveness bool
	// Hosts is how many Nodes take the pods in turn. The default is one.
	Hosts int
}

// Node is a running stand-in. Its methods may be called from any goroutine.
type Node struct {
	kube    kubernetes.Interface
	netbird *netbirdserver.Server
	options Options
	// hosts has each Node's address.
	hosts map[string]string

	stores     []cache.Store
	queue      workqueue.TypedRateLimitingInterface[client.ObjectKey]
	cancel     context.CancelFunc
	goroutines sync.WaitGroup
	podsSeen   atomic.Uint32
	podsBound  atomic.Uint32

	mu        sync.Mutex
	sandboxes map[client.ObjectKey]*sandbox
	faults    faults

	// proxies has the domain of each connected reverse proxy.
	proxyMu sync.Mutex
	proxies map[*sandbox]string
}

// Start runs the node until Stop; ctx bounds only the start. It adopts the pods and peers of a stopped
// node. It talks to the given server alone, whatever URL a pod's spec holds.
func Start(ctx context.Context, kube kubernetes.Interface, server *netbirdserver.Server, options Options) (*Node, error) {
	hosts, err := registerHosts(ctx, kube, max(1, options.Hosts))
	if err != nil {
		return nil, err
	}
	backoff := workqueue.NewTypedItemExponentialFailureRateLimiter[client.ObjectKey](50*time.Millisecond, time.Second)
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	n := &Node{
		kube: kube, netbird: server, options: options, hosts: hosts, cancel: cancel,
		queue:     workqueue.NewTypedRateLimitingQueue(backoff),
		sandboxes: map[client.ObjectKey]*sandbox{},
		proxies:   map[*sandbox]string{},
	}
	namespaces := options.Namespaces
	if len(namespaces) == 0 {
		namespaces = []string{metav1.NamespaceAll}
	}
	for _, namespace := range namespaces {
		if err := n.watch(life, namespace); err != nil {
			n.Stop()
			return nil, fmt.Errorf("watch the pods of namespace %q: %w", namespace, err)
		}
	}
	for range workers {
		n.goroutines.Go(func() { n.work(life) })
	}
	if !options.ManualLiveness {
		n.goroutines.Go(func() { n.pollLiveness(life) })
	}
	return n, nil
}

// Stop halts the node and leaves its peers connected, as if its cluster lived on out of sight.
func (n *Node) Stop() {
	n.cancel()
	n.queue.ShutDown()
	n.goroutines.Wait()
	for _, s := range n.allSandboxes() {
		s.stopAgent()
	}
}

// PowerOff halts the node and disconnects its peers. Its pods stay as they are.
func (n *Node) PowerOff(ctx context.Context) error {
	n.Stop()
	for key, s := range n.allSandboxes() {
		s.mu.Lock()
		err := n.setConnected(ctx, s, false)
		s.mu.Unlock()
		if err != nil {
			return fmt.Errorf("disconnect pod %s: %w", key, err)
		}
	}
	return nil
}

func (n *Node) watch(ctx context.Context, namespace string) error {
	informer := coreinformers.NewPodInformer(n.kube, namespace, 0, nil)
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    n.enqueue,
		UpdateFunc: func(_, pod any) { n.enqueue(pod) },
		DeleteFunc: n.enqueue,
	})
	if err != nil {
		return err
	}
	n.stores = append(n.stores, informer.GetStore())
	n.goroutines.Go(func() { informer.RunWithContext(ctx) })
	return nil
}

func (n *Node) enqueue(pod any) {
	if name, err := cache.DeletionHandlingObjectToName(pod); err == nil {
		n.queue.Add(name.AsNamespacedName())
	}
}

func (n *Node) work(ctx context.Context) {
	for {
		key, shutDown := n.queue.Get()
		if shutDown || ctx.Err() != nil {
			return
		}
		// Stop lets a sync finish: a cancelled request would leave a peer's state unknown.
		// An error is only retried, since a pod that cannot start says why in its status.
		if err := n.sync(context.WithoutCancel(ctx), key); err != nil {
			n.queue.AddRateLimited(key)
		} else {
			n.queue.Forget(key)
		}
		n.queue.Done(key)
	}
}

// cachedPod returns nil for a pod that is gone.
func (n *Node) cachedPod(key client.ObjectKey) *corev1.Pod {
	for _, store := range n.stores {
		if item, found, _ := store.GetByKey(key.String()); found {
			return item.(*corev1.Pod)
		}
	}
	return nil
}
