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

// Change is a write to NetBird.
type Change struct {
	Action Action
	// Noun is the kind of NetBird object, and Name its name without a marker.
	Noun, Name, ID string
}

func (c Change) String() string { return fmt.Sprintf("%s %s (%s)", c.Action, c.subject(), c.ID) }

func (c Change) subject() string {
	name, _ := SplitMarker(c.Name)
	if name == "" {
		return c.Noun
	}
	return fmt.Sprintf("%s %q", c.Noun, name)
}

func (c Change) failed(err error) error {
	verb := map[Action]string{Created: "creating", Updated: "updating", Deleted: "deleting"}[c.Action]
	return fmt.Errorf("%s %s: %w", verb, c.subject(), err)
}

func saving(noun, name, id string) Change {
	if id == "" {
		return Change{Action: Created, Noun: noun, Name: name}
	}
	return Change{Action: Updated, Noun: noun, Name: name, ID: id}
}

// Revoking marks the requests made with the returned context as taking access away. They go first.
func Revoking(ctx context.Context) context.Context { return netbird.WithPriority(ctx, netbird.Urgent) }

// send makes one write. After a failure, the collections that it may have changed, or that it shows
// to be out of date, are read again before anyone uses them: that is why no create is blindly repeated.
func (s *Session) send(ctx context.Context, change Change, affects []Collection, request func(context.Context) error) error {
	if s.halted != nil {
		return s.halted
	}
	// A pass may give way before its first request. Once begun, it finishes ahead of those that have not.
	if !s.begun && netbird.PriorityOf(ctx) == netbird.Normal {
		ctx = netbird.WithPriority(ctx, netbird.Background)
	}
	s.watch(tokenTopic)
	err := request(ctx)
	class := netbird.ClassOf(err)
	if err == nil || (change.Action == Deleted && class == netbird.NotFound) {
		s.begun = true
		return nil
	}

	err = change.failed(err)
	switch class {
	case netbird.Rejected, netbird.InUse, netbird.Forbidden:
	case netbird.Deferred, netbird.RateLimited:
		s.halted = err
	case netbird.MissingReference:
		s.account.invalidate(append(affects, Groups)...)
	case netbird.NotFound, netbird.Conflict:
		s.account.invalidate(affects...)
	default:
		s.account.invalidate(affects...)
		// One 5xx may be about one object, and must not stop a revocation that follows it.
		if failure, ok := errors.AsType[*netbird.Error](err); s.failed || !ok || failure.Status < http.StatusInternalServerError {
			s.halted = err
		}
		s.failed = true
	}
	return err
}

// commit puts the result of a write in the view, and tells everyone else who read the old state.
func (s *Session) commit(change Change, store func() []wake.Topic) {
	s.account.mu.Lock()
	changed := store()
	s.account.mu.Unlock()
	s.account.options.Hub.Publish(wake.Routine, s.watcher, changed...)
	if s.report != nil {
		s.report(change)
	}
}

// write is a create or an update of one row.
type write[T Row] struct {
	change  Change
	affects []Collection
	into    *table[T]
	request func(context.Context) (T, error)
	// networkID is set for a network's child.
	networkID string
}

func (w write[T]) run(ctx context.Context, s *Session) (saved T, err error) {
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
	change := Change{Action: Deleted, Noun: r.noun, Name: r.name, ID: r.id}
	err := s.send(ctx, change, r.affects, func(ctx context.Context) error { return r.request(ctx, r.id) })
	if err == nil {
		s.commit(change, func() []wake.Topic { return r.drop(r.id) })
	}
	return err
}
