// Package drill is the ground of the resilience specs: a world whose account is full of decoys, one
// scenario with every kind, and one verdict on whether the operator has converged.
package drill

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/test/decoy"
	"github.com/netbird-operator/netbird-operator/test/testenv/cluster"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/testenv/operator"
	"github.com/netbird-operator/netbird-operator/test/world"
)

// Patience bounds a wait for convergence, which under faults is a chain of back-offs.
const Patience = 2 * world.Timeout

// Drill is a world with decoys.
type Drill struct {
	*world.World
	// Bystanders are at first the decoys, and what a new account has.
	Bystanders decoy.Bystanders
	// Patience may be raised for a slow server.
	Patience time.Duration
}

// New builds a world on the suite's control plane, and plants the decoys before the operator starts.
func New(options world.Options) *Drill {
	GinkgoHelper()
	start := !options.OperatorStopped
	options.OperatorStopped = true
	// NetBird itself must not remove the decoy peers, nor the stale ones that the operator should.
	options.NetBird.EphemeralLifetime = 24 * time.Hour
	d := &Drill{World: world.New(options), Patience: Patience}
	decoy.Plant(d.Ctx, d.NetBird.Dashboard, d.Operator.Options.ClusterName, d.Namespace)
	d.Bystanders = decoy.Note(d.Account())
	if start {
		d.StartOperator()
	}
	return d
}

// Converged is New with the Initial manifest in effect.
func Converged(options world.Options) *Drill {
	GinkgoHelper()
	d := New(options)
	d.Apply(Initial)
	d.Converge()
	return d
}

// WithoutPolls is an operator option under which no poll comes to repair a mistake.
func WithoutPolls(options *operator.Options) { options.SyncInterval = time.Hour }

// Objects lists the objects of the operator's kinds, children included.
func (d *Drill) Objects() []unstructured.Unstructured {
	GinkgoHelper()
	return must(d.Cluster.OperatorObjects(d.Ctx, d.Namespace))
}

// Remove asks for the deletion of an object of the operator's kinds, given as <kind>/<name>.
func (d *Drill) Remove(object string, options ...client.DeleteOption) {
	GinkgoHelper()
	kind, name, _ := strings.Cut(object, "/")
	d.Delete(fmt.Sprintf("{apiVersion: netbird.io/v1alpha1, kind: %s, metadata: {name: %s}}", kind, name), options...)
}

// Converge waits until the account is what the specs say and status agrees. No bystander may have been touched.
func (d *Drill) Converge() {
	GinkgoHelper()
	d.Await(d.Divergence)
	d.ExpectBystandersUntouched()
}

// Await waits until check lists no problem.
func (d *Drill) Await(check func() []string) {
	GinkgoHelper()
	Eventually(func() error {
		if problems := check(); len(problems) > 0 {
			return errors.New(strings.Join(problems, "\n"))
		}
		return nil
	}, d.Patience, 250*time.Millisecond).Should(Succeed())
}

// ExpectBystandersUntouched also fails on a write that was aimed at one in vain.
func (d *Drill) ExpectBystandersUntouched() {
	GinkgoHelper()
	Expect(d.Bystanders.Harm(d.Account(), d.Proxy.Requests())).To(BeEmpty())
}

// Ours notes the objects that are not bystanders, so that they can be compared later.
func (d *Drill) Ours() decoy.Bystanders {
	GinkgoHelper()
	ours := decoy.Note(d.Account())
	for id := range d.Bystanders {
		delete(ours, id)
	}
	return ours
}

// WaitFirstPoll waits until the operator has read the account once.
func (d *Drill) WaitFirstPoll() {
	GinkgoHelper()
	Eventually(func() float64 {
		return must(d.Operator.Metrics(d.Ctx)).Sum("netbird_operator_last_sync_timestamp_seconds", nil)
	}).Should(BeNumerically(">", 0))
}

// ExpectRest lets a whole poll pass, which must write nothing to NetBird or, given a KubeProxy, to Kubernetes.
func (d *Drill) ExpectRest() {
	GinkgoHelper()
	// Status may trail the account by a poll, as when it counts peers.
	before, began := len(d.Proxy.Requests().Writes()), time.Now()
	d.WaitPolls(1)
	if d.KubeProxy != nil {
		d.KubeProxy.ResetWrites()
		d.WaitPolls(1)
		writes := slices.DeleteFunc(d.KubeProxy.Writes(), func(write operator.Write) bool { return write.IsEventFromBefore(began) })
		Expect(writes).To(BeEmpty(), "a poll should write nothing to Kubernetes")
	}
	Expect(d.Proxy.Requests().Writes()[before:]).To(BeEmpty(), "a poll should write nothing to NetBird")
}

// WaitUnsynced waits until the objects, given as <kind>/<name>, have Synced=False for that reason. Without any, all must.
func (d *Drill) WaitUnsynced(reason string, objects ...string) {
	GinkgoHelper()
	d.Await(func() (problems []string) {
		statuses := d.Statuses()
		for name, status := range statuses {
			synced := status.Condition("Synced")
			if (len(objects) == 0 || slices.Contains(objects, name)) && (synced.Status != "False" || synced.Reason != reason) {
				problems = append(problems, fmt.Sprintf("%s should have Synced=False %s: %s", name, reason, status))
			}
		}
		for _, name := range objects {
			Expect(statuses).To(HaveKey(name), "the object should still exist")
		}
		return problems
	})
}

// Statuses returns each object's status, by <kind>/<name>.
func (d *Drill) Statuses() map[string]cluster.Status {
	GinkgoHelper()
	statuses := map[string]cluster.Status{}
	for _, object := range d.Objects() {
		statuses[object.GetKind()+"/"+object.GetName()] = must(cluster.ReadStatus(&object))
	}
	return statuses
}

// Unobserved holds up the operator's new requests while edit runs, so that no repair comes between its steps.
func (d *Drill) Unobserved(edit func()) {
	done := make(chan struct{})
	defer close(done)
	defer d.Proxy.Add(faultproxy.Rule{Before: func(faultproxy.Request) { <-done }}).Remove()
	edit()
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}
