package plans_test

import (
	"encoding/json"
	"maps"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/kinds"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/sidecarprofile"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

const (
	clusterName = "east"
	namespace   = "shop"
)

// fixture is a cluster and a NetBird account that a test can edit. Its passes run the operator's loop on them.
type fixture struct {
	t        *testing.T
	objects  cluster
	remote   remote
	settings plan.Settings

	now time.Time
	// listingAge is how long ago NetBird was listed, and specAge how long ago the spec arrived.
	listingAge, specAge time.Duration
	// cachedOnly fails the reads that go to the API server, but for those of a child's name.
	cachedOnly bool
	unreadable []string
	podHistory peerset.PodHistory
	probes     peerset.ProbeVerdict
	// webhook, if set, is its state. Kinds, if set, remember what they learn in a pass.
	webhook *sidecarprofile.WebhookState
	kinds   plan.Kinds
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
			ClusterName: clusterName, Installation: "first", ClusterDNS: "svc.east.local", SyncInterval: time.Minute, ProbeRouters: true, TrustedNamespaces: []string{namespace},
			Workload: workload.Settings{ManagementURL: "http://127.0.0.1", Image: "example.com/netbird:1", Mode: v1alpha1.RouterModePrivileged},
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
	copied.t, copied.objects, copied.created, copied.remote = t, f.objects.deepCopy(), maps.Clone(f.created), remote{}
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

// settle gives every object passes until none changes anything, and returns the writes.
func (f *fixture) settle() (writes []string) {
	f.t.Helper()
	for range 20 {
		before, written := f.objects.deepCopy(), len(writes)
		for _, object := range before {
			if f.exists(refTo(object)) && len(kindsOf(kinds.All.Enabled(&f.settings), object)) > 0 {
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

func (f *fixture) encode(contents any) []byte {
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
