package annotation

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// narrowing has, by kind, the annotations whose absence allows more than any value does.
var narrowing = map[string][]string{
	"Namespace": {v1alpha1.AllowedAddressesAnnotation, v1alpha1.AllowedMemberGroupsAnnotation, v1alpha1.AllowedSourceGroupsAnnotation},
	"Service":   {v1alpha1.AccessPortsAnnotation, v1alpha1.PolicyPortsAnnotation, v1alpha1.PolicyProtocolAnnotation},
	"Ingress":   {v1alpha1.AccessFromAnnotation},
	"HTTPRoute": {v1alpha1.AccessFromAnnotation},
}

func narrows(name string) bool {
	return slices.ContainsFunc(readOn[name], func(kind string) bool { return slices.Contains(narrowing[kind], name) })
}

// NearMiss is an annotation or a label that was meant as an annotation that narrows. It counts as that annotation, empty.
type NearMiss struct {
	Written, Meant string
	IsLabel        bool
}

// Problem says how it counts, and how to correct it.
func (m NearMiss) Problem() *problem.Problem {
	if m.IsLabel {
		return mistake("label", m.Written, "counts as an empty annotation %s, which allows nothing", m.Meant).WithFix("Write it as that annotation")
	}
	return mistake("annotation", m.Written, "is unknown, and counts as an empty %s, which allows nothing", m.Meant).WithFix("Correct its name")
}

// NearMisses returns one for each narrowing annotation that an object lacks and seems to be meant to have.
func NearMisses(kind string, annotations, labels map[string]string) (misses []NearMiss) {
	if narrowing[kind] == nil {
		return nil
	}
	for i, names := range []map[string]string{annotations, labels} {
		for _, name := range slices.Sorted(maps.Keys(names)) {
			for _, meant := range meantBy(name) {
				_, present := annotations[meant]
				if !present && slices.Contains(narrowing[kind], meant) && !slices.ContainsFunc(misses, func(miss NearMiss) bool { return miss.Meant == meant }) {
					misses = append(misses, NearMiss{Written: name, Meant: meant, IsLabel: i == 1})
				}
			}
		}
	}
	return misses
}

// WithEmpty returns the annotations as they count with their near misses. It does not modify them.
func WithEmpty(annotations map[string]string, misses []NearMiss) map[string]string {
	if len(misses) == 0 {
		return annotations
	}
	counted := map[string]string{}
	maps.Copy(counted, annotations)
	for _, miss := range misses {
		counted[miss.Meant] = ""
	}
	return counted
}

// meantBy returns the real annotations that a name is, or is nearest to if it is a slip for any.
func meantBy(name string) (meant []string) {
	if readOn[name] != nil {
		return []string{name}
	}
	rest, ours := cutPrefix(name)
	switch {
	case slices.Contains(written, name):
		return nil
	case !ours && !strings.Contains(name, "/") && strings.Contains(name, "-") && readOn[prefix+rest] != nil:
		// Without a prefix, only a whole name of several words is surely ours.
		return []string{prefix + rest}
	case !ours:
		return nil
	}
	fewest := math.MaxInt
	for _, candidate := range slices.Sorted(maps.Keys(readOn)) {
		switch edits, near := slipEdits(rest, strings.TrimPrefix(candidate, prefix)); {
		case near && edits < fewest:
			fewest, meant = edits, []string{candidate}
		case near && edits == fewest:
			meant = append(meant, candidate)
		}
	}
	return meant
}

// cutPrefix returns a name in lower case without its prefix, and says whether that is ours or nearly so.
func cutPrefix(name string) (rest string, ours bool) {
	name = strings.ToLower(name)
	domain, rest, hasSlash := strings.Cut(name, "/")
	if !hasSlash {
		if rest, ours = strings.CutPrefix(name, "netbird"); !ours {
			return name, false
		}
		return strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(rest, "._-"), "io"), "._-"), true
	}
	// Comparing the lengths first keeps this cheap for other projects' annotations, which every Service has.
	apart := len(domain) + 1 - len(prefix)
	return rest, strings.Contains(domain, "netbird") || max(apart, -apart) <= typoEdits && distance(domain+"/", prefix) <= typoEdits
}

// slipEdits ignores separators. A long name may have more typos, and a word that was left out or two that were swapped count as one slip.
func slipEdits(name, known string) (edits int, near bool) {
	words, realWords := strings.FieldsFunc(name, isSeparator), strings.FieldsFunc(known, isSeparator)
	edits = distance(strings.Join(words, ""), strings.Join(realWords, ""))
	hasItsWords := len(words) > 0 && len(words) >= len(realWords)-1 && !slices.ContainsFunc(words, func(word string) bool {
		return !slices.ContainsFunc(realWords, func(realWord string) bool { return strings.TrimSuffix(word, "s") == strings.TrimSuffix(realWord, "s") })
	})
	if hasItsWords {
		edits = min(edits, typoEdits)
	}
	return edits, edits <= max(typoEdits, len(known)/5)
}

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == '.' }
