package netbird

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"
)

// take returns how long it took to be served that many times.
func take(t *testing.T, l *limiter, priority Priority, times int) time.Duration {
	t.Helper()
	start := time.Now()
	for range times {
		if err := l.wait(t.Context(), priority); err != nil {
			t.Fatal(err)
		}
	}
	return time.Since(start)
}

func wantAbout(t *testing.T, what string, got, want time.Duration) {
	t.Helper()
	if (got - want).Abs() > 5*time.Millisecond {
		t.Errorf("%s took %s, want %s", what, got, want)
	}
}

func TestLimiterGivesItsBurstAndThenItsRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(60, 10)
		wantAbout(t, "the burst", take(t, l, Normal, 10), 0)
		wantAbout(t, "30 more", take(t, l, Normal, 30), 30*time.Second)
		time.Sleep(time.Hour)
		wantAbout(t, "one more than the burst, after a rest", take(t, l, Normal, 11), time.Second)
	})
}

// enqueue has each request arrive in order, and returns a function that waits for the order in which they are served.
func enqueue(t *testing.T, l *limiter, arrivals ...Priority) (await func() []int) {
	served := make(chan int, len(arrivals))
	for i, priority := range arrivals {
		go func() {
			if err := l.wait(t.Context(), priority); err != nil {
				t.Error(err)
			}
			served <- i
		}()
		synctest.Wait()
	}
	return func() (order []int) {
		for range arrivals {
			order = append(order, <-served)
		}
		return order
	}
}

func wantDeferred(t *testing.T, l *limiter, when string) {
	t.Helper()
	start := time.Now()
	if err := l.wait(t.Context(), Background); ClassOf(err) != Deferred || time.Since(start) > 0 {
		t.Errorf("%s, a background request got %v after %s", when, err, time.Since(start))
	}
}

func TestLimiterServesByPriorityAndThenByArrival(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(600, 1)
		take(t, l, Normal, 1)
		await := enqueue(t, l, Normal, Urgent, Normal, Urgent)
		// A background request comes last: it gets none of the tokens that arrive while others wait.
		for range 40 {
			time.Sleep(10 * time.Millisecond)
			wantDeferred(t, l, "behind waiters")
		}
		if order, want := await(), []int{1, 3, 0, 2}; !slices.Equal(order, want) {
			t.Errorf("served %v, want %v", order, want)
		}
		time.Sleep(time.Second)
		wantAbout(t, "a background request after them", take(t, l, Background, 1), 0)
	})
}

func TestAWaitingReadGoesAfterThreeUrgentRequests(t *testing.T) {
	for name, burst := range map[string]int{"without a reserve": 1, "with an empty reserve": 1000} {
		synctest.Test(t, func(t *testing.T) {
			l := newLimiter(600, burst)
			take(t, l, Urgent, burst)
			await := enqueue(t, l, append([]Priority{Normal, Normal}, slices.Repeat([]Priority{Urgent}, 8)...)...)
			if order, want := await(), []int{2, 3, 4, 0, 5, 6, 7, 1, 8, 9}; !slices.Equal(order, want) {
				t.Errorf("%s: served %v, want %v", name, order, want)
			}
		})
	}
}

func TestBackgroundRequestsLeaveTheReserve(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(60, 1000)
		wantAbout(t, "all but the reserve", take(t, l, Background, 980), 0)
		wantDeferred(t, l, "at the reserve")
		wantAbout(t, "the reserve", take(t, l, Urgent, 20), 0)
	})
}

func TestSpareInSaysWhenBackgroundRequestsCanGo(t *testing.T) {
	for _, test := range []struct {
		name                     string
		spent, waiting, requests int
		want                     time.Duration
	}{
		{name: "a full bucket", requests: 98},
		{name: "the last spare token", spent: 97, requests: 1},
		{name: "at the reserve", spent: 98, requests: 1, want: time.Second},
		{name: "several requests", spent: 97, requests: 4, want: 3 * time.Second},
		{name: "an empty reserve", spent: 100, requests: 1, want: 3 * time.Second},
		{name: "behind two reads", spent: 98, waiting: 2, requests: 1, want: 3 * time.Second},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l := newLimiter(60, 100)
				take(t, l, Urgent, test.spent)
				defer enqueue(t, l, slices.Repeat([]Priority{Normal}, test.waiting)...)()
				wait := l.spareIn(test.requests)
				if wantAbout(t, "the wait", wait, test.want); test.want == 0 && wait != 0 {
					t.Errorf("a wait of %s, though the tokens are there", wait)
				}
				time.Sleep(wait)
				take(t, l, Background, test.requests)
				wantDeferred(t, l, "after those")
			})
		})
	}
}

func TestLimiterKeepsAReserveForUrgentRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(60, 1000)
		wantAbout(t, "all but the reserve", take(t, l, Normal, 980), 0)
		wantAbout(t, "the next", take(t, l, Normal, 1), time.Second)
		wantAbout(t, "the reserve", take(t, l, Urgent, 20), 0)
		wantAbout(t, "the next urgent one", take(t, l, Urgent, 1), time.Second)
	})
}

func TestAWaiterThatLeavesSpendsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(6, 1)
		take(t, l, Normal, 1)
		wantDeferred(t, l, "without a token")

		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		defer cancel()
		if err := l.wait(ctx, Urgent); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a request past its deadline got %v", err)
		}
		wantAbout(t, "the rest of the interval", take(t, l, Normal, 1), 8*time.Second)
	})
}

func TestLimiterSlowsDownOnRefusalsAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLimiter(600, 1000)
		for _, seconds := range []float64{0.5, 1, 2, 4, 8, 15, 15} {
			l.refused(time.Now())
			wantAbout(t, "a request after a refusal", take(t, l, Normal, 1), time.Duration(seconds*float64(time.Second)))
		}
		for range 50 {
			take(t, l, Normal, 1)
			l.accepted()
		}
		wantAbout(t, "100 requests after the recovery", take(t, l, Normal, 100), 10*time.Second)
	})
}

func TestRefusalsOfRequestsSentTogetherCountOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, sent := newLimiter(60, 100), time.Now()
		time.Sleep(time.Millisecond)
		for range 8 {
			l.refused(sent)
		}
		wantAbout(t, "the next request", take(t, l, Normal, 1), 2*time.Second)
	})
}

// saturate has eight callers send as fast as the default limiter allows, to a server with the given bucket.
func saturate(t *testing.T, perMinute, burst int, period time.Duration) (accepted, refused int32) {
	var acceptances, refusals atomic.Int32
	synctest.Test(t, func(t *testing.T) {
		l, server := newLimiter(DefaultRateLimit, DefaultRateBurst), rate.NewLimiter(rate.Limit(perMinute)/60, burst)
		ctx, cancel := context.WithTimeout(t.Context(), period)
		defer cancel()
		var callers sync.WaitGroup
		for i := range 8 {
			callers.Go(func() {
				for ctx.Err() == nil && l.wait(ctx, []Priority{Urgent, Normal}[i%2]) == nil {
					sent := time.Now()
					time.Sleep(20 * time.Millisecond)
					if server.Allow() {
						acceptances.Add(1)
						l.accepted()
					} else {
						refusals.Add(1)
						l.refused(sent)
					}
				}
			})
		}
		callers.Wait()
	})
	return acceptances.Load(), refusals.Load()
}

func TestTheDefaultsNeverExceedCloudsLimit(t *testing.T) {
	if accepted, refused := saturate(t, 120, 1200, time.Hour); refused > 0 || accepted < 6900 {
		t.Errorf("in an hour, %d requests were accepted and %d refused", accepted, refused)
	}
}

func TestTheLimiterAdaptsToAStricterServer(t *testing.T) {
	for _, server := range []struct{ perMinute, burst int }{{6, 500}, {60, 10}} {
		accepted, refused := saturate(t, server.perMinute, server.burst, time.Hour)
		if possible := int32(server.burst + 60*server.perMinute); accepted < possible*8/10 || refused > accepted/2 {
			t.Errorf("%+v: of %d possible requests, %d were accepted, and %d were refused", server, possible, accepted, refused)
		}
	}
}
