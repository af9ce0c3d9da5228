package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
)

// laterServices show the cost of a Service without that of the routers.
const laterServices = 100

// accessCost is what a first sync of annotated Services cost, each with its own policy.
type accessCost struct {
	syncCost
	patches, deletions float64
	events             int
}

// runAccess shows what a Service's access costs, with cluster IPs at each size and with virtual addresses at the first.
func runAccess(ctx context.Context, o options) (table, error) {
	virtual := o.accessSizes[0]
	virtual.virtual = true
	var costs []syncCost
	more := map[size]accessCost{}
	for _, each := range append(slices.Clip(o.accessSizes), virtual) {
		each.access = true
		log.Printf("access, %s: starting a cluster", each)
		cost := accessCost{syncCost: syncCost{size: each}}
		if err := withEnvironment(ctx, o, netbirdserver.Options{}, func(e *environment) error { return cost.measure(ctx, e) }); err != nil {
			return table{}, fmt.Errorf("at %s: %w", each, err)
		}
		costs, more[each] = append(costs, cost.syncCost), cost
	}
	return table{
		header: growthRow(costs, "Routers/Services with `access`", "Target", syncCost.String),
		rows: [][]string{
			growthRow(costs, fmt.Sprintf("Kubernetes patches for each of %d more, applied at once", laterServices), "6", func(c syncCost) string {
				each := more[c.size].patches / laterServices
				return cell(verdictOf(each <= 6).when(!c.virtual), "%.1f", each)
			}),
			growthRow(costs, "Kubernetes objects deleted", "none", func(c syncCost) string {
				return cell(verdictOf(more[c.size].deletions == 0), "%.0f", more[c.size].deletions)
			}),
			growthRow(costs, "Events of writes, and writes to NetBird", "as many, within the default burst", func(c syncCost) string {
				events, writes := more[c.size].events, len(c.requests.Writes())
				return cell(verdictOf(events == writes).when(writes <= netbird.DefaultRateBurst), "%d, %d", events, writes)
			}),
			timeRow(costs),
			boundedRow(costs, "CPU per Service", "%.2f ms", 1, syncCost.cpuPerService),
			growthRow(costs, "Peak memory", "110 MiB at 100/3000", func(c syncCost) string {
				return cell(verdictOf(c.total.peak <= 110).when(c.services == largeSize.services), "%s", c.total.peak)
			}),
		},
		notes: []string{growthNote},
	}, nil
}

func (c *accessCost) measure(ctx context.Context, e *environment) error {
	if err := cmp.Or(c.syncCost.measure(ctx, e), e.awaitIdle(ctx, c.services)); err != nil {
		return err
	}
	const requests = "rest_client_requests_total"
	// The last Events are still on their way for as long as their number grows.
	posts := -1.0
	err := e.awaitMetrics(ctx, "the Events", func(metrics operator.Metrics) bool {
		before := posts
		posts, c.patches = metrics.Sum(requests, model.LabelSet{"method": "POST"}), metrics.Sum(requests, model.LabelSet{"method": "PATCH"})
		c.deletions = metrics.Sum(requests, model.LabelSet{"method": "DELETE"})
		return posts == before
	})
	var events corev1.EventList
	if err := cmp.Or(err, e.cluster.Client.List(ctx, &events)); err != nil {
		return err
	}
	for _, event := range events.Items {
		if slices.Contains([]string{"Created", "Updated", "Deleted"}, event.Reason) {
			c.events += int(event.Count)
		}
	}
	c.requests = e.proxy.Requests()
	if err := inParallel(ctx, laterServices, func(i int) error { return e.expose(ctx, c.services+i, c.size) }); err != nil {
		return err
	}
	if err := cmp.Or(e.readiness.await(ctx, c.routers+2*(c.services+laterServices)), e.awaitIdle(ctx, c.services)); err != nil {
		return err
	}
	metrics, err := e.operator.Metrics(ctx)
	c.patches = metrics.Sum(requests, model.LabelSet{"method": "PATCH"}) - c.patches
	return err
}
