package clusterproxy

import (
	"fmt"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

func TestRequestsShareABoundedRateAndNoneWaitsLong(t *testing.T) {
	r, start, listings := newRequests(), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), map[time.Time]bool{}
	if at := r.dueAt(types.NamespacedName{Name: "quiet"}, "", start); !at.IsZero() {
		t.Errorf("a proxy that has not asked is served at %v", at)
	}
	for i := range 600 {
		proxy, now := types.NamespacedName{Name: fmt.Sprint(i % 7)}, start.Add(time.Duration(i)*100*time.Millisecond)
		at := r.dueAt(proxy, fmt.Sprint(i), now)
		if listings[at] = true; at.Before(now) || at.Sub(now) > requestPeriod || !r.dueAt(proxy, fmt.Sprint(i), now.Add(time.Hour)).Equal(at) {
			t.Fatalf("request %d at %v is served at %v", i, now, at)
		}
	}
	if want := requestBurst + int(time.Minute/requestPeriod); len(listings) != want {
		t.Errorf("%d listings in a minute, want %d", len(listings), want)
	}
}
