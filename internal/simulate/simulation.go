// Package simulate runs the operator's loop on a cluster and an account in memory. It stands in for the API server,
// the garbage collector, the pods and NetBird, all of which it takes to do as they are asked.
package simulate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

type Simulation struct {
	// Engine's Cluster and Wrote can be replaced before the first pass.
	Engine  *reconcile.Engine
	Cluster *Cluster
	NetBird *NetBird
	// Now stands still, but for the wait of a deletion.
	Now time.Time
	// BeforePass may be nil.
	BeforePass func(v1alpha1.Object)
	// KeepPods leaves the pods of existing Deployments as they are.
	KeepPods bool
	// Assumptions say what was taken to exist.
	Assumptions []string

	hub     *wake.Hub
	feeds   map[reflect.Type][]reconcile.Feed
	orphans *reconcile.OrphanLimiter
	people  *reconcile.PeopleKeeper
	states  map[task]*state
	// changes counts those to the cluster and the account, and serial the ids, pods and addresses that were made up.
	changes, serial int

	// mu guards what a listing can change, from a goroutine of its own.
	mu                    sync.Mutex
	due                   map[task]bool
	orphansDue, peopleDue bool
}

// task is an object of the kind at one place in the list.
type task struct {
	kind int
	types.NamespacedName
}

// state is what is kept of an object's last pass.
type state struct {
	reconcile.Outcome
	watcher *wake.Watcher
	history problem.History
	// changes is the simulation's count after that pass.
	changes int
}

// listingLead has every listing count as newer than the pass that asks for it. In memory, the view is always current.
const listingLead = 24 * time.Hour

// New starts with an empty cluster. The server is the account itself, or something around it.
func New(settings *plan.Settings, now time.Time, netBird *NetBird, server account.Server) *Simulation {
	s := &Simulation{NetBird: netBird, Now: now, hub: wake.NewHub(), feeds: map[reflect.Type][]reconcile.Feed{}, states: map[task]*state{}, due: map[task]bool{}}
	clock := func() time.Time { return s.Now }
	settings.SyncInterval = cmp.Or(settings.SyncInterval, time.Minute)
	s.Cluster = &Cluster{Now: func() metav1.Time { return metav1.NewTime(s.Now) }, Admit: s.admit, Changed: s.changed}
	if netBird.Now = clock; netBird.NewID == nil {
		// NetBird's ids ascend with time, so these sort after all of its own.
		netBird.NewID = func(account.Row) string { return fmt.Sprintf("zz-planned-%07d", s.next()) }
	}
	options := settings.AccountOptions(s.hub)
	options.Now = Ticking(func() time.Time { return s.Now.Add(listingLead) })
	s.Engine = &reconcile.Engine{
		Kinds: kinds.New(Process()).Enabled(settings), Settings: settings, Cluster: s.Cluster, Account: View(server, options, account.Collections...),
		Now: clock, Wrote: func(context.Context, reconcile.Write) {},
	}
	for _, feed := range reconcile.Feeds(s.Engine.Kinds) {
		s.feeds[reflect.TypeOf(feed.Blank)] = append(s.feeds[reflect.TypeOf(feed.Blank)], feed)
	}
	s.orphans = &reconcile.OrphanLimiter{Engine: s.Engine, Ticket: fairqueue.Alone(now), Watcher: s.hub.NewWatcher(func(wake.Cause) { s.wakeOrphans() })}
	s.people = &reconcile.PeopleKeeper{Engine: s.Engine, Ticket: fairqueue.Alone(now), Watcher: s.hub.NewWatcher(func(wake.Cause) { s.wakePeople() })}
	s.orphansDue, s.peopleDue = true, true
	s.Engine.Account.ReadAdvisories(context.Background())
	return s
}

// Ticking returns a clock that never gives one time twice, by which the view tells a listing from the write before it.
func Ticking(clock func() time.Time) func() time.Time {
	var ticks atomic.Int64
	return func() time.Time { return clock().Add(time.Duration(ticks.Add(1))) }
}

func (s *Simulation) next() int {
	s.serial++
	return s.serial
}

func (s *Simulation) Assume(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.Assumptions, text) {
		s.Assumptions = append(s.Assumptions, text)
	}
}

// Relist shows the operator what has been edited in NetBird's contents.
func (s *Simulation) Relist(collections ...account.Collection) {
	relist(s.Engine.Account, collections)
	s.changes++
}

func (s *Simulation) wake(t task) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.due[t] = true
}

func (s *Simulation) wakeOrphans() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.orphansDue = true
}

func (s *Simulation) wakePeople() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peopleDue = true
}

// changed does the work of the operator's watches, and of the cluster's own controllers.
func (s *Simulation) changed(before, after plan.Object, own bool) {
	object := cmp.Or(after, before)
	s.changes++
	for _, feed := range s.feeds[reflect.TypeOf(object)] {
		feed.Publish(s.hub, before, after)
	}
	for i, kind := range s.Engine.Kinds {
		if kind.IsOurs() && reflect.TypeOf(kind.Blank) == reflect.TypeOf(object) && (!own || after == nil) {
			s.wake(task{i, plan.KeyOf(object)})
		}
		for _, version := range []plan.Object{before, after} {
			if version != nil && !kind.IsOurs() {
				for _, key := range s.Engine.Followed(context.Background(), kind, version) {
					s.wake(task{i, key})
				}
			}
		}
	}
	if deployment, isDeployment := before.(*appsv1.Deployment); isDeployment && after == nil {
		s.stopPods(deployment)
		s.Relist(account.Peers)
	}
}

