package scope

import (
	"context"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/operator/namespaces"
	"github.com/netbird-operator/netbird-operator/internal/operator/optional"
)

// Readable says whether the cache has all of a namespace's objects, so that one which it lacks does not exist.
func (o *Operator) Readable(ctx context.Context, namespace string) bool {
	return o.Namespaces.StateOf(ctx, namespace) != namespaces.Unreadable
}

// Serves is false for a kind that reads as empty for lack of its CRD or a right. Ask before reading the cache, which may fill at any time.
func (o *Operator) Serves(ctx context.Context, kind, namespace string) bool {
	if !optional.IsKind(kind) {
		return true
	}
	blank, err := o.Client.Scheme().New(v1alpha1.GroupVersion.WithKind(kind))
	return err == nil && o.Namespaces.IsFilled(ctx, blank, namespace)
}

// Marked returns the NetBird objects with this cluster's marker, parted by whether their owner's kind is served.
// Only those of a served kind can be orphans.
func (o *Operator) Marked(ctx context.Context) (served, unserved []account.Marked) {
	for _, row := range o.Account.Marked() {
		if o.Serves(ctx, row.Owner.Kind, row.Owner.Namespace) {
			served = append(served, row)
		} else {
			unserved = append(unserved, row)
		}
	}
	return served, unserved
}
