package audit

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
)

// Filter picks entries. What is empty picks all.
type Filter struct {
	// Namespace is also that of a target that names none. A target has every way to it listed, from any namespace.
	Namespace     string
	AllNamespaces bool
	// Groups are names or ids. Any of them will do.
	Groups []string
	// Person is an e-mail address.
	Person string
	// Target is one that why takes, or the name of a resource, a peer or a group in NetBird.
	Target string
}

// Apply keeps what a source has through All too, and fails on a group, a person or a target that does not exist.
func (f Filter) Apply(p *preview.Preview) (Report, error) {
	picks, err := f.sourcePicks(p.View())
	if picks = append(picks, func(e Entry) bool { return !e.hollow }); err != nil {
		return Report{}, err
	}
	if f.Target != "" {
		ways, err := selectTarget(p, f.Target, f.Namespace)
		if err != nil {
			return Report{}, err
		}
		picks = append(picks, ways.has)
	}
	report := Report{NetBirdRead: p.HasAccount(), Entries: []Entry{}}
	for _, e := range List(p).Entries {
		switch {
		case slices.ContainsFunc(picks, func(pick func(Entry) bool) bool { return !pick(e) }):
		case f.AllNamespaces, f.Target != "", e.Namespace == f.Namespace, slices.Contains(e.holders, f.Namespace):
			report.Entries = append(report.Entries, e)
		default:
			report.More++
		}
	}
	return report, nil
}

func (f Filter) sourcePicks(view *account.Snapshot) (picks []func(Entry) bool, _ error) {
	var groupIDs []string
	for _, text := range f.Groups {
		group, err := view.GroupCalled(text)
		if err != nil {
			return nil, err
		}
		if groupIDs = append(groupIDs, group.ID); group.IsPersons() {
			groupIDs = append(groupIDs, group.Title())
		}
	}
	if len(groupIDs) > 0 {
		picks = append(picks, func(e Entry) bool { return e.admits(groupIDs, groupIDs, true) })
	}
	if f.Person != "" {
		person, peers, err := view.Person(f.Person)
		if err != nil {
			return nil, err
		}
		// Policies go by each peer's groups, and a sign-in by the person's.
		ofPeers := []string{account.PersonPrefix + account.CleanEmail(person.Email)}
		for _, peer := range peers {
			ofPeers = append(append(ofPeers, peer.ID), peer.Groups...)
		}
		picks = append(picks, func(e Entry) bool {
			return e.SourceKind == FromInternet || !person.Blocked && e.admits(ofPeers, person.AutoGroups, len(peers) > 0)
		})
	}
	return picks, nil
}

func (e Entry) admits(ofPeers, ofPeople []string, hasPeer bool) bool {
	switch e.SourceKind {
	case FromGroup, FromPeer, FromPerson:
		return slices.Contains(ofPeers, e.sourceID) || hasPeer && e.isEveryPeer()
	case FromPeople:
		return slices.Contains(ofPeople, e.sourceID)
	default:
		return e.SourceKind == FromEveryUser || e.SourceKind == FromInternet
	}
}
