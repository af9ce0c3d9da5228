package scope

import (
	"context"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// AccountGuard compares the token's account with the one in the objects' status. The operator keeps no state elsewhere.
func (o *Operator) AccountGuard(ctx context.Context) netbird.AccountGuard {
	return accountGuard{ctx, o}
}

type accountGuard struct {
	ctx      context.Context
	operator *Operator
}

// Objects returns the cached objects of all the operator's kinds. They must not be modified.
func (o *Operator) Objects(ctx context.Context) (objects []plan.Object, err error) {
	for _, kind := range Kinds {
		ofKind, err := o.Cached(ctx, v1alpha1.GroupVersion.WithKind(kind))
		if err != nil {
			return nil, err
		}
		objects = append(objects, ofKind...)
	}
	return objects, nil
}

func (g accountGuard) Remembers() bool {
	objects, err := g.operator.Objects(g.ctx)
	return err != nil || len(plan.RememberedAccounts(objects)) > 0
}

func (g accountGuard) Recognize(groups []netbird.Group) string {
	// Without the objects, none is recognised.
	objects, _ := g.operator.Objects(g.ctx)
	return plan.AccountWithGroups(objects, groups)
}

func (g accountGuard) Check(id string) error {
	objects, err := g.operator.Objects(g.ctx)
	if err != nil {
		return err
	}
	return g.operator.Settings.CheckAccount(id, plan.RememberedAccounts(objects)...)
}

func (g accountGuard) Moved() { g.operator.Account.Moved() }
