package netbird

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"
)

type User struct {
	ID string `json:"id"`
	// Email is empty for a service user, and where the identity provider gives none.
	Email           string `json:"email"`
	Blocked         bool   `json:"is_blocked"`
	PendingApproval bool   `json:"pending_approval"`
	// AutoGroups are the person's own groups, which their peers need not have.
	AutoGroups IDs  `json:"auto_groups"`
	IsService  bool `json:"is_service_user"`
	// IsCurrent marks the token's user.
	IsCurrent bool `json:"is_current"`
	// Assumed marks one that a preview has made up, whose groups are not known.
	Assumed bool `json:"-"`
}

func (u User) Identity() string { return u.ID }

func (c *Client) Users(ctx context.Context) ([]User, error) { return list[User](ctx, c, "/users") }

type accessToken struct {
	ID       string    `json:"id"`
	Expires  time.Time `json:"expiration_date"`
	LastUsed time.Time `json:"last_used"`
}

func (t accessToken) Identity() string { return t.ID }

// TokenExpiry returns when the client's token ends. NetBird does not say which of a user's tokens a request has, so it is taken to be the one that was used last.
func (c *Client) TokenExpiry(ctx context.Context) (time.Time, error) {
	user, err := c.currentUser(ctx)
	if err != nil {
		return time.Time{}, err
	}
	tokens, err := listWith[accessToken](ctx, c, call{route: "/users/{id}/tokens", ids: []string{user.ID}})
	if err != nil || len(tokens) == 0 {
		return time.Time{}, err
	}
	return slices.MaxFunc(tokens, func(a, b accessToken) int {
		return cmp.Or(a.LastUsed.Compare(b.LastUsed), b.Expires.Compare(a.Expires))
	}).Expires, nil
}

// currentUser looks among the service users first, to whom NetBird refuses /users/current.
func (c *Client) currentUser(ctx context.Context) (User, error) {
	users, err := listWith[User](ctx, c, call{route: "/users", query: url.Values{"service_user": {"true"}}})
	if err != nil {
		return User{}, err
	}
	if i := slices.IndexFunc(users, func(user User) bool { return user.IsCurrent }); i >= 0 {
		return users[i], nil
	}
	return fetch[User](ctx, c, call{method: http.MethodGet, route: "/users/current"})
}
