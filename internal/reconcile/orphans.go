package reconcile

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// releasesTopic changes when an object of our kinds comes, or is let go.
var releasesTopic = wake.Topic{Source: "releases"}

func servicesTopic(namespace string) wake.Topic {
	return wake.Topic{Source: "services", Key: namespace}
}

func orphanFeeds(kinds plan.Kinds) []Feed {
	feeds := []Feed{{Watch: plan.Watch{Blank: &corev1.Service{}}, Topics: func(service plan.Object) []wake.Topic { return []wake.Topic{servicesTopic(service.GetNamespace())} }}}
	matters := func(before, after plan.Object) bool {
		return plan.IsReleased(after) || before.GetGeneration() != after.GetGeneration()
	}
	for _, kind := range kinds.Ours() {
		feeds = append(feeds, Feed{Watch: plan.Watch{Blank: kind.Blank, Predicate: matters}, Topics: func(plan.Object) []wake.Topic { return []wake.Topic{releasesTopic} }})
	}
	return feeds
}

// OrphanLimiter holds what namespaces left behind to their limits and their deadlines. Orphans have no object for a controller to run on.
type OrphanLimiter struct {
	Engine  *Engine
	Watcher *wake.Watcher
	Ticket  *fairqueue.Ticket
	// Marked counts the NetBird objects that the last pass looked at.
	Marked int

	// histories has those of the orphans whose writes have failed, by id.
	histories map[string]*problem.History
	// said has what the last pass has said, so that each is said once.
	said map[string]bool
}

type orphanPass struct {
	*OrphanLimiter
	failing map[string]*problem.History
	saying  map[string]bool
	againAt time.Time
	// writes counts those of the current slice.
	writes int
}

// Pass gives each namespace one slice of writes. It returns when to run again even if nothing wakes the watcher.
func (l *OrphanLimiter) Pass(ctx context.Context) (againAt time.Time) {
	defer l.Watcher.EndRun()
	l.Ticket.BeginPass()
	defer l.Ticket.EndPass(false)

	e := l.Engine
	p := &orphanPass{OrphanLimiter: l, failing: map[string]*problem.History{}, saying: map[string]bool{}, againAt: e.Now().Add(e.Settings.ResyncInterval())}
	e.Account.Open(l.Watcher).WatchMarked()
	l.Watcher.Watch(releasesTopic)
	marked, _ := e.Marked(ctx)
	objects, err := e.Objects(ctx)
	if l.Marked = len(marked); err != nil {
		p.retryAfter(ctx, err)
		return p.againAt
	}

	p.endOverdue(ctx, marked, objects)
	orphans := plan.Orphans(e.Settings, e.Kinds, marked, objects)
	for _, namespace := range slices.Sorted(maps.Keys(orphans)) {
		p.retryAfter(ctx, p.limitNamespace(ctx, namespace, orphans[namespace]))
	}
	l.histories, l.said = p.failing, p.saying
	return p.againAt
}

func (p *orphanPass) runAgainAt(at time.Time) { p.againAt = plan.Earliest(p.againAt, at) }

func (p *orphanPass) retryAfter(ctx context.Context, err error) {
	if err != nil {
		if p.isNews(err.Error()) && ctx.Err() == nil {
			logr.FromContextOrDiscard(ctx).Info("Orphans cannot be held to their namespace's limits yet", "cause", err.Error())
		}
		p.runAgainAt(p.Engine.Now().Add(slowestRevocation))
	}
}

func (p *orphanPass) endOverdue(ctx context.Context, marked []account.Marked, objects []plan.Object) {
	in := p.Engine.Input(ctx, nil)
	overdue, next := plan.Overdue(in, marked, objects)
	if next.After(in.Now) {
		p.runAgainAt(next)
	} else if !next.IsZero() {
		// Its object is ending it, and may be lost from sight before it has.
		p.runAgainAt(in.Now.Add(firstRetryOfRefusal))
	}
	for _, orphan := range overdue {
		// A listing of the networks that fails holds up no expiry.
		p.converge(ctx, orphan, true, func(in plan.Input) plan.Result { return plan.EndOverdue(in, orphan) })
	}
}

