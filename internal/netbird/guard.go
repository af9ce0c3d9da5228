package netbird

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
)

const (
	// identifyPatience is how long requests wait for the account's id before another way is tried.
	identifyPatience = time.Second
	// identifyAgainAfter spaces the attempts while no account is remembered, and so nothing depends on them.
	identifyAgainAfter = time.Minute
)

// AccountGuard decides which account a token may be of. With another's, everything would seem to be gone.
type AccountGuard interface {
	// Remembers says whether there is an account to compare with.
	Remembers() bool
	// Recognize returns the remembered account that has one of these groups, or none.
	Recognize(groups []Group) (id string)
	// Check returns why the account must not be used.
	Check(id string) error
	// Moved is called when one account has taken the place of another.
	Moved()
}

type guardedAccount struct {
	AccountGuard
	flights singleflight.Group

	mu sync.Mutex
	// accepted is the last account that passed.
	accepted string
	latest   tokenState
}

type tokenState struct {
	token, accountID string
	passed           bool
	// triedAt and failure are those of the last attempt that gave no id.
	triedAt time.Time
	failure error
}

// Guard has each token's account checked before its first request. Call it before any request.
func (c *Client) Guard(guard AccountGuard) { c.guarded = &guardedAccount{AccountGuard: guard} }

// AccountID returns the account that the replies so far are from. It is empty without a guard, and while that is not known.
func (c *Client) AccountID() string {
	if c.guarded == nil {
		return ""
	}
	c.guarded.mu.Lock()
	defer c.guarded.mu.Unlock()
	return c.guarded.accepted
}

func (g *guardedAccount) update(token string, change func(*tokenState)) tokenState {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.latest.token != token {
		g.latest = tokenState{token: token}
	}
	change(&g.latest)
	return g.latest
}

// recentRefusal spares asking twice for what the token's role may not read.
func (g *guardedAccount) recentRefusal() error {
	if g == nil {
		return nil
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if ClassOf(g.latest.failure) == Forbidden && time.Since(g.latest.triedAt) < identifyAgainAfter {
		return g.latest.failure
	}
	return nil
}

func (c *Client) admit(ctx context.Context, token string) error {
	g := c.guarded
	if g == nil {
		return nil
	}
	state := g.update(token, func(*tokenState) {})
	if state.passed {
		return nil
	}
	id := state.accountID
	if id == "" {
		var err error
		remembers := g.Remembers()
		if remembers || time.Since(state.triedAt) > identifyAgainAfter {
			id, err = c.identify(ctx, token, remembers)
		}
		if id == "" && remembers {
			return err
		}
	}
	if id != "" {
		if err := g.Check(id); err != nil {
			return &Error{Class: OtherAccount, Message: err.Error()}
		}
	}
	var moved bool
	g.update(token, func(state *tokenState) {
		moved, g.accepted, state.accountID, state.passed = g.accepted != "" && g.accepted != id, id, cmp.Or(id, state.accountID), id != ""
	})
	if moved {
		g.Moved()
	}
	return nil
}

// identify returns the token's account. If it is needed and NetBird does not tell in time, a known group shows it too,
// so that one call which fails holds up no revocation.
func (c *Client) identify(ctx context.Context, token string, needed bool) (string, error) {
	g, shared := c.guarded, WithPriority(context.WithoutCancel(ctx), Normal)
	answer := g.flights.DoChan(token, func() (any, error) {
		// Another flight may have ended since the caller looked.
		known := g.update(token, func(*tokenState) {})
		if known.accountID != "" {
			return known.accountID, nil
		}
		if !needed && known.failure != nil && time.Since(known.triedAt) < identifyAgainAfter {
			return "", known.failure
		}
		var id string
		accounts, err := listWith[accountReply](shared, c, call{route: accountsRoute, token: token})
		if err == nil && len(accounts) != 1 {
			err = c.unreadable(call{method: http.MethodGet, route: accountsRoute}, errOddReply)
		} else if err == nil {
			id = accounts[0].ID
		}
		g.update(token, func(state *tokenState) {
			state.accountID, state.triedAt, state.failure = cmp.Or(id, state.accountID), time.Now(), err
		})
		return id, err
	})
	var result singleflight.Result
	select {
	case result = <-answer:
		if failure, _ := errors.AsType[*Error](result.Err); failure == nil || failure.Status == 0 || failure.Class != Unavailable && failure.Class != Forbidden {
			return result.Val.(string), result.Err
		}
	case <-time.After(identifyPatience):
		g.update(token, func(state *tokenState) { state.triedAt = time.Now() })
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if !needed {
		return "", result.Err
	}
	if id := c.recognize(shared, token); id != "" || result.Err != nil {
		return id, result.Err
	}
	select {
	case result = <-answer:
		return result.Val.(string), result.Err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func (c *Client) recognize(ctx context.Context, token string) string {
	id, _, _ := c.guarded.flights.Do(token+groupsRoute, func() (any, error) {
		groups, err := listWith[Group](ctx, c, call{route: groupsRoute, token: token})
		return c.guarded.Recognize(groups), err
	})
	return id.(string)
}
