package testbed

import (
	"encoding/json"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// ServeEcho runs test/cmd/echo on the laptop, and returns the laptop's address and name in the VPN.
func (l *Laptop) ServeEcho() (ip, fqdn string) {
	GinkgoHelper()
	l.start("echo", nil, testenv.Must(cluster.RepositoryPath("bin", "real", "echo")))
	var status struct {
		NetbirdIP netip.Prefix
		FQDN      string
	}
	Eventually(func(g Gomega) {
		g.Expect(json.Unmarshal([]byte(testenv.Must(l.NetBird("status", "--json"))), &status)).To(Succeed())
		g.Expect(status.FQDN).NotTo(BeEmpty())
	}).Should(Succeed())
	return status.NetbirdIP.Addr().String(), status.FQDN
}

// InsidePod returns a host with the network and the name server of the running pod that has an IPv4 address.
// It lasts as long as the pod's oldest container.
func InsidePod(name, ip string) *Host {
	GinkgoHelper()
	var pids []int
	for _, path := range testenv.Must(filepath.Glob("/proc/[0-9]*")) {
		// A process may end meanwhile.
		environment, _ := os.ReadFile(path + "/environ")
		hosts, _ := os.ReadFile(path + "/root/etc/hosts")
		if slices.Contains(strings.Split(string(environment), "\x00"), "HOSTNAME="+name) && slices.Contains(strings.Fields(string(hosts)), ip) {
			pids = append(pids, testenv.Must(strconv.Atoi(filepath.Base(path))))
		}
	}
	Expect(pids).NotTo(BeEmpty(), "pod %s has no process", name)
	return &Host{Name: name, IPv4: ip, init: &exec.Cmd{Process: &os.Process{Pid: slices.Min(pids)}}}
}
