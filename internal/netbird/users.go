package netbird

import "context"

// User is a person or a service user.
type User struct {
	ID string `json:"id"`
	// Email is empty for a service user, and where the identity provider gives none.
	Email           string `json:"email"`
	Blocked         bool   `json:"is_blocked"`
	PendingApproval bool   `json:"pending_approval"`
	// AutoGroups are the person's own groups, which their peers need not have.
	AutoGroups IDs `json:"auto_groups"`
	// IsCurrent marks the token's user.
	IsCurrent bool `json:"is_current"`
}

// Identity returns the id.
func (u User) Identity() string { return u.ID }

// Users lists the account's users.
func (c *Client) Users(ctx context.Context) ([]User, error) { return list[User](ctx, c, "/users") }
