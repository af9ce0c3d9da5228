package testenv

import (
	. "github.com/onsi/ginkgo/v2"

	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

// Laptop is a peer in these groups, in the account as it is now.
func (e *Env) Laptop(groups ...string) reach.Laptop {
	GinkgoHelper()
	return reach.LaptopIn(e.Account(), groups...)
}

// OpenTo asks what a group may reach at an address each time that it is called, which suits Eventually.
func (e *Env) OpenTo(group, address string) func() string {
	return func() string { return e.Laptop(group).OpenTo(address) }
}

// Resolver resolves a name each time that it is called, which suits Eventually.
func (e *Env) Resolver(name string) func() []string {
	return func() []string { return e.Laptop().Resolve(name) }
}

// ServiceName is the DNS name of a Service behind the router of NewWithRouter.
func (e *Env) ServiceName(service string) string {
	return service + "." + e.Namespace + "." + ZoneDomain
}