func (p *orphanPass) limitNamespace(ctx context.Context, namespace string, orphans []account.Marked) error {
	p.Watcher.Watch(servicesTopic(namespace))
	if slices.Contains(p.Engine.Cluster.Unreadable(ctx), namespace) {
		// Its objects only seem to be gone, and its state has been logged.
		p.runAgainAt(p.Engine.Now().Add(slowestRevocation))
		return nil
	}
	services, err := p.Engine.Cluster.List(ctx, &corev1.Service{}, namespace)
	if p.writes = 0; err != nil {
		return err
	}
	for _, orphan := range orphans {
		p.converge(ctx, orphan, false, func(in plan.Input) plan.Result { return plan.LimitOrphan(in, orphan, services) })
	}
	return nil
}

func (p *orphanPass) converge(ctx context.Context, orphan account.Marked, hasIDs bool, decide func(plan.Input) plan.Result) {
	history := cmp.Or(p.histories[orphan.ID], &problem.History{})
	defer func() {
		if history.HasFailures() {
			p.failing[orphan.ID] = history
		}
	}()
	if p.writes >= fairqueue.SliceWrites {
		p.runAgainAt(p.Engine.Now())
		return
	}

	c := p.Engine.withoutObject(Pass{Watcher: p.Watcher, Ticket: p.Ticket, History: history}, decide)
	c.hasIDs, c.report = hasIDs, func(write Write) {
		write.Owner = orphan.Owner
		p.Engine.Wrote(ctx, write)
		why := problem.Messages(problem.List(c.Plan.Problems, problem.Unexplained))
		if problem.Is(c.Plan.Problems, v1alpha1.ReasonExpired) {
			p.announce(ctx, orphan, "OrphanExpired", fmt.Sprintf("has ended (%s): %s", write.Change, why))
		} else {
			p.announce(ctx, orphan, "OrphanLimited", fmt.Sprintf("was held to the limits (%s): %s", write.Change, why))
		}
	}
	err := c.run(ctx)
	p.writes += c.writes
	p.runAgainAt(plan.Earliest(c.AgainAt, c.RevokeAt))
	for _, warning := range c.Plan.Warnings {
		if p.isNews(orphan.Owner.String() + warning.Message) {
			p.announce(ctx, orphan, warning.Reason, "is "+warning.Message)
		}
	}
	// A plan's own problems only say why it limits the orphan, and a wait for a turn ends by itself.
	for _, found := range problem.List(err, explain) {
		if !found.Queued && (found.Retry || found.Unsynced) {
			p.retryAfter(ctx, found)
		}
	}
}

// withoutObject returns a convergence for plans of what has no Kubernetes object.
func (e *Engine) withoutObject(kept Pass, decide func(plan.Input) plan.Result) *convergence {
	kept.StartedAt = cmp.Or(kept.StartedAt, e.Now())
	c := (&pass{Engine: e, Pass: kept, object: &v1alpha1.Group{}}).newConvergence()
	c.decide = func(in plan.Input, _ plan.Step) plan.Result { return decide(in) }
	return c
}

// isNews says whether something is to be said: once for as long as it lasts.
func (p *orphanPass) isNews(key string) bool {
	said := p.said[key] || p.saying[key]
	p.saying[key] = true
	return !said
}

func (p *orphanPass) announce(ctx context.Context, orphan account.Marked, reason, predicate string) {
	message := fmt.Sprintf("What %s left behind in NetBird %s", orphan.Owner, predicate)
	logr.FromContextOrDiscard(ctx).Info(message, "reason", reason)
	// In an unreadable namespace the Event would only be refused.
	cluster, namespace := p.Engine.Cluster, &corev1.Namespace{}
	if found, _ := cluster.Get(ctx, types.NamespacedName{Name: orphan.Owner.Namespace}, namespace); found && !slices.Contains(cluster.Unreadable(ctx), namespace.Name) {
		cluster.Event(namespace, corev1.EventTypeWarning, reason, message)
	}
}
