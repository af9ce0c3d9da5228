package testbed

import (
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// RequestPeriod is how often a Poller starts a request, and so the shortest gap that it can report.
const RequestPeriod = 50 * time.Millisecond

// Poller fetches a page again and again. Requests overlap, so that one that hangs does not lengthen a gap.
type Poller struct {
	stop func()

	mu          sync.Mutex
	lastSuccess time.Time
	// lastStart is when the newest of the successful requests began.
	lastStart  time.Time
	longestGap time.Duration
}

// Poll returns once the first request has succeeded. It goes on until Stop or the end of the spec.
func (l *Laptop) Poll(address string) *Poller {
	GinkgoHelper()
	ticker, done := time.NewTicker(RequestPeriod), make(chan struct{})
	p := &Poller{stop: sync.OnceFunc(func() { close(done) })}
	DeferCleanup(p.stop)
	go func() {
		defer ticker.Stop()
		for {
			select {
			case <-done:
				return
			case start := <-ticker.C:
				go func() {
					if _, err := l.Get(address); err == nil {
						p.record(start)
					}
				}()
			}
		}
	}()
	p.WaitForSuccess()
	return p
}

func (p *Poller) record(start time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if !p.lastSuccess.IsZero() {
		p.longestGap = max(p.longestGap, now.Sub(p.lastSuccess))
	}
	if p.lastSuccess = now; start.After(p.lastStart) {
		p.lastStart = start
	}
}

// WaitForSuccess waits until a request that begins from now on has succeeded.
func (p *Poller) WaitForSuccess() {
	GinkgoHelper()
	now := time.Now()
	Eventually(func() time.Time {
		p.mu.Lock()
		defer p.mu.Unlock()
		return p.lastStart
	}).WithTimeout(5*time.Minute).Should(BeTemporally(">", now), "a request should succeed")
}

// Stop waits for the end of a gap that is under way, and returns the longest time between two successes.
func (p *Poller) Stop() time.Duration {
	GinkgoHelper()
	p.WaitForSuccess()
	p.stop()
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.longestGap
}
