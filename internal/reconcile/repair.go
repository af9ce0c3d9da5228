package reconcile

import (
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// isSettled says that a plan has nothing to send, and waits for no listing that could give it something.
func isSettled(result plan.Result) bool {
	return !result.Withheld && len(result.Invalidated) == 0 && len(withoutCleanups(result.Changes)) == 0 &&
		!slices.ContainsFunc(result.Rereads, func(reread plan.Reread) bool { return reread.Awaited })
}

// isRepair says whether a write undoes a change that was made in NetBird since the object was last in step.
// DriftedAt is when a listing showed the opposite of the write. What woke the pass does not tell.
func isRepair(pass Pass, object plan.Object, change account.Change, driftedAt time.Time) bool {
	history := pass.History
	switch {
	case plan.IsDeleting(object), change.Cleanup, change.Replaces, !pass.ChangedAt.Before(history.SettledAt):
		return false
	case len(change.AddPeers) > 0:
		// A group's row does not show its members.
		return !history.SettledShort
	case change.Before == nil && history.SettledShort:
		// What is gone may have been someone else's, and in the way.
		return false
	case history.HasFailures() && history.FailureOf(change.Key).Err == nil:
		// The listing may have shown a write of ours whose reply was lost.
		return false
	default:
		return driftedAt.After(history.SettledAt)
	}
}
