package export

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
)

const dashboard = `
groups: [{id: all, name: All}, {id: g1, name: "Dev team: EU"}, {id: g2, name: printers}]
networks: [{id: n1, name: Head Office, resources: [r1]}, {id: n2, name: Lab, resources: [r2]}]
resources:
  - {id: r1, name: "Printer #1", address: 192.0.2.1/32, enabled: true, groups: [{id: g2}]}
  - {id: r2, name: bench, address: lab.example.com, enabled: true}
setupKeys: [{id: k1, name: laptops, key: ABCDE****}]
policies:
  - {id: p1, name: print, enabled: ENABLED, rules: [{enabled: true, action: ACTION, protocol: tcp, PORTS, SOURCE, destinations: [{id: g2}]}]}
  - {id: p2, name: lab, enabled: true, rules: [{enabled: true, action: accept, protocol: all, sources: [{id: all}], destinationResource: {id: r2, type: domain}}]}
`

func TestExport(t *testing.T) {
	const printing, lab = "Dev team: EU to 192.0.2.1 on [631/TCP]", "All to lab.example.com on [all ports]"
	for name, test := range map[string]struct {
		edits                  []string
		network, access, noted string
	}{
		"the account":       {access: lab + "; " + printing},
		"one network":       {network: "Head Office", access: printing},
		"a network's id":    {network: "n2", access: lab},
		"a range of ports":  {edits: []string{"PORTS", "port_ranges: [{start: 9100, end: 9102}]"}, network: "n1", access: "Dev team: EU to 192.0.2.1 on [9100-9102/TCP]"},
		"a policy to drop":  {edits: []string{"ACTION", "drop"}, access: lab, noted: `policy "print" (p1) is left out`},
		"a disabled policy": {edits: []string{"ENABLED", "false"}, access: lab, noted: `policy "print" (p1) is left out`},
		"a peer as source":  {edits: []string{"SOURCE", "sourceResource: {id: x, type: peer}"}, access: lab, noted: `policy "print" (p1) is left out`},
	} {
		t.Run(name, func(t *testing.T) {
			edits := append(test.edits, "ENABLED", "true", "ACTION", "accept", "PORTS", "ports: ['631']", "SOURCE", "sources: [{id: g1}]")
			contents := account.Contents{}
			if err := yaml.Unmarshal([]byte(strings.NewReplacer(edits...).Replace(dashboard)), &contents); err != nil {
				t.Fatal(err)
			}
			exported, err := Export(simulate.View(&simulate.NetBird{Contents: contents}, account.Options{}, Collections...).Snapshot(), "vpn", test.network)
			if err != nil {
				t.Fatal(err)
			}
			var text strings.Builder
			err = exported.List().WriteYAML(&text)
			p, in := previewtest.New(), previewtest.Read(text.String())
			if err := errors.Join(err, in.Err(), p.Declare(in.Objects), p.Settle()); err != nil {
				t.Fatal(err)
			}
			var access []string
			for _, entry := range audit.List(p).Entries {
				if entry.TargetKind == audit.ToResource {
					access = append(access, fmt.Sprintf("%s to %s on %s", entry.Source, entry.Addresses[0], entry.Ports))
				}
			}
			if got := strings.Join(access, "; "); got != test.access || !strings.Contains(text.String(), "netbird.io/adopt") || strings.Contains(text.String(), "ABCDE") {
				t.Errorf("want %s, got %s from:\n%s", test.access, got, &text)
			}
			if notes := strings.Join(exported.Notes(), "\n"); !strings.Contains(notes, test.noted) {
				t.Errorf("want %q in:\n%s", test.noted, notes)
			}
		})
	}
}
