package plans_test

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// faultyNetBird fails the listings of some collections.
type faultyNetBird struct {
	*simulate.NetBird
	failing []account.Collection
}

func (n *faultyNetBird) List(ctx context.Context, collection account.Collection, into *account.Contents) error {
	sources := []account.Collection{collection}
	if collection == account.GroupsInUse {
		sources = []account.Collection{account.Policies, account.Resources}
	}
	if slices.ContainsFunc(sources, func(source account.Collection) bool { return slices.Contains(n.failing, source) }) {
		return &netbird.Error{Class: netbird.Unavailable, Status: http.StatusInternalServerError, Message: "the listing fails"}
	}
	err := n.NetBird.List(ctx, collection, into)
	if collection == account.GroupsInUse {
		into.Groups = slices.DeleteFunc(slices.Clone(n.Groups), func(group netbird.Group) bool { return !n.isInUse(group.ID) })
	}
	return err
}

func (n *faultyNetBird) isInUse(groupID string) bool {
	return !slices.Contains(n.failing, account.Peers) && slices.ContainsFunc(n.Peers, func(peer netbird.Peer) bool { return slices.Contains(peer.Groups, groupID) }) ||
		slices.ContainsFunc(n.Resources, func(resource netbird.Resource) bool { return slices.Contains(resource.Groups, groupID) }) ||
		slices.ContainsFunc(n.Policies, func(policy netbird.Policy) bool {
			return slices.Contains(slices.Concat(policy.Rules[0].Sources, policy.Rules[0].Destinations), groupID)
		})
}

// unreadableCluster has lost its Role in some namespaces. Like the operator's cache, it has of those only what it had.
type unreadableCluster struct {
	*simulate.Cluster
	namespaces *[]string
}

var errUnreadable = errors.New("the namespace cannot be read")

func (c unreadableCluster) Unreadable(context.Context) []string { return *c.namespaces }

func (c unreadableCluster) Get(ctx context.Context, key types.NamespacedName, into plan.Object) (bool, error) {
	found, err := c.Cluster.Get(ctx, key, into)
	if !found && slices.Contains(*c.namespaces, key.Namespace) {
		return false, errUnreadable
	}
	return found, err
}

func (c unreadableCluster) GetLive(ctx context.Context, key types.NamespacedName, into plan.Object) (bool, error) {
	if slices.Contains(*c.namespaces, key.Namespace) {
		return false, errUnreadable
	}
	return c.Cluster.GetLive(ctx, key, into)
}
