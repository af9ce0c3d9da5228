package plan

import (
	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"slices"
	"time"
)

// Overdue returns this cluster's policies that are past their deadline and that no object's plan will end: those of orphans, and
// those of namespaces that are unwatched or unreadable. Next is the first deadline of any other, which may have passed too.
func Overdue(in Input, marked []account.Marked, objects []Object) (overdue []account.Marked, next time.Time) {
	served := map[account.Owner]bool{}
	for _, object := range objects {
		if _, isPolicy := object.(*v1alpha1.AccessPolicy); isPolicy && !IsReleased(object) && !slices.Contains(in.Unreadable, object.GetNamespace()) {
			served[in.Settings.OwnerOf(object)] = true
		}
	}
	for _, row := range marked {
		switch deadline := time.Unix(row.ExpiresAt, 0); {
		case row.Collection != account.Policies || row.ExpiresAt == 0:
		case !served[row.Owner] && !in.Now.Before(deadline):
			overdue = append(overdue, row)
		case next.IsZero() || deadline.Before(next):
			next = deadline
		}
	}
	return overdue, next
}

// EndOverdue deletes a policy that Overdue returned, unless its deadline has moved since. The problem says why.
func EndOverdue(in Input, overdue account.Marked) Result {
	policy, _ := in.Account.Policies().Get(overdue.ID)
	if policy.Marker.ExpiresAt != overdue.ExpiresAt {
		return Result{}
	}
	deadline := time.Unix(overdue.ExpiresAt, 0).UTC().Format(time.RFC3339)
	return Result{Changes: []account.Change{account.Delete(policy)}, Problems: problem.Waiting(v1alpha1.ReasonExpired, "its expiresAt was %s", deadline)}
}
