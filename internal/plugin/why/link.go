package why

import (
	"fmt"
	"slices"
)

// LinkName names one of the things that must all hold for a peer to reach a target.
type LinkName string

// The links, in the order of the chain. NetBird appears only when a token was given and did not work.
const (
	NetBird       LinkName = "netbird"
	Operator      LinkName = "operator"
	Route         LinkName = "route"
	Egress        LinkName = "egress"
	Nameserver    LinkName = "nameserver"
	Proxy         LinkName = "proxy"
	Service       LinkName = "service"
	Endpoints     LinkName = "endpoints"
	Resource      LinkName = "resource"
	Router        LinkName = "router"
	Peers         LinkName = "peers"
	NetworkPolicy LinkName = "netpolicy"
	Answer        LinkName = "answer"
	Resolver      LinkName = "resolver"
	Policy        LinkName = "policy"
	Zone          LinkName = "zone"
	Distribution  LinkName = "distribution"
	Source        LinkName = "source"
	Overlap       LinkName = "overlap"
)

type State string

const (
	OK State = "ok"
	// Skipped is a link that is not needed, or that another link's break leaves nothing to say about.
	Skipped State = "skipped"
	// Unchecked is a link that there is no evidence on.
	Unchecked State = "unchecked"
	// Suspect is a link that looks broken, on evidence that is not complete.
	Suspect State = "suspect"
	Broken  State = "broken"
)

var bestToWorst = []State{Skipped, OK, Unchecked, Suspect, Broken}

func (s State) rank() int { return slices.Index(bestToWorst, s) }

type Link struct {
	Name   LinkName `json:"name"`
	State  State    `json:"state"`
	Detail string   `json:"detail"`
	Fix    string   `json:"fix,omitempty"`
	Notes  []string `json:"notes,omitempty"`
}

func (n LinkName) is(state State, format string, args ...any) Link {
	return Link{Name: n, State: state, Detail: fmt.Sprintf(format, args...)}
}

func (l Link) fixedBy(format string, args ...any) Link {
	l.Fix = fmt.Sprintf(format, args...)
	return l
}

// noting skips empty notes.
func (l Link) noting(notes ...string) Link {
	for _, note := range notes {
		if note != "" && !slices.Contains(l.Notes, note) {
			l.Notes = append(l.Notes, note)
		}
	}
	return l
}

// ifStale weakens a finding that rests on a status which may be out of date.
func (l Link) ifStale(staleness string) Link {
	switch {
	case staleness == "":
		return l
	case l.State == Broken:
		l.State = Suspect
	case l.State == OK:
		l.State = Unchecked
	}
	return l.noting(staleness)
}

func worst(links []Link) State {
	state := OK
	for _, link := range links {
		if link.State.rank() > state.rank() {
			state = link.State
		}
	}
	return state
}
