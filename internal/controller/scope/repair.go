package scope

import (
	"time"

	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
)

// isRepair says whether a write undoes a change that was made in NetBird. DriftedAt is when a listing
// showed the opposite of the write, which may be in mid-pass or while the object was not Ready.
func isRepair(pass *lifecycle.Pass, change account.Change, driftedAt time.Time) bool {
	history := pass.History
	switch {
	case change.Cleanup, change.Replaces:
		return false
	case pass.Repairing:
		return true
	case change.Before == nil && !pass.Converged:
		// What is gone may have been someone else's, and in the way.
		return false
	case history.HasFailures() && history.FailureOf(change.Key).Err == nil:
		// The listing may have shown a write of ours whose reply was lost.
		return false
	default:
		return pass.ChangedAt.Before(history.SettledAt) && driftedAt.After(history.SettledAt)
	}
}
