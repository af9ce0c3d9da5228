package testbed

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// OutsideAddresses are those of StartOutside's host. They are from the ranges for documentation.
var OutsideAddresses = []string{"192.0.2.10", "2001:db8::10"}

// EchoPath is test/cmd/echo, which hosts can run.
func EchoPath() string { return testenv.Must(cluster.RepositoryPath("bin", "real", "echo")) }

// StartOutside runs test/cmd/echo on a host to which only the nodes have a route. It stands in for the internet until the spec ends.
func (b *Testbed) StartOutside() {
	GinkgoHelper()
	h := b.startHost(fmt.Sprint("outside-", b.laptops), "")
	b.laptops++
	datacenter.connect(h, 100+b.laptops)
	for i, address := range OutsideAddresses {
		h.Run("ip", "address", "add", address, "dev", "lo")
		for _, node := range b.Nodes {
			node.Run("ip", "route", "replace", address, "via", []string{h.IPv4, h.IPv6}[i])
		}
	}
	h.start("echo", nil, EchoPath())
}
