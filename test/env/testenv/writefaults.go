package testenv

import (
	"net/http"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// Injection is called when NetBird has carried out a write, and the operator has not yet heard.
type Injection func(Write, faultproxy.Request)

// WriteFault prepares an Injection for one environment. Call verify before the outcome is judged: it waits for
// an injection that is under way, and checks that the fault had its effect.
type WriteFault func(*Env) (inject Injection, verify func())

// LoseReply cuts the connection.
func LoseReply(e *Env) (Injection, func()) {
	unanswered := func(r faultproxy.Request) bool { return r.ServerStatus == http.StatusOK && r.Status == 0 }
	return func(Write, faultproxy.Request) { panic(http.ErrAbortHandler) },
		func() { Expect(e.Proxy.Requests().Writes()).To(ContainElement(Satisfy(unanswered))) }
}

// KillOperator sends SIGKILL, and starts the operator again.
func KillOperator(e *Env) (Injection, func()) {
	var (
		mu       sync.Mutex
		killedAt time.Time
		failure  error
	)
	inject := func(_ Write, request faultproxy.Request) {
		mu.Lock()
		defer mu.Unlock()
		// A write that was in flight at the last kill has had its share.
		if failure == nil && request.Time.After(killedAt) {
			e.Operator.Kill()
			killedAt = time.Now()
			failure = e.Operator.Start(e.Ctx)
		}
	}
	verify := func() {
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
	return inject, verify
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

	"/api/dns/nameservers":              {"nameservergroups"},
	"/api/reverse-proxies/proxy-tokens": {"reverseproxies"},
	"/api/reverse-proxies/services":     {"networkresources"},
}

// FailStatusWrite fails the write that would record the outcome: the status, or the removal of the finalizer.
// A request does not tell which object sent it, so every object of that kind loses its next write.
func FailStatusWrite(e *Env) (Injection, func()) {
	return failNextWrites(e, func(write Write) []string { return writersOf[write.Collection] })
}

// FailSecretWrite fails the write that would save a new key's secret.
func FailSecretWrite(e *Env) (Injection, func()) {
	return failNextWrites(e, func(write Write) []string {
		if write.makesSecret() {
			return []string{"secrets"}
		}
		return nil
	})
}

func failNextWrites(e *Env, resourcesFor func(Write) []string) (Injection, func()) {
	var mu sync.Mutex
	// failed holds, for each resource that is being failed, the names that have lost their write.
	failed := map[string]map[string]bool{}
	fault := e.KubeProxy.Fail(operator.Always, func(write operator.Write) bool {
		mu.Lock()
		defer mu.Unlock()
		names := failed[write.Resource]
		if names == nil || names[write.Name] {
			return false
		}
		names[write.Name] = true
		return true
	})
	inject := func(write Write, _ faultproxy.Request) {
		mu.Lock()
		defer mu.Unlock()
		for _, resource := range resourcesFor(write) {
			failed[resource] = map[string]bool{}
		}
	}
	return inject, func() { Expect(fault.Hits()).To(BeNumerically(">", 0)) }
}
