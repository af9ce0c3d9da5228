package netbird_test

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// homeOnly remembers the account home, which has the group g.
type homeOnly struct{ moves atomic.Int32 }

func (*homeOnly) Remembers() bool { return true }

func (*homeOnly) Recognize(groups []netbird.Group) string {
	if len(groups) == 1 && groups[0].ID == "g" {
		return "home"
	}
	return ""
}

func (*homeOnly) Check(id string) error {
	if id != "home" {
		return errors.New("not home")
	}
	return nil
}

func (g *homeOnly) Moved() { g.moves.Add(1) }

func TestNothingIsSentToAnotherAccount(t *testing.T) {
	for name, test := range map[string]struct {
		accounts http.HandlerFunc
		group    string
		want     netbird.Class
		writes   int32
	}{
		"the same":                           {accounts: answering(200, `[{"id":"home"}]`), writes: 2},
		"another":                            {accounts: answering(200, `[{"id":"away"}]`), group: "g", want: netbird.OtherAccount},
		"one that is known by its groups":    {accounts: answering(500, `{"message":"down","code":500}`), group: "g", writes: 2},
		"one that cannot be told from other": {accounts: answering(500, `{"message":"down","code":500}`), group: "x", want: netbird.Unavailable},
	} {
		t.Run(name, func(t *testing.T) {
			var writes atomic.Int32
			c := stubClient(t, func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.Method != http.MethodGet:
					writes.Add(1)
					answering(200, "{}")(w, r)
				case r.URL.Path == "/api/accounts":
					test.accounts(w, r)
				default:
					answering(200, `[{"id":"`+test.group+`"}]`)(w, r)
				}
			})
			guard := &homeOnly{}
			c.Guard(guard)
			for range 2 {
				wantClass(t, c.DeletePolicy(t.Context(), missingID), test.want)
			}
			wantEqual(t, writes.Load(), test.writes)
			wantEqual(t, guard.moves.Load(), 0)
		})
	}
}

func TestNothingIsSentPastTheFence(t *testing.T) {
	// The lease is lost before the request begins, or while it connects.
	for allowed := range int32(2) {
		var asked atomic.Int32
		url := startStub(t, func(http.ResponseWriter, *http.Request) { t.Errorf("a request came after %d checks", allowed) })
		c := newClient(url, stubToken, netbird.Options{Fence: func() error {
			if asked.Add(1) > allowed {
				return errors.New("no lease")
			}
			return nil
		}})
		wantClass(t, c.DeletePolicy(t.Context(), missingID), netbird.Unavailable)
	}
}

func TestTheTokenThatWasUsedLastIsTakenToBeOurs(t *testing.T) {
	for _, serviceUsers := range []string{`[{"id":"other"},{"id":"me","is_current":true}]`, `[{"id":"other"}]`} {
		c := stubClient(t, func(w http.ResponseWriter, r *http.Request) {
			answering(200, map[string]string{
				"/api/users": serviceUsers, "/api/users/current": `{"id":"me"}`,
				"/api/users/me/tokens": `[{"id":"unused","expiration_date":"2031-01-01T00:00:00Z"},
					{"id":"ours","expiration_date":"2030-06-01T00:00:00Z","last_used":"2030-01-02T00:00:00Z"},
					{"id":"old","expiration_date":"2030-02-01T00:00:00Z","last_used":"2030-01-01T00:00:00Z"}]`,
			}[r.URL.Path])(w, r)
		})
		wantEqual(t, must(c.TokenExpiry(t.Context())).Format(time.DateOnly), "2030-06-01")
	}
}
