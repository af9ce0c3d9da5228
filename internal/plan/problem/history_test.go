package problem_test

import (
	"io"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func TestEachWriteBacksOffByItself(t *testing.T) {
	var history problem.History
	now := time.Unix(1_000_000, 0)
	fail := func(key string, count int, delay time.Duration) {
		t.Helper()
		now = now.Add(time.Minute)
		history.Fail(key, io.EOF, now, time.Second, 10*time.Second)
		if got, want := history.Failure(key), (problem.Failure{Err: io.EOF, At: now, RetryAt: now.Add(delay), Count: count}); got != want {
			t.Errorf("%s: got %+v, want %+v", key, got, want)
		}
	}
	for i, seconds := range []time.Duration{1, 2, 4, 8, 10, 10} {
		fail("a", i+1, seconds*time.Second)
	}
	fail("b", 1, time.Second)
	history.Forget("a")
	fail("a", 1, time.Second)
	fail("b", 2, 2*time.Second)
}

func TestBackoffDoesNotOverflow(t *testing.T) {
	for failures := 10; failures < 200; failures++ {
		if delay := problem.Backoff(failures, time.Second, time.Minute); delay != time.Minute {
			t.Fatalf("after %d failures: %s", failures, delay)
		}
	}
}

func TestKeepDropsTheOtherFailures(t *testing.T) {
	var history problem.History
	for _, key := range []string{"kept", "dropped"} {
		history.Fail(key, io.EOF, time.Time{}, time.Second, time.Minute)
	}
	history.Keep(func(key string, _ problem.Failure) bool { return key == "kept" })
	if !history.HasFailures() || history.Failure("kept").Err == nil || history.Failure("dropped").Err != nil {
		t.Errorf("left %+v", history)
	}
	if history.Keep(func(string, problem.Failure) bool { return false }); history.HasFailures() {
		t.Errorf("left %+v", history)
	}
}
