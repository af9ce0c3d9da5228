package netbirdsim

import (
	"cmp"
	"net/http"
	"net/netip"
	"time"
)

type enrollment struct {
	SetupKey       string   `json:"setup_key"`
	Hostname       string   `json:"hostname"`
	WireGuardKey   string   `json:"wg_key"`
	ExtraDNSLabels []string `json:"extra_dns_labels"`
}

type enrolledPeer struct {
	ID           string     `json:"id"`
	Name         string     `json:"name"`
	IP           netip.Addr `json:"ip"`
	DNSLabel     string     `json:"dns_label"`
	WireGuardKey string     `json:"wg_key"`
}

// enroll logs a known peer in again without looking at the setup key, or else adds a peer.
func (a *account) enroll(_ *call, request enrollment) (*enrolledPeer, *refusal) {
	p := a.peersByWireGuardKey[request.WireGuardKey]
	if p == nil {
		key := a.setupKeysBySecret[request.SetupKey]
		switch {
		case key == nil || key.state(a.now) != keyValid:
			return nil, refuse(http.StatusNotFound, "couldn't add peer: setup key is invalid")
		case len(request.ExtraDNSLabels) > 0 && !key.AllowExtraDNSLabels:
			return nil, refuse(http.StatusPreconditionFailed, "couldn't add peer: setup key doesn't allow extra DNS labels")
		case a.addresses.exhausted():
			return nil, internalError()
		}
		key.UsedTimes++
		key.LastUsed = a.now
		p = a.addPeer(request, key.AutoGroups, key.Ephemeral)
	}
	p.lastLogin = a.now
	return p.enrolled(), nil
}

func (p *peer) enrolled() *enrolledPeer {
	return &enrolledPeer{ID: p.id, Name: p.name, IP: p.ip, DNSLabel: p.label, WireGuardKey: p.wireGuardKey}
}

func (a *account) addPeer(request enrollment, groupIDs []string, ephemeral bool) *peer {
	p := &peer{
		id: newID(), hostname: request.Hostname, wireGuardKey: cmp.Or(request.WireGuardKey, newWireGuardKey()),
		extraLabels: request.ExtraDNSLabels, ephemeral: ephemeral, createdAt: a.now,
	}
	p.ip, p.ipv6 = a.addresses.take()
	a.namePeer(p, request.Hostname, p.ephemeral)
	a.peers.put(p.id, p)
	a.peersByWireGuardKey[p.wireGuardKey] = p
	a.addPeerToGroup(a.allGroup.id, p.id)
	for _, groupID := range groupIDs {
		a.addPeerToGroup(groupID, p.id)
	}
	a.markConnected(p, false)
	return p
}

type connectionState struct {
	ID        string `json:"id"`
	Connected bool   `json:"connected"`
}

func (a *account) setConnected(_ *call, state connectionState) (connectionState, *refusal) {
	p, refused := a.findPeer(state.ID)
	if refused == nil {
		a.markConnected(p, state.Connected)
	}
	return state, refused
}

// offlinePeer is an ephemeral peer that is removed at its deadline.
type offlinePeer struct {
	peer     *peer
	deadline time.Time
}

func (a *account) markConnected(p *peer, connected bool) {
	p.connected, p.lastSeen = connected, a.now
	switch {
	case connected:
		a.offlineEphemerals.remove(p.id)
	case p.ephemeral && !a.offlineEphemerals.has(p.id):
		a.offlineEphemerals.put(p.id, offlinePeer{peer: p, deadline: a.now.Add(a.ephemeralLifetime)})
	}
}

// removeLapsedPeers runs before each request, which no client can tell from a timer. All peers
// have one lifetime, so the table is in the order of their deadlines.
func (a *account) removeLapsedPeers() {
	for offline := range a.offlineEphemerals.all() {
		if a.now.Before(offline.deadline) {
			return
		}
		a.removePeer(offline.peer)
	}
}
