package audit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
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
	Public    bool `json:"public,omitempty"`
	Everyone  bool `json:"everyone,omitempty"`
	EveryPort bool `json:"everyPort,omitempty"`
	// In names the overlays that it is true of, if it is not of all.
	In   string `json:"in,omitempty"`
	Text string `json:"text"`

	// words are those of a setting.
	words Phrase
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
	if in := c.In; in != "" {
		c.In = ""
		return c.Words(style) + ", in " + style.Target(in)
	}
	if c.words != nil {
		return c.words(style)
	}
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
	case e.SourceKind == FromPods:
		return e.Source == everyPod && other.SourceKind == FromPods && !strings.HasPrefix(other.Source, "the addresses")
	case e.SourceKind == FromEveryUser:
		return other.SourceKind == FromPeople
	default:
		return e.isEveryPeer() && (other.SourceKind == FromGroup || other.SourceKind == FromPeer || other.SourceKind == FromPerson)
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

// index finds the entries that lead to all of another's target.
type index struct {
	byTarget  map[targetKey][]Entry
	byAddress map[address.Address][]Entry
	// ranges are those on a CIDR or a wildcard.
	ranges []Entry
}

func newIndex(entries []Entry) index {
	x := index{byTarget: map[targetKey][]Entry{}, byAddress: map[address.Address][]Entry{}}
	for _, entry := range entries {
		x.byTarget[entry.targetKey()] = append(x.byTarget[entry.targetKey()], entry)
		if slices.ContainsFunc(entry.routes, func(routed address.Address) bool { return !routed.IsHost() }) {
			x.ranges = append(x.ranges, entry)
		} else if len(entry.routes) > 0 {
			x.byAddress[entry.routes[0]] = append(x.byAddress[entry.routes[0]], entry)
		}
	}
	return x
}

// around returns those on the same target, and those on another with all of its addresses for which counts holds.
func (x index) around(entry Entry, counts func(other Entry) bool) []Entry {
	found := slices.Clone(x.byTarget[entry.targetKey()])
	if len(entry.routes) == 0 || simulate.Plain(entry.routes[0].String()) != entry.routes[0].String() {
		// Nothing is known to hold an address that is made up.
		return found
	}
	for _, other := range slices.Concat(x.byAddress[entry.routes[0]], x.ranges) {
		if other.Drops == entry.Drops && other.targetKey() != entry.targetKey() && counts(other) && !slices.ContainsFunc(entry.routes, func(own address.Address) bool {
			return !slices.ContainsFunc(other.routes, func(wider address.Address) bool { return wider.Holds(own) })
		}) {
			found = append(found, other)
		}
	}
	return found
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

// Compare goes by effect: a rule that gives what another gave already is no change, be it through All or a wider range.
// Doubtful are the gains that only such a rule hides, whose Namespace or Gateway is not known and may have refused it.
func Compare(before, after State) (changes, doubtful []Change) {
	was, now := newIndex(before.Entries), newIndex(after.Entries)
	for _, entry := range after.Entries {
		// The same address behind another router can be another machine, and a default route is not meant to lead to it.
		had := was.around(entry, func(other Entry) bool {
			return other.networkID == entry.networkID && !slices.ContainsFunc(other.routes, address.Address.IsDefaultRoute)
		})
		gain := beyond(Gains, entry, had)
		if !entry.Drops {
			gain.Public = entry.TargetKind == ToRoute && entry.SourceKind != FromGroup || entry.TargetKind == ToReverseProxy
			gain.Everyone = entry.isEveryPeer() || entry.SourceKind == FromInternet || entry.SourceKind == FromEveryUser
			gain.EveryPort = entry.ports.HaveEveryPort()
		}
		changes = append(changes, gain)
		sure := slices.DeleteFunc(had, func(other Entry) bool {
			return other.unknownLimits && (other.sourceID != entry.sourceID || other.SourceKind != entry.SourceKind || other.targetKey() != entry.targetKey())
		})
		if hidden := beyond(Gains, entry, sure); len(gain.ports) == 0 && len(hidden.ports) > 0 {
			doubtful = append(doubtful, hidden)
		}
	}
	for _, entry := range before.Entries {
		changes = append(changes, losses(entry, now.around(entry, func(Entry) bool { return true }))...)
	}
	changes = slices.DeleteFunc(changes, func(change Change) bool { return len(change.ports) == 0 })
	return slices.Concat(changes, moves(Joins, after.Memberships, before.Memberships), moves(Leaves, before.Memberships, after.Memberships)), InReviewOrder(doubtful)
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
				Source: each.Member, TargetKind: ToGroup, Target: each.Group, Ports: []string{}, origins: each.origins,
			}})
		}
	}
	return changes
}

// InReviewOrder words the changes, and has each once. Those that stand out come first.
func InReviewOrder(changes []Change) []Change {
	places := map[string]int{}
	distinct := []Change{}
	for _, change := range changes {
		change.Text = change.Words(plain)
		if i, said := places[change.Text]; said {
			distinct[i].origins = slices.Concat(distinct[i].origins, change.origins)
		} else {
			places[change.Text], distinct = len(distinct), append(distinct, change)
		}
	}
	order := []Effect{Gains, Widens, Redirects, Joins, Narrows, Restricts, Loses, Leaves}
	slices.SortStableFunc(distinct, func(a, b Change) int {
		return cmp.Or(cmp.Compare(len(b.Flags()), len(a.Flags())), cmp.Compare(slices.Index(order, a.Effect), slices.Index(order, b.Effect)), cmp.Compare(a.Text, b.Text))
	})
	return distinct
}
