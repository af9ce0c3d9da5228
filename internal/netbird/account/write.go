package account

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Action is what a write did.
type Action string

// The actions.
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

func saving(noun, name, id string) Write {
	if id == "" {
		return Write{Action: Created, Noun: noun, Name: name}
	}
	return Write{Action: Updated, Noun: noun, Name: name, ID: id}
}

// send makes one write. After a failure, the collections that it may have changed, or that it shows
// to be out of date, are read again before anyone uses them: that is why no create is blindly repeated.
func (s *Session) send(ctx context.Context, change Write, affects []Collection, request func(context.Context) error) error {
	if s.halted != nil {
		return s.halted
	}
	s.watch(tokenTopic)
	err := request(ctx)
	class := netbird.ClassOf(err)
	if err == nil || (change.Action == Deleted && class == netbird.NotFound) {
		return nil
	}

	err = change.failed(err)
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
	return err
}

// commit puts the result of a write in the view, and tells everyone else who read the old state.
func (s *Session) commit(change Write, store func() []wake.Topic) {
	s.account.mu.Lock()
	changed := store()
	s.account.mu.Unlock()
	s.account.options.Hub.Publish(wake.Routine, s.watcher, changed...)
	if s.report != nil {
		s.report(change)
	}
}

// upsert is a create or an update of one row.
type upsert[T Row] struct {
	change  Write
	affects []Collection
	into    *table[T]
	request func(context.Context) (T, error)
	// networkID is set for a network's child.
	networkID string
}

func (w upsert[T]) run(ctx context.Context, s *Session) (saved T, err error) {
	err = s.send(ctx, w.change, w.affects, func(ctx context.Context) (err error) {
		saved, err = w.request(ctx)
		return err
	})
	if err != nil {
		var none T
		return none, err
	}
	id := saved.Identity()
	w.change.ID = id
	s.watch(w.into.topic(withID(id)))
	s.commit(w.change, func() []wake.Topic {
		if w.networkID == "" {
			return w.into.put(saved)
		}
		return append(w.into.put(saved), s.account.children.put(Child{ID: id, NetworkID: w.networkID})...)
	})
	return saved, nil
}

// removal is the deletion of one object. One that NetBird itself says is gone counts as deleted.
type removal struct {
	noun, name, id string
	affects        []Collection
	request        func(ctx context.Context, id string) error
	drop           func(id string) []wake.Topic
}

func (r removal) run(ctx context.Context, s *Session) error {
	change := Write{Action: Deleted, Noun: r.noun, Name: r.name, ID: r.id}
	err := s.send(ctx, change, r.affects, func(ctx context.Context) error { return r.request(ctx, r.id) })
	if err == nil {
		s.commit(change, func() []wake.Topic { return r.drop(r.id) })
	}
	return err
}
