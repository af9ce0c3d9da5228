package namespaces

import (
	"context"
	"fmt"
	"sync"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	rbacapply "k8s.io/client-go/applyconfigurations/rbac/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

const (
	// CleanupFinalizer keeps the cleanup binding in force while its namespace terminates.
	CleanupFinalizer = "netbird.io/cleanup"
	// bindingPeriod is how often a binding is read, to notice that someone has deleted it.
	bindingPeriod = 10 * time.Second
	// refusedPeriod is how long to wait after a refusal.
	refusedPeriod = 30 * time.Second
)

// Cleanup keeps a RoleBinding in each watched namespace for as long as that has objects of ours.
//
// Kubernetes deletes a namespace's Roles along with its objects, whose finalizers could then never be removed. This
// binding has a finalizer of its own, and refers to a ClusterRole, which is not deleted. It is not the chart's, so
// that Helm never waits for it; the ClusterRole is, so that Helm can always take the rights away.
type Cleanup struct {
	Cache *Cache
	// Client writes, and Live reads from the API server.
	Client client.Client
	Live   client.Reader
	// Role, a colon and a namespace are the name of that namespace's ClusterRole and binding. Empty turns this off.
	Role string
	// Kinds are those whose objects get a finalizer.
	Kinds []string

	bindings sync.Map
}

type binding struct {
	// mu keeps the binding from being released between the check for objects and a new object's finalizer.
	mu  sync.Mutex
	key client.ObjectKey
	// held is what was last seen or done, and checkAt when to look again.
	held    bool
	checkAt time.Time
	refused bool
	// wake has a value once an object has come or gone.
	wake chan struct{}
}

func (c *Cleanup) bindingOf(namespace string) *binding {
	known, _ := c.bindings.LoadOrStore(namespace, &binding{
		key: client.ObjectKey{Namespace: namespace, Name: c.Role + ":" + namespace}, wake: make(chan struct{}, 1),
	})
	return known.(*binding)
}

// Hold is called before an object gets its finalizer. A lack of rights is no error: the namespace is served without the binding.
func (c *Cleanup) Hold(ctx context.Context, namespace string) error {
	if c.Role == "" || c.Cache.watched[namespace] == nil {
		return nil
	}
	b := c.bindingOf(namespace)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.held || b.refused {
		return nil
	}
	return b.excuseRefusal(ctx, c.bind(ctx, b))
}

// Start makes and releases the bindings until the context ends.
func (c *Cleanup) Start(ctx context.Context) error {
	if c.Role == "" || len(c.Cache.watched) == 0 {
		return nil
	}
	for _, kind := range c.Kinds {
		if err := c.watch(ctx, kind); err != nil {
			return fmt.Errorf("watching the %s objects: %w", kind, err)
		}
	}
	var running sync.WaitGroup
	for namespace := range c.Cache.watched {
		running.Go(func() { c.follow(ctx, c.bindingOf(namespace)) })
	}
	running.Wait()
	return nil
}

func (c *Cleanup) watch(ctx context.Context, kind string) error {
	blank, err := c.Client.Scheme().New(v1alpha1.GroupVersion.WithKind(kind))
	if err != nil {
		return err
	}
	objects, err := c.Cache.GetInformer(ctx, blank.(client.Object))
	if err != nil {
		return err
	}
	wake := func(object any) {
		if name, err := toolscache.DeletionHandlingObjectToName(object); err == nil {
			select {
			case c.bindingOf(name.Namespace).wake <- struct{}{}:
			default:
			}
		}
	}
	_, err = objects.AddEventHandler(toolscache.ResourceEventHandlerFuncs{AddFunc: wake, DeleteFunc: wake})
	return err
}

func (c *Cleanup) follow(ctx context.Context, b *binding) {
	for ctx.Err() == nil {
		if err := c.reconcile(ctx, b); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "The cleanup RoleBinding will be tried again", "namespace", b.key.Namespace)
		}
		select {
		case <-b.wake:
		case <-time.After(reviewPeriod):
		case <-ctx.Done():
		}
	}
}

func (c *Cleanup) reconcile(ctx context.Context, b *binding) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if state := c.Cache.StateOf(ctx, b.key.Namespace); state == Unreadable || state == Missing {
		b.held, b.refused, b.checkAt = false, false, time.Time{}
		return nil
	}
	needed, err := c.hasObjects(ctx, b.key.Namespace)
	if err != nil {
		return err
	}
	if !b.isDue(needed) {
		return nil
	}
	b.checkAt = time.Now().Add(bindingPeriod)
	if err = b.excuseRefusal(ctx, c.converge(ctx, b, needed)); err != nil {
		b.checkAt = time.Time{}
	}
	return err
}

