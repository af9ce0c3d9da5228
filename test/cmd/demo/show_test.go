package main

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	nb "github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

func TestAccessShowsOnlyWhatIsEnabled(t *testing.T) {
	toWeb := nb.Rule{
		Enabled: true, Action: "accept", Sources: nb.IDs{"1"}, DestinationResource: &nb.ResourceRef{ID: "2"},
		Protocol: "tcp", PortRanges: []nb.PortRange{{Start: 443, End: 443}, {Start: 8000, End: 8010}},
	}
	toWithdrawn := toWeb
	toWithdrawn.DestinationResource = &nb.ResourceRef{ID: "3"}
	account := nb.Account{
		Groups: []nb.Group{{ID: "1", Name: "devs"}},
		Resources: []nb.Resource{
			{ID: "2", Name: "web", Address: "10.96.0.7/32", Enabled: true},
			{ID: "3", Name: "withdrawn", Address: "10.96.0.8/32"},
		},
		Zones: []nb.Zone{{Records: []nb.Record{{Name: "web.example.internal", Content: "10.96.0.7"}}}},
		Policies: []nb.Policy{
			{Name: "open", Enabled: true, Rules: []nb.Rule{toWeb}},
			{Name: "disabled", Rules: []nb.Rule{toWeb}},
			{Name: "idle", Enabled: true, Rules: []nb.Rule{toWithdrawn}},
		},
	}

	var table strings.Builder
	writeAccess(&table, account.Canonical())
	_, rows, _ := strings.Cut(table.String(), "\n")
	NewWithT(t).Expect(rows).To(Equal("devs\tweb.example.internal, 10.96.0.7/32\ttcp 443, 8000-8010\topen\n"))
}
