package plan

import (
	"fmt"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// Sorted returns the distinct values in order.
func Sorted(values []string) []string { return netbird.IDs(values).Sorted() }

func IDsOf[T netbird.Identified](items []T) []string {
	var ids []string
	for _, item := range items {
		ids = append(ids, item.Identity())
	}
	return ids
}

func TextsOf[T fmt.Stringer](values []T) (texts []string) {
	for _, value := range values {
		texts = append(texts, value.String())
	}
	return texts
}
