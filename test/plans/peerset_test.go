package plans_test

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
)

func TestThePodsAndPeersOfARouter(t *testing.T) {
	waiting := func(reason, message string) corev1.PodStatus {
		return corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
			Name: "netbird", Image: "example.com/missing:1", State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}},
		}}}
	}
	onlyPod := func(status corev1.PodStatus) func(*fixture) {
		return func(f *fixture) { get[*corev1.Pod](f, firstPod).Status, f.remote.Peers[0].Connected = status, false }
	}
	connected := func(count int32) func(*fixture) {
		return func(f *fixture) {
			expect(f, "connectedPeers", get[*v1alpha1.NetworkRouter](f, "prod").Status.ConnectedPeers, count)
		}
	}
	recovers := func(f *fixture) {
		get[*corev1.Pod](f, firstPod).Status, f.remote.Peers[0].Connected = readyStatus(f.now), true
		f.run(prodRouter, planCase{then: connected(1)})
	}
	deadPeer := func(f *fixture) { f.addPeer(secondPod, false) }
	runCases(t, prodRouter, withRouter, []planCase{
		{
			name: "an image that cannot be pulled is named, while the old pod routes", spec: routerSpec + ", image: example.com/missing:1",
			when:   func(f *fixture) { f.addPod(secondPod, waiting("ImagePullBackOff", "")) },
			writes: []string{applyDeployment}, problems: []string{"ImagePullFailed: example.com/missing:1"}, then: connected(1),
		},
		{name: "a crash loop is named until it ends", when: onlyPod(waiting("CrashLoopBackOff", "")), problems: []string{"CrashLoop: container netbird"}, then: recovers},
		{
			name: "a missing Secret is named", when: onlyPod(waiting("CreateContainerConfigError", `secret "absent" not found`)),
			problems: []string{"ContainerNotCreated: absent"},
		},
		{name: "a ready pod is not enough", when: onlyPod(readyStatus(time.Unix(1, 0))), problems: []string{"NoConnectedPeers"}, then: connected(0)},
		{
			name: "one of two is degraded", warnings: []string{"Degraded: 1 of 2"},
			when: all(settled(prodRouter, "workloadOverride: {replicas: 2}"), func(f *fixture) { f.rollOut() }),
		},
		{name: "a dead peer is deleted", when: deadPeer, writes: []string{"delete peer-2"}},
		{
			name: "but not on the cache's word", when: all(deadPeer, func(f *fixture) { f.cachedOnly = true }),
			then: func(f *fixture) { expect(f, "NeedsLiveRead", f.last.NeedsLiveRead, true) },
		},
		{name: "nor one that is connected, or not named like a pod", when: func(f *fixture) { f.addPeer(secondPod, true); f.addPeer("laptop", false) }, then: connected(1)},
	})
}

// flip changes the first pod's readiness some times, a second apart, while its peer stays connected.
func flip(times int) func(*fixture) {
	return func(f *fixture) {
		for range times {
			f.podHistory = f.podHistory.Observe(f.prodPods(), f.now)
			f.now = f.now.Add(time.Second)
			if pod := get[*corev1.Pod](f, firstPod); len(pod.Status.Conditions) > 0 {
				pod.Status = corev1.PodStatus{}
			} else {
				pod.Status = readyStatus(f.now)
			}
			f.podHistory = f.podHistory.Observe(f.prodPods(), f.now)
		}
	}
}

func TestPeersAreListedEarlyOnlyForAWhile(t *testing.T) {
	unready := []string{"NoConnectedPeers"}
	leftToThePoll := func(f *fixture) { expect(f, "RunAgainAt", f.last.RunAgainAt, time.Time{}) }
	runCases(t, prodRouter, withRouter, []planCase{
		{name: "not at rest", then: leftToThePoll},
		{name: "often after a change", when: flip(1), problems: unready, then: expectNextPassIn(2 * time.Second)},
		{name: "less often after 20 s", when: all(flip(1), after(20*time.Second)), problems: unready, then: expectNextPassIn(10 * time.Second)},
		{name: "not after five minutes", when: all(flip(1), after(5*time.Minute)), problems: unready, then: leftToThePoll},
		{name: "not once pod and peer agree", when: flip(2), then: leftToThePoll},
		{name: "still at the third change", when: flip(3), problems: unready, then: expectNextPassIn(2 * time.Second)},
		{name: "not for a pod that flaps", when: flip(5), problems: unready, then: leftToThePoll},
		{name: "again after a calm", when: all(flip(6), after(16*time.Minute), flip(1)), problems: unready, then: expectNextPassIn(2 * time.Second)},
	})
}

func TestPodHistory(t *testing.T) {
	start := time.Unix(1000, 0)
	at := func(second int) time.Time { return start.Add(time.Duration(second) * time.Second) }
	unready := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	ready, other := unready, corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "b"}}
	ready.Status = readyStatus(start)
	for name, c := range map[string]struct {
		// seen has the pods at each second.
		seen              [][]corev1.Pod
		changedAt, goneAt time.Time
	}{
		"the first pods are no change": {seen: [][]corev1.Pod{{ready}, {ready}}},
		"a pod comes":                  {seen: [][]corev1.Pod{{}, {unready}, {unready}}, changedAt: at(1)},
		"a pod goes":                   {seen: [][]corev1.Pod{{ready}, {}, {}}, changedAt: at(1), goneAt: at(1)},
		"the fifth flip is not counted": {
			seen: [][]corev1.Pod{{ready}, {unready}, {ready}, {unready}, {ready}, {unready}, {ready}}, changedAt: at(4),
		},
		"a pod beside one that flaps is": {
			seen: [][]corev1.Pod{{ready}, {unready}, {ready}, {unready}, {ready}, {unready}, {ready, other}}, changedAt: at(6),
		},
	} {
		var history peerset.PodHistory
		for second, pods := range c.seen {
			history = history.Observe(pods, at(second))
		}
		if !history.ChangedAt.Equal(c.changedAt) || !history.GoneAt.Equal(c.goneAt) {
			t.Errorf("%s: changed at %v and gone at %v, want %v and %v", name, history.ChangedAt, history.GoneAt, c.changedAt, c.goneAt)
		}
	}
}

func TestUnfinishedPods(t *testing.T) {
	var pods []corev1.Pod
	for _, phase := range []corev1.PodPhase{corev1.PodUnknown, corev1.PodFailed, corev1.PodRunning, corev1.PodSucceeded, corev1.PodPending} {
		pods = append(pods, corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: string(phase)}, Status: corev1.PodStatus{Phase: phase}})
	}
	var got []string
	for _, pod := range peerset.Unfinished(pods) {
		got = append(got, pod.Name)
	}
	if want := []string{"Pending", "Running", "Unknown"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
