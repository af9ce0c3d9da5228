package access

import (
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// Of judges by a view of the account.
func Of(view *account.Snapshot) Account { return Account{Policies: View{view}, Names: View{view}} }

// View is [Policies] and [Namer] over a view of the account.
type View struct{ Snapshot *account.Snapshot }

func (v View) Find(query account.Query) (found []netbird.Policy) {
	for _, policy := range v.Snapshot.Policies().Find(query) {
		found = append(found, policy.Policy)
	}
	return found
}

func (v View) GroupName(id string) string {
	group, _ := v.Snapshot.Groups().Get(id)
	return group.Title()
}

func (v View) PostureCheckName(id string) string {
	check, _ := v.Snapshot.PostureChecks().Get(id)
	return check.Name
}
