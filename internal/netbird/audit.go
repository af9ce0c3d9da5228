package netbird

import (
	"context"
	"time"
)

// AuditEvent says who did something to an object, and not what changed.
type AuditEvent struct {
	ID string `json:"id"`
	// Code is such as policy.update.
	Code        string    `json:"activity_code"`
	TargetID    string    `json:"target_id"`
	At          time.Time `json:"timestamp"`
	InitiatorID string    `json:"initiator_id"`
	Name        string    `json:"initiator_name"`
	// Email is empty for a service user.
	Email string `json:"initiator_email"`
	Meta  struct {
		Name string `json:"name"`
	} `json:"meta"`
}

func (e AuditEvent) Identity() string { return e.ID }

// AuditLog returns up to 10,000 events. The server ignores paging and filters, so this is costly.
func (c *Client) AuditLog(ctx context.Context) ([]AuditEvent, error) {
	return list[AuditEvent](ctx, c, "/events/audit")
}
