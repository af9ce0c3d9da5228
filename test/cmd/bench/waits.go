package main

import (
	"context"
	"fmt"
	"time"

	"github.com/prometheus/common/model"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

const (
	waitTimeout = 15 * time.Minute
	// scrapePeriod is long because a scrape costs the operator some of what is being measured.
	scrapePeriod = time.Second
	// accountPeriod is the resolution of times that are read from the account.
	accountPeriod = 20 * time.Millisecond
)

func waitFor(ctx context.Context, what string, period time.Duration, done wait.ConditionWithContextFunc) error {
	if err := wait.PollUntilContextTimeout(ctx, period, waitTimeout, true, done); err != nil {
		return fmt.Errorf("wait for %s: %w", what, err)
	}
	return nil
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e *environment) awaitMetrics(ctx context.Context, what string, done func(operator.Metrics) bool) error {
	return waitFor(ctx, what, scrapePeriod, func(ctx context.Context) (bool, error) {
		metrics, err := e.operator.Metrics(ctx)
		return err == nil && done(metrics), err
	})
}

func lastSync(metrics operator.Metrics) float64 {
	return metrics.Sum("netbird_operator_last_sync_timestamp_seconds", nil)
}

// awaitIdle returns once the operator has polled, has looked at every resource, and has done nothing between two scrapes.
func (e *environment) awaitIdle(ctx context.Context, resources int) error {
	const passes = "controller_runtime_reconcile_total"
	var before float64
	return e.awaitMetrics(ctx, "the operator to be idle", func(metrics operator.Metrics) bool {
		now := metrics.Sum(passes, nil)
		unchanged := now == before
		before = now
		return unchanged && lastSync(metrics) > 0 && metrics.Sum("controller_runtime_active_workers", nil) == 0 &&
			metrics.Sum(passes, model.LabelSet{"controller": "networkresource"}) >= float64(resources)
	})
}

// awaitPolls returns just after that many more polls have ended.
func (e *environment) awaitPolls(ctx context.Context, polls int) error {
	ends := map[float64]bool{}
	return e.awaitMetrics(ctx, "the operator's polls", func(metrics operator.Metrics) bool {
		ends[lastSync(metrics)] = true
		return len(ends) > polls
	})
}

// restart replaces the process, forgets the earlier requests, and waits until the new one has caught up.
func (e *environment) restart(ctx context.Context, resources int) error {
	if err := e.stopOperator(); err != nil {
		return err
	}
	e.proxy.ResetRequests()
	if err := e.operator.Start(ctx); err != nil {
		return err
	}
	return e.awaitIdle(ctx, resources)
}
