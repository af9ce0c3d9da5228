// Package leader says whether this process is known to hold the lease. Leader election alone does not: a process
// that was paused goes on for as long as it tries to renew, while another leads.
package leader

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

var (
	errUnconfirmed = errors.New("this replica has not renewed its lease in time, so it sends nothing")
	errLost        = errors.New("another replica has had the lease, so this one sends nothing and will stop")
)

// Lock is a resource lock that remembers its renewals.
type Lock struct {
	resourcelock.Interface
	// Now is the clock, or nil for the system's.
	Now func() time.Time

	mu sync.Mutex
	// renewedAt is when the last good renewal began. Validity is how long that counts, which is less than others wait.
	renewedAt time.Time
	validity  time.Duration
	// acquiredAt tells this term from a later one, after which what the process has seen is out of date.
	acquiredAt time.Time
	lost       bool
}

func (l *Lock) now() time.Time {
	if l.Now != nil {
		return l.Now()
	}
	return time.Now()
}

func (l *Lock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(record, func() error { return l.Interface.Create(ctx, record) })
}

func (l *Lock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(record, func() error { return l.Interface.Update(ctx, record) })
}

func (l *Lock) write(record resourcelock.LeaderElectionRecord, send func() error) error {
	// The API server keeps microseconds.
	startedAt, acquiredAt := l.now(), record.AcquireTime.Truncate(time.Microsecond)
	l.mu.Lock()
	// Giving the lease up ends the term too.
	releases := record.HolderIdentity != l.Identity()
	l.lost = l.lost || releases || !l.acquiredAt.IsZero() && !l.acquiredAt.Equal(acquiredAt)
	lost := l.lost
	l.mu.Unlock()
	if lost && !releases {
		return errLost
	}
	if err := send(); err != nil || releases {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.renewedAt, l.acquiredAt, l.validity = startedAt, acquiredAt, time.Duration(record.LeaseDurationSeconds)*time.Second*4/5
	return nil
}

// Check returns nil while no other replica can have taken the lease.
func (l *Lock) Check() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	// The monotonic clock stands still while a machine is suspended, and the wall clock can be set back.
	now := l.now()
	switch age := max(now.Sub(l.renewedAt), now.Round(0).Sub(l.renewedAt.Round(0))); {
	case l.lost:
		return errLost
	case age >= l.validity:
		return errUnconfirmed
	default:
		return nil
	}
}

// FenceWrites keeps a former leader from writing to Kubernetes, where its status and children would undo the new one's. A standby is not held up.
func (l *Lock) FenceWrites(next http.RoundTripper) http.RoundTripper { return fence{l, next} }

type fence struct {
	lock *Lock
	next http.RoundTripper
}

func (f fence) RoundTrip(request *http.Request) (*http.Response, error) {
	f.lock.mu.Lock()
	hasLed := !f.lock.acquiredAt.IsZero()
	f.lock.mu.Unlock()
	if err := f.lock.Check(); err != nil && hasLed && request.Method != http.MethodGet {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	return f.next.RoundTrip(request)
}
