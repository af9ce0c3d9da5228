package plans_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/sidecarprofile"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// operator is the loop, just started on a copy of a fixture.
type operator struct {
	*reconcile.Engine
	f       *fixture
	cluster *simulate.Cluster
	netBird *faultyNetBird
	history problem.History
	// before is a copy of the objects, and added has the new ones in order.
	before cluster
	added  []simulate.Key
	// writes are those to NetBird and to children, and events those that were sent.
	writes, events []string
	children       []plan.ChildChange
}

func (f *fixture) start() *operator {
	o := &operator{f: f, before: f.objects.deepCopy(), cluster: &simulate.Cluster{Now: func() metav1.Time { return metav1.NewTime(f.now) }}}
	for _, object := range f.objects {
		o.cluster.Put(object)
	}
	o.cluster.Admit = func(object, _ plan.Object) { object.SetUID(uidOf(object)) }
	o.cluster.Changed = func(before, after plan.Object, _ bool) {
		if before == nil {
			o.added = append(o.added, simulate.KeyOf(after))
		}
	}
	process := simulate.Process()
	if process.Pods = (simulate.Monitor{History: f.podHistory, Verdict: f.probes}); f.webhook != nil {
		process.Webhook = func(*v1alpha1.SidecarProfile) sidecarprofile.WebhookState { return *f.webhook }
	}
	o.Engine = &reconcile.Engine{
		Kinds: f.kinds, Settings: &f.settings, Cluster: fixtureCluster{unreadableCluster{o.cluster, &f.unreadable}, o}, Account: o.connect(),
		Now: func() time.Time { return f.now }, Wrote: func(context.Context, reconcile.Write) {},
	}
	if o.Kinds == nil {
		o.Kinds = kinds.New(process).Enabled(&f.settings)
	}
	return o
}

// connect lists the account, and then lets the stale collections fail too.
func (o *operator) connect() *account.Account {
	f := o.f
	memory := &simulate.NetBird{Now: func() time.Time { return f.now }, NewID: func(row account.Row) string { return f.nextID(nounOf(row)) }}
	f.must(json.Unmarshal(f.encode(f.remote.Contents), &memory.Contents))
	o.netBird = &faultyNetBird{NetBird: memory, failing: f.remote.Unread}
	options := f.settings.AccountOptions(nil)
	options.Now = simulate.Ticking(func() time.Time { return f.now.Add(-f.listingAge) })
	view := simulate.View(&fixtureNetBird{o.netBird, o, f.encode(memory.Contents)}, options, account.Collections...)
	view.ReadAdvisories(f.t.Context())
	o.netBird.failing = slices.Concat(f.remote.Unread, f.remote.Stale)
	view.Open(nil).Invalidate(f.remote.Stale...)
	return view
}

// stop gives the fixture what the operator has written, in the objects that a test may hold.
func (o *operator) stop() {
	f := o.f
	if !equality.Semantic.DeepEqual(o.before, f.objects) {
		f.t.Fatalf("a plan has modified its input\n%s", gocmp.Diff(o.before, f.objects))
	}
	f.remote.Contents = o.netBird.Contents
	f.objects = slices.DeleteFunc(f.objects, func(object plan.Object) bool {
		stored := o.cluster.Object(simulate.KeyOf(object))
		if stored != nil && stored != object {
			reflect.ValueOf(object).Elem().Set(reflect.ValueOf(stored).Elem())
		}
		return stored == nil
	})
	for _, key := range o.added {
		if stored := o.cluster.Object(key); stored != nil && !f.exists(refTo(stored)) {
			f.objects = append(f.objects, stored)
		}
	}
}

func kindsOf(all plan.Kinds, object plan.Object) plan.Kinds {
	return slices.DeleteFunc(slices.Clone(all), func(kind *plan.Kind) bool { return reflect.TypeOf(kind.Blank) != reflect.TypeOf(object) })
}

// pass runs each controller of an object's kind once, and leaves their plan in the fixture.
func (o *operator) pass(subject ref) (outcome reconcile.Outcome) {
	f, key := o.f, simulate.Key{Kind: subject.kind, NamespacedName: subject.key()}
	for _, kind := range kindsOf(o.Kinds, o.cluster.Object(key)) {
		object := o.cluster.Object(key).DeepCopyObject().(plan.Object)
		if ours, isOurs := object.(v1alpha1.Object); isOurs {
			startedAt := f.now.Add(-time.Millisecond)
			outcome = o.Reconcile(f.t.Context(), kind, ours, reconcile.Pass{
				Watcher: wake.NewHub().NewWatcher(nil), Ticket: fairqueue.Alone(startedAt), History: &o.history, StartedAt: startedAt, ChangedAt: f.now.Add(-f.specAge),
			})
			continue
		}
		result, err := o.Follow(f.t.Context(), kind, object, nil)
		outcome.Plan.Notices, outcome.Plan.Problems = append(outcome.Plan.Notices, result.Notices...), errors.Join(outcome.Plan.Problems, err)
	}
	f.last = outcome.Plan
	return outcome
}

