package diff

import (
	"fmt"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
)

// Files compares two sets of manifests, for each cluster that they have overlays for, in an account that has nothing else.
func Files(empty func() *preview.Preview, from, to input.Input) (Report, error) {
	clusters := input.Clusters(from, to)
	reports := make([]Report, len(clusters))
	for i, cluster := range clusters {
		var err error
		if reports[i], err = compareFilesOf(empty(), cluster.Sides[0], cluster.Sides[1]); err != nil || len(clusters) == 1 {
			return reports[i], err
		}
	}
	all := Report{
		Access: audit.InReviewOrder(input.Union(clusters, plan.Each(reports, func(r Report) []audit.Change { return r.Access }),
			func(change audit.Change) string { return change.Text }, func(change *audit.Change, in string) { change.In = in })),
		Assertions: union(clusters, reports, func(r Report) []AssertionChange { return r.Assertions }),
		NotJudged:  union(clusters, reports, func(r Report) []input.NotJudged { return r.NotJudged }),
		Writes:     union(clusters, reports, func(r Report) []preview.Write { return r.Writes }),
		Pods:       union(clusters, reports, func(r Report) []PodChange { return r.Pods }),
		Deleted:    union(clusters, reports, func(r Report) []string { return r.Deleted }),
		Problems:   union(clusters, reports, func(r Report) []Problem { return r.Problems }),
		Notes:      append(union(clusters, reports, func(r Report) []string { return r.Notes }), input.NoteOn(clusters)),
	}
	all.Changed = all.hasLines()
	return all, nil
}

func union[T any](clusters []input.Cluster, reports []Report, list func(Report) []T) []T {
	return input.Union(clusters, plan.Each(reports, list), func(item T) string { return fmt.Sprint(item) }, nil)
}
