package scope

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// ReleasesTopic changes when an object of one of the kinds comes, or is let go.
var ReleasesTopic = wake.Topic{Source: "releases"}

// ServicesTopic changes with the Services of a namespace.
func ServicesTopic(namespace string) wake.Topic {
	return wake.Topic{Source: "services", Key: namespace}
}

// OrphanLimiter holds what namespaces left behind to their limits and their deadlines. Orphans have no object for the loop to run on.
type OrphanLimiter struct {
	Operator *Operator
	Watcher  *wake.Watcher
	Ticket   *fairqueue.Ticket

	history problem.History
	// warned has what the last pass warned of, so that each is said once.
	warned map[string]bool
}

// orphanPass is the state of one call to Pass.
type orphanPass struct {
	limiter *OrphanLimiter
	scope   *Scope
	// planned has the keys of the changes that are still wanted.
	planned, warned map[string]bool
	againAt         time.Time
}

// Pass gives each namespace one slice of writes. It returns when to run again even if nothing wakes the watcher.
func (l *OrphanLimiter) Pass(ctx context.Context) (againAt time.Time) {
	defer l.Watcher.EndRun()
	l.Ticket.BeginPass()
	defer l.Ticket.EndPass(false)

	o, now := l.Operator, time.Now()
	s := &Scope{operator: o, pass: &lifecycle.Pass{Watcher: l.Watcher, StartedAt: now}, session: o.Account.Open(l.Watcher, nil)}
	p := &orphanPass{limiter: l, scope: s, planned: map[string]bool{}, warned: map[string]bool{}, againAt: now.Add(o.Resync)}
	marked, objects, err := p.survey(ctx)
	p.retryAfter(ctx, err)
	p.retryAfter(ctx, p.endOverdue(ctx, marked, objects))
	untended := plan.Untended(o.Settings, marked, objects)
	for _, namespace := range slices.Sorted(maps.Keys(untended)) {
		p.retryAfter(ctx, p.limitNamespace(ctx, namespace, untended[namespace]))
	}
	l.warned = p.warned
	l.history.Keep(func(key string, _ problem.Failure) bool { return p.planned[key] })
	return p.againAt
}

func (p *orphanPass) runAgainAt(at time.Time) {
	if at.Before(p.againAt) {
		p.againAt = at
	}
}

func (p *orphanPass) retryAfter(ctx context.Context, err error) {
	if err != nil {
		if p.isNews(err.Error()) {
			log.FromContext(ctx).Info("Orphans cannot be held to their namespace's limits yet", "cause", err.Error())
		}
		p.runAgainAt(time.Now().Add(slowestRevocation))
	}
}

func (p *orphanPass) survey(ctx context.Context) ([]account.Marked, []plan.Object, error) {
	o := p.scope.operator
	p.scope.session.WatchMarked()
	p.limiter.Watcher.Watch(ReleasesTopic)
	// NetBird first: an object is in Kubernetes before it is in NetBird.
	marked, _ := o.Marked(ctx)
	objects, err := o.Objects(ctx)
	if err != nil {
		return nil, nil, err
	}
	return marked, objects, nil
}

func (p *orphanPass) endOverdue(ctx context.Context, marked []account.Marked, objects []plan.Object) error {
	o, now := p.scope.operator, time.Now()
	overdue, next := plan.Overdue(plan.Input{Settings: o.Settings, Unreadable: o.Namespaces.Unreadable(ctx), Now: now}, marked, objects)
	if next.After(now) {
		p.runAgainAt(next)
	} else if !next.IsZero() {
		// Its object is ending it, and may be lost from sight before it has.
		p.runAgainAt(now.Add(firstRetryOfRefusal))
	}
	var writes int
	for _, orphan := range overdue {
		// The stand-in has ids, so that a listing of the networks that fails holds up no expiry.
		standIn := &v1alpha1.AccessPolicy{Status: v1alpha1.AccessPolicyStatus{PolicyIDs: []string{orphan.ID}}}
		result, err := p.plan(ctx, standIn, func(in plan.Input) plan.Result { return plan.EndOverdue(in, orphan) })
		if err != nil {
			return err
		}
		writes = p.sendSlice(ctx, orphan, result, writes)
	}
	return nil
}

