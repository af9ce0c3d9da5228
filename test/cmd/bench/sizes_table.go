package main

import (
	"fmt"
	"slices"
	"time"
)

// measure is a row of the table of sizes.
type measure struct {
	name, target string
	cell         func(sizeResult) string
}

func sizesTable(all []sizeResult, shortInterval time.Duration) table {
	t := table{header: []string{"Routers/Services"}, notes: []string{
		fmt.Sprintf("At rest (the mean of %d polls) and the repair have a sync interval of %s; all else has the default.", restPolls, shortInterval),
		fmt.Sprintf("The edit comes just after a poll. One more Service is the median of %d. Peak memory covers every phase.", additions),
	}}
	for _, f := range all {
		t.header = append(t.header, f.String())
		if f.exceedsBurst() {
			t.notes = append(t.notes, fmt.Sprintf("At %s the rate limit is off.", f.size))
		}
	}
	t.header = append(t.header, "Target")
	for _, m := range slices.Concat(requestMeasures, costMeasures(all)) {
		row := []string{m.name}
		for _, f := range all {
			row = append(row, m.cell(f))
		}
		t.rows = append(t.rows, append(row, m.target))
	}
	return t
}

var requestMeasures = []measure{
	{"Requests until all are Ready", "700 or fewer at 10/300", func(f sizeResult) string {
		return cell(verdictOf(f.converging.requests <= 700).when(f.size == referenceSize), "%d", f.converging.requests)
	}},
	{"Writes among them", "4 a router and 2 a Service", func(f sizeResult) string {
		return cell(verdictOf(f.converging.writes == f.fewestWrites()), "%d", f.converging.writes)
	}},
	{"Requests after a restart", "one per collection, 10 at most, 3 for the token, no writes", func(f sizeResult) string {
		t := f.restarting
		// The token's account is at the path of the settings.
		return cell(verdictOf(t.requests == t.paths+1 && t.requests <= 10+3 && t.writes == 0), "%d, %d writes", t.requests, t.writes)
	}},
	{"Requests at rest, per sync interval", "8 at most, no writes", func(f sizeResult) string {
		t := f.atRest
		met := t.requests <= min(t.paths, 8)*restPolls && t.writes == 0
		return cell(verdictOf(met), "%.3g, %.3g writes", float64(t.requests)/restPolls, float64(t.writes)/restPolls)
	}},
	{"Kubernetes writes at rest and after a restart, the lease aside", "none", func(f sizeResult) string {
		return cell(verdictOf(f.kubeWritesRest+f.kubeWritesRestart == 0), "%d and %d", f.kubeWritesRest, f.kubeWritesRestart)
	}},
	{"Sync intervals until a dashboard edit is repaired", "1.25 or fewer", func(f sizeResult) string {
		return cell(verdictOf(f.repairIntervals <= 1.25), "%.2f", f.repairIntervals)
	}},
}

func costMeasures(all []sizeResult) []measure {
	memoryLimits := map[size]mebibytes{referenceSize: 50, largeSize: 200}
	return []measure{
		{"Peak memory", "50 MiB at 10/300, 200 MiB at 100/3000", func(f sizeResult) string {
			limit, stated := memoryLimits[f.size]
			return cell(verdictOf(f.peak <= limit).when(stated), "%s", f.peak)
		}},
		{"Time until all are Ready", "", func(f sizeResult) string { return fmt.Sprintf("%.1f s", f.convergeTime.Seconds()) }},
		{"Operator CPU until then", "at most 12 times that of a tenth of the size", func(f sizeResult) string { return cpuCell(f, all) }},
		{"One more Service, from apply to Ready", "250 ms at 10/300", func(f sizeResult) string {
			return cell(verdictOf(f.oneMoreTime <= 250*time.Millisecond).when(f.size == referenceSize), "%d ms", f.oneMoreTime.Milliseconds())
		}},
		{"Requests for it", "2", func(f sizeResult) string { return cell(verdictOf(f.oneMoreRequests <= 2), "%d", f.oneMoreRequests) }},
	}
}

func cpuCell(f sizeResult, all []sizeResult) string {
	for _, smaller := range all {
		if f.size == (size{routers: 10 * smaller.routers, services: 10 * smaller.services}) {
			growth := f.cpuTime.Seconds() / smaller.cpuTime.Seconds()
			return cell(verdictOf(growth <= 12), "%.2f s, %.1f times", f.cpuTime.Seconds(), growth)
		}
	}
	return fmt.Sprintf("%.2f s", f.cpuTime.Seconds())
}
