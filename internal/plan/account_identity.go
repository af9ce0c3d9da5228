package plan

import (
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// RememberedAccounts returns the ids of the NetBird accounts that objects were last compared with.
func RememberedAccounts(objects []Object) (ids []string) {
	for _, object := range objects {
		if ours, isOurs := object.(v1alpha1.Object); isOurs && ours.GetProgress().AccountID != "" && !slices.Contains(ids, ours.GetProgress().AccountID) {
			ids = append(ids, ours.GetProgress().AccountID)
		}
	}
	return Sorted(ids)
}

// CheckAccount refuses a token's account unless it is one of those that are remembered, or the move from them is confirmed.
func (s *Settings) CheckAccount(id string, remembered ...string) error {
	others := slices.DeleteFunc(slices.Clone(remembered), func(other string) bool { return other == "" || other == s.PreviousAccount })
	if id == "" || len(others) == 0 || slices.Contains(remembered, id) {
		return nil
	}
	mismatch := problem.Stalled(v1alpha1.ReasonAccountMismatch, "the token is of NetBird account %s, and what is declared here is in account %s, so nothing is written", id, others[0]).
		WithFix("Give the operator a token of that account, or confirm the move with --previous-account=%s", others[0])
	mismatch.Unsynced = true
	return mismatch
}

// AccountWithGroups returns the account of an object that has one of the groups, or none. No two accounts have a group with the same id.
func AccountWithGroups(objects []Object, groups []netbird.Group) string {
	listed := map[string]bool{}
	for _, group := range groups {
		listed[group.ID] = true
	}
	for _, object := range objects {
		if group, isGroup := object.(*v1alpha1.Group); isGroup && group.Status.AccountID != "" && listed[group.Status.GroupID] {
			return group.Status.AccountID
		}
	}
	return ""
}
