package why

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
)

// peerTarget is the peers that share an address or a name.
type peerTarget struct {
	*survey
	peers []account.Peer
	// name is the record that led to them, if one did.
	name string
}

func (p Port) asked() access.Ports {
	if p.Number == 0 {
		return nil
	}
	return access.Ports{{Protocol: v1alpha1.Protocol(cmp.Or(p.Protocol, corev1.ProtocolTCP)), Port: p.Number}}
}

// usable returns the peers that get traffic.
func usable(peers []account.Peer, except []string) []account.Peer {
	return slices.DeleteFunc(slices.Clone(peers), func(peer account.Peer) bool {
		return !peer.Connected || obstacle(peer) != "" || slices.Contains(except, peer.ID)
	})
}

func (s *survey) rulesOnPeer(peer account.Peer) access.Rules {
	return s.judge().RulesOnPeer(peer.Peer)
}

func (t *peerTarget) chain() ([]Link, []Path) {
	peer := slices.Concat(usable(t.peers, nil), t.peers)[0]
	links := []Link{Peers.is(OK, "the peer %s is connected", peer.Name).noting("whether it answers on the port is not tested")}
	if len(usable(t.peers, nil)) == 0 {
		links[0] = Peers.is(Broken, "the peer %s %s", peer.Name, cmp.Or(obstacle(peer), "is not connected")).fixedBy("run netbird up there")
	}
	policy, granting := gate{survey: t.survey, ports: t.Port.asked(), live: t.rulesOnPeer(peer)}.policyLink()
	if links = append(links, policy); t.name != "" {
		record, _ := t.storedRecord(t.name)
		links = append(links, t.storedZoneLink(record, []string{record.Content}), t.distributionOf(record, sourcesOf(granting)))
	}
	return nil, []Path{{Links: append(links, t.sourceLink(granting))}}
}
