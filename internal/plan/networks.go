package plan

import (
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// NetworkHolding joins a router entry or a resource to its network. The two listings are separate,
// so they can disagree, and then it returns no id.
func (p *Planner) NetworkHolding(collection account.Collection, id string) string {
	child, found := p.View.Children().Get(id)
	if !found {
		p.Invalidate(problem.Raced("NetBird's networks changed while its %s were being read", collection), collection, account.Networks)
	}
	return child.NetworkID
}
