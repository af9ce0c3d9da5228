package netbird

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Priority orders the requests that wait for the limiter.
type Priority int

// The priorities, most pressing first.
const (
	// Urgent requests take access away.
	Urgent Priority = iota - 1
	// Normal is the default, and is for reads.
	Normal
	// Background requests never wait: without a spare token they fail with Deferred, which frees
	// their caller to pick up something urgent.
	Background
)

func (p Priority) String() string { return [...]string{"urgent", "normal", "background"}[p-Urgent] }

type priorityKey struct{}

func WithPriority(ctx context.Context, priority Priority) context.Context {
	return context.WithValue(ctx, priorityKey{}, priority)
}

func PriorityOf(ctx context.Context) Priority {
	priority, _ := ctx.Value(priorityKey{}).(Priority)
	return priority
}

const (
	// After this many urgent requests in a row, a waiting read goes, so that polls never stop.
	urgentRun = 3
	// A 429 has no Retry-After. The slowest known server gives a request every ten seconds.
	firstSlowdown   = 500 * time.Millisecond
	slowestInterval = 15 * time.Second
	// One part in this many of the burst is kept for urgent requests.
	reserveShare = 50
)

// ErrDeferred is the failure of a Background request that was not sent.
var ErrDeferred error = &Error{Class: Deferred, Message: "waiting for a turn within the token's rate limit"}

// limiter is a token bucket that serves waiters by priority and slows down after a 429.
// x/time/rate hands out its tokens in order of arrival, so it cannot let a revocation overtake.
type limiter struct {
	configured time.Duration
	burst      float64

	mu       sync.Mutex
	interval time.Duration
	tokens   float64
	filledAt time.Time
	slowedAt time.Time
	waiters  []*waiter
	// overtaken counts the urgent requests that have passed a waiting read.
	overtaken int
	timer     *time.Timer
}

type waiter struct {
	priority Priority
	granted  chan struct{}
}

func newLimiter(perMinute, burst int) *limiter {
	interval := max(time.Minute/time.Duration(perMinute), 1)
	return &limiter{configured: interval, interval: interval, burst: float64(burst), tokens: float64(burst), filledAt: time.Now()}
}

func (l *limiter) wait(ctx context.Context, priority Priority) error {
	if priority == Background {
		return l.takeSpare()
	}
	self := &waiter{priority: priority, granted: make(chan struct{})}
	l.mu.Lock()
	place := len(l.waiters)
	for place > 0 && l.waiters[place-1].priority > priority {
		place--
	}
	l.waiters = slices.Insert(l.waiters, place, self)
	l.grant()
	l.mu.Unlock()

	select {
	case <-self.granted:
		return nil
	case <-ctx.Done():
		return l.leave(self, ctx.Err())
	}
}

func (l *limiter) takeSpare() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.grant()
	if len(l.waiters) > 0 || l.tokens < l.needed(Background) {
		return ErrDeferred
	}
	l.tokens--
	return nil
}

func (l *limiter) spareIn(requests int) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.grant()
	missing := l.needed(Background) + float64(len(l.waiters)+requests-1) - l.tokens
	if missing <= 0 {
		return 0
	}
	return l.timeToFill(missing)
}

func (l *limiter) timeToFill(tokens float64) time.Duration {
	return time.Duration(tokens*float64(l.interval)) + time.Millisecond
}

// leave returns cause, unless the waiter was served in the meantime.
func (l *limiter) leave(self *waiter, cause error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	place := slices.Index(l.waiters, self)
	if place < 0 {
		return nil
	}
	l.waiters = slices.Delete(l.waiters, place, place+1)
	return cause
}

// grant serves waiters while tokens last, and sets the timer for the next one.
func (l *limiter) grant() {
	l.refill()
	for len(l.waiters) > 0 {
		if missing := l.needed(l.waiters[0].priority) - l.tokens; missing > 0 {
			l.grantAfter(l.timeToFill(missing))
			return
		}
		l.tokens--
		place := l.next()
		close(l.waiters[place].granted)
		l.waiters = slices.Delete(l.waiters, place, place+1)
	}
}

// next returns the place of the waiter to serve.
func (l *limiter) next() int {
	read := slices.IndexFunc(l.waiters, func(w *waiter) bool { return w.priority == Normal })
	if read > 0 && l.overtaken < urgentRun {
		l.overtaken++
		return 0
	}
	l.overtaken = 0
	return max(read, 0)
}

func (l *limiter) needed(priority Priority) float64 {
	// While the server refuses requests, it would not honour a reserve.
	if priority == Urgent || l.interval > l.configured {
		return 1
	}
	return 1 + l.reserve()
}

func (l *limiter) reserve() float64 { return float64(int(l.burst) / reserveShare) }

func (l *limiter) grantAfter(delay time.Duration) {
	if l.timer != nil {
		l.timer.Stop()
	}
	l.timer = time.AfterFunc(delay, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.grant()
	})
}

func (l *limiter) refill() {
	now := time.Now()
	l.tokens = min(l.burst, l.tokens+float64(now.Sub(l.filledAt))/float64(l.interval))
	l.filledAt = now
}

// refused halves the rate. Requests that were sent before the last slowdown say nothing new.
func (l *limiter) refused(sent time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if sent.Before(l.slowedAt) {
		return
	}
	l.slowedAt = time.Now()
	l.filledAt, l.tokens = l.slowedAt, 0
	l.interval = max(min(max(2*l.interval, firstSlowdown), slowestInterval), l.configured+1)
	l.grant()
}

// accepted moves back towards the configured rate.
func (l *limiter) accepted() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.interval == l.configured {
		return
	}
	l.refill()
	l.interval = max(l.configured, l.interval*9/10)
	if l.interval == l.configured {
		// Filling the reserve from nothing would hold back all other requests for seconds.
		l.tokens = max(l.tokens, l.reserve())
	}
	l.grant()
}
