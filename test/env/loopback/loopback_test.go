package loopback_test

import (
	"net"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/loopback"
)

func TestAnAddressStaysFreeWhenAnotherListenerGetsItsPort(t *testing.T) {
	g := NewWithT(t)
	other, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	g.Expect(err).NotTo(HaveOccurred())
	defer other.Close()
	address, err := loopback.FreeAddress()
	g.Expect(err).NotTo(HaveOccurred())
	ip := netip.MustParseAddrPort(address).Addr()
	g.Expect(ip.IsLoopback()).To(BeTrue())

	own, err := net.ListenTCP("tcp", &net.TCPAddr{IP: ip.AsSlice(), Port: other.Addr().(*net.TCPAddr).Port})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(own.Close()).To(Succeed())
}
