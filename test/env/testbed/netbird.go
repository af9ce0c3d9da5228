package testbed

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/cluster/child"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// The environment variables that name NetBird's programs.
const (
	serverVariable = "NETBIRD_SERVER_BINARY"
	clientVariable = "NETBIRD_CLIENT_BINARY"
	proxyVariable  = "NETBIRD_PROXY_BINARY"
)

var managementURL = "http://" + net.JoinHostPort(serverAddress, "8080")

const serverConfig = `server:
  listenAddress: ":8080"
  exposedAddress: %[1]q
  authSecret: testbed
  dataDir: %[2]q
  disableAnonymousMetrics: true
  disableGeoliteUpdate: true
  auth: {issuer: "%[1]s/oauth2"}
  # Without one the server makes a new key at each start, and cannot read its users again.
  store: {encryptionKey: dGVzdGJlZC10ZXN0YmVkLXRlc3RiZWQtdGVzdGJlZC0=}
`

// setUpNetBird starts the server with a new account.
func (b *Testbed) setUpNetBird() {
	GinkgoHelper()
	dir := testenv.Must(os.MkdirTemp("", "netbird-server-"))
	b.serverConfig = filepath.Join(dir, "config.yaml")
	Expect(os.WriteFile(b.serverConfig, fmt.Appendf(nil, serverConfig, managementURL, dir), 0o600)).To(Succeed())
	// Management and signal share their port with the relay, and are told from it by gRPC's greeting.
	sandbox.Shell(`iptables -t mangle -A INPUT -p tcp --dport 8080 -m string --algo bm --string 'PRI * HTTP/2.0' -j CONNMARK --set-mark 1`)
	b.StartNetBird()
	b.NetBird = testenv.Must(netbirdserver.SetUp(b.ctx, managementURL))
	// NetBird's Default policy would let every laptop reach every routing pod.
	b.defaultPolicy = testenv.Must(b.NetBird.Policies().List(b.ctx))[0]
	Expect(b.NetBird.Policies().Delete(b.ctx, b.defaultPolicy.ID)).To(Succeed())
}

// RestoreDefaultPolicy gives the account the policy that it began with, until the spec or its container ends.
func (b *Testbed) RestoreDefaultPolicy() {
	GinkgoHelper()
	policy := b.defaultPolicy
	policy.ID = ""
	DeferCleanup(b.NetBird.Policies().Delete, b.ctx, testenv.Must(b.NetBird.Policies().Create(b.ctx, policy)).ID)
}

// StartNetBird starts the server, unless it runs. It is one process for management, signal, relay and STUN.
func (b *Testbed) StartNetBird() {
	GinkgoHelper()
	if b.server != nil && b.server.Running() {
		return
	}
	expectNoRouteOut()
	log := testenv.Must(os.OpenFile(filepath.Join(b.logs, "netbird-server.log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600))
	defer log.Close()
	env := []string{"PATH=" + os.Getenv("PATH"), "NB_SETUP_PAT_ENABLED=true", "NB_DISABLE_GEOLOCATION=true"}
	b.server = testenv.Must(child.Start(os.Getenv(serverVariable), []string{"--config", b.serverConfig}, env, log))
	Eventually(get).WithArguments(b.ctx, http.DefaultClient, managementURL+"/api/instance").ShouldNot(BeEmpty(), "see %s", log.Name())
}

// StopNetBird kills the server, until StartNetBird or the end of the spec.
func (b *Testbed) StopNetBird() {
	b.server.Kill()
	DeferCleanup(b.StartNetBird)
}

// BlockManagement keeps the clients from management and signal, and leaves them the relay.
func (b *Testbed) BlockManagement() (unblock func()) {
	GinkgoHelper()
	// Without the second rule, the server's next message would still arrive.
	const rules = `iptables $1 INPUT -p tcp -m connmark --mark 1 -j REJECT --reject-with tcp-reset
iptables $1 OUTPUT -p tcp --sport 8080 --tcp-flags RST NONE -m connmark --mark 1 -j DROP`
	sandbox.Shell(rules, "-A")
	unblock = sync.OnceFunc(func() { sandbox.Shell(rules, "-D") })
	DeferCleanup(unblock)
	return unblock
}
