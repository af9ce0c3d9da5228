package decoy

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	nb "github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
)

// Bystanders are objects that must stay as they are: each one's content, by id.
type Bystanders map[string]string

// Note takes every object in the account as a bystander. What an object merely lists of others, such as
// a group's members or a zone's records, is left out: those are noted in their own right.
func Note(account nb.Account) Bystanders {
	b := Bystanders{}
	for _, group := range account.Groups {
		b.note(group.ID, nb.Group{Name: group.Name})
	}
	for _, key := range account.SetupKeys {
		key.UsedTimes = 0
		b.note(key.ID, key)
	}
	for _, network := range account.Networks {
		b.note(network.ID, nb.Network{Name: network.Name, Description: network.Description})
	}
	for _, router := range account.Routers {
		b.note(router.ID, router, router.NetworkID)
	}
	for _, resource := range account.Resources {
		slices.Sort(resource.Groups)
		b.note(resource.ID, resource, resource.NetworkID)
	}
	for _, zone := range account.Zones {
		for _, record := range zone.Records {
			b.note(record.ID, record)
		}
		zone.Records = nil
		b.note(zone.ID, zone)
	}
	for _, policy := range account.Policies {
		b.note(policy.ID, policy)
	}
	for _, check := range account.PostureChecks {
		b.note(check.ID, check)
	}
	for _, peer := range account.Peers {
		peer.LastSeen = time.Time{}
		slices.Sort(peer.Groups)
		b.note(peer.ID, peer)
	}
	return b
}

func (b Bystanders) note(id string, content ...any) {
	encoded, _ := json.Marshal(content) // these types hold nothing that JSON refuses
	b[id] = fmt.Sprintf("%T %s", content[0], encoded)
}

// IDs returns the set of their ids.
func (b Bystanders) IDs() map[string]bool {
	ids := map[string]bool{}
	for id := range b {
		ids[id] = true
	}
	return ids
}

// Harm lists the bystanders that have changed or gone, and the writes that were aimed at one, even in vain.
func (b Bystanders) Harm(account nb.Account, requests faultproxy.Requests) (harm []string) {
	now := Note(account)
	for id, before := range b {
		if now[id] != before {
			harm = append(harm, fmt.Sprintf("%s became %q", before, now[id]))
		}
	}
	for _, write := range requests.Writes() {
		if target, found := b[path.Base(write.Path)]; found {
			harm = append(harm, fmt.Sprintf("%s was aimed at %s", write, target))
		}
	}
	return harm
}
