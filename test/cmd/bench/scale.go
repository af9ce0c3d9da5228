package main

import (
	"context"
	"fmt"
)

// runScale shows whether a Service costs more in a larger cluster.
func runScale(ctx context.Context, o options) (table, error) {
	costs, err := measureSyncs(ctx, o, o.scaleSizes)
	if err != nil {
		return table{}, err
	}
	return table{
		header: growthRow(costs, "Routers/Services", "Target", syncCost.String),
		rows: [][]string{
			requestsRow(costs),
			timeRow(costs),
			boundedRow(costs, "CPU per Service", "%.2f ms", 1, syncCost.cpuPerService),
			growthRow(costs, "Peak memory", "", func(c syncCost) string { return c.total.peak.String() }),
			boundedRow(costs, "Peak memory per Service", "%.1f KiB", 1, func(c syncCost) float64 { return c.kibibytesPerService(c.total.peak) }),
			growthRow(costs, "The same, beyond that of an empty operator", "", func(c syncCost) string {
				return fmt.Sprintf("%.1f KiB", c.kibibytesPerService(c.total.peak-c.empty.peak))
			}),
		},
		notes: []string{growthNote},
	}, nil
}

func (c syncCost) kibibytesPerService(memory mebibytes) float64 {
	return float64(memory) * 1024 / float64(c.services)
}
