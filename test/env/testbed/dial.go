package testbed

import (
	"context"
	"errors"
	"net"
	"os"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

// dial connects from the host, and resolves a name with the host's name server.
func (h *Host) dial(ctx context.Context, network, address string) (net.Conn, error) {
	name, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	if net.ParseIP(name) == nil {
		addresses, err := h.resolve(ctx, "ip4", name)
		if err != nil {
			return nil, err
		}
		address = net.JoinHostPort(addresses[0], port)
	}
	return h.dialIP(ctx, network, address)
}

func (h *Host) resolve(ctx context.Context, family, name string) (addresses []string, err error) {
	settings, err := os.ReadFile("/proc/" + h.pid() + "/root/etc/resolv.conf")
	if err != nil {
		return nil, err
	}
	_, rest, _ := strings.Cut("\n"+string(settings), "\nnameserver ")
	server, _, _ := strings.Cut(rest, "\n")
	resolver := net.Resolver{PreferGo: true, Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
		return h.dialIP(ctx, network, net.JoinHostPort(server, "53"))
	}}
	found, err := resolver.LookupNetIP(ctx, family, name+".")
	for _, address := range found {
		addresses = append(addresses, address.String())
	}
	return addresses, err
}

// dialIP borrows the host's network namespace for this thread. A socket stays in the one that it was made in.
func (h *Host) dialIP(ctx context.Context, network, address string) (net.Conn, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := enterNetwork(h.pid()); err != nil {
		return nil, err
	}
	connection, err := (&net.Dialer{}).DialContext(ctx, network, address)
	return connection, errors.Join(err, enterNetwork("1"))
}

func enterNetwork(pid string) error {
	namespace, err := os.Open("/proc/" + pid + "/ns/net")
	if err != nil {
		return err
	}
	defer namespace.Close()
	return unix.Setns(int(namespace.Fd()), unix.CLONE_NEWNET)
}
