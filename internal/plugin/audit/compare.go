package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
)

type Effect string

const (
	Gains Effect = "gains"
	Loses Effect = "loses"
	// Narrows is access that stays, but ends sooner or needs another posture check. Its entry has the new terms.
	Narrows Effect = "narrows"
	Joins   Effect = "joins"
	Leaves  Effect = "leaves"
)

// Change is one difference in access. For Joins and Leaves, the source is the member and the target is the group.
type Change struct {
	Effect Effect `json:"effect"`
	Entry
	// Except are the ports that a change to all ports leaves as they were.
	Except []string `json:"except,omitempty"`
	// Public, Everyone and EveryPort mark the gains that deserve a second look.
	Public    bool   `json:"public,omitempty"`
	Everyone  bool   `json:"everyone,omitempty"`
	EveryPort bool   `json:"everyPort,omitempty"`
	Text      string `json:"text"`
}

// Flags names what makes a change stand out.
func (c Change) Flags() (flags []string) {
	for i, set := range []bool{c.Public, c.Everyone, c.EveryPort} {
		if set {
			flags = append(flags, []string{"PUBLIC", "EVERYONE", "EVERY PORT"}[i])
		}
	}
	return flags
}

// Words says the change as a reviewer would.
func (c Change) Words(style Style) string {
	ports := strings.Join(c.Ports, ", ")
	if len(c.Except) > 0 {
		ports += " but " + strings.Join(c.Except, ", ")
	}
	reach := c.what(style) + " on " + ports
	switch {
	case c.Effect == Joins, c.Effect == Leaves:
		return style.Target(c.Source) + " " + string(c.Effect) + " the group " + style.Name(c.Target)
	case c.Drops && c.Effect == Gains:
		return c.who(style) + " is now dropped at " + reach + c.terms(style)
	case c.Drops:
		return c.who(style) + " is no longer dropped at " + reach
	case c.Effect == Narrows:
		return c.who(style) + " keeps " + reach + " only" + c.terms(style)
	case c.Effect == Loses:
		return c.who(style) + " loses " + reach
	default:
		return c.who(style) + " gains " + reach + c.terms(style)
	}
}

func (e Entry) isEveryPeer() bool { return e.SourceKind == FromGroup && e.Source == netbird.AllGroup }

// includes says whether all of another entry's source is in this one's.
func (e Entry) includes(other Entry) bool {
	switch {
	case e.SourceKind == other.SourceKind && e.sourceID == other.sourceID, e.SourceKind == FromInternet:
		return true
	case e.SourceKind == FromEveryUser:
		return other.SourceKind == FromPeople
	default:
		return e.isEveryPeer() && (other.SourceKind == FromGroup || other.SourceKind == FromPeer)
	}
}

// outlasts says whether this entry's terms hold whenever another's do.
func (e Entry) outlasts(other Entry) bool {
	return (e.Until == nil || other.Until != nil && !e.Until.Before(*other.Until)) &&
		!slices.ContainsFunc(e.PostureChecks, func(check string) bool { return !slices.Contains(other.PostureChecks, check) })
}

type targetKey struct {
	kind  TargetKind
	id    string
	drops bool
}

func (e Entry) targetKey() targetKey {
	return targetKey{e.TargetKind, cmp.Or(e.targetID, e.Target), e.Drops}
}

func byTarget(entries []Entry) map[targetKey][]Entry {
	sorted := map[targetKey][]Entry{}
	for _, entry := range entries {
		sorted[entry.targetKey()] = append(sorted[entry.targetKey()], entry)
	}
	return sorted
}

// beyond returns what an entry gives and none of the others does, and the ports that they do give.
func beyond(effect Effect, entry Entry, others []Entry) Change {
	var given access.Ports
	for _, other := range others {
		if other.includes(entry) && other.outlasts(entry) {
			given = append(given, other.ports...)
		}
	}
	change := Change{Effect: effect, Entry: entry.on(entry.ports.Without(given))}
	if change.ports.AreAll() {
		change.Except = given.Merged().Strings()
	}
	return change
}

// Compare goes by effect: a rule that gives what another gave already is no change. Those that stand out come first.
func Compare(before, after State) []Change {
	was, now := byTarget(before.Entries), byTarget(after.Entries)
	var changes []Change
	for _, entry := range after.Entries {
		gain := beyond(Gains, entry, was[entry.targetKey()])
		if !entry.Drops {
			gain.Public = entry.TargetKind == ToRoute && entry.SourceKind != FromGroup
			gain.Everyone = entry.isEveryPeer() || entry.SourceKind == FromInternet || entry.SourceKind == FromEveryUser
			gain.EveryPort = entry.ports.HaveEveryPort()
		}
		changes = append(changes, gain)
	}
	for _, entry := range before.Entries {
		changes = append(changes, losses(entry, now[entry.targetKey()])...)
	}
	changes = slices.DeleteFunc(changes, func(change Change) bool { return len(change.ports) == 0 })
	changes = slices.Concat(changes, moves(Joins, after.Memberships, before.Memberships), moves(Leaves, before.Memberships, after.Memberships))
	return inReviewOrder(changes)
}

func losses(entry Entry, now []Entry) (changes []Change) {
	loss := beyond(Loses, entry, now)
	for _, kept := range now {
		if common := loss.ports.Common(kept.ports); kept.includes(entry) && !kept.outlasts(entry) && len(common) > 0 {
			narrowed := Change{Effect: Narrows, Entry: entry.on(common)}
			narrowed.Until, narrowed.PostureChecks, narrowed.Policy = kept.Until, kept.PostureChecks, kept.Policy
			if loss.Entry = loss.on(loss.ports.Without(common)); loss.ports.AreAll() {
				loss.Except = append(loss.Except, common.Strings()...)
			}
			changes = append(changes, narrowed)
		}
	}
	return append(changes, loss)
}

func moves(effect Effect, these, others []Membership) (changes []Change) {
	known := map[[2]string]bool{}
	for _, other := range others {
		known[[2]string{other.Member, other.groupID}] = true
	}
	for _, each := range these {
		if !known[[2]string{each.Member, each.groupID}] {
			changes = append(changes, Change{Effect: effect, Everyone: effect == Joins && each.Group == netbird.AllGroup, Entry: Entry{
				Source: each.Member, TargetKind: ToGroup, Target: each.Group, Ports: []string{},
			}})
		}
	}
	return changes
}

func inReviewOrder(changes []Change) []Change {
	said := map[string]bool{}
	distinct := []Change{}
	for _, change := range changes {
		if change.Text = change.Words(plain); !said[change.Text] {
			said[change.Text], distinct = true, append(distinct, change)
		}
	}
	order := []Effect{Gains, Joins, Narrows, Loses, Leaves}
	slices.SortStableFunc(distinct, func(a, b Change) int {
		return cmp.Or(cmp.Compare(len(b.Flags()), len(a.Flags())), cmp.Compare(slices.Index(order, a.Effect), slices.Index(order, b.Effect)), cmp.Compare(a.Text, b.Text))
	})
	return distinct
}
