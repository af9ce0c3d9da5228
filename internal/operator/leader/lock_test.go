package leader_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"github.com/netbird-operator/netbird-operator/internal/operator/leader"
)

func TestWhenTheLeaseIsKnownToBeHeld(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	lock := &leader.Lock{Now: func() time.Time { return now }, Interface: &resourcelock.LeaseLock{
		LeaseMeta: metav1.ObjectMeta{Namespace: "netbird", Name: "lease"}, Client: fake.NewClientset().CoordinationV1(), LockConfig: resourcelock.ResourceLockConfig{Identity: "me"},
	}}
	record := resourcelock.LeaderElectionRecord{HolderIdentity: "me", LeaseDurationSeconds: 15, AcquireTime: metav1.NewTime(now)}
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	sends := func(method string) bool {
		reply, err := lock.FenceWrites(http.DefaultTransport).RoundTrip(httptest.NewRequestWithContext(t.Context(), method, server.URL, nil))
		return err == nil && reply.Body.Close() == nil
	}
	wait := func(pause time.Duration) func() { return func() { now = now.Add(pause) } }
	renew := func() { _ = lock.Update(t.Context(), record) }

	for _, step := range []struct {
		name         string
		do           func()
		held, writes bool
	}{
		{"a standby", func() {}, false, true},
		{"acquired", func() { _ = lock.Create(t.Context(), record) }, true, true},
		{"between renewals", wait(11 * time.Second), true, true},
		{"before another may take it", wait(time.Second), false, false},
		{"renewed", renew, true, true},
		{"paused", wait(time.Minute), false, false},
		{"acquired again after another", func() { record.AcquireTime = metav1.NewTime(now); renew() }, false, false},
		{"and for good", renew, false, false},
	} {
		step.do()
		if held, writes := lock.Check() == nil, sends(http.MethodPatch); held != step.held || writes != step.writes || !sends(http.MethodGet) {
			t.Errorf("%s: held is %t, and writes is %t", step.name, held, writes)
		}
	}
}
