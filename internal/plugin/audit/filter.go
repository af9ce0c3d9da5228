package audit

import (
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

// Filter picks entries. What is empty picks all.
type Filter struct {
	Namespace string
	// Groups are names or ids. Any of them will do.
	Groups []string
	// Person is an e-mail address.
	Person string
	// Target is a name, with or without its namespace, an address or a DNS name.
	Target string
}

// Apply keeps what a source has through All too, and fails on a group or a person that NetBird lacks.
func (f Filter) Apply(state State, view *account.Snapshot) ([]Entry, error) {
	picks := []func(Entry) bool{
		func(e Entry) bool { return !e.hollow && (f.Namespace == "" || e.Namespace == f.Namespace) },
		func(e Entry) bool { return f.Target == "" || e.leadsTo(f.Target) },
	}
	var groupIDs []string
	for _, text := range f.Groups {
		group, err := view.GroupCalled(text)
		if err != nil {
			return nil, err
		}
		groupIDs = append(groupIDs, group.ID)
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
		var ofPeers []string
		for _, peer := range peers {
			ofPeers = append(append(ofPeers, peer.ID), peer.Groups...)
		}
		picks = append(picks, func(e Entry) bool {
			return e.SourceKind == FromInternet || !person.Blocked && e.admits(ofPeers, person.AutoGroups, len(peers) > 0)
		})
	}
	return slices.DeleteFunc(append([]Entry{}, state.Entries...), func(e Entry) bool {
		return slices.ContainsFunc(picks, func(pick func(Entry) bool) bool { return !pick(e) })
	}), nil
}

func (e Entry) admits(ofPeers, ofPeople []string, hasPeer bool) bool {
	switch e.SourceKind {
	case FromGroup, FromPeer:
		return slices.Contains(ofPeers, e.sourceID) || hasPeer && e.isEveryPeer()
	case FromPeople:
		return slices.Contains(ofPeople, e.sourceID)
	default:
		return e.SourceKind == FromEveryUser || e.SourceKind == FromInternet
	}
}

func (e Entry) leadsTo(target string) bool {
	asked, err := address.Parse(target)
	return e.Target == target || slices.ContainsFunc(e.aliases, func(alias string) bool { return strings.EqualFold(alias, target) }) ||
		err == nil && slices.ContainsFunc(e.Addresses, func(text string) bool {
			own, err := address.Parse(text)
			return err == nil && (own.Holds(asked) || asked.Holds(own))
		})
}