// passOnce runs one pass, though what it has written to children may call for another.
func (f *fixture) passOnce(subject ref) *operator {
	o := f.start()
	defer o.stop()
	o.pass(subject)
	return o
}

// pass runs passes until one writes nothing, and returns each write and what the last plan finds wrong.
func (f *fixture) pass(subject ref) (writes []string, problems []*problem.Problem) {
	f.t.Helper()
	o := f.start()
	defer o.stop()
	for range 2000 {
		written, outcome := len(o.writes), o.pass(subject)
		// Like Ready, the problems of a suspended object go on saying why something was withdrawn.
		if !outcome.Suspended || outcome.Plan.Reason != "" || outcome.Plan.Problems != nil {
			problems = problem.List(outcome.Plan.Problems, problem.Unexplained)
		}
		if len(o.writes) == written || o.cluster.Object(simulate.Key{Kind: subject.kind, NamespacedName: subject.key()}) == nil {
			return o.writes, problems
		}
	}
	f.t.Fatalf("%v does not come to rest: %q", subject, o.writes[:20])
	return nil, nil
}

// input is for the decisions that are no part of an object's pass.
func (f *fixture) input() plan.Input {
	o := f.start()
	in := o.Input(f.t.Context(), nil)
	in.Account, in.StartedAt = o.Account.Snapshot(), f.now.Add(-time.Millisecond)
	return in
}

// fixtureCluster notes the writes to children, and fails what the fixture says.
type fixtureCluster struct {
	unreadableCluster
	o *operator
}

var errNoAPIServer = errors.New("the API server cannot be asked")

func (c fixtureCluster) GetLive(ctx context.Context, key types.NamespacedName, into plan.Object) (bool, error) {
	if _, isSecret := into.(*corev1.Secret); isSecret && c.o.f.cachedOnly {
		return false, errNoAPIServer
	}
	return c.unreadableCluster.GetLive(ctx, key, into)
}

func (c fixtureCluster) ListLive(ctx context.Context, blank plan.Object, namespace string, options metav1.ListOptions, visit func(plan.Object)) error {
	if c.o.f.cachedOnly {
		return errNoAPIServer
	}
	return c.Cluster.ListLive(ctx, blank, namespace, options, visit)
}

func (c fixtureCluster) Write(ctx context.Context, change plan.ChildChange) error {
	o := c.o
	if err := o.f.childErrors[change.Key]; err != nil {
		return err
	}
	if change.Save != nil && !change.DryRun {
		change.Save.SetUID(uidOf(change.Save))
	}
	// A new key's Secret is part of its creation.
	if !change.DryRun && (change.Key.Kind != "Secret" || len(o.writes) == 0 || !strings.HasPrefix(o.writes[len(o.writes)-1], "create key")) {
		o.writes, o.children = append(o.writes, describeChild(change)), append(o.children, change)
	}
	return c.Cluster.Write(ctx, change)
}

func (c fixtureCluster) Event(_ plan.Object, _, reason, message string) {
	c.o.events = append(c.o.events, reason+": "+message)
}

// fixtureNetBird notes the writes, and refuses what the fixture says.
type fixtureNetBird struct {
	*faultyNetBird
	o *operator
	// written is the account after the last write. The view shares its lists, so a plan that modifies a row shows in it.
	written []byte
}

func (n *fixtureNetBird) Write(ctx context.Context, change account.Change) (account.Outcome, error) {
	f := n.o.f
	if len(n.Policies) < 50 && !bytes.Equal(n.written, f.encode(n.Contents)) {
		f.t.Errorf("a plan has modified a row before %s", change)
	}
	if err := f.refuse(change); err != nil {
		n.o.writes = append(n.o.writes, describeChange(change)+" fails")
		return account.Outcome{}, err
	}
	outcome, err := n.NetBird.Write(ctx, change)
	if n.o.writes = append(n.o.writes, describeChange(change)); len(n.Policies) < 50 {
		n.written = f.encode(n.Contents)
	}
	return outcome, err
}

var errPending = errors.New("it has not answered yet")

func answerOf[T any](value *T) (none T, _ error) {
	if value == nil {
		return none, errPending
	}
	return *value, nil
}

func (n *fixtureNetBird) AccountSettings(context.Context) (netbird.AccountSettings, error) {
	return answerOf(n.o.f.remote.Settings)
}

func (n *fixtureNetBird) ServerVersion(context.Context) (netbird.ServerVersion, error) {
	return answerOf(n.o.f.remote.Version)
}

func (n *fixtureNetBird) TokenExpiry(context.Context) (time.Time, error) {
	return n.o.f.remote.TokenExpiry, nil
}
