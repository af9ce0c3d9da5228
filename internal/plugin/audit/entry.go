// Package audit lists who reaches what, and compares two such lists.
package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

type SourceKind string

const (
	FromGroup SourceKind = "group"
	FromPeer  SourceKind = "peer"
	// FromPerson is all the devices of one user.
	FromPerson SourceKind = "person"
	// FromPeople are the people of a group, who sign in from anywhere.
	FromPeople    SourceKind = "people"
	FromEveryUser SourceKind = "every user"
	// FromSecret is whoever has a password, a PIN or a header that was set in the dashboard.
	FromSecret   SourceKind = "secret"
	FromInternet SourceKind = "internet"
	FromPods     SourceKind = "pods"
)

type TargetKind string

const (
	ToService      TargetKind = "Service"
	ToResource     TargetKind = "resource"
	ToClusterProxy TargetKind = "ClusterProxy"
	ToGroup        TargetKind = "group"
	ToPeer         TargetKind = "peer"
	ToRoute        TargetKind = "route"
	ToEgress       TargetKind = "egress"
	// ToHost is a hostname of an ingress controller that the source reaches as a whole.
	ToHost TargetKind = "host"
	// ToLookups is a domain and the server that answers for it, and ToTraffic all that a router's existing peers are sent.
	ToLookups      TargetKind = "lookups"
	ToTraffic      TargetKind = "traffic"
	ToReverseProxy TargetKind = "ReverseProxy"
)

// Entry is what one rule gives one source on one target.
type Entry struct {
	SourceKind SourceKind `json:"sourceKind"`
	Source     string     `json:"source"`
	TargetKind TargetKind `json:"targetKind"`
	Target     string     `json:"target"`
	// Namespace is empty for a target that this cluster does not declare.
	Namespace string `json:"namespace,omitempty"`
	// Addresses are the target's addresses and DNS names.
	Addresses []string   `json:"addresses,omitempty"`
	Ports     []string   `json:"ports"`
	Until     *time.Time `json:"until,omitempty"`
	// Overdue says that Until has passed, and that the rule is still in NetBird or not known to be gone.
	Overdue       bool     `json:"overdue,omitempty"`
	PostureChecks []string `json:"postureChecks,omitempty"`
	// EveryHost marks an ingress controller, which serves all of its hosts to whoever reaches it.
	EveryHost bool `json:"everyHost,omitempty"`
	// Drops marks a rule that refuses the ports.
	Drops  bool   `json:"drops,omitempty"`
	Policy string `json:"policy"`

	ports access.Ports
	// sourceID and targetID stay the same when a group is renamed.
	sourceID, targetID string
	// targetIDs are those of the resources, the peer or the group that it leads to.
	targetIDs []string
	// routes are the resources' addresses, in their network.
	routes    []address.Address
	networkID string
	// holders are the namespaces that have a peer among the target's.
	holders []string
	// origins are the declared objects that make the rule and its target.
	origins []simulate.Key
	// unknownPorts says that the Service is made up, and unknownLimits that a namespace among the origins is, or a route's Gateway.
	unknownPorts, unknownLimits bool
	// hollow marks the peers of a group that has only resources.
	hollow bool
}

// Origins returns the declared objects that make the rule and its target.
func (e Entry) Origins() []simulate.Key { return e.origins }

func (e Entry) Opens(port v1alpha1.Port) bool { return len(e.ports.Common(access.Ports{port})) > 0 }

func (e Entry) on(ports access.Ports) Entry {
	e.ports = ports.Merged()
	e.Ports = e.ports.Strings()
	if i := slices.Index(e.Ports, fmt.Sprint(preview.UnknownPort, "/TCP")); e.unknownPorts && i >= 0 {
		e.Ports[i] = preview.UnknownPorts
	}
	return e
}

func compareEntries(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.TargetKind, b.TargetKind), cmp.Compare(a.targetID, b.targetID), cmp.Compare(a.Source, b.Source),
		cmp.Compare(a.SourceKind, b.SourceKind), cmp.Compare(a.sourceID, b.sourceID), cmp.Compare(a.terms(plain), b.terms(plain)), cmp.Compare(a.Policy, b.Policy))
}

// joined has one entry for the rules that differ only in their ports, such as those of each protocol and each IP family.
func joined(entries []Entry) (result []Entry) {
	slices.SortStableFunc(entries, compareEntries)
	for _, entry := range entries {
		if last := len(result) - 1; last >= 0 && compareEntries(result[last], entry) == 0 && result[last].Drops == entry.Drops {
			result[last] = result[last].on(slices.Concat(result[last].ports, entry.ports))
			both := &result[last]
			both.Addresses, both.targetIDs = plan.Sorted(slices.Concat(both.Addresses, entry.Addresses)), plan.Sorted(slices.Concat(both.targetIDs, entry.targetIDs))
			both.routes, both.origins = slices.Concat(both.routes, entry.routes), slices.Concat(both.origins, entry.origins)
		} else {
			result = append(result, entry)
		}
	}
	return result
}

// Style marks up a name, which somebody else chose, and a target.
type Style struct{ Name, Target func(string) string }

// plain is for a terminal.
var plain = Style{Name: func(name string) string { return "`" + name + "`" }, Target: func(target string) string { return target }}

func (e Entry) who(style Style) string {
	switch e.SourceKind {
	case FromGroup:
		return style.Name(e.Source)
	case FromPeer:
		return "the peer " + style.Name(e.Source)
	case FromPerson:
		return "the person " + style.Name(e.Source)
	case FromPeople:
		return "whoever signs in as a member of " + style.Name(e.Source)
	case FromPods:
		return style.Target(e.Source)
	default:
		return e.Source
	}
}

func (e Entry) what(style Style) string {
	switch e.TargetKind {
	case ToGroup:
		return "the peers of " + style.Name(e.Target)
	case ToPeer:
		return "the peer " + style.Name(e.Target)
	case ToClusterProxy:
		return "the Kubernetes API through " + style.Target(e.Target)
	case ToHost:
		return "the host " + style.Target(e.Target)
	case ToLookups:
		return "the answers for " + style.Target(e.Target)
	case ToTraffic:
		return "the traffic to the network of " + style.Target(e.Target)
	case ToReverseProxy:
		return "the public side of the reverse proxy " + style.Target(e.Target)
	default:
		if e.EveryHost {
			return "every host behind " + style.Target(e.Target)
		}
		return style.Target(e.Target)
	}
}

func (e Entry) until() string {
	switch {
	case e.Until == nil:
		return ""
	case e.Until.Second() != 0:
		return e.Until.UTC().Format("2006-01-02 15:04:05 UTC")
	default:
		return e.Until.UTC().Format("2006-01-02 15:04 UTC")
	}
}

const overdueMark = " (overdue)"

func (e Entry) terms(style Style) (text string) {
	if e.Until != nil {
		text = " until " + e.until()
	}
	if e.Overdue {
		text += overdueMark
	}
	if len(e.PostureChecks) > 0 {
		text += " if the peer passes " + strings.Join(plan.Each(e.PostureChecks, style.Name), " and ")
	}
	return text
}
