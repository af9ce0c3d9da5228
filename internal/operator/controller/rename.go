package controller

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

const renameCheckPeriod = 5 * time.Second

// followRename reports what still has the cluster's previous name, and marks the orphans anew. It
// returns when nothing is left, so that it takes nothing from a later cluster of that name.
func (o *operator) followRename(ctx context.Context) {
	if o.engine.Settings.PreviousClusterName == "" {
		return
	}
	logger := log.FromContext(ctx).WithValues("previousName", o.engine.Settings.PreviousClusterName)
	var reportAt, retryAt time.Time
	_ = wait.PollUntilContextCancel(ctx, min(renameCheckPeriod, o.engine.Settings.SyncInterval), false, func(ctx context.Context) (done bool, _ error) {
		progress, err := o.engine.ProgressOfRename(ctx)
		if err != nil {
			logger.V(1).Info("Cannot tell how far the rename is", "cause", err.Error())
			return false, nil
		}
		if o.metrics.RenameLeft(len(progress.Waiting)); len(progress.Waiting) == 0 {
			logger.Info("The rename is complete, and --previous-cluster-name can be removed")
			return true, nil
		}
		if time.Now().After(reportAt) {
			reportAt = time.Now().Add(o.engine.Settings.SyncInterval)
			logger.Info("The rename is not complete: keep --previous-cluster-name", "left", len(progress.Waiting), "objects", problem.Summarize(progress.Waiting, "; "))
		}
		if len(progress.Orphans) > 0 && time.Now().After(retryAt) {
			if err := o.engine.RewriteOrphanMarkers(ctx, progress.Orphans); err != nil && ctx.Err() == nil {
				retryAt = time.Now().Add(o.engine.Settings.SyncInterval)
				logger.Info("Not all orphans could be marked anew", "cause", err.Error())
			}
		}
		return false, nil
	})
}
