package namespaces

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

const (
	// reviewPeriod is how often the operator asks for its rights in a namespace that exists and is not served.
	reviewPeriod = 3 * time.Second
	// maxRetryDelay bounds the wait to try again with a Role that passes the review and lacks some other right.
	maxRetryDelay = time.Minute
)

var stateMessages = map[State]string{
	Served: "A watched namespace is served",
	CleanupOnly: "The operator's Role in a watched namespace is gone, so only deletion, expiry and withdrawal go on there. " +
		"Unless the namespace is being deleted, run helm upgrade to restore the Role",
	Unreadable: "A watched namespace cannot be read, so what it has in NetBird is left as it is. " +
		"Run helm upgrade to restore the operator's Role there, or take it out of watchNamespaces",
	Missing: "A watched namespace does not exist. It will be served once it does, and has the operator's Role",
}

// namespace keeps one namespace's view in step with the operator's rights there.
type namespace struct {
	name  string
	cache *Cache
	view  atomic.Pointer[view]

	// The rest belongs to run.
	reported State
	// refusal is why the last view stopped.
	refusal error
	// failures counts the views in a row that did not last, and retryAt is when to try the next.
	failures int
	retryAt  time.Time
}

// run calls settled once the namespace has first been read or refused.
func (n *namespace) run(ctx context.Context, settled func()) error {
	settled = sync.OnceFunc(settled)
	defer settled()
	if !n.cache.Cache.WaitForCacheSync(ctx) {
		return nil
	}
	// The rights are usually there, and asking first would cost every start a request.
	if err := n.open(ctx, Served); err != nil {
		return err
	}
	n.retryAt = time.Time{}
	for ctx.Err() == nil {
		if err := n.followRights(ctx); err != nil {
			return err
		}
		n.reportState(ctx)
		settled()
		n.pause(ctx)
	}
	return nil
}

func (n *namespace) followRights(ctx context.Context) error {
	switch current, state := n.cache.lookUp(ctx, n.name); {
	case state == Missing:
		n.failures, n.retryAt = 0, time.Time{}
		n.replaceView(nil)
	case state != Served && time.Now().After(n.retryAt):
		switch rights := n.review(ctx); {
		case rights != Unreadable && rights != state:
			return n.open(ctx, rights)
		case rights == Unreadable && current != nil:
			current.stop(ErrUnreadable)
		}
	}
	return nil
}

// pause waits for the next review, or until the view stops.
func (n *namespace) pause(ctx context.Context) {
	current := n.view.Load()
	live := current != nil && current.ctx.Err() == nil
	if live {
		ctx = current.ctx
	}
	select {
	case <-time.After(reviewPeriod):
		if live && n.refusal == nil {
			n.failures, n.retryAt = 0, time.Time{}
		}
	case <-ctx.Done():
		n.refusal = context.Cause(ctx)
	}
}

// open replaces the view, if a new one can be filled.
func (n *namespace) open(ctx context.Context, rights State) error {
	next, err := n.cache.newView(ctx, n.name, rights)
	if err != nil {
		return fmt.Errorf("creating the cache of namespace %s: %w", n.name, err)
	}
	if n.refusal = next.fill(); n.refusal == nil {
		n.replaceView(next)
	}
	// A Role may allow a list and not its watch, so a view counts as a failure until it has lasted.
	n.failures++
	n.retryAt = time.Now().Add(problem.Backoff(n.failures, reviewPeriod, maxRetryDelay))
	return nil
}

// replaceView tells the handlers of every object in the next view, which may be nil, and of those that have gone.
func (n *namespace) replaceView(next *view) {
	kinds := &n.cache.kinds
	kinds.mu.Lock()
	defer kinds.mu.Unlock()
	previous := n.view.Swap(next)
	if previous != nil {
		previous.stop(nil)
	}
	for _, kind := range kinds.informers {
		gone := previous.goneFrom(next, kind.blank)
		for _, handler := range kind.handlers {
			for _, object := range gone {
				handler.OnDelete(object)
			}
			if next != nil {
				next.addHandler(kind.blank, handler)
			}
		}
	}
}

// review asks for one right that only the Role gives, and one that the cleanup binding gives too. Unlike a
// trial, that leaves no refusal in the audit log. Without an answer, a trial decides.
func (n *namespace) review(ctx context.Context) State {
	for _, question := range []struct {
		group, resource string
		rights          State
	}{{corev1.GroupName, "secrets", Served}, {v1alpha1.GroupVersion.Group, "networkrouters", CleanupOnly}} {
		answer, err := n.cache.reviews.Create(ctx, &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
			ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: n.name, Verb: "watch", Group: question.group, Resource: question.resource},
		}}, metav1.CreateOptions{})
		if err != nil || answer.Status.Allowed {
			return question.rights
		}
	}
	return Unreadable
}

func (n *namespace) reportState(ctx context.Context) {
	state := n.cache.StateOf(ctx, n.name)
	if n.isMissing(ctx) {
		state = Missing
	}
	if state == n.reported || ctx.Err() != nil {
		return
	}
	logger := log.FromContext(ctx).WithValues("namespace", n.name, "state", state)
	if state == Unreadable && n.refusal != nil {
		logger = logger.WithValues("cause", n.refusal.Error())
	}
	if state != Served || n.reported != "" {
		logger.Info(stateMessages[state])
	}
	n.reported = state
	n.cache.report(n.name, state)
}

func (n *namespace) isMissing(ctx context.Context) bool {
	return apierrors.IsNotFound(n.cache.Cache.Get(ctx, client.ObjectKey{Name: n.name}, &corev1.Namespace{}))
}

func (n *namespace) isTerminating(ctx context.Context) bool {
	var object corev1.Namespace
	return n.cache.Cache.Get(ctx, client.ObjectKey{Name: n.name}, &object) == nil && object.DeletionTimestamp != nil
}
