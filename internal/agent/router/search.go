package router

import (
	"time"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

const (
	// The client can hear of a revocation after the agent has, and meanwhile let in a peer that no table has had. So the search is repeated for a while.
	searchFor, searchPeriod = 10 * time.Second, time.Second
	maxDoubts               = 8192
)

// search decides when the open connections are gone through, and which of them are over.
type search struct {
	// dueAt is zero while there is no search.
	dueAt, until time.Time
	// earlier are the rules that have been replaced during the search: the first, and the last.
	earlier []*table.Rules
	// doubts have, for each connection that was in doubt when a table took something away, that table's NarrowedAt.
	doubts map[tuple]int64
	// doubting says that such a table has come since the last round.
	doubting bool
}

func (s *search) begin(now time.Time) { s.dueAt, s.until = now, now.Add(searchFor) }

func (s *search) isDue(now time.Time) bool { return !s.dueAt.IsZero() && !now.Before(s.dueAt) }

func (s *search) tableChanged(last *table.Rules, next *table.Table, now time.Time) {
	if !last.OnlyAdds(next) {
		s.earlier = append(s.earlier[:min(len(s.earlier), 1)], last.Replaced())
		s.begin(now)
	}
	if s.doubting = s.doubting || next.NarrowedAt != last.NarrowedAt; s.doubting || len(s.doubts) > 0 && next.ListedAt != last.ListedAt {
		s.dueAt = now
	}
}

// round returns what judges each open connection, and what to call once all have been.
func (s *search) round(rules *table.Rules, now time.Time) (judge func(tuple) table.Cause, done func()) {
	doubts := map[tuple]int64{}
	judge = func(c tuple) table.Cause {
		since, doubted := s.doubts[c]
		if cause := rules.Ends(c.flow(), now, s.earlier...); cause != "" {
			return cause
		}
		_, _, granted := rules.Granting(c.flow(), now)
		switch {
		case granted:
		case doubted && since <= rules.ListedAt:
			return table.Revoked
		case doubted:
			doubts[c] = since
		case s.doubting && len(doubts) < maxDoubts && rules.InDoubt(c.flow(), now, s.earlier...):
			doubts[c] = rules.NarrowedAt
		}
		return ""
	}
	return judge, func() {
		if s.doubts, s.doubting, s.dueAt = doubts, false, now.Add(searchPeriod); now.After(s.until) {
			s.dueAt, s.earlier = time.Time{}, nil
		}
	}
}