// isDue says whether to read the binding. A namespace without objects costs one request after a start, and then none.
func (b *binding) isDue(needed bool) bool {
	if !needed {
		return b.held || b.checkAt.IsZero()
	}
	return time.Now().After(b.checkAt)
}

func (c *Cleanup) converge(ctx context.Context, b *binding, needed bool) error {
	live := &rbacv1.RoleBinding{}
	err := c.Live.Get(ctx, b.key, live)
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reading RoleBinding %s: %w", b.key, err)
	}
	if b.held = err == nil; b.held {
		revoked, err := c.isRevoked(ctx, live)
		if err != nil || needed && !revoked {
			return err
		}
		if err := c.release(ctx, b, live); err != nil {
			return err
		}
	}
	if needed && c.Cache.StateOf(ctx, b.key.Namespace) == Served {
		return c.bind(ctx, b)
	}
	return nil
}

// isRevoked says that the binding was deleted, and not with its namespace. The cache may not have that deletion yet.
func (c *Cleanup) isRevoked(ctx context.Context, live *rbacv1.RoleBinding) (bool, error) {
	if live.DeletionTimestamp == nil {
		return false, nil
	}
	var namespace corev1.Namespace
	if err := c.Live.Get(ctx, client.ObjectKey{Name: live.Namespace}, &namespace); err != nil {
		return false, fmt.Errorf("reading Namespace %s: %w", live.Namespace, err)
	}
	return namespace.DeletionTimestamp == nil, nil
}

func (c *Cleanup) hasObjects(ctx context.Context, namespace string) (bool, error) {
	for _, kind := range c.Kinds {
		list, err := c.Client.Scheme().New(v1alpha1.GroupVersion.WithKind(kind + "List"))
		if err != nil {
			return false, err
		}
		if err := c.Cache.List(ctx, list.(client.ObjectList), client.InNamespace(namespace), client.Limit(1)); err != nil || meta.LenList(list) > 0 {
			return true, err
		}
	}
	return false, nil
}

func (c *Cleanup) bind(ctx context.Context, b *binding) error {
	self := &authenticationv1.SelfSubjectReview{}
	if err := c.Client.Create(ctx, self); err != nil {
		return fmt.Errorf("asking for the operator's user name: %w", err)
	}
	// Applied, because the right to create can be limited to a name only for a request that has the name in its path.
	err := c.Client.Apply(ctx, rbacapply.RoleBinding(b.key.Name, b.key.Namespace).
		WithLabels(map[string]string{names.ManagedByLabel: names.Operator}).
		WithFinalizers(CleanupFinalizer).
		WithRoleRef(rbacapply.RoleRef().WithAPIGroup(rbacv1.GroupName).WithKind("ClusterRole").WithName(b.key.Name)).
		WithSubjects(rbacapply.Subject().WithAPIGroup(rbacv1.GroupName).WithKind(rbacv1.UserKind).WithName(self.Status.UserInfo.Username)),
		client.ForceOwnership)
	if err != nil {
		return fmt.Errorf("applying RoleBinding %s: %w", b.key, err)
	}
	b.held = true
	return nil
}

// release removes the finalizer last, because the rights to do either may be the binding's own.
func (c *Cleanup) release(ctx context.Context, b *binding, live *rbacv1.RoleBinding) error {
	err := c.Client.Delete(ctx, live)
	if err == nil {
		before := live.DeepCopy()
		controllerutil.RemoveFinalizer(live, CleanupFinalizer)
		err = c.Client.Patch(ctx, live, client.StrategicMergeFrom(before))
	}
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("releasing RoleBinding %s: %w", b.key, err)
	}
	b.held = false
	return nil
}

// excuseRefusal logs a lack of rights, or of the ClusterRole, once. In a terminating namespace a refusal stays an
// error, so that no object gets a finalizer which could not be removed.
func (b *binding) excuseRefusal(ctx context.Context, err error) error {
	refused := (apierrors.IsForbidden(err) || apierrors.IsNotFound(err)) && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
	if refused && !b.refused {
		log.FromContext(ctx).Info("The operator cannot keep its cleanup RoleBinding, so this namespace would hang if it were deleted before its objects. "+
			"Run helm upgrade to restore the rights", "namespace", b.key.Namespace, "cause", err.Error())
	}
	if b.refused = refused; refused {
		b.held, b.checkAt = false, time.Now().Add(refusedPeriod)
		return nil
	}
	return err
}
