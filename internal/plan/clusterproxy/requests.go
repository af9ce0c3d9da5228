package clusterproxy

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/types"
)

// The rate at which the pods of all proxies together can have NetBird listed.
const (
	requestPeriod = 10 * time.Second
	requestBurst  = 3
)

// requests times the listings that proxies ask for. A request is a changed value, so no pod's clock matters.
type requests struct {
	limiter *rate.Limiter

	mu     sync.Mutex
	latest map[types.NamespacedName]request
	// nextAt is when the last listing that was granted is due.
	nextAt time.Time
}

type request struct {
	value string
	dueAt time.Time
}

func newRequests() *requests {
	return &requests{limiter: rate.NewLimiter(rate.Every(requestPeriod), requestBurst), latest: map[types.NamespacedName]request{}}
}

// dueAt returns when a proxy's last request is to be served, or zero if it has made none.
func (r *requests) dueAt(proxy types.NamespacedName, value string, now time.Time) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.latest[proxy].value != value {
		// All who ask before a listing is due share it, so nobody can build up a line.
		if !r.nextAt.After(now) {
			r.nextAt = now.Add(r.limiter.ReserveN(now, 1).DelayFrom(now))
		}
		r.latest[proxy] = request{value: value, dueAt: r.nextAt}
	}
	return r.latest[proxy].dueAt
}

func (r *requests) forget(proxy types.NamespacedName) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.latest, proxy)
}
