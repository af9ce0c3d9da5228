package testenv

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// Baseline holds objects that must stay as they are: each one's content, by id.
type Baseline map[string]string

// BaselineOf notes every object in the account. What an object merely lists of others, such as
// a group's members or a zone's records, is left out: those are noted in their own right.
func BaselineOf(account netbirdserver.Account) Baseline {
	b := Baseline{}
	for _, group := range account.Groups {
		b.note(group.ID, netbirdserver.Group{Name: group.Name})
	}
	for _, key := range account.SetupKeys {
		key.UsedTimes = 0
		b.note(key.ID, key)
	}
	for _, network := range account.Networks {
		b.note(network.ID, netbirdserver.Network{Name: network.Name, Description: network.Description})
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

func (b Baseline) note(id string, content ...any) {
	encoded, _ := json.Marshal(content) // these types hold nothing that JSON refuses
	b[id] = fmt.Sprintf("%T %s", content[0], encoded)
}

// IDs returns the set of their ids.
func (b Baseline) IDs() map[string]bool {
	ids := map[string]bool{}
	for id := range b {
		ids[id] = true
	}
	return ids
}

// Violations lists the objects that have changed or gone, and the writes that were aimed at one, even in vain.
func (b Baseline) Violations(account netbirdserver.Account, requests faultproxy.Requests) (violations []string) {
	now := BaselineOf(account)
	for id, before := range b {
		if now[id] != before {
			violations = append(violations, fmt.Sprintf("%s became %q", before, now[id]))
		}
	}
	for _, write := range requests.Writes() {
		if target, found := b[path.Base(write.Path)]; found {
			violations = append(violations, fmt.Sprintf("%s was aimed at %s", write, target))
		}
	}
	return violations
}

// ExpectForeignUntouched also fails on a write that was aimed at a foreign object in vain.
func (e *Env) ExpectForeignUntouched() {
	GinkgoHelper()
	Expect(e.Foreign.Violations(e.Account(), e.Proxy.Requests())).To(BeEmpty())
}

// Managed notes the objects that are not foreign, so that they can be compared later.
func (e *Env) Managed() Baseline {
	GinkgoHelper()
	managed := BaselineOf(e.Account())
	for id := range e.Foreign {
		delete(managed, id)
	}
	return managed
}

// KeyIDs lists the keys that are not foreign.
func (e *Env) KeyIDs() (ids []string) {
	GinkgoHelper()
	for _, key := range e.Account().SetupKeys {
		if e.Foreign[key.ID] == "" {
			ids = append(ids, key.ID)
		}
	}
	return ids
}

// StableIDs are the ids that must outlive a cluster: all but those of keys, peers and records.
func (e *Env) StableIDs() map[string]bool {
	GinkgoHelper()
	account := e.Account()
	account.SetupKeys, account.Peers = nil, nil
	for i := range account.Zones {
		account.Zones[i].Records = nil
	}
	return BaselineOf(account).IDs()
}
