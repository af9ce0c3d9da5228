package problem

import (
	"maps"
	"time"
)

type Failure struct {
	Err         error
	At, RetryAt time.Time
	// Count is how often it has failed.
	Count int
}

// History is what is kept of an object's writes between its passes, so that a write backs off
// whatever wakes the object. The zero value is empty.
type History struct {
	// WroteAt is when a write last succeeded.
	WroteAt time.Time
	// ConfirmSince is when a write that needs a fresh listing first asked for one, if that outlasted the pass.
	ConfirmSince time.Time
	// SettledAt is the start of the last pass that saw all it needed and left nothing to send.
	SettledAt time.Time
	// SettledShort says that this pass had a problem, so that not all that is declared was there.
	SettledShort bool
	failures     map[string]Failure
}

// Backoff doubles the first delay with each failure after the first.
func Backoff(failures int, first, limit time.Duration) time.Duration {
	return min(first<<min(failures-1, 20), limit)
}

func (h *History) Fail(key string, err error, now time.Time, firstDelay, limit time.Duration) {
	if h.failures == nil {
		h.failures = map[string]Failure{}
	}
	count := h.failures[key].Count + 1
	h.failures[key] = Failure{Err: err, At: now, RetryAt: now.Add(Backoff(count, firstDelay, limit)), Count: count}
}

// HasFailures spares callers making keys when there is nothing to look up.
func (h *History) HasFailures() bool { return len(h.failures) > 0 }

// Failure returns the last failure of a write. Its Err is nil if there is none.
func (h *History) Failure(key string) Failure { return h.failures[key] }

// FailureOf is Failure for a write whose key is costly to make, and is not made while nothing has failed.
func (h *History) FailureOf(key func() string) Failure {
	if !h.HasFailures() {
		return Failure{}
	}
	return h.Failure(key())
}

func (h *History) Forget(key string) { delete(h.failures, key) }

// Keep drops the failures that keep does not want.
func (h *History) Keep(keep func(key string, failure Failure) bool) {
	maps.DeleteFunc(h.failures, func(key string, failure Failure) bool { return !keep(key, failure) })
	if len(h.failures) == 0 {
		h.failures = nil
	}
}
