package audit

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// The effects of a setting that changes access without changing a rule.
const (
	Widens    Effect = "widens"
	Restricts Effect = "restricts"
	// Redirects is the same access to something else.
	Redirects Effect = "redirects"
)

// Name marks a text as a group's name. Any other that a sentence quotes is a plain string.
type Name string

// Phrase is a format and its texts, which a style has still to mark up.
type Phrase func(Style) string

// Phrasef takes strings, names, lists of names and other phrases.
func Phrasef(format string, parts ...any) Phrase {
	return func(style Style) string {
		return fmt.Sprintf(format, plan.Each(parts, func(part any) any {
			switch part := part.(type) {
			case Phrase:
				return part(style)
			case Name:
				return style.Name(string(part))
			default:
				return style.Target(fmt.Sprint(part))
			}
		})...)
	}
}

// Names lists groups, or says none.
func Names(names []string) Phrase {
	return func(style Style) string { return cmp.Or(strings.Join(plan.Each(names, style.Name), ", "), "none") }
}

// Setting is a change to one object's.
func Setting(effect Effect, object simulate.Key, words Phrase) Change {
	return Change{Effect: effect, words: words, Entry: Entry{
		TargetKind: TargetKind(object.Kind), Target: strings.TrimPrefix(object.NamespacedName.String(), "/"), Namespace: object.Namespace, Ports: []string{}, origins: []simulate.Key{object},
	}}
}
