package drill

import (
	"net/http"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/testenv/operator"
)

// Strike is called when NetBird has carried out a write, and the operator has not yet heard.
type Strike func(Write, faultproxy.Request)

// Mishap prepares a Strike for one drill. Call settle before the drill is judged: it waits for a strike
// that is under way, and checks that the strikes had their effect.
type Mishap func(*Drill) (strike Strike, settle func())

// LoseReply cuts the connection.
func LoseReply(d *Drill) (Strike, func()) {
	unanswered := func(r faultproxy.Request) bool { return r.ServerStatus == http.StatusOK && r.Status == 0 }
	return func(Write, faultproxy.Request) { panic(http.ErrAbortHandler) },
		func() { Expect(d.Proxy.Requests().Writes()).To(ContainElement(Satisfy(unanswered))) }
}

// KillOperator sends SIGKILL, and starts the operator again.
func KillOperator(d *Drill) (Strike, func()) {
	var (
		mu       sync.Mutex
		killedAt time.Time
		failure  error
	)
	strike := func(_ Write, request faultproxy.Request) {
		mu.Lock()
		defer mu.Unlock()
		// A write that was in flight at the last kill has had its share.
		if failure == nil && request.Time.After(killedAt) {
			d.Operator.Kill()
			killedAt = time.Now()
			failure = d.Operator.Start(d.Ctx)
		}
	}
	settle := func() {
		mu.Lock()
		defer mu.Unlock()
		Expect(failure).NotTo(HaveOccurred())
		Expect(killedAt).NotTo(BeZero())
	}
	// A failed spec must not stop the operator in the middle of a restart.
	DeferCleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		failure = http.ErrServerClosed
	})
	return strike, settle
}

// writersOf names the Kubernetes resources whose reconcilers write each collection.
var writersOf = map[string][]string{
	"/api/groups":               {"groups"},
	"/api/setup-keys":           {"setupkeys"},
	"/api/networks":             {"networkrouters"},
	"/api/networks/*/routers":   {"networkrouters"},
	"/api/networks/*/resources": {"networkresources"},
	"/api/dns/zones":            {"dnszones"},
	"/api/dns/zones/*/records":  {"dnszones", "networkresources"},
	"/api/policies":             {"accesspolicies"},
}

// FailStatusWrite fails the write that would record the outcome: the status, or the removal of the finalizer.
// A request does not tell which object sent it, so every object of that kind loses its next write.
func FailStatusWrite(d *Drill) (Strike, func()) {
	return failNextWrites(d, func(write Write) []string { return writersOf[write.Collection] })
}

// FailSecretWrite fails the write that would save a new key's secret.
func FailSecretWrite(d *Drill) (Strike, func()) {
	return failNextWrites(d, func(write Write) []string {
		if write.Method == http.MethodPost && write.Collection == "/api/setup-keys" {
			return []string{"secrets"}
		}
		return nil
	})
}

func failNextWrites(d *Drill, resourcesFor func(Write) []string) (Strike, func()) {
	var mu sync.Mutex
	// failed holds, for each resource under attack, the names that have lost their write.
	failed := map[string]map[string]bool{}
	fault := d.KubeProxy.Fail(operator.Always, func(write operator.Write) bool {
		mu.Lock()
		defer mu.Unlock()
		names := failed[write.Resource]
		if names == nil || names[write.Name] {
			return false
		}
		names[write.Name] = true
		return true
	})
	strike := func(write Write, _ faultproxy.Request) {
		mu.Lock()
		defer mu.Unlock()
		for _, resource := range resourcesFor(write) {
			failed[resource] = map[string]bool{}
		}
	}
	return strike, func() { Expect(fault.Hits()).To(BeNumerically(">", 0)) }
}
