package router

import (
	"context"
	"encoding/json"
	"io"
	"net/netip"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// Each peer has its own allowance, so that one's flood does not hide the others.
const (
	loggedPerSecond, loggedBurst = 50, 500
	maxOpenLogged                = 16384
	maxWaitingLines              = 4096
)

// line is the documented format of the log.
type line struct {
	Time time.Time `json:"time"`
	// Event is open, end or dropped.
	Event string `json:"event"`

	Person      string     `json:"person,omitempty"`
	Peer        string     `json:"peer,omitempty"`
	Device      string     `json:"device,omitempty"`
	Source      netip.Addr `json:"source,omitzero"`
	SourcePort  uint16     `json:"sourcePort,omitempty"`
	Resource    string     `json:"resource,omitempty"`
	Policy      string     `json:"policy,omitempty"`
	Destination netip.Addr `json:"destination,omitzero"`
	Port        uint16     `json:"port,omitempty"`
	Protocol    string     `json:"protocol,omitempty"`

	SeenAs netip.AddrPort `json:"seenAs,omitzero"`

	Opened        time.Time   `json:"opened,omitzero"`
	BytesSent     *uint64     `json:"bytesSent,omitempty"`
	BytesReceived *uint64     `json:"bytesReceived,omitempty"`
	EndedBy       table.Cause `json:"endedBy,omitempty"`

	Connections uint64 `json:"connections,omitempty"`
	Events      uint64 `json:"events,omitempty"`
}

// names are kept from a connection's start, since a table loses them with the access.
type names struct{ person, peer, device, resource, policy string }

func namesOf(rules *table.Rules, flow table.Flow, now time.Time) names {
	resource, grant, granted := rules.Granting(flow, now)
	if !granted {
		resource = rules.ResourceAt(flow.Destination)
	}
	peer := rules.PeerAt(flow.Source)
	return names{person: peer.Person, peer: peer.ID, device: peer.Device, resource: resource.Name, policy: grant.Policy}
}

type openConnection struct {
	connection
	names
	// openedAt is zero for one that is older than the log.
	openedAt, seenAt time.Time
}

func (c *openConnection) line(event string, now time.Time) line {
	protocol, named := map[table.Protocol]string{table.TCP: "TCP", table.UDP: "UDP", table.ICMP: "ICMP"}[c.protocol]
	if !named {
		protocol = strconv.Itoa(int(c.protocol))
	}
	return line{
		Time: now.UTC(), Event: event, Person: c.person, Peer: c.peer, Device: c.device, Source: c.source.Addr(), SourcePort: c.source.Port(),
		Resource: c.resource, Policy: c.policy, Destination: c.destination.Addr(), Port: c.destination.Port(), Protocol: protocol, SeenAs: c.seenAs,
	}
}

type allowance struct {
	*rate.Limiter
	dropped uint64
}

// connectionLog turns what the kernel tells into lines. None of its methods waits for the reader.
type connectionLog struct {
	rules func() *table.Rules
	lines chan *line

	mu         sync.Mutex
	open       map[tuple]*openConnection
	allowances map[netip.Addr]*allowance
	// droppedConnections lack a line or both. Of lostEvents, which the kernel had no room for, unsaid are not in a line yet.
	droppedConnections, lostEvents, unsaid uint64
}

func newConnectionLog(rules func() *table.Rules) *connectionLog {
	return &connectionLog{rules: rules, lines: make(chan *line, maxWaitingLines), open: map[tuple]*openConnection{}, allowances: map[netip.Addr]*allowance{}}
}

func (l *connectionLog) write(ctx context.Context, to io.Writer) {
	for encoder := json.NewEncoder(to); ctx.Err() == nil || len(l.lines) > 0; {
		select {
		case next := <-l.lines:
			// There is nowhere else to say it.
			_ = encoder.Encode(next)
		case <-ctx.Done():
		}
	}
}

func (l *connectionLog) send(next line) (sent bool) {
	select {
	case l.lines <- &next:
		return true
	default:
		return false
	}
}

func (l *connectionLog) allowanceOf(source netip.Addr) *allowance {
	if l.allowances[source] == nil {
		l.allowances[source] = &allowance{Limiter: rate.NewLimiter(loggedPerSecond, loggedBurst)}
	}
	return l.allowances[source]
}

func (l *connectionLog) drop(source netip.Addr) {
	l.allowanceOf(source).dropped++
	l.droppedConnections++
}

func (l *connectionLog) opened(c connection, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open[c.tuple] != nil && !l.open[c.tuple].openedAt.IsZero() {
		// The end of the last one with these ports was lost.
		l.end(l.open[c.tuple].connection, "", now)
	}
	if len(l.open) >= maxOpenLogged || !l.allowanceOf(c.source.Addr()).AllowN(now, 1) {
		l.drop(c.source.Addr())
		return
	}
	entry := &openConnection{connection: c, names: namesOf(l.rules(), c.flow(), now), openedAt: now, seenAt: now}
	if l.send(entry.line("open", now)) {
		l.open[c.tuple] = entry
	} else {
		l.drop(c.source.Addr())
	}
}

func (l *connectionLog) has(c tuple) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.open[c] != nil
}