func (p *orphanPass) limitNamespace(ctx context.Context, namespace string, orphans []account.Marked) error {
	o := p.scope.operator
	p.limiter.Watcher.Watch(ServicesTopic(namespace))
	if slices.Contains(o.Namespaces.Unreadable(ctx), namespace) {
		// Its objects only seem to be gone, and its state has been logged.
		p.runAgainAt(time.Now().Add(slowestRevocation))
		return nil
	}
	services, err := o.Cached(ctx, corev1.SchemeGroupVersion.WithKind("Service"), client.InNamespace(namespace))
	if err != nil {
		return err
	}
	addresses, writes := plan.AddressesOfServices(o.Settings, services), 0
	for _, orphan := range orphans {
		result, err := p.plan(ctx, &v1alpha1.Group{}, func(in plan.Input) plan.Result { return plan.Orphan(in, orphan, addresses) })
		if err != nil {
			return err
		}
		for _, warning := range result.Warnings {
			if p.isNews(orphan.Owner.String() + warning.Message) {
				p.announce(ctx, orphan, warning.Reason, "is "+warning.Message)
			}
		}
		writes = p.sendSlice(ctx, orphan, result, writes)
	}
	return nil
}

// sendSlice sends what is due until there have been a slice of writes, and returns their number.
func (p *orphanPass) sendSlice(ctx context.Context, orphan account.Marked, result plan.Result, writes int) int {
	for _, change := range result.Changes {
		p.planned[change.Key()] = true
		switch failure := p.limiter.history.Failure(change.Key()); {
		case time.Now().Before(failure.RetryAt):
			p.runAgainAt(failure.RetryAt)
		case writes == fairqueue.SliceWrites:
			p.runAgainAt(time.Now())
		default:
			writes++
			p.send(ctx, orphan, change, result.Problems)
		}
	}
	return writes
}

// plan gives no change while what carries our name may be another cluster's.
func (p *orphanPass) plan(ctx context.Context, standIn v1alpha1.Object, planner func(plan.Input) plan.Result) (plan.Result, error) {
	s := p.scope
	for loads := 0; ; loads++ {
		cluster, view, twinView := &cachedCluster{ctx: ctx, scope: s}, s.session.Snapshot(), s.session.Snapshot()
		in := plan.Input{Settings: s.operator.Settings, Account: view, Cluster: cluster, Unreadable: s.operator.Namespaces.Unreadable(ctx), Now: time.Now(), StartedAt: s.pass.StartedAt}
		result, standing := planner(in), plan.Sole
		var twinErr error
		if in.Account = twinView; len(result.Changes)+len(result.Warnings) > 0 {
			standing, twinErr = plan.CheckTwin(in, standIn)
		}
		if loads < maxLoads && s.session.Load(ctx, twinView, view) {
			continue
		}
		if s.session.Distrust(result.Distrusted...); standing > plan.Presumed {
			return plan.Result{}, cmp.Or(twinErr, s.session.WhyIncomplete(twinView))
		}
		p.retryAfter(ctx, cmp.Or(s.session.WhyIncomplete(view), s.session.Halted()))
		return result, cluster.err
	}
}

func (p *orphanPass) send(ctx context.Context, orphan account.Marked, change account.Change, refusals error) {
	session, history := p.scope.session, &p.limiter.history
	p.limiter.Ticket.Revoking()
	unlock, err := session.Lock(ctx, change)
	if err != nil {
		return
	}
	defer unlock()
	if session.IsOutdated(change) {
		p.runAgainAt(time.Now())
		return
	}
	_, err = session.Apply(ctx, change)
	// A write that succeeded backs off too, in case NetBird did not store it and the next plan has it again.
	history.Fail(change.Key(), err, time.Now(), firstRetryOfRefusal, slowestRevocation)
	p.runAgainAt(history.Failure(change.Key()).RetryAt)
	why := problem.Messages(problem.List(refusals, problem.Unexplained))
	switch {
	case err == nil && problem.Is(refusals, v1alpha1.ReasonExpired):
		p.announce(ctx, orphan, "OrphanExpired", fmt.Sprintf("has ended (%s): %s", change, why))
	case err == nil:
		p.announce(ctx, orphan, "OrphanLimited", fmt.Sprintf("was held to the limits (%s): %s", change, why))
	case ctx.Err() == nil:
		log.FromContext(ctx).Error(err, "An orphan exceeds its namespace's limits or its deadline, and could not be changed yet", "change", change.String(), "cause", why)
	}
}

// isNews says whether something is to be said: once for as long as it lasts.
func (p *orphanPass) isNews(key string) bool {
	said := p.limiter.warned[key] || p.warned[key]
	p.warned[key] = true
	return !said
}

func (p *orphanPass) announce(ctx context.Context, orphan account.Marked, reason, predicate string) {
	message := fmt.Sprintf("What %s left behind in NetBird %s", orphan.Owner, predicate)
	log.FromContext(ctx).Info(message, "reason", reason)
	// There the Event would only be refused.
	if p.scope.operator.Namespaces.StateOf(ctx, orphan.Owner.Namespace) == namespaces.Unreadable {
		return
	}
	namespace := &corev1.Namespace{}
	if found, _ := p.scope.get(ctx, client.ObjectKey{Name: orphan.Owner.Namespace}, namespace); found {
		p.scope.operator.WarnNamespace(namespace, reason, message)
	}
}
