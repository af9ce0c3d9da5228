// Package chaos takes seeded random steps against the operator: changes in Git and in the dashboard,
// faults and restarts. A seed fixes the steps and the specs, but not how they interleave with the
// operator's work, so a failure may take a few runs to come back.
package chaos

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// stepsPerRound keeps a later step from covering up an earlier one's damage for long.
const stepsPerRound = 30

type run struct {
	*testenv.Env
	random     *rand.Rand
	git        *repository
	kubeFaults []*operator.KubeFault
}

// Run takes that many steps in an environment with look-alikes and a KubeProxy. After each round of steps the
// operator must converge and come to rest, and in the end it must remove all that it made.
func Run(env *testenv.Env, seed uint64, steps int) {
	GinkgoHelper()
	random := rand.New(rand.NewPCG(seed, 0))
	r := &run{Env: env, random: random, git: &repository{random: random, entries: map[slot]entry{}}}
	for _, s := range some(random, len(slots)/2, len(slots), slots...) {
		r.write(s)
	}
	for step := 1; step <= steps; step++ {
		GinkgoWriter.Printf("%s step %d: %s\n", time.Now().Format(time.StampMilli), step, r.step())
		// The pause is part of the input: it decides how far the operator gets before the next step.
		time.Sleep(pick[time.Duration](random, 0, 0, 20, 100, 400) * time.Millisecond)
		if step%stepsPerRound == 0 || step == steps {
			By(fmt.Sprintf("converging after step %d of seed %d", step, seed))
			r.clearFaultsAndConverge()
		}
	}
	By(fmt.Sprintf("deleting everything at the end of seed %d", seed))
	for _, s := range r.git.present() {
		r.Delete(r.git.manifest(s))
	}
	r.WaitConverged()
}

func (r *run) step() string {
	switch roll := r.random.IntN(100); {
	case roll < 40:
		return r.write(pick(r.random, slots...))
	case roll < 55:
		return r.remove(pick(r.random, slots...))
	case roll < 73:
		// What it can pick from depends on timing, so it must not draw from the main sequence.
		return r.changeInDashboard(rand.New(rand.NewPCG(r.random.Uint64(), 0)))
	case roll < 87:
		return r.breakNetBirdRequest()
	case roll < 94:
		return r.breakKubernetesWrites()
	case roll < 98:
		r.Operator.Kill()
		r.StartOperator()
		return "kill the operator"
	default:
		r.StartOperator()
		return "restart the operator"
	}
}

func (r *run) write(s slot) string {
	r.git.rewrite(s)
	r.Apply(r.git.manifest(s))
	return fmt.Sprintf("apply %s: %s", s, r.git.entries[s].spec)
}

func (r *run) remove(s slot) string {
	propagation := pick(r.random, metav1.DeletePropagationBackground, metav1.DeletePropagationForeground)
	r.Delete(r.git.manifest(s), client.PropagationPolicy(propagation))
	delete(r.git.entries, s)
	return fmt.Sprintf("delete %s in the %s", s, propagation)
}

func (r *run) breakNetBirdRequest() string {
	type named struct {
		name  string
		fault faultproxy.Fault
	}
	choice := pick(r.random,
		named{"a lost reply", faultproxy.DropReply()}, named{"a lost reply", faultproxy.DropReply()},
		named{"a truncated body", faultproxy.TruncateBody()}, named{"a cut connection", faultproxy.Disconnect()},
		named{"a 500", faultproxy.Status(http.StatusInternalServerError)}, named{"a 429", faultproxy.TooManyRequests()},
		named{"an HTML 200", faultproxy.HTMLPage(http.StatusOK)}, named{"an HTML 404", faultproxy.HTMLPage(http.StatusNotFound)},
	)
	match := faultproxy.Match{Writes: pick(r.random, true, true, false), Nth: 1 + r.random.IntN(4)}
	r.Proxy.Add(faultproxy.Rule{Match: match, Fault: choice.fault})
	return fmt.Sprintf("give %s to %+v", choice.name, match)
}

func (r *run) breakKubernetesWrites() string {
	resource := pick(r.random, "groups", "setupkeys", "dnszones", "networkrouters", "networkresources", "accesspolicies", "secrets", "deployments")
	times := 1 + r.random.IntN(3)
	r.kubeFaults = append(r.kubeFaults, r.KubeProxy.Fail(times, func(write operator.Write) bool { return write.Resource == resource }))
	return fmt.Sprintf("fail %d writes to %s", times, resource)
}

func (r *run) clearFaultsAndConverge() {
	GinkgoHelper()
	r.Proxy.RemoveRules()
	for _, fault := range r.kubeFaults {
		fault.Clear()
	}
	r.releaseZone()
	r.git.supplyNeeds()
	// As in GitOps, an object that was applied while it was being deleted is applied again once it is gone.
	r.WaitNoProblems(func() (deleting []string) {
		for _, s := range r.git.present() {
			if r.Apply(r.git.manifest(s))[0].GetDeletionTimestamp() != nil {
				deleting = append(deleting, s.String()+" is not gone")
			}
		}
		return deleting
	})
	r.WaitConverged()
	r.ExpectRest()
}

// releaseZone lets a deleted zone go, which it rightly does not while a router names it.
func (r *run) releaseZone() {
	GinkgoHelper()
	zone := r.Zone(zoneSlot.name)
	if stored, err := zone.Fetch(); err != nil || stored.DeletionTimestamp == nil {
		return
	}
	for _, s := range r.git.users(zoneSlot) {
		if router := r.Router(s.name); router.Exists() {
			router.Patch(`spec: {dnsZoneRef: null}`)
		}
	}
	Eventually(zone.Exists, r.ConvergeTimeout).Should(BeFalse(), "the zone should go once no router names it")
}
