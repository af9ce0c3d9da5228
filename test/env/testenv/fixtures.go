package testenv

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
)

const (
	// ZoneDomain is the domain of the zone that NewWithRouter makes.
	ZoneDomain = "prod.example.internal"
	// ViaProd attaches a resource of any namespace to the router of NewWithRouter.
	ViaProd = "networkRouterRef: {name: prod, namespace: '${ns0}'}"
)

// NewWithGroups is New with the groups devs, ops and guests and the posture check managed in the account.
func NewWithGroups(options Options) *Env {
	GinkgoHelper()
	options.Node.ManualLiveness = true
	return newSeeded(options, func(e *Env) {
		for _, name := range []string{"devs", "ops", "guests"} {
			e.AddGroup(name)
		}
		e.AddPostureCheck("managed")
	})
}

// NewWithRouter is NewWithGroups with a DNSZone and a NetworkRouter, both named prod, Ready in the first namespace.
func NewWithRouter(options Options) *Env {
	GinkgoHelper()
	e := NewWithGroups(options)
	e.Declare("DNSZone", "prod", "domain: %s, distributionGroups: [{name: All}]", ZoneDomain)
	e.DeclareRouter("prod", "dnsZoneRef: {name: "+ZoneDomain+"}")
	e.WaitAllReady()
	return e
}

// NewWithLookalikes is New with an account full of foreign objects that resemble those of InitialScenario.
func NewWithLookalikes(options Options) *Env {
	GinkgoHelper()
	// NetBird itself must not remove the foreign peers, nor the stale ones that the operator should.
	options.NetBird.EphemeralLifetime = 24 * time.Hour
	return newSeeded(options, func(e *Env) {
		e.addLookalikes()
		e.Foreign = BaselineOf(e.Account())
	})
}

// NewWithScenario is NewWithLookalikes with InitialScenario in effect.
func NewWithScenario(options Options) *Env {
	GinkgoHelper()
	e := NewWithLookalikes(options)
	e.Apply(InitialScenario)
	e.WaitConverged()
	return e
}

// newSeeded fills the account before the operator's first listing, which may be its only one.
func newSeeded(options Options, seed func(*Env)) *Env {
	GinkgoHelper()
	start := !options.OperatorStopped
	options.OperatorStopped = true
	e := New(options)
	seed(e)
	if start {
		e.StartOperator()
	}
	return e
}
