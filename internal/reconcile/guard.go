package reconcile

import (
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// AccountGuard compares the token's account with the one in the objects' status. The operator keeps no state elsewhere.
type AccountGuard struct {
	Settings *plan.Settings
	Objects  func() ([]plan.Object, error)
	OnMove   func()
}

// Remembers implements netbird.AccountGuard, like the other methods.
func (g AccountGuard) Remembers() bool {
	objects, err := g.Objects()
	return err != nil || len(plan.RememberedAccounts(objects)) > 0
}

func (g AccountGuard) Recognize(groups []netbird.Group) string {
	// Without the objects, none is recognised.
	objects, _ := g.Objects()
	return plan.AccountWithGroups(objects, groups)
}

func (g AccountGuard) Check(id string) error {
	objects, err := g.Objects()
	if err != nil {
		return err
	}
	return g.Settings.CheckAccount(id, plan.RememberedAccounts(objects)...)
}

func (g AccountGuard) Moved() { g.OnMove() }
