package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// ErrNotStored says that NetBird answered 200 and stored something else. It drops unknown groups and
// posture checks without a word, and on some databases loses a resource's groups.
var ErrNotStored = errors.New("NetBird did not store what it was sent, such as a group or a posture check")

// Outcome is what a change gave.
type Outcome struct {
	// Row is the object as NetBird has it, or nil after a delete.
	Row Row
	// Secret is a new key's plain text, which comes only once.
	Secret []byte
}

// Apply sends a change. A revocation waits for the limiter, ahead of all other writes. Any other
// change fails with netbird.ErrDeferred unless it can go at once.
func (s *Session) Apply(ctx context.Context, change Change) (Outcome, error) {
	outcome, err := s.apply(ctx, change)
	if err == nil {
		s.account.drift.forget(change)
	}
	return outcome, err
}

func (s *Session) apply(ctx context.Context, change Change) (Outcome, error) {
	priority := netbird.Background
	if change.Revokes() {
		priority = netbird.Urgent
	}
	ctx = netbird.WithPriority(ctx, priority)
	if change.After == nil {
		return Outcome{}, s.delete(ctx, change)
	}
	if key, issuing := change.After.(NewSetupKey); issuing {
		row, secret, err := s.CreateSetupKey(ctx, key.SetupKeyRequest)
		return Outcome{Row: row, Secret: secret}, err
	}
	row, err := s.save(ctx, change)
	if err == nil && !isStored(change.After, row) {
		s.Distrust(Groups, PostureChecks)
		err = fmt.Errorf("%s: %w", change, ErrNotStored)
	}
	return Outcome{Row: row}, err
}

func (s *Session) save(ctx context.Context, change Change) (Row, error) {
	id := change.ID()
	switch row := change.After.(type) {
	case Group:
		if change.DropResource != "" {
			return s.DropGroupResource(ctx, row, change.DropResource)
		}
		if len(change.AddPeers) > 0 {
			return s.AddGroupPeers(ctx, row, change.AddPeers)
		}
		return s.SaveGroup(ctx, id, row.Name)
	case Network:
		return s.SaveNetwork(ctx, id, row.NetworkSettings)
	case Router:
		return s.SaveRouter(ctx, change.NetworkID, id, row.RouterSettings)
	case Resource:
		return s.SaveResource(ctx, cmp.Or(change.MoveTo, change.NetworkID), id, row.ResourceSettings)
	case SetupKey:
		return s.SetSetupKeyGroups(ctx, row, row.AutoGroups)
	case Zone:
		return s.SaveZone(ctx, id, row.ZoneSettings)
	case Record:
		return s.SaveRecord(ctx, row.ZoneID, id, row.RecordSettings)
	case Policy:
		return s.SavePolicy(ctx, id, row.PolicySettings)
	case ProxyService:
		return s.SaveProxyService(ctx, id, row.Settings)
	default:
		return nil, fmt.Errorf("the operator cannot %s", change)
	}
}

func (s *Session) delete(ctx context.Context, change Change) error {
	switch row := change.Before.(type) {
	case Group:
		return s.DeleteGroup(ctx, row)
	case Network:
		return s.DeleteNetwork(ctx, row)
	case Router:
		return s.DeleteRouter(ctx, change.NetworkID, row.ID)
	case Resource:
		return s.DeleteResource(ctx, change.NetworkID, row)
	case SetupKey:
		return s.DeleteSetupKey(ctx, row)
	case Zone:
		return s.DeleteZone(ctx, row)
	case Record:
		return s.DeleteRecord(ctx, row)
	case Policy:
		return s.DeletePolicy(ctx, row)
	case Peer:
		return s.DeletePeer(ctx, row)
	case ProxyService:
		return s.DeleteProxyService(ctx, row)
	default:
		return fmt.Errorf("the operator cannot %s", change)
	}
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
