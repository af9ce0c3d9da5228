package scope

import (
	"context"

	"github.com/netbird-operator/netbird-operator/internal/namespaces"
)

// Readable says whether the cache has all of a namespace's objects, so that one which it lacks does not exist.
func (o *Operator) Readable(ctx context.Context, namespace string) bool {
	return o.Namespaces.StateOf(ctx, namespace) != namespaces.Unreadable
}
