package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

const (
	targetQueued = 1000
	// fewestQueued outlasts the default burst by several minutes.
	fewestQueued    = 700
	trials          = 5
	revocationLimit = 5 * time.Second
)

type revocationRun struct {
	*environment
	policyTimes, serviceTimes []time.Duration
	// leftWaiting is how many objects were not Ready after the last trial.
	leftWaiting int
	requests    faultproxy.Requests
}

func runRevocation(ctx context.Context, o options) (table, error) {
	var r revocationRun
	log.Print("revocation: starting a cluster")
	err := withEnvironment(ctx, o, cloudLimit, func(e *environment) error {
		r.environment = e
		return r.measure(ctx, o.queued)
	})
	if err != nil {
		return table{}, err
	}
	return r.table(o.queued), nil
}

func (r *revocationRun) measure(ctx context.Context, queued int) error {
	if err := r.grantAccess(ctx); err != nil {
		return err
	}
	log.Printf("revocation: applying %d Services", queued)
	if err := inParallel(ctx, queued, func(i int) error { return r.expose(ctx, smallSize.services+i, smallSize) }); err != nil {
		return err
	}
	for i := range trials {
		log.Printf("revocation: trial %d of %d", i+1, trials)
		if err := r.timePolicy(ctx, i); err != nil {
			return err
		}
		if err := r.timeService(ctx, trials+i); err != nil {
			return err
		}
	}
	_, waiting := r.readiness.count()
	// The deleted Services' resources are not part of the queue.
	r.leftWaiting, r.requests = waiting-trials, r.proxy.Requests()
	return nil
}

// grantAccess gives each of the first Services an AccessPolicy.
func (r *revocationRun) grantAccess(ctx context.Context) error {
	if err := r.operator.Start(ctx); err != nil {
		return err
	}
	if err := r.applyAndAwait(ctx, smallSize); err != nil {
		return err
	}
	err := inParallel(ctx, trials, func(i int) error { return r.cluster.Client.Create(ctx, newPolicy("web", i, 1)) })
	if err != nil {
		return err
	}
	return r.readiness.await(ctx, smallSize.routers+smallSize.services+trials)
}

// awaitQueue returns after a window in which the limiter alone held the work up.
func (r *revocationRun) awaitQueue(ctx context.Context) error {
	began := time.Now()
	return waitFor(ctx, "the queue to wait on the limiter", scrapePeriod, func(context.Context) (bool, error) {
		if _, waiting := r.readiness.count(); waiting <= len(r.serviceTimes) {
			return false, errors.New("no Service is queued")
		}
		return time.Since(began) >= queueWindow && isRateLimited(r.proxy.Requests(), time.Now()), nil
	})
}

// timeInQueue is the time from asking Kubernetes for a deletion until NetBird shows its effect.
func (r *revocationRun) timeInQueue(ctx context.Context, revoke, awaitEffect func() error) (time.Duration, error) {
	if err := r.awaitQueue(ctx); err != nil {
		return 0, err
	}
	began := time.Now()
	if err := revoke(); err != nil {
		return 0, err
	}
	err := awaitEffect()
	return time.Since(began), err
}

func (r *revocationRun) timePolicy(ctx context.Context, i int) error {
	policy := &v1alpha1.AccessPolicy{ObjectMeta: inTeam("web", i)}
	id, err := r.onlyPolicyID(ctx, policy)
	if err != nil {
		return err
	}
	gone := func(ctx context.Context) (bool, error) {
		_, err := r.netbird.Policies().Get(ctx, id)
		if netbirdserver.HasStatus(err, http.StatusNotFound) {
			return true, nil
		}
		return false, err
	}
	took, err := r.timeInQueue(ctx,
		func() error { return r.cluster.Client.Delete(ctx, policy) },
		func() error { return waitFor(ctx, "the policy to go", accountPeriod, gone) })
	r.policyTimes = append(r.policyTimes, took)
	return err
}

func (r *revocationRun) timeService(ctx context.Context, i int) error {
	resource, err := r.resourceOf(ctx, i)
	if err != nil {
		return err
	}
	took, err := r.timeInQueue(ctx,
		func() error { return r.deleteService(ctx, i) },
		func() error { return resource.awaitEnabled(ctx, false) })
	r.serviceTimes = append(r.serviceTimes, took)
	return err
}

func (r *revocationRun) table(queued int) table {
	times := func(all []time.Duration) string {
		worst := slices.Max(all)
		return cell(verdictOf(worst <= revocationLimit).when(queued >= targetQueued), "median %.2f s, worst %.2f s", median(all).Seconds(), worst.Seconds())
	}
	refused := len(slices.DeleteFunc(slices.Clone(r.requests), func(request faultproxy.Request) bool {
		return request.ServerStatus != http.StatusTooManyRequests
	}))
	span := r.requests[len(r.requests)-1].Time.Sub(r.requests[0].Time)
	return table{
		header: []string{fmt.Sprintf("%d new Services in the queue", queued), "Measured", "Target"},
		rows: [][]string{
			{"From deleting an AccessPolicy until its policy is gone", times(r.policyTimes), revocationLimit.String()},
			{"From deleting a Service until its resource is disabled", times(r.serviceTimes), revocationLimit.String()},
			{"Replies with status 429", cell(verdictOf(refused == 0), "%d of %d in %.0f s", refused, len(r.requests), span.Seconds()), "none"},
		},
		notes: []string{
			cloudLimitNote,
			fmt.Sprintf("Each of the %d deletions of a kind followed %s of waiting on the limiter. %d Services were still queued at the end.", trials, queueWindow, r.leftWaiting),
		},
	}
}
