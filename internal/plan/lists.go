package plan

import (
	"fmt"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// Sorted returns the distinct values in order.
func Sorted(values []string) []string { return netbird.IDs(values).Sorted() }

// Each converts every item.
func Each[From, To any](items []From, convert func(From) To) (converted []To) {
	for _, item := range items {
		converted = append(converted, convert(item))
	}
	return converted
}

func IDsOf[T netbird.Identified](items []T) []string { return Each(items, T.Identity) }

func TextsOf[T fmt.Stringer](values []T) []string { return Each(values, T.String) }

func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}
