package probe

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/wake"
	"github.com/netbird-operator/netbird-operator/test/env/loopback"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

func TestConnect(t *testing.T) {
	g, address := NewWithT(t), loopback.IP()
	g.Expect(Connect(t.Context(), address)).To(Equal(peerset.ProbeAnswered), "a refusal")

	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(address, Port)))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(Connect(t.Context(), address)).To(Equal(peerset.ProbeAnswered), "an accept")
	g.Expect(listener.Close()).To(Succeed())

	end, err := node.Silence(netip.AddrPortFrom(address, Port))
	g.Expect(err).NotTo(HaveOccurred())
	g.Eventually(Connect, time.Minute).WithArguments(t.Context(), address).Should(Equal(peerset.ProbeSilent))
	g.Expect(end()).To(Succeed())
}

func TestOnlyTheNetworksFailuresAreSilence(t *testing.T) {
	for _, c := range []struct {
		err  error
		took time.Duration
		want peerset.ProbeResult
	}{
		{syscall.EHOSTUNREACH, 0, peerset.ProbeSilent},
		{syscall.ENETUNREACH, 0, peerset.ProbeSilent},
		{os.ErrDeadlineExceeded, timeout, peerset.ProbeSilent},
		{os.ErrDeadlineExceeded, 5 * time.Second, peerset.ProbeInconclusive},
		{syscall.EMFILE, 0, peerset.ProbeInconclusive},
		{syscall.EADDRNOTAVAIL, 0, peerset.ProbeInconclusive},
		{syscall.EPERM, 0, peerset.ProbeInconclusive},
	} {
		if got := classify(&net.OpError{Op: "dial", Err: c.err}, c.took); got != c.want {
			t.Errorf("%v after %v: got %v, want %v", c.err, c.took, got, c.want)
		}
	}
}

func TestTheProberWakesOnlyForANewVerdict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, hub, key := NewWithT(t), wake.NewHub(), types.NamespacedName{Namespace: "vpn", Name: "prod"}
		var wakes, attempts atomic.Int32
		var silent sync.Map
		prober := New(hub, func(_ context.Context, address netip.Addr) peerset.ProbeResult {
			attempts.Add(1)
			if _, found := silent.Load(address); found {
				return peerset.ProbeSilent
			}
			return peerset.ProbeAnswered
		})
		go func() { _ = prober.Start(t.Context()) }()
		rounds := func(count time.Duration) {
			time.Sleep(count * period)
			synctest.Wait()
		}
		var targets []peerset.ProbeTarget
		for i := range byte(2) {
			targets = append(targets, peerset.ProbeTarget{Node: fmt.Sprint(i), PodIP: netip.AddrFrom4([4]byte{127, 1, 0, i}), HostIP: netip.AddrFrom4([4]byte{127, 2, 0, i})})
		}
		watcher := hub.NewWatcher(func(wake.Cause) { wakes.Add(1) })
		watcher.Watch(peerset.ProbeTopic(key))
		prober.Track(key, targets)
		rounds(10)
		g.Expect(wakes.Load()).To(BeZero())
		g.Expect(attempts.Load()).To(BeEquivalentTo(11 * 4))

		silent.Store(targets[0].PodIP, true)
		silent.Store(targets[0].HostIP, true)
		rounds(1)
		g.Expect(wakes.Load()).To(BeZero())
		rounds(10)
		g.Expect(wakes.Load()).To(BeEquivalentTo(1))
		g.Expect(prober.Track(key, targets).Lost).To(Equal(targets[:1]))

		silent.Clear()
		g.Expect(prober.ProbeNow(t.Context(), key).Lost).To(BeEmpty())
		g.Expect(wakes.Load()).To(BeEquivalentTo(2))

		watcher.Close()
		attempts.Store(0)
		rounds(10)
		g.Expect(attempts.Load()).To(BeZero(), "the object is gone")
	})
}
