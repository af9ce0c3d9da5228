package why

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
)

// asker is one source: a peer, or any peer that is in all of some groups. The zero value is anybody.
type asker struct {
	name   string
	groups []access.Group
	// peer has no id unless the question is about one.
	peer   account.Peer
	person *account.User
	// mistake says why NetBird has no such group.
	mistake string
}

func (s *survey) askers(found destination) ([]asker, error) {
	var texts []string
	for _, text := range s.Groups {
		if text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	s.Groups = texts
	egress, isEgress := found.(*egressTarget)
	switch given := len(slices.DeleteFunc([]string{strings.Join(texts, ""), s.Peer, s.Person}, func(text string) bool { return text == "" })); {
	case given > 1:
		return nil, errors.New("give one of --group, --peer and --person")
	case isEgress && given > 0:
		return nil, errors.New("a NetworkEgress is for the cluster's pods, so leave out --group, --peer and --person")
	case isEgress:
		return []asker{egress.asker()}, nil
	case given == 0:
		return []asker{{}}, nil
	case len(texts) > 0:
		return s.groupAskers(), nil
	case s.account == nil:
		return nil, errors.New("--peer and --person need NetBird, which was not read: set " + remote.TokenVariable + " to a token that works")
	case s.Peer != "":
		return s.peerAskers()
	default:
		return s.personAskers()
	}
}

// groupAskers has each group alone, and all together where a peer is in all, since one group may have the policy and another the zone.
func (s *survey) groupAskers() (askers []asker) {
	together := asker{name: strings.Join(s.Groups, " and ")}
	for _, text := range s.Groups {
		one := asker{name: text, groups: []access.Group{s.groups.Lookup(text)}}
		if s.account != nil {
			group, err := s.account.GroupCalled(text)
			if one.groups[0] = (access.Group{Name: cmp.Or(group.Name, text), ID: group.ID}); err != nil {
				one.mistake = err.Error()
			}
		}
		askers, together.groups = append(askers, one), append(together.groups, one.groups...)
	}
	if len(askers) > 1 && (s.account == nil || len(s.peersIn(together.groups...)) > 0) {
		askers = append(askers, together)
	}
	return askers
}

func (s *survey) peersIn(groups ...access.Group) []account.Peer {
	return slices.DeleteFunc(s.account.Peers().All(), func(peer account.Peer) bool {
		return slices.ContainsFunc(groups, func(group access.Group) bool {
			return group.Name != netbird.AllGroup && !slices.Contains(peer.Groups, group.ID)
		})
	})
}

func (s *survey) askerOf(peer account.Peer) asker {
	groups := append(access.GroupsWith(s.judge().Names, peer.Groups), access.Group{Name: netbird.AllGroup})
	return asker{name: "the peer " + cmp.Or(peer.Name, peer.ID), groups: groups, peer: peer}
}

func (s *survey) peerAskers() ([]asker, error) {
	peers := slices.DeleteFunc(s.account.Peers().All(), func(peer account.Peer) bool { return peer.ID != s.Peer && !strings.EqualFold(peer.Name, s.Peer) })
	if host, err := address.Parse(s.Peer); err == nil && len(peers) == 0 {
		peers = s.account.PeersAt(host)
	}
	if len(peers) != 1 {
		return nil, fmt.Errorf("NetBird has %d peers called %q: give one's address or id", len(peers), s.Peer)
	}
	return []asker{s.askerOf(peers[0])}, nil
}

// personAskers go by each peer's groups, which need not be the person's.
func (s *survey) personAskers() (askers []asker, err error) {
	person, peers, err := s.account.Person(s.Person)
	for _, peer := range peers {
		one := s.askerOf(peer)
		one.name, one.person = one.name+" of "+person.Email, &person
		askers = append(askers, one)
	}
	if len(peers) == 0 {
		askers = []asker{{name: person.Email, person: &person, groups: append(access.GroupsWith(s.judge().Names, person.AutoGroups), access.Group{Name: netbird.AllGroup})}}
	}
	return askers, err
}

// obstacle says why a peer gets no traffic, even when it is online.
func obstacle(peer account.Peer) string {
	switch {
	case peer.ApprovalRequired:
		return "waits for approval"
	case peer.LoginExpired:
		return "must log in again"
	default:
		return ""
	}
}

// sourceLink checks that there is a peer to use the access. Without a source in the question, one that a grant names will do.
func (s *survey) sourceLink(granting []access.Grant) Link {
	a := s.asker
	switch {
	case a.person != nil && (a.person.Blocked || a.person.PendingApproval):
		return Source.is(Broken, "%s is blocked, or waits for approval", a.person.Email).fixedBy("an administrator can change that in the dashboard")
	case a.peer.ID != "" && (obstacle(a.peer) != "" || !a.peer.Connected):
		return Source.is(Broken, "%s %s", a.name, cmp.Or(obstacle(a.peer), "is not connected")).fixedBy("run netbird up there, and look at the peer in the dashboard")
	case a.peer.ID != "":
		return Source.is(OK, "%s is connected, and in %s", a.name, access.Names(a.groups[:len(a.groups)-1]))
	case a.person != nil:
		return Source.is(Broken, "%s has no peer", a.name).fixedBy("have them install NetBird and run netbird up")
	case a.mistake != "":
		return Source.is(Skipped, "there is no such group")
	case len(a.groups) > 0:
		return s.membersLink(a.groups...)
	}
	var links []Link
	for _, grant := range granting {
		for _, group := range grant.From {
			links = append(links, s.membersLink(group))
		}
		if grant.FromPeer != "" {
			links = append(links, Source.is(OK, "a policy names the peer %s", grant.FromPeer))
		}
	}
	if len(links) == 0 {
		return Source.is(Skipped, "nobody is let in")
	}
	return slices.MinFunc(links, func(a, b Link) int { return cmp.Compare(a.State.rank(), b.State.rank()) })
}

func (s *survey) membersLink(groups ...access.Group) Link {
	called := access.Names(groups)
	empty := Source.is(Broken, "no peer is in %s", called).
		fixedBy("add a peer to the group, in the dashboard or with a SetupKey. Policies go by a peer's groups, which need not be its owner's")
	if s.account == nil {
		source, policy := s.reportedSource(groups[0])
		switch {
		case policy == nil || len(groups) > 1:
			return Source.is(Unchecked, "no AccessPolicy's status shows whether a peer is in %s: %s", called, giveToken)
		case source.HasPeers:
			return Source.is(OK, "%s has peers", called).ifStale(s.staleness(policy))
		default:
			return empty.ifStale(s.staleness(policy))
		}
	}
	peers := s.peersIn(groups...)
	able := slices.DeleteFunc(slices.Clone(peers), func(peer account.Peer) bool { return obstacle(peer) != "" })
	switch {
	case len(peers) == 0:
		return empty
	case len(able) == 0:
		return Source.is(Broken, "every peer in %s is shut out: %s %s", called, peers[0].Name, obstacle(peers[0])).fixedBy("look at the peers in the dashboard")
	default:
		return Source.is(OK, "%s has peers: %d of %d connected", called, len(usable(able, nil)), len(peers))
	}
}

// reportedSource prefers the word of a policy whose status is current.
func (s *survey) reportedSource(group access.Group) (found v1alpha1.SourceStatus, by *v1alpha1.AccessPolicy) {
	for _, policy := range s.policies.Items {
		for _, source := range policy.Status.Sources {
			if (by == nil || s.staleness(by) != "") && (group.Is(access.Group{Name: source.Name, ID: source.ID}) == access.Yes || group.Name == source.ID) {
				found, by = source, policy
			}
		}
	}
	return found, by
}
