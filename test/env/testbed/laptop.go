package testbed

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strconv"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// Laptop is a host with NetBird's client, outside the cluster's network.
type Laptop struct {
	*Host
	env []string
}

// LaptopOptions configure StartLaptop.
type LaptopOptions struct {
	GroupID string
	// Relayed keeps the laptop from direct connections, as a strict firewall would.
	Relayed bool
	// Hostname replaces the host's own as the peer's name.
	Hostname string
}

// StartLaptop enrols a laptop, which goes when the spec or its container ends.
func (b *Testbed) StartLaptop(options LaptopOptions) *Laptop {
	GinkgoHelper()
	b.laptops++
	name := fmt.Sprint("laptop-", b.laptops)
	key := testenv.Must(b.NetBird.SetupKeys().Create(b.ctx, netbirdserver.SetupKey{Name: name, Type: "one-off", AutoGroups: netbirdserver.IDs{options.GroupID}}))
	DeferCleanup(b.NetBird.SetupKeys().Delete, b.ctx, key.ID)
	l := &Laptop{Host: b.startHost(name, ""), env: []string{
		"NB_MANAGEMENT_URL=" + managementURL, "NB_SETUP_KEY=" + key.Key, "NB_FORCE_RELAY=" + strconv.FormatBool(options.Relayed),
		"NB_HOSTNAME=" + cmp.Or(options.Hostname, name), "NB_LOG_FILE=console", "NB_DISABLE_SSH_CONFIG=true", "NB_DISABLE_NAT_MAPPER=true", "NB_METRICS_PUSH_ENABLED=false",
	}}
	office.connect(l.Host, 1+b.laptops)
	expectNoRouteOut()
	l.start("netbird", l.env, os.Getenv(clientVariable), "service", "run")
	// Without a daemon, the client would turn to NetBird's public server.
	Eventually(l.NetBird).WithArguments("status", "--check", "live").Should(BeEmpty())
	testenv.Must(l.NetBird("up"))
	DeferCleanup(func() { _, _ = l.NetBird("deregister") })
	return l
}

// NetBird runs a command of the client.
func (l *Laptop) NetBird(args ...string) (string, error) {
	return l.output(l.command(l.env, os.Getenv(clientVariable), args...))
}

// Peer is another peer, as the laptop's client sees it.
type Peer struct {
	FQDN string
	// Status is Connected once the tunnel is up, and ConnectionType is then P2P or Relayed.
	Status, ConnectionType string
	// Networks are the routes that the laptop sends through this peer.
	Networks []string
}

// Peers lists the peers that the laptop knows.
func (l *Laptop) Peers() []Peer {
	GinkgoHelper()
	var status struct{ Peers struct{ Details []Peer } }
	Expect(json.Unmarshal([]byte(testenv.Must(l.NetBird("status", "--json"))), &status)).To(Succeed())
	return status.Peers.Details
}
