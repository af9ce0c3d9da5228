package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

type Action string

const (
	Created Action = "Created"
	Updated Action = "Updated"
	Deleted Action = "Deleted"
)

// Write is a request that changed NetBird, as people are told of it.
type Write struct {
	Action Action
	// Noun is the kind of NetBird object, and Name its name without a marker.
	Noun, Name, ID string
}

func (w Write) String() string { return fmt.Sprintf("%s %s (%s)", w.Action, w.subject(), w.ID) }

func (w Write) subject() string {
	name, _ := SplitMarker(w.Name)
	if name == "" {
		return w.Noun
	}
	return fmt.Sprintf("%s %q", w.Noun, name)
}

func (w Write) failed(err error) error {
	verb := map[Action]string{Created: "creating", Updated: "updating", Deleted: "deleting"}[w.Action]
	return fmt.Errorf("%s %s: %w", verb, w.subject(), err)
}

func writeOf(change Change) Write {
	write := Write{Action: Updated, ID: change.ID()}
	switch write.Noun, write.Name = describeRow(change.row()); {
	case change.Before == nil:
		write.Action = Created
	case change.After == nil:
		write.Action = Deleted
	}
	return write
}

// collectionsOf returns those that a failed change may have altered, or shows to be out of date.
func collectionsOf(change Change) []Collection {
	switch change.row().(type) {
	case Group:
		if change.editsPeers() {
			return []Collection{Groups, Peers}
		}
		return []Collection{Groups}
	case Network:
		return []Collection{Networks}
	case Router:
		return []Collection{Routers, Networks}
	case Resource:
		return []Collection{Resources, Networks}
	case SetupKey, NewSetupKey:
		return []Collection{SetupKeys}
	case Zone, Record:
		return []Collection{Zones}
	case Policy:
		return []Collection{Policies}
	case Peer:
		return []Collection{Peers}
	case ProxyToken:
		return []Collection{ProxyTokens}
	case NameserverGroup:
		return []Collection{NameserverGroups}
	default:
		return []Collection{ProxyServices, ProxyDomains}
	}
}

// send makes one write. After a failure, its collections are read again before anyone uses them: that is why no
// create is blindly repeated. An object that NetBird itself says is gone counts as deleted.
func (s *Session) send(ctx context.Context, change Change) (Outcome, error) {
	if s.halted != nil {
		return Outcome{}, s.halted
	}
	s.watch(tokenTopic)
	outcome, err := s.account.server.Write(ctx, change)
	class := netbird.ClassOf(err)
	if err == nil || (change.After == nil && class == netbird.NotFound) {
		return outcome, nil
	}

	err = writeOf(change).failed(err)
	affects := collectionsOf(change)
	switch class {
	case netbird.Rejected, netbird.InUse, netbird.Forbidden, netbird.Deferred:
	case netbird.RateLimited:
		s.halted = err
	case netbird.MissingReference:
		s.account.invalidate(append(affects, Groups)...)
	case netbird.NotFound, netbird.Conflict:
		s.account.invalidate(affects...)
	default:
		s.account.invalidate(affects...)
		// A 5xx may be about one object, so the first stops nothing, and none stops the revocations.
		failure, answered := errors.AsType[*netbird.Error](err)
		if !answered || failure.Status < http.StatusInternalServerError || s.failed && netbird.PriorityOf(ctx) != netbird.Urgent {
			s.halted = err
		}
		s.failed = true
	}
	return Outcome{}, err
}