// ended takes a cause if it was the agent that ended it.
func (l *connectionLog) ended(c connection, cause table.Cause, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.end(c, cause, now)
}

func (l *connectionLog) end(c connection, cause table.Cause, now time.Time) {
	entry := l.open[c.tuple]
	if entry == nil {
		return
	}
	delete(l.open, c.tuple)
	l.name(entry, now)
	last := entry.line("end", now)
	last.Opened, last.EndedBy = entry.openedAt.UTC(), cause
	if last.BytesSent, last.BytesReceived = new(max(c.sent, entry.sent)), new(max(c.received, entry.received)); !l.send(last) {
		l.drop(c.source.Addr())
	}
}

// name fills in a peer or a policy that was newer than the table.
func (l *connectionLog) name(entry *openConnection, now time.Time) {
	if entry.policy == "" {
		if later := namesOf(l.rules(), entry.flow(), now); later.policy != "" || entry.peer == "" && later.peer != "" {
			entry.names = later
		}
	}
}

// listed notes a connection that the kernel has. With adopt, one that is older than the log will get its last line.
func (l *connectionLog) listed(c connection, adopt bool, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open[c.tuple] == nil && adopt && len(l.open) < maxOpenLogged {
		l.open[c.tuple] = &openConnection{}
	}
	if entry := l.open[c.tuple]; entry != nil {
		entry.connection, entry.seenAt = c, now
		l.name(entry, now)
	}
}

// endUnlisted ends those that a listing did not have. The kernel tells nothing of a connection that is older than the log.
func (l *connectionLog) endUnlisted(listedAt, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, entry := range l.open {
		if entry.seenAt.Before(listedAt) {
			l.end(entry.connection, "", now)
		}
	}
}

func (l *connectionLog) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open = map[tuple]*openConnection{}
}

func (l *connectionLog) lost(events uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lostEvents, l.unsaid = l.lostEvents+events, l.unsaid+events
}

// sayDropped gives a line for each peer that has had connections dropped since the last.
func (l *connectionLog) sayDropped(now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for source, each := range l.allowances {
		peer := l.rules().PeerAt(source)
		if each.dropped > 0 && l.send(line{Time: now.UTC(), Event: "dropped", Person: peer.Person, Peer: peer.ID, Device: peer.Device, Source: source, Connections: each.dropped}) {
			each.dropped = 0
		}
		if each.dropped == 0 && each.TokensAt(now) >= loggedBurst {
			delete(l.allowances, source)
		}
	}
	if l.unsaid > 0 && l.send(line{Time: now.UTC(), Event: "dropped", Events: l.unsaid}) {
		l.unsaid = 0
	}
}

func (l *connectionLog) dropped() (connections, events uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.droppedConnections, l.lostEvents
}
