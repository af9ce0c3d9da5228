package scope

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const (
	renameCheckPeriod = 5 * time.Second
	// An orphan is written back as it was listed, so few are written from one listing.
	orphansPerListing = 50
)

// FollowRename reports what still has the cluster's previous name, and marks the orphans anew. It
// returns when nothing is left, so that it takes nothing from a later cluster of that name.
func (o *Operator) FollowRename(ctx context.Context) {
	if o.Settings.PreviousClusterName == "" {
		return
	}
	logger := log.FromContext(ctx).WithValues("previousName", o.Settings.PreviousClusterName)
	ticker := time.NewTicker(min(renameCheckPeriod, o.MaxBackoff))
	defer ticker.Stop()
	var reportAt, retryAt time.Time
	for {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		progress, err := o.progressOfRename(ctx)
		if err != nil {
			logger.V(1).Info("Cannot tell how far the rename is", "cause", err.Error())
			continue
		}
		if o.Metrics.RenameLeft(len(progress.Waiting)); len(progress.Waiting) == 0 {
			logger.Info("The rename is complete, and --previous-cluster-name can be removed")
			return
		}
		if time.Now().After(reportAt) {
			reportAt = time.Now().Add(o.MaxBackoff)
			logger.Info("The rename is not complete: keep --previous-cluster-name", "left", len(progress.Waiting), "objects", problem.Summarize(progress.Waiting, "; "))
		}
		if len(progress.Orphans) > 0 && time.Now().After(retryAt) {
			if err := o.markOrphansAnew(ctx, progress.Orphans); err != nil && ctx.Err() == nil {
				retryAt = time.Now().Add(o.MaxBackoff)
				logger.Info("Not all orphans could be marked anew", "cause", err.Error())
			}
		}
	}
}

func (o *Operator) progressOfRename(ctx context.Context) (plan.RenameProgress, error) {
	if err := o.Account.ListMarkedOnce(ctx); err != nil {
		return plan.RenameProgress{}, err
	}
	// NetBird first: an object is in Kubernetes before it is in NetBird.
	marked, unserved := o.Marked(ctx)
	objects, err := o.Objects(ctx)
	if err != nil {
		return plan.RenameProgress{}, err
	}
	progress := plan.ProgressOfRename(o.Settings, marked, objects)
	for _, row := range unserved {
		if row.HasPreviousName && o.Settings.Watches(row.Owner.Namespace) {
			progress.Waiting = append(progress.Waiting, fmt.Sprintf("%s %s, whose kind %s is not served yet", row.Collection, row.ID, row.Owner.Kind))
		}
	}
	return progress, nil
}

// markOrphansAnew sends grants, which use only what the limiter has to spare.
func (o *Operator) markOrphansAnew(ctx context.Context, orphans []account.Marked) error {
	// The ticker plans again, so nothing needs to wake it.
	pass := &lifecycle.Pass{Watcher: wake.NewHub().NewWatcher(func(wake.Cause) {}), StartedAt: time.Now()}
	s := &Scope{operator: o, pass: pass, session: o.Account.Open(nil, nil)}
	s.session.RequireFresh(pass.StartedAt)
	result, err := s.planOrphanMarkers(ctx, orphans)
	if err != nil || len(result.Changes) == 0 {
		return cmp.Or(err, errors.New("none of them can be written now"))
	}
	var failure error
	written := 0
	for _, change := range result.Changes {
		err := s.sendUnlessOutdated(ctx, change)
		if failure = cmp.Or(failure, err); err == nil {
			written++
		}
		if written == orphansPerListing || s.session.Halted() != nil || netbird.ClassOf(err) == netbird.Deferred {
			break
		}
	}
	return failure
}

func (s *Scope) planOrphanMarkers(ctx context.Context, orphans []account.Marked) (plan.Result, error) {
	for loads := 0; ; loads++ {
		cluster, view := &cachedCluster{ctx: ctx, scope: s}, s.session.Snapshot()
		result := plan.MarkOrphansAnew(plan.Input{Settings: s.operator.Settings, Account: view, Cluster: cluster, Now: time.Now(), StartedAt: s.pass.StartedAt}, orphans)
		if loads == maxLoads || !s.session.Load(ctx, view) {
			return result, cmp.Or(cluster.err, s.session.WhyIncomplete(view), result.Problems)
		}
	}
}

func (s *Scope) sendUnlessOutdated(ctx context.Context, change account.Change) error {
	unlock, err := s.session.Lock(ctx, change)
	if err != nil {
		return err
	}
	defer unlock()
	if s.session.IsOutdated(change) {
		return nil
	}
	if _, err = s.session.Apply(ctx, change); err == nil {
		log.FromContext(ctx).Info("Marked an orphan anew", "change", change.String())
	}
	return err
}
