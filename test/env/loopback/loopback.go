// Package loopback hands out addresses that tests in other processes do not have.
package loopback

import (
	"math/rand/v2"
	"net"
	"net/netip"
)

// IP is a random one of the 16 million that Linux keeps on loopback.
func IP() netip.Addr {
	part := func() byte { return byte(1 + rand.N(254)) }
	return netip.AddrFrom4([4]byte{127, part(), part(), part()})
}

// FreeAddress returns an IP and a port for a child process to listen on. The IP is its own, since
// on 127.0.0.1 any other listener could be given the port before the child binds it.
func FreeAddress() (string, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: IP().AsSlice()})
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
