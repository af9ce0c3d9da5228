package world

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
)

// Account reads the whole NetBird account, past the proxy.
func (w *World) Account() netbirdserver.Account {
	GinkgoHelper()
	return must(w.NetBird.Snapshot(w.Ctx))
}

// WaitPolls waits until the operator has begun and finished that many further polls, failed ones
// included. A poll is known to be over when the next lists one of its collections again. The operator
// polls only collections in use, and the proxy cannot tell an early reread from a poll.
func (w *World) WaitPolls(polls int) {
	GinkgoHelper()
	since := time.Now()
	// A poll that was already under way may account for one listing.
	wanted := polls + 2
	timeout := Timeout + 2*time.Duration(wanted)*w.Operator.Options.SyncInterval
	Eventually(func() int { return w.mostListingsSince(since) }, timeout).
		Should(BeNumerically(">=", wanted), "the operator should poll NetBird %d more times", polls)
}

func (w *World) mostListingsSince(since time.Time) (most int) {
	listings := map[string]int{}
	for _, request := range w.Proxy.Requests().Reads() {
		// Peers are also read between polls, whenever pods change.
		if request.Time.After(since) && request.Path != "/api/peers" {
			listings[request.Path]++
			most = max(most, listings[request.Path])
		}
	}
	return most
}
