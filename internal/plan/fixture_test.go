package plan_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

const (
	clusterName = "east"
	namespace   = "shop"
)

// fixture is a cluster and a NetBird account in memory. Its passes apply what the plans say.
type fixture struct {
	t        *testing.T
	objects  cluster
	remote   account.Contents
	settings plan.Settings

	now time.Time
	// listingAge is how long ago NetBird was listed, and specAge how long ago the spec arrived.
	listingAge, specAge time.Duration
	revokeOnly          bool
	// cachedOnly leaves a plan that asks for a live read without one.
	cachedOnly    bool
	unreadable    []string
	podHistory    plan.PodHistory
	probes        plan.ProbeVerdict
	clusterRanges []plan.ClusterRange
	// refuse returns NetBird's refusal of a change, if there is one.
	refuse      func(account.Change) error
	childErrors map[plan.ChildKey]error

	// last is the latest plan.
	last    plan.Result
	created map[string]int
}

// newFixture has the groups All, devs, guests and ops, and the posture checks managed and patched.
func newFixture(t *testing.T, given ...func(*fixture)) *fixture {
	f := &fixture{
		t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), specAge: time.Minute, created: map[string]int{},
		refuse: func(account.Change) error { return nil },
		settings: plan.Settings{
			ClusterName: clusterName, Installation: "first", ClusterDNS: "svc.east.local", TrustedNamespaces: []string{namespace},
			Workload: workload.Settings{ManagementURL: "http://127.0.0.1", Image: "example.com/netbird:1", Mode: v1alpha1.RouterModeRootless},
		},
	}
	for _, name := range []string{namespace, "other"} {
		f.put(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	f.addGroups("All", "devs", "guests", "ops")
	for _, name := range []string{"managed", "patched"} {
		f.remote.PostureChecks = append(f.remote.PostureChecks, netbird.PostureCheck{ID: idOf(name), Name: name})
	}
	all(given...)(f)
	return f
}

// copyFor costs far less than settling the objects again.
func (f *fixture) copyFor(t *testing.T) *fixture {
	copied := *f
	copied.t, copied.objects, copied.created, copied.remote = t, f.objects.deepCopy(), maps.Clone(f.created), account.Contents{}
	copied.must(json.Unmarshal(f.encode(f.remote), &copied.remote))
	return &copied
}

var (
	prodRouter = ref{v1alpha1.NetworkRouterKind, "prod"}
	prodZone   = ref{v1alpha1.DNSZoneKind, "prod"}
)

// withRouter adds a router with one connected pod, and its zone prod.internal.
func withRouter(f *fixture) {
	f.declare(prodZone, "domain: prod.internal, distributionGroups: [{name: All}]")
	f.declare(prodRouter, routerSpec)
	f.settle()
	f.rollOut(firstPod)
	f.settle()
}

func (f *fixture) input() plan.Input {
	contents := f.remote
	contents.ReadAt, contents.Networks = f.now.Add(-f.listingAge), f.listedNetworks()
	return plan.Input{
		Settings: &f.settings, Cluster: f.objects, RevokeOnly: f.revokeOnly, Unreadable: f.unreadable,
		Account: contents.Snapshot(account.Options{ClusterName: f.settings.ClusterName, PreviousClusterName: f.settings.PreviousClusterName, Installation: f.settings.Installation}),
		Now:     f.now, StartedAt: f.now.Add(-2 * time.Millisecond), ChangedAt: f.now.Add(-f.specAge),
	}
}

// planOnce keeps the plan's status, and fails the test if the plan modified what it was given.
func (f *fixture) planOnce(subject ref, in plan.Input) plan.Result {
	f.t.Helper()
	object := f.find(subject)
	if ours, isOurs := object.(v1alpha1.Object); isOurs {
		in.Suspended = ours.GetLifecycle().Suspend
	}
	objects, remote := f.objects.deepCopy(), f.encode(f.remote)
	result, keepStatus := f.callPlan(object, in)
	result = plan.MarkRestAnew(in, object, result)
	if !equality.Semantic.DeepEqual(objects, f.objects) || !bytes.Equal(remote, f.encode(f.remote)) {
		f.t.Fatalf("the plan of %v modified its input\n%s", subject, gocmp.Diff(objects, f.objects))
	}
	for _, change := range result.Changes {
		if slices.Contains(slices.Concat(f.remote.Stale, f.remote.Unread), change.Confirm) {
			f.t.Errorf("%s waits for a listing of %s, which cannot be had", change, change.Confirm)
		}
	}
	keepStatus()
	f.last = result
	return result
}

// pass plans and applies until nothing is left to try, and returns each write and what is wrong at the end.
func (f *fixture) pass(subject ref) (writes []string, problems []*problem.Problem) {
	f.t.Helper()
	var history problem.History
	var enforced error
	for range 20 {
		in := f.input()
		in.History, in.ChildErrors = history, f.childErrors
		result := f.planOnce(subject, in)
		written := f.carryOut(subject, result, &history)
		if len(written) == 0 {
			if result.Reason != "" {
				enforced = nil
			}
			problems = problem.List(errors.Join(enforced, result.Problems), problem.Unexplained)
			f.conclude(subject, problems, in.Account.IsComplete() && !result.Withheld && !history.HasFailures())
			return writes, problems
		}
		if ours, isOurs := f.find(subject).(v1alpha1.Object); isOurs && ours.GetLifecycle().Suspend && result.Problems != nil {
			// As in the controller: once something is withdrawn, no plan would say why.
			enforced = result.Problems
		}
		writes = append(writes, written...)
	}
	f.t.Fatalf("%v does not come to rest: %q", subject, writes)
	return nil, nil
}

// carryOut keeps the controller's order: revocations and a new plan, or else children and grants.
func (f *fixture) carryOut(subject ref, result plan.Result, history *problem.History) (writes []string) {
	due := slices.DeleteFunc(slices.Clone(result.Changes), func(change account.Change) bool { return history.Failure(change.Key()).Err != nil })
	if slices.ContainsFunc(due, account.Change.Revokes) {
		due = slices.DeleteFunc(due, func(change account.Change) bool { return !change.Revokes() })
	} else {
		for _, child := range result.Children {
			writes = append(writes, f.writeChild(child))
		}
	}
	at := f.now.Add(-time.Millisecond)
	for _, change := range due {
		if err := f.refuse(change); err != nil {
			history.Fail(change.Key(), err, at, time.Second, time.Minute)
			writes = append(writes, describeChange(change)+" fails")
			continue
		}
		f.send(subject, change)
		history.WroteAt, writes = at, append(writes, describeChange(change))
	}
	return writes
}

// conclude sets the conditions that a parent reads, and lets go of a deleted object that is done.
func (f *fixture) conclude(subject ref, problems []*problem.Problem, synced bool) {
	object, isOurs := f.find(subject).(v1alpha1.Object)
	if !isOurs || object.GetLifecycle().Suspend {
		return
	}
	if plan.IsDeleting(object) && synced && len(problems) == 0 {
		f.remove(subject)
		return
	}
	progress, reason := object.GetProgress(), v1alpha1.ReasonReconciled
	if len(problems) > 0 {
		reason = problems[0].Reason
	}
	progress.ObservedGeneration = object.GetGeneration()
	for conditionType, holds := range map[string]bool{
		v1alpha1.ReadyCondition: len(problems) == 0, v1alpha1.SyncedCondition: synced,
		v1alpha1.StalledCondition: slices.ContainsFunc(problems, func(p *problem.Problem) bool { return p.Stalled }),
	} {
		status := metav1.ConditionFalse
		if holds {
			status = metav1.ConditionTrue
		}
		meta.SetStatusCondition(&progress.Conditions, metav1.Condition{
			Type: conditionType, Status: status, Reason: reason, Message: problem.Messages(problems), ObservedGeneration: object.GetGeneration(),
		})
	}
}

// settle gives every object passes until none changes anything, and returns the writes.
func (f *fixture) settle() (writes []string) {
	f.t.Helper()
	for range 20 {
		before, written := f.objects.deepCopy(), len(writes)
		for _, object := range before {
			if f.isPlanned(object) {
				more, _ := f.pass(refTo(object))
				writes = append(writes, more...)
			}
		}
		if len(writes) == written && equality.Semantic.DeepEqual(before, f.objects) {
			return writes
		}
	}
	f.t.Fatalf("the objects do not come to rest: %q", writes)
	return nil
}

func (f *fixture) encode(contents account.Contents) []byte {
	encoded, err := json.Marshal(contents)
	f.must(err)
	return encoded
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}
