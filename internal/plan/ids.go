package plan

import "github.com/netbird-operator/netbird-operator/internal/netbird"

// sorted returns the distinct values in order.
func sorted(values []string) []string { return netbird.IDs(values).Sorted() }

func idsOf[T netbird.Identified](items []T) []string {
	var ids []string
	for _, item := range items {
		ids = append(ids, item.Identity())
	}
	return ids
}
