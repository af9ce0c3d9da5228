package input

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// Cluster is what one cluster would get of each side of a comparison.
type Cluster struct {
	// Name lists the folders that set it apart, and is empty for the only one.
	Name  string
	Sides []Input
}

// rivalry has two folders that build one file's object differently, and so cannot be for the same cluster.
type rivalry [2]string

func (in *Input) addRivals(declarations []declaration) {
	for i, a := range declarations {
		for _, b := range declarations[:i] {
			shared := slices.ContainsFunc(a.Source.Roots, func(root string) bool { return slices.Contains(b.Source.Roots, root) })
			if a.Source.File != b.Source.File || shared || len(a.mistakes)+len(b.mistakes) > 0 || agree(a.Object.Object, b.Object.Object) {
				continue
			}
			for _, first := range a.Source.Roots {
				for _, second := range b.Source.Roots {
					in.rivals[rivalry{first, second}], in.rivals[rivalry{second, first}] = true, true
				}
			}
		}
	}
}

// Clusters parts inputs that have overlays for several. What no overlay sets apart goes to each.
func Clusters(sides ...Input) (clusters []Cluster) {
	rivals, roots := map[rivalry]bool{}, []string{}
	for _, side := range sides {
		maps.Copy(rivals, side.rivals)
	}
	for pair := range rivals {
		roots = append(roots, pair[0])
	}
	if roots = plan.Sorted(roots); len(roots) == 0 {
		return []Cluster{{Sides: sides}}
	}
	seen := map[string]bool{}
	for _, root := range roots {
		chosen := companionsOf(root, roots, rivals)
		if key := strings.Join(chosen, "\n"); !seen[key] {
			seen[key] = true
			clusters = append(clusters, Cluster{problem.Summarize(chosen, ", "), plan.Each(sides, func(side Input) Input {
				set := side.set
				set.Objects = slices.DeleteFunc(slices.Clone(set.Objects), func(object manifests.Object) bool {
					return len(object.Roots) > 0 && !slices.ContainsFunc(object.Roots, func(own string) bool { return slices.Contains(chosen, own) || !slices.Contains(roots, own) })
				})
				return Read(set, side.Namespace)
			})})
		}
	}
	return clusters
}

// companionsOf adds to a folder all that fit with it. Those of its name go first, as each app has an overlay called prod.
func companionsOf(root string, roots []string, rivals map[rivalry]bool) []string {
	chosen, others := []string{root}, slices.Clone(roots)
	slices.SortStableFunc(others, func(a, b string) int {
		return plan.TrueFirst(path.Base(a) == path.Base(root), path.Base(b) == path.Base(root))
	})
	for _, other := range others {
		if !slices.ContainsFunc(chosen, func(each string) bool { return rivals[rivalry{each, other}] }) {
			chosen = append(chosen, other)
		}
	}
	return plan.Sorted(chosen)
}

// Union has each item of the clusters' lists once. One that not all of them have is given to mark, with the names of those that do.
func Union[T any, K comparable](clusters []Cluster, lists [][]T, key func(T) K, mark func(item *T, in string)) []T {
	union, holders := []T{}, map[K][]string{}
	for i, list := range lists {
		for _, item := range list {
			if len(holders[key(item)]) == 0 {
				union = append(union, item)
			}
			holders[key(item)] = plan.Sorted(append(holders[key(item)], clusters[i].Name))
		}
	}
	for i := range union {
		if names := holders[key(union[i])]; len(names) < len(clusters) && mark != nil {
			mark(&union[i], problem.Summarize(names, " and "))
		}
	}
	return union
}

// NoteOn says that there are several.
func NoteOn(clusters []Cluster) string {
	return "the input has overlays for several clusters, and each was judged by itself: " + problem.Summarize(plan.Each(clusters, func(each Cluster) string { return each.Name }), "; ")
}

// Itself is the key of a value that can be compared.
func Itself[T comparable](value T) T { return value }

// Distinct keeps the order. The files of a build that failed all say the same.
func Distinct[T comparable](list []T) []T {
	distinct, seen := []T{}, map[T]bool{}
	for _, item := range list {
		if !seen[item] {
			distinct, seen[item] = append(distinct, item), true
		}
	}
	return distinct
}
