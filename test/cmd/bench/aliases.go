package main

import (
	"context"
	"fmt"
	"net/http"
	"path"
	"strconv"
)

// linearSlack is how much more an alias may cost at a larger size, as the target for CPU by size allows.
const linearSlack = 1.2

// runAliases shows whether an alias costs more in a zone with many records.
func runAliases(ctx context.Context, o options) (table, error) {
	costs, err := measureSyncs(ctx, o, o.aliasSizes)
	if err != nil {
		return table{}, err
	}
	return table{
		header: growthRow(costs, "Services, each with an alias", "Target", func(c syncCost) string { return strconv.Itoa(c.aliases) }),
		rows: [][]string{
			requestsRow(costs),
			growthRow(costs, "Listings of records, and the records in them per alias", "", func(c syncCost) string {
				listings, records := c.listedRecords()
				return fmt.Sprintf("%d, %.1f", listings, float64(records)/float64(c.aliases))
			}),
			timeRow(costs),
			boundedRow(costs, "CPU per alias", "%.2f ms", linearSlack, syncCost.cpuPerService),
		},
		notes: []string{growthNote},
	}, nil
}

// listedRecords reckons a listing's length from the records created before it, since all are in one zone.
func (c syncCost) listedRecords() (listings, records int) {
	created := 0
	for _, request := range c.requests {
		ofZone, _ := path.Match("/api/dns/zones/*/records", request.Path)
		switch {
		case request.Method == http.MethodPost && ofZone:
			created++
		case request.Method == http.MethodGet && (ofZone || request.Path == "/api/dns/zones"):
			listings, records = listings+1, records+created
		}
	}
	return listings, records
}
