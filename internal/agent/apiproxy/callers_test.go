package apiproxy

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
)

func TestWhatEndsARequest(t *testing.T) {
	become := func(user string, groups ...string) func(*Callers) {
		return func(c *Callers) { c.Update(directoryOf(identity.Identity{User: user, Groups: groups}, 0)) }
	}
	wait := func(age, duration time.Duration) func(*Callers) {
		return func(c *Callers) {
			c.Update(directoryOf(ada, age))
			time.Sleep(duration)
		}
	}
	for name, test := range map[string]struct {
		event func(*Callers)
		want  error
	}{
		"a group more":             {become("ada", append([]string{"sre"}, ada.Groups...)...), nil},
		"a group fewer":            {become("ada", "All"), errRevoked},
		"the address is another's": {become("bob", ada.Groups...), errRevoked},
		"the Secret is gone":       {func(c *Callers) { c.Update(identity.Directory{}) }, errStale},
		"59 minutes of silence":    {wait(0, 59*time.Minute), nil},
		"an hour of silence":       {wait(0, time.Hour), errStale},
		"an hour from the listing": {wait(50*time.Minute, 10*time.Minute), errStale},
		"a listing in the future":  {wait(-24*time.Hour, time.Hour), errStale},
		"a heartbeat":              {func(c *Callers) { wait(0, 50*time.Minute)(c); wait(0, 50*time.Minute)(c) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				callers := NewCallers()
				callers.Update(directoryOf(ada, 0))
				ctx, end := context.WithCancelCause(t.Context())
				defer end(nil)
				if _, _, err := callers.admit(ctx, laptop, end); err != nil {
					t.Fatal(err)
				}
				test.event(callers)
				synctest.Wait()
				if got := context.Cause(ctx); !errors.Is(got, test.want) || callers.IsFresh() == errors.Is(test.want, errStale) {
					t.Errorf("ended with %v, and fresh is %t", got, callers.IsFresh())
				}
			})
		})
	}
}

func TestANewLaptopWaitsForTheOperator(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		callers := NewCallers()
		callers.Update(identity.Directory{ListedAt: time.Now()})
		go func() {
			<-callers.asks
			time.Sleep(time.Second)
			callers.Update(directoryOf(ada, 0))
		}()
		if who, _, err := callers.admit(t.Context(), laptop, func(error) {}); who.User != "ada" {
			t.Errorf("got %+v, %v", who, err)
		}
	})
}

func TestAStrangerHasTheOperatorAskedOnceAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		callers, asks := NewCallers(), 0
		callers.Update(identity.Directory{ListedAt: time.Now()})
		for until := time.Now().Add(3 * time.Minute); time.Now().Before(until); time.Sleep(time.Second) {
			if _, _, err := callers.admit(t.Context(), laptop, nil); !errors.Is(err, errUnknown) {
				t.Fatal(err)
			}
			if len(callers.asks) > 0 {
				<-callers.asks
				asks++
			}
		}
		if asks != 3 {
			t.Errorf("asked %d times", asks)
		}
	})
}
