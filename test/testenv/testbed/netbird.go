package testbed

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/testenv"
	"github.com/netbird-operator/netbird-operator/test/testenv/cluster/child"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
)

// The environment variables that name NetBird's programs.
const (
	serverVariable = "NETBIRD_SERVER_BINARY"
	clientVariable = "NETBIRD_CLIENT_BINARY"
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
`

// setUpNetBird starts the server with a new account.
func (b *Testbed) setUpNetBird() {
	GinkgoHelper()
	dir := testenv.Must(os.MkdirTemp("", "netbird-server-"))
	b.serverConfig = filepath.Join(dir, "config.yaml")
	Expect(os.WriteFile(b.serverConfig, fmt.Appendf(nil, serverConfig, managementURL, dir), 0o600)).To(Succeed())
	b.StartNetBird()
	b.NetBird = testenv.Must(netbirdserver.SetUp(b.ctx, managementURL))
	// NetBird's Default policy would let every laptop reach every routing pod.
	for _, policy := range testenv.Must(b.NetBird.Policies().List(b.ctx)) {
		Expect(b.NetBird.Policies().Delete(b.ctx, policy.ID)).To(Succeed())
	}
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
