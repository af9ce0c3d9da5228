package controller

import (
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	ctrlreconcile "sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/reconcile/fairqueue"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// busyQueue is a work queue whose workers never get to the object.
type busyQueue struct {
	priorityqueue.PriorityQueue[ctrlreconcile.Request]
	added chan trigger
}

func (q busyQueue) AddWithOpts(options priorityqueue.AddOpts, _ ...ctrlreconcile.Request) {
	q.added <- trigger(*options.Priority)
}

func TestAnExpiryStopsGrantsWhileTheWorkersAreBusy(t *testing.T) {
	for name, againIn := range map[string]time.Duration{"before another pass is due": time.Minute, "after another pass is due": time.Second} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				const expiresIn = 2 * time.Second
				grants, workers := fairqueue.New(func(int) time.Duration { return 0 }), busyQueue{added: make(chan trigger, 10)}
				l := &loop{
					queue: &workQueue{hub: wake.NewHub(), grants: grants, queue: workers, objects: map[client.ObjectKey]*objectState{}},
				}
				key := client.ObjectKey{Namespace: "shop", Name: "on-call"}
				policy := &v1alpha1.AccessPolicy{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
				l.schedule(policy, reconcile.Pass{Ticket: l.queue.update(key, func(*objectState) {}).ticket, QueuedSince: time.Now()}, reconcile.Outcome{
					AgainAt: time.Now().Add(againIn), RevokeAt: time.Now().Add(expiresIn), Problems: []*problem.Problem{{Queued: true}},
				})

				other := grants.NewTicket("other", func() {})
				other.BeginPass()
				if !other.MayGrant() {
					t.Fatal("grants are stopped before the expiry")
				}
				time.Sleep(expiresIn)
				synctest.Wait()
				highest := resync
				for len(workers.added) > 0 {
					highest = max(highest, <-workers.added)
				}
				if granting := other.MayGrant(); granting || highest != willRevoke {
					t.Errorf("at the expiry it is queued with priority %d, want %d; others may grant: %t", highest, willRevoke, granting)
				}
			})
		})
	}
}
