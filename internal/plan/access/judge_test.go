package access

import (
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

var (
	all, devs, ops = Group{Name: "All", ID: "id-All"}, Group{Name: "devs", ID: "id-devs"}, Group{Name: "ops", ID: "id-ops"}

	https, dns = v1alpha1.Port{Port: 443}, v1alpha1.Port{Protocol: v1alpha1.ProtocolUDP, Port: 53}
	everyPort  = v1alpha1.Port{Protocol: v1alpha1.ProtocolAll}
)

func tcp(first, last int32) v1alpha1.Port { return v1alpha1.Port{Port: first, EndPort: last} }

func rule(from Group, ports ...v1alpha1.Port) Grant {
	return Grant{From: []Group{from}, Ports: ports, InForce: Yes}
}

func TestJudge(t *testing.T) {
	type grants = []Grant
	checked := Grant{From: []Group{devs}, Ports: Ports{https}, PostureChecks: []string{"managed"}, InForce: Yes}
	peer := Grant{FromPeer: "laptop", Ports: Ports{https}, InForce: Yes}
	for name, test := range map[string]struct {
		accepts, drops grants
		groups         []Group
		ports          Ports
		want           Certainty
		dropping       int
		closed         string
	}{
		"no rule":                   {want: No},
		"anybody, anywhere":         {accepts: grants{rule(devs, https)}, want: Yes},
		"another group":             {accepts: grants{rule(devs, https)}, groups: []Group{ops}, want: No},
		"one of the peer's groups":  {accepts: grants{rule(devs, https)}, groups: []Group{ops, devs}, want: Yes},
		"All holds every group":     {accepts: grants{rule(all, https)}, groups: []Group{ops}, want: Yes},
		"no group holds All":        {accepts: grants{rule(devs, https)}, groups: []Group{all}, want: No},
		"a namesake":                {accepts: grants{rule(Group{Name: "devs", ID: "other"}, https)}, groups: []Group{devs}, want: No},
		"an id against a name":      {accepts: grants{rule(Group{ID: "x"}, https)}, groups: []Group{{Name: "devs"}}, want: Maybe},
		"one of two ports":          {accepts: grants{rule(devs, https)}, ports: Ports{https, dns}, want: Yes, closed: "53/UDP"},
		"the other protocol":        {accepts: grants{rule(devs, tcp(53, 53))}, ports: Ports{dns}, want: No, closed: "53/UDP"},
		"the end of a range":        {accepts: grants{rule(devs, tcp(1, 443))}, ports: Ports{https}, want: Yes},
		"not in force":              {accepts: grants{rule(devs, https).AtMost(No, "expired")}, want: No},
		"perhaps in force":          {accepts: grants{rule(devs, https).AtMost(Maybe, "stale")}, want: Maybe},
		"a posture check":           {accepts: grants{checked}, want: Maybe},
		"with and without a check":  {accepts: grants{checked, rule(devs, https)}, want: Yes},
		"a peer is somebody":        {accepts: grants{peer}, want: Yes},
		"a peer is not a group":     {accepts: grants{peer}, groups: []Group{devs}, want: No},
		"the same is dropped":       {accepts: grants{rule(devs, https)}, drops: grants{rule(devs, https)}, want: Maybe, dropping: 1},
		"everybody is dropped":      {accepts: grants{rule(devs, https), peer}, drops: grants{rule(all, everyPort)}, want: Maybe, dropping: 1},
		"the peer is dropped":       {accepts: grants{peer}, drops: grants{peer}, want: Maybe, dropping: 1},
		"another group is dropped":  {accepts: grants{rule(devs, https)}, drops: grants{rule(ops, https)}, want: Yes},
		"the asked one is dropped":  {accepts: grants{rule(all, https)}, drops: grants{rule(ops, https)}, groups: []Group{ops}, want: Maybe, dropping: 1},
		"another port is dropped":   {accepts: grants{rule(devs, https)}, drops: grants{rule(devs, dns)}, want: Yes},
		"one asked port is dropped": {accepts: grants{rule(devs, everyPort)}, drops: grants{rule(devs, dns)}, ports: Ports{https, dns}, want: Yes, dropping: 1},
		"drops leave a gap":         {accepts: grants{rule(devs, tcp(1, 9))}, drops: grants{rule(devs, tcp(1, 4)), rule(devs, tcp(6, 9))}, want: Yes, dropping: 2},
		"drops leave no gap":        {accepts: grants{rule(devs, tcp(1, 9))}, drops: grants{rule(devs, tcp(1, 5)), rule(devs, tcp(6, 9))}, want: Maybe, dropping: 2},
		"only the checked is left":  {accepts: grants{rule(devs, dns), checked}, drops: grants{rule(devs, dns)}, want: Maybe, dropping: 1},
	} {
		answer := Rules{Accepts: test.accepts, Drops: test.drops}.Judge(Question{Groups: test.groups, Ports: test.ports})
		if answer.Reaches() != test.want || len(answer.Dropping) != test.dropping || answer.Closed.String() != test.closed {
			t.Errorf("%s: got %d from %+v; want %d, %d dropping, %q closed", name, answer.Reaches(), answer, test.want, test.dropping, test.closed)
		}
	}
}

func TestMembership(t *testing.T) {
	named := []Group{{Name: "devs"}}
	for name, test := range map[string]struct {
		membership Membership
		group      Group
		want       Certainty
	}{
		"joined":                {Membership{IDs: []string{devs.ID}}, devs, Yes},
		"requested, not joined": {Membership{Requested: []Group{devs}, Applied: true}, devs, No},
		"by name, applied":      {Membership{Requested: named, Applied: true}, named[0], Yes},
		"by name, not applied":  {Membership{Requested: named}, named[0], Maybe},
		"not in All":            {Membership{Requested: named, Applied: true}, Group{Name: "All"}, No},
	} {
		if got := test.membership.InAny([]Group{test.group}); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
