package node

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
)

const fillTimeout = time.Second

// Silence makes connections to a loopback address time out, until end is called. Linux drops the
// attempts once a listener's backlog is full.
func Silence(address netip.AddrPort) (end func() error, err error) {
	if !address.Addr().IsLoopback() {
		return nil, fmt.Errorf("%s is not on loopback", address)
	}
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address))
	if err != nil {
		return nil, err
	}
	raw, err := listener.SyscallConn()
	if err == nil {
		var listenErr error
		err = raw.Control(func(fd uintptr) { listenErr = syscall.Listen(int(fd), 0) })
		err = errors.Join(err, listenErr)
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	// A backlog of zero holds one connection. This fails only if another has filled it first.
	filler, err := net.DialTimeout("tcp", address.String(), fillTimeout)
	if err != nil {
		return listener.Close, nil
	}
	return func() error { return errors.Join(filler.Close(), listener.Close()) }, nil
}

// Freeze stops tending the pod, as when its node is lost: it stays ready, and its peer connected.
func (n *Node) Freeze(pod *corev1.Pod) error { return n.setFrozen(pod, true) }

// Thaw undoes Freeze.
func (n *Node) Thaw(pod *corev1.Pod) error { return n.setFrozen(pod, false) }

func (n *Node) setFrozen(pod *corev1.Pod, frozen bool) error {
	return n.withSandbox(pod, func(s *sandbox) error {
		s.frozen = frozen
		n.queue.Add(s.key)
		return nil
	})
}
