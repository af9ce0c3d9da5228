package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

const (
	targetGrants = 1000
	expiryLimit  = time.Second
	// expiryLead is the time in which the backlog must be applied and come to wait on the limiter.
	expiryLead = 20 * time.Second
	// expirySpacing is no multiple of the limiter's interval, so that expiries meet it at different phases.
	expirySpacing = 2 * time.Second
	// expiryTimeout is how long after the last expiry a missing revocation is waited for.
	expiryTimeout = 20 * time.Second
)

var grantRequest = faultproxy.Match{Method: http.MethodPost, Path: "/api/policies"}

// expiry is one grant that ends at a known time.
type expiry struct {
	at       time.Time
	policyID string
}

// revokedAt is when the policy was first deleted or disabled. The write that puts the deadline in its marker does neither.
func (x expiry) revokedAt(requests faultproxy.Requests) (at time.Time, revoked bool) {
	writes := requests.Matching(faultproxy.Match{Writes: true, Path: "/api/policies/" + x.policyID})
	for _, write := range writes {
		if write.Method == http.MethodDelete || strings.Contains(write.Body, `"enabled":false`) {
			return write.Time, true
		}
	}
	return time.Time{}, false
}

type expiryRun struct {
	*environment
	expiries []expiry
	// applied counts all grants that were asked for, and large and small the AccessPolicies of the backlog.
	applied, large, small int
	requests              faultproxy.Requests
	ended                 time.Time
}

func runExpiry(ctx context.Context, o options) (table, error) {
	var r expiryRun
	log.Print("expiry: starting a cluster")
	err := withEnvironment(ctx, o, cloudLimit, func(e *environment) error {
		r.environment = e
		return r.measure(ctx, o.grants, o.expiries)
	})
	if err != nil {
		return table{}, err
	}
	return r.table(), nil
}

func (r *expiryRun) measure(ctx context.Context, grants, expiries int) error {
	expiring := newPolicies("expiring", expiries, 1)
	log.Print("expiry: spending the burst")
	if err := r.spendBurst(ctx, expiring); err != nil {
		return err
	}
	if err := r.setDeadlines(ctx, expiring); err != nil {
		return err
	}
	first, last := r.expiries[0].at, r.expiries[expiries-1].at
	log.Printf("expiry: queueing %d grants", grants)
	// With as many more as can be made until the last expiry.
	if err := r.queueGrants(ctx, grants+2*burstSlack+requestsIn(time.Until(last))); err != nil {
		return err
	}
	queuedAt := time.Now()

	err := waitFor(ctx, "the revocations", scrapePeriod, func(context.Context) (bool, error) {
		r.ended, r.requests = time.Now(), r.proxy.Requests()
		return r.missing() == 0 || r.ended.After(last.Add(expiryTimeout)), nil
	})
	switch {
	case err != nil:
		return err
	case queuedAt.After(first) || !isRateLimited(r.requests, first):
		return errors.New("the grants were not yet waiting on the limiter at the first expiry: is the machine busy?")
	case slices.Min(r.delays()) < 0:
		return errors.New("a policy was changed before its expiresAt")
	}
	return r.checkNoneStalled(ctx)
}

// spendBurst makes the grants that will expire, and then others until the limiter has little left.
// Left to the backlog, that would use up its large policies before the measurement began.
func (r *expiryRun) spendBurst(ctx context.Context, expiring []*v1alpha1.AccessPolicy) error {
	if err := r.operator.Start(ctx); err != nil {
		return err
	}
	if err := r.applyAndAwait(ctx, smallSize); err != nil {
		return err
	}
	others := max(0, netbird.DefaultRateBurst-burstSlack-r.traffic().requests-len(expiring))
	policies := slices.Concat(expiring, newPolicies("earlier", others, largePolicyGrants))
	r.applied = len(expiring) + others
	if err := r.createPolicies(ctx, policies); err != nil {
		return err
	}
	return r.readiness.await(ctx, smallSize.routers+smallSize.services+len(policies))
}

func (r *expiryRun) setDeadlines(ctx context.Context, expiring []*v1alpha1.AccessPolicy) error {
	first := time.Now().Add(expiryLead).Truncate(time.Second)
	for i, policy := range expiring {
		id, err := r.onlyPolicyID(ctx, policy)
		if err != nil {
			return err
		}
		before, at := policy.DeepCopy(), first.Add(time.Duration(i)*expirySpacing)
		policy.Spec.ExpiresAt = &metav1.Time{Time: at}
		if err := r.cluster.Client.Patch(ctx, policy, client.MergeFrom(before)); err != nil {
			return err
		}
		r.expiries = append(r.expiries, expiry{at: at, policyID: id})
	}
	return nil
}

// queueGrants puts two thirds of them in large AccessPolicies, which come first so that they hold the operator's workers.
func (r *expiryRun) queueGrants(ctx context.Context, grants int) error {
	inLarge := grants * 2 / 3 / largePolicyGrants * largePolicyGrants
	large, small := newPolicies("large", inLarge, largePolicyGrants), newPolicies("small", grants-inLarge, 1)
	r.applied, r.large, r.small = r.applied+grants, len(large), len(small)
	return r.createPolicies(ctx, slices.Concat(large, small))
}

func (r *expiryRun) missing() (count int) {
	for _, x := range r.expiries {
		if _, revoked := x.revokedAt(r.requests); !revoked {
			count++
		}
	}
	return count
}

// delays counts a revocation that never came until the end of the run.
func (r *expiryRun) delays() (delays []time.Duration) {
	for _, x := range r.expiries {
		at, revoked := x.revokedAt(r.requests)
		if !revoked {
			at = r.ended
		}
		delays = append(delays, at.Sub(x.at))
	}
	return delays
}

func (r *expiryRun) table() table {
	grants, delays := r.requests.Matching(grantRequest), r.delays()
	mostPassed := 0
	for i, x := range r.expiries {
		mostPassed = max(mostPassed, len(between(grants, x.at, x.at.Add(delays[i]))))
	}
	first, last := r.expiries[0].at, r.expiries[len(r.expiries)-1].at
	queued := r.applied - len(between(grants, time.Time{}, last))
	worst := slices.Max(delays)
	times := fmt.Sprintf("median %.3f s, worst %.3f s", median(delays).Seconds(), worst.Seconds())
	if missing := r.missing(); missing > 0 {
		times = fmt.Sprintf("over %.0f s: %d of %d were never sent", worst.Seconds(), missing, len(delays))
	}
	return table{
		header: []string{fmt.Sprintf("%d expiries behind at least %d queued grants", len(delays), queued), "Measured", "Target"},
		rows: [][]string{
			{"From `expiresAt` to the revoking request", cell(verdictOf(worst < expiryLimit).when(queued >= targetGrants), "%s", times), "under 1 s at the worst, behind 1000"},
			{"Most grants sent between an expiry and its revocation", fmt.Sprint(mostPassed), ""},
			{"Grants sent from the first expiry on", fmt.Sprintf("%d in %.0f s", len(between(grants, first, r.ended)), r.ended.Sub(first).Seconds()), ""},
		},
		notes: []string{
			cloudLimitNote,
			fmt.Sprintf("The backlog was %d AccessPolicies of %d grants and %d of one. The expiries were %s apart.", r.large, largePolicyGrants, r.small, expirySpacing),
		},
	}
}
