package testenv

import (
	"errors"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// AddGroup makes a group as a person would.
func (e *Env) AddGroup(name string) netbirdserver.Group {
	GinkgoHelper()
	return Must(e.NetBird.Groups().Create(e.Ctx, netbirdserver.Group{Name: name}))
}

// AddPostureCheck makes a check of the client's version.
func (e *Env) AddPostureCheck(name string) netbirdserver.PostureCheck {
	GinkgoHelper()
	checks := netbirdserver.Checks{NetBirdVersion: netbirdserver.VersionCheck{MinVersion: "0.60.0"}}
	return Must(e.NetBird.PostureChecks().Create(e.Ctx, netbirdserver.PostureCheck{Name: name, Checks: checks}))
}

// AddZone makes a zone for every peer.
func (e *Env) AddZone(name, domain string) netbirdserver.Zone {
	GinkgoHelper()
	zone := netbirdserver.Zone{Name: name, Domain: domain, Enabled: true, DistributionGroups: netbirdserver.IDs{e.GroupID("All")}}
	return Must(e.NetBird.Zones().Create(e.Ctx, zone))
}

// AddRecord makes an A record whose TTL is not the operator's, so that a rewrite would show.
func (e *Env) AddRecord(zoneID, name, ip string) netbirdserver.Record {
	GinkgoHelper()
	return Must(e.NetBird.Records(zoneID).Create(e.Ctx, netbirdserver.Record{Name: name, Type: "A", Content: ip, TTL: 77}))
}

// DeleteDefaultPolicy removes what lets every peer reach every other, which would hide what a rule does between groups.
func (e *Env) DeleteDefaultPolicy() {
	GinkgoHelper()
	Expect(e.NetBird.Policies().Delete(e.Ctx, e.Account().Policies[0].ID)).To(Succeed())
}

// ForceDeleteGroup first does what NetBird demands: it takes the group out of keys and resources, and
// deletes the policies and router entries that use it.
func (e *Env) ForceDeleteGroup(id string) error {
	GinkgoHelper()
	account, errs := e.Account(), []error{}
	others := func(ids netbirdserver.IDs) netbirdserver.IDs {
		return slices.DeleteFunc(ids, func(other string) bool { return other == id })
	}
	for _, key := range account.SetupKeys {
		if slices.Contains(key.AutoGroups, id) {
			_, err := e.NetBird.SetupKeys().Edit(e.Ctx, key.ID, func(k *netbirdserver.SetupKey) { k.AutoGroups = others(k.AutoGroups) })
			errs = append(errs, err)
		}
	}
	for _, resource := range account.Resources {
		if slices.Contains(resource.Groups, id) {
			_, err := e.NetBird.Resources(resource.NetworkID).Edit(e.Ctx, resource.ID, func(r *netbirdserver.Resource) { r.Groups = others(r.Groups) })
			errs = append(errs, err)
		}
	}
	for _, router := range account.Routers {
		if slices.Contains(router.PeerGroups, id) {
			errs = append(errs, e.NetBird.Routers(router.NetworkID).Delete(e.Ctx, router.ID))
		}
	}
	for _, policy := range account.Policies {
		if rule := policy.Rules[0]; slices.Contains(rule.Sources, id) || slices.Contains(rule.Destinations, id) {
			errs = append(errs, e.NetBird.Policies().Delete(e.Ctx, policy.ID))
		}
	}
	return errors.Join(append(errs, e.NetBird.Groups().Delete(e.Ctx, id))...)
}

// WithRequestsPaused holds up the operator's new requests while edit runs, so that no repair comes between its steps.
func (e *Env) WithRequestsPaused(edit func()) {
	done := make(chan struct{})
	defer close(done)
	defer e.Proxy.Add(faultproxy.Rule{Before: func(faultproxy.Request) { <-done }}).Remove()
	edit()
}

// AddLaptop enrols a connected peer in some groups, which are given by id.
func (e *Env) AddLaptop(hostname string, groupIDs ...string) netbirdserver.EnrolledPeer {
	GinkgoHelper()
	key := Must(e.NetBird.SetupKeys().Create(e.Ctx, netbirdserver.SetupKey{Name: hostname, Type: "one-off", ExpiresIn: 86400, AutoGroups: append(netbirdserver.IDs{}, groupIDs...)}))
	peer := Must(e.NetBird.Enroll(e.Ctx, key.Key, hostname))
	Expect(e.NetBird.SetConnected(e.Ctx, peer.ID, true)).To(Succeed())
	return peer
}
