// Package plan turns what was observed into what must change, for each kind. It makes no request
// and reads no clock.
//
// A plan goes as far as the ids at hand allow. Its caller applies it and plans again, until no
// change is left. Where NetBird could not be read, a plan holds only what takes access away.
package plan

import (
	"errors"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

type Input struct {
	Settings *Settings
	Kinds    Kinds
	Account  *account.Snapshot
	Cluster  Cluster
	// Unreadable are watched namespaces of which Cluster has at most what was last seen.
	Unreadable []string

	Now time.Time
	// StartedAt is when the pass began, and ChangedAt when the object's spec arrived.
	StartedAt, ChangedAt time.Time
	// Suspended includes a parent's suspension.
	Suspended bool
	// RevokeOnly leaves out all that does not take access away.
	RevokeOnly bool

	// IsClaimed says whether another object's pass has something in its Claims just now. It may be nil.
	IsClaimed func(claim string) bool

	// WasGranted is for a caller without the account: it says that what an object asks for is in force, and so needs
	// no permission that is merely absent. It may be nil.
	WasGranted func(Object) bool
	// History has the object's earlier writes and their failures.
	History problem.History
	// ChildErrors has the API server's answer to each write to a child in this pass.
	ChildErrors map[ChildKey]error
}

// Result is what must change, and what status should say if nothing does.
type Result struct {
	// Changes are in the order in which to send them, but that revocations go first.
	Changes []account.Change
	// Withheld says that a change was left out or narrowed.
	Withheld bool
	Children []ChildChange
	// Claims are DNS names, addresses and ids to adopt that were found free or ours. Nobody else may be planned on them until the changes are made.
	Claims []string

	// Rereads ask for listings ahead of the poll.
	Rereads []Reread
	// Invalidated collections contradict each other.
	Invalidated []account.Collection
	// NeedsLiveRead says that the plan stopped short, because it must not act on the cache's word.
	NeedsLiveRead bool

	Problems error
	Warnings []*problem.Problem
	// Refusals are what the plan puts in the status of another project's kind.
	Refusals []*problem.Problem
	// Reason and Message word Ready when there is no problem.
	Reason, Message string
	Notices         []Notice
	// RunAgainAt is when the plan will differ, and RevokeAt when it will take access away.
	RunAgainAt, RevokeAt time.Time
}

// Reread asks for a listing that begins after Since. All who ask share it, at a bounded rate.
type Reread struct {
	Collection account.Collection
	Since      time.Time
	// Awaited has the object planned again after it, even if it shows nothing new.
	Awaited bool
}

type Notice struct {
	*problem.Problem
	// OfChange, if set, is the key of a change. The Event comes once that has been made.
	OfChange string
}

func (r *Result) merge(part Result) {
	r.Changes, r.Children, r.Claims = append(r.Changes, part.Changes...), append(r.Children, part.Children...), append(r.Claims, part.Claims...)
	r.Rereads, r.Invalidated, r.Notices = append(r.Rereads, part.Rereads...), append(r.Invalidated, part.Invalidated...), append(r.Notices, part.Notices...)
	r.Warnings, r.Refusals = append(r.Warnings, part.Warnings...), append(r.Refusals, part.Refusals...)
	r.Withheld, r.NeedsLiveRead = r.Withheld || part.Withheld, r.NeedsLiveRead || part.NeedsLiveRead
	r.RunAgainAt, r.RevokeAt = Earliest(r.RunAgainAt, part.RunAgainAt), Earliest(r.RevokeAt, part.RevokeAt)
	if part.Problems != nil {
		r.Problems = errors.Join(r.Problems, part.Problems)
	}
	if part.Reason != "" {
		r.Reason, r.Message = part.Reason, part.Message
	}
}

// Earliest takes a zero time for never.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
