package account

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// ErrNotStored says that NetBird answered 200 and stored something else. It drops unknown groups and
// posture checks without a word, and on some databases loses a resource's groups.
var ErrNotStored = errors.New("NetBird did not store what it was sent, such as a group or a posture check")

type Outcome struct {
	// Row is the object as NetBird has it, or nil after a delete.
	Row Row
	// Secret is a new key's plain text, which comes only once.
	Secret []byte
	// Write is zero unless NetBird was changed, as it can be with an error too.
	Write Write
	// DriftedAt is when a listing showed the edit, addition or deletion that the change has undone, or zero.
	DriftedAt time.Time
}

// Apply sends a change, and puts the reply in the view. A revocation waits for the limiter, ahead of all other
// writes. Any other change fails with netbird.ErrDeferred unless it can go at once.
func (s *Session) Apply(ctx context.Context, change Change) (Outcome, error) {
	priority := netbird.Background
	if change.Revokes() {
		priority = netbird.Urgent
	}
	outcome, err := s.send(netbird.WithPriority(ctx, priority), change)
	if err != nil {
		return Outcome{}, err
	}

	a := s.account
	outcome.Write, outcome.DriftedAt = writeOf(change), a.drift.undoneBy(change)
	var changed []wake.Topic
	a.mu.Lock()
	if change.After == nil {
		changed = a.dropRow(change.Before)
	} else {
		outcome.Row, changed = a.storeReply(change, outcome.Row, s.watch)
		outcome.Write.ID = outcome.Row.Identity()
	}
	a.mu.Unlock()
	a.options.Hub.Publish(wake.Routine, s.watcher, changed...)

	if change.editsPeers() {
		// The peers' rows are what shows it.
		s.Invalidate(Peers)
	}
	if !isStored(change.After, outcome.Row) {
		s.Invalidate(Groups, PostureChecks)
		return outcome, fmt.Errorf("%s: %w", change, ErrNotStored)
	}
	a.drift.forget(change)
	return outcome, nil
}

func isStored(sent, reply Row) bool {
	switch sent := sent.(type) {
	case Policy:
		return sent.Equal(reply.(Policy).PolicySettings)
	case Resource:
		return sent.Groups.Equal(reply.(Resource).Groups)
	case ProxyService:
		stored := reply.(ProxyService)
		return sent.hasGuardOf(stored) && sent.Groups().Equal(stored.Groups()) && sent.Settings.Enabled == stored.Settings.Enabled
	default:
		return true
	}
}

// Lock keeps other sessions from writing the change's row, or a group's members if it does.
func (s *Session) Lock(ctx context.Context, change Change) (unlock func(), err error) {
	var keys []string
	if id := change.ID(); id != "" {
		keys = append(keys, id)
	}
	if change.writesMembers() {
		// On MySQL and PostgreSQL, two such writes at once lose one's change, with status 200.
		keys = append(keys, "group members")
	}
	return s.account.locks.lock(ctx, keys)
}

func (c Change) writesMembers() bool {
	before, _ := c.Before.(Resource)
	after, _ := c.After.(Resource)
	_, savesGroup := c.After.(Group)
	return len(before.Groups)+len(after.Groups) > 0 || savesGroup && c.Before != nil
}

// IsOutdated says that someone has written a policy or a resource since the change was planned.
// Only those are written by more than one object.
func (s *Session) IsOutdated(change Change) bool {
	s.account.mu.RLock()
	defer s.account.mu.RUnlock()
	switch before := change.Before.(type) {
	case Policy:
		return !reflect.DeepEqual(s.account.policies.rows[before.ID], &before)
	case Resource:
		return !reflect.DeepEqual(s.account.resources.rows[before.ID], &before)
	default:
		return false
	}
}