const (
	maxRounds = 5000
	// maxWait covers the grace period of a deleted Service.
	maxWait = time.Minute
)

// Settle runs passes until nothing is left to do.
func (s *Simulation) Settle() error {
	ctx, deadline := context.Background(), s.Now.Add(maxWait)
	for range maxRounds {
		if s.peopleDue {
			if s.peopleDue = false; !s.people.Pass(ctx).After(s.Now) {
				s.wakePeople()
			}
		} else if len(s.due) == 0 && s.orphansDue {
			if s.orphansDue = false; !s.orphans.Pass(ctx).After(s.Now) {
				s.wakeOrphans()
			}
		} else if len(s.due) == 0 && !s.retry() && !s.awaitDeletion(deadline) {
			return nil
		}
		for _, t := range inOrder(s.due) {
			delete(s.due, t)
			s.pass(ctx, t)
		}
	}
	keys := plan.Each(inOrder(s.due), s.keyOf)
	return fmt.Errorf("the operator would not come to rest: %v", keys)
}

func inOrder[V any](tasks map[task]V) []task {
	return slices.SortedFunc(maps.Keys(tasks), func(a, b task) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), compareNames(a.NamespacedName, b.NamespacedName))
	})
}

func (s *Simulation) keyOf(t task) Key {
	return Key{plan.KindOf(s.Engine.Kinds[t.kind].Blank), t.NamespacedName}
}

// retry queues what waits for something that is not watched, if anything has changed since.
func (s *Simulation) retry() (found bool) {
	for t, known := range s.states {
		if known.NeedsRetry() && known.changes != s.changes {
			s.due[t], found = true, true
		}
	}
	return found
}

// awaitDeletion moves the clock to when the next deletion goes on, and says whether there is one.
func (s *Simulation) awaitDeletion(deadline time.Time) (found bool) {
	now := s.Now
	for t, known := range s.states {
		if known.AgainAt.After(now) && known.AgainAt.Before(deadline) && plan.IsDeleting(s.Cluster.Object(s.keyOf(t))) {
			s.due[t], s.Now, found = true, slices.MaxFunc([]time.Time{s.Now, known.AgainAt}, time.Time.Compare), true
		}
	}
	return found
}

func (s *Simulation) pass(ctx context.Context, t task) {
	kind, known := s.Engine.Kinds[t.kind], s.states[t]
	object := plan.BlankOf(kind.Blank)
	found, unreadable := s.Engine.Cluster.Get(ctx, t.NamespacedName, object)
	if !found || unreadable != nil || kind.IsOurs() && plan.IsReleased(object) || t.Namespace != "" && !s.Engine.Settings.Watches(t.Namespace) {
		if delete(s.states, t); known != nil {
			known.watcher.Close()
		}
		return
	}
	if known == nil {
		known = &state{watcher: s.hub.NewWatcher(func(wake.Cause) { s.wake(t) })}
		s.states[t] = known
	}
	defer known.watcher.EndRun()
	if kind.IsOurs() {
		s.reconcile(ctx, t, known, object.DeepCopyObject().(v1alpha1.Object))
		return
	}
	result, err := s.Engine.Follow(ctx, kind, object, known.watcher)
	known.Outcome = reconcile.Outcome{Problems: append(result.Refusals, problem.List(err, problem.Unexplained)...)}
	for _, notice := range result.Notices {
		known.Warnings = append(known.Warnings, notice.Problem)
	}
	known.changes = s.changes
}

func (s *Simulation) reconcile(ctx context.Context, t task, known *state, object v1alpha1.Object) {
	if s.BeforePass != nil {
		s.BeforePass(object)
	}
	startedAt := s.Now.Add(-time.Millisecond)
	if known.history.WroteAt.After(startedAt) {
		// The clock has not moved since the pass that wrote.
		known.history.WroteAt = startedAt
	}
	outcome := s.Engine.Reconcile(ctx, s.Engine.Kinds[t.kind], object, reconcile.Pass{
		Watcher: known.watcher, Ticket: fairqueue.Alone(startedAt), History: &known.history, StartedAt: startedAt,
	})
	if len(outcome.Problems) == 0 && outcome.Suspended {
		// Like Ready, they go on saying why something was withdrawn.
		outcome.Problems = known.Problems
	}
	outcome.Plan = plan.Result{Reason: outcome.Plan.Reason, Message: outcome.Plan.Message}
	if known.history.WroteAt.After(startedAt) {
		s.changes++
	}
	known.Outcome, known.changes = outcome, s.changes
	if at := plan.Earliest(outcome.AgainAt, outcome.RevokeAt); !at.IsZero() && !at.After(s.Now) {
		s.wake(t)
	}
}

// Outcomes visits each object's last pass, in the order of the kinds. Of its plan, only the reason and the message are kept.
func (s *Simulation) Outcomes(visit func(plan.Object, reconcile.Outcome)) {
	for _, t := range inOrder(s.states) {
		visit(s.Cluster.Object(s.keyOf(t)), s.states[t].Outcome)
	}
}
