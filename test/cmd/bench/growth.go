package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// syncCost is what a first sync of one size cost, from the operator's start until all was Ready.
type syncCost struct {
	size
	requests     faultproxy.Requests
	elapsed      time.Duration
	empty, total usage
}

// usage is the operator's CPU time and peak memory so far.
type usage struct {
	cpu  time.Duration
	peak mebibytes
}

func (e *environment) usage(ctx context.Context) (used usage, err error) {
	// First, since a scrape takes memory.
	if used.peak, err = peakMemory(e.operator.PID()); err != nil {
		return usage{}, err
	}
	used.cpu, err = e.cpuTime(ctx)
	return used, err
}

// measureSyncs gives each size a cluster of its own, and no rate limit.
func measureSyncs(ctx context.Context, o options, sizes []size) ([]syncCost, error) {
	costs := make([]syncCost, len(sizes))
	for i, each := range sizes {
		log.Printf("%s: starting a cluster", each)
		costs[i].size = each
		if err := withEnvironment(ctx, o, netbirdserver.Options{}, func(e *environment) error { return costs[i].measure(ctx, e) }); err != nil {
			return nil, fmt.Errorf("at %s: %w", each, err)
		}
	}
	return costs, nil
}

func (c *syncCost) measure(ctx context.Context, e *environment) (err error) {
	e.turnOffRateLimit()
	if err := e.operator.Start(ctx); err != nil {
		return err
	}
	if c.empty, err = e.usage(ctx); err != nil {
		return err
	}
	log.Printf("%s: converging", c.size)
	began := time.Now()
	if err := e.applyAndAwait(ctx, c.size); err != nil {
		return err
	}
	c.elapsed, c.requests = time.Since(began), e.proxy.Requests()
	c.total, err = e.usage(ctx)
	return err
}

// cpuPerService is in milliseconds. It leaves out the start, which would flatter the larger size.
func (c syncCost) cpuPerService() float64 {
	return float64(c.total.cpu-c.empty.cpu) / float64(time.Millisecond) / float64(c.services)
}

// growthRow has a cell for each size.
func growthRow(costs []syncCost, name, target string, text func(syncCost) string) []string {
	row := []string{name}
	for _, cost := range costs {
		row = append(row, text(cost))
	}
	return append(row, target)
}

// boundedRow is met where a value is at most factor times that of the first size.
func boundedRow(costs []syncCost, name, format string, factor float64, value func(syncCost) float64) []string {
	target := "no higher than at the first size"
	if factor != 1 {
		target = fmt.Sprintf("at most %g times that of the first size", factor)
	}
	first := costs[0]
	return growthRow(costs, name, target, func(c syncCost) string {
		return cell(verdictOf(value(c) <= factor*value(first)).when(c.services > first.services), format, value(c))
	})
}

func requestsRow(costs []syncCost) []string {
	const limit = 1.05
	return growthRow(costs, "Requests until all are Ready", fmt.Sprintf("at most %g times the fewest writes", limit), func(c syncCost) string {
		ratio := float64(len(c.requests)) / float64(c.fewestWrites())
		return cell(verdictOf(ratio <= limit), "%d, %.3f times %d", len(c.requests), ratio, c.fewestWrites())
	})
}

func timeRow(costs []syncCost) []string {
	return growthRow(costs, "Time until all are Ready, and the operator's CPU", "", func(c syncCost) string {
		return fmt.Sprintf("%.1f s, %.2f s", c.elapsed.Seconds(), c.total.cpu.Seconds())
	})
}

const growthNote = "The rate limit is off. CPU per Service or alias leaves out the operator's start."
