package testenv

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"

	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

// WaitPolls waits until the operator has begun and finished that many further polls, failed ones
// included. A poll is known to be over when the next lists one of its collections again. The operator
// polls only collections in use, and the proxy cannot tell an early reread from a poll.
func (e *Env) WaitPolls(polls int) {
	GinkgoHelper()
	since := time.Now()
	// A poll that was already under way may account for one listing.
	wanted := polls + 2
	timeout := Timeout + 2*time.Duration(wanted)*e.Operator.Options.SyncInterval
	Eventually(func() int { return e.mostListingsSince(since) }, timeout).
		Should(BeNumerically(">=", wanted), "the operator should poll NetBird %d more times", polls)
}

func (e *Env) mostListingsSince(since time.Time) (most int) {
	listings := map[string]int{}
	for _, request := range e.Proxy.Requests().Reads() {
		// Peers are also read between polls, whenever pods change.
		if request.Time.After(since) && request.Path != "/api/peers" {
			listings[request.Path]++
			most = max(most, listings[request.Path])
		}
	}
	return most
}

// WaitFirstPoll waits until the operator has read the account once.
func (e *Env) WaitFirstPoll() {
	GinkgoHelper()
	Eventually(func() float64 {
		return e.Metric("netbird_operator_last_sync_timestamp_seconds", nil)
	}).Should(BeNumerically(">", 0))
}

// WaitIdle waits until the operator has made a pass for each of its objects, and then none for a second.
func (e *Env) WaitIdle() {
	GinkgoHelper()
	objects, last := len(e.Objects()), -1.0
	Eventually(func(g Gomega) {
		metrics, previous := Must(e.Operator.Metrics(e.Ctx)), last
		last = metrics.Sum("controller_runtime_reconcile_total", nil)
		g.Expect(last).To(And(Equal(previous), BeNumerically(">=", objects)))
		g.Expect(metrics.Sum("controller_runtime_active_workers", nil) + metrics.Sum("workqueue_depth", nil)).To(BeZero())
	}).WithPolling(time.Second).Should(Succeed())
}

// ExpectRest lets a whole poll pass, which must write nothing to NetBird or, given a KubeProxy, to Kubernetes.
func (e *Env) ExpectRest() {
	GinkgoHelper()
	// Status may trail the account by a poll, as when it counts peers.
	before, began := len(e.Proxy.Requests().Writes()), time.Now()
	e.WaitPolls(1)
	if e.KubeProxy != nil {
		e.KubeProxy.ResetWrites()
		e.WaitPolls(1)
		// A repair during the rest shows as its write to NetBird.
		writes := slices.DeleteFunc(e.KubeProxy.Writes(), func(write operator.Write) bool { return write.IsLateEvent(began) })
		Expect(writes).To(BeEmpty(), "a poll should write nothing to Kubernetes")
	}
	Expect(e.Proxy.Requests().Writes()[before:]).To(BeEmpty(), "a poll should write nothing to NetBird")
}

// Metric sums the operator's series that have this name and these labels.
func (e *Env) Metric(name string, labels model.LabelSet) float64 {
	GinkgoHelper()
	return Must(e.Operator.Metrics(e.Ctx)).Sum(name, labels)
}
