// Package tenancy decides what a Namespace's annotations allow its objects to do.
package tenancy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/address"
)

// Limits are one namespace's permissions. Each check returns nil, or an error that says how to allow it.
type Limits struct {
	Namespace   string
	Annotations map[string]string
	// Restricted makes an absent annotation allow nothing.
	Restricted bool
}

// SplitList returns the entries of a comma-separated annotation, without spaces around them or empty ones.
func SplitList(list string) []string {
	var entries []string
	for _, entry := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == '\n' }) {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// IsSet says whether an administrator has limited the namespace in any way.
func (l Limits) IsSet() bool {
	return l.has(v1alpha1.AllowedSourceGroupsAnnotation) || l.has(v1alpha1.AllowedMemberGroupsAnnotation) || l.LimitsAddresses()
}

// LimitsAddresses says whether the namespace has a list of addresses, be it an empty one.
func (l Limits) LimitsAddresses() bool { return l.has(v1alpha1.AllowedAddressesAnnotation) }

func (l Limits) has(annotation string) bool {
	_, present := l.Annotations[annotation]
	return present || l.Restricted
}

// CheckSource checks that the namespace may grant access to the group.
func (l Limits) CheckSource(group string) error {
	return l.check(v1alpha1.AllowedSourceGroupsAnnotation, fmt.Sprintf("grant access to group %q", group), true,
		func(pattern string) bool { return matches(pattern, group) })
}

// CheckMember checks that the namespace may create, own, join or open up the group.
func (l Limits) CheckMember(group string) error {
	return l.check(v1alpha1.AllowedMemberGroupsAnnotation, fmt.Sprintf("create, own, join or open up group %q", group), true,
		func(pattern string) bool { return matches(pattern, group) })
}

// CheckAddress checks that the namespace may route or name an address, which may be known by several
// names. Without the annotation, it may do so through its own routers only.
func (l Limits) CheckAddress(ownRouter bool, forms ...address.Address) error {
	what := fmt.Sprintf("use address %s", forms[0])
	if !ownRouter {
		what += " through another namespace's router"
	}
	return l.check(v1alpha1.AllowedAddressesAnnotation, what, ownRouter, func(pattern string) bool {
		return slices.ContainsFunc(forms, func(form address.Address) bool { return covers(pattern, form) })
	})
}

// everyPeerName are the entries that allow extra DNS labels. A key cannot limit which labels its peers take.
var everyPeerName = []string{"*.netbird.cloud", "*.netbird.selfhosted", "*"}

// CheckDNSLabels checks that the namespace may have a key whose peers choose their own DNS names.
func (l Limits) CheckDNSLabels() error {
	what := "have a key with allowExtraDnsLabels, whose peers can take any peer's name, without the entry " + everyPeerName[0] + " or " + everyPeerName[1]
	return l.check(v1alpha1.AllowedAddressesAnnotation, what, true, func(pattern string) bool {
		return slices.Contains(everyPeerName, strings.ToLower(strings.TrimSuffix(pattern, ".")))
	})
}

func (l Limits) check(annotation, what string, allowedWhenAbsent bool, allows func(pattern string) bool) error {
	list, present := l.Annotations[annotation]
	if (!present && allowedWhenAbsent && !l.Restricted) || slices.ContainsFunc(SplitList(list), allows) {
		return nil
	}
	return fmt.Errorf("namespace %s may not %s; an administrator can allow it in the Namespace's annotation %s", l.Namespace, what, annotation)
}

// covers never lets a domain pattern match an IP: 10.* would match the domain 10.example.com as well.
func covers(pattern string, target address.Address) bool {
	if pattern == "*" {
		return true
	}
	allowed, err := address.Parse(pattern)
	switch {
	case err == nil && allowed.IsDomain():
		return target.IsDomain() && matches(allowed.String(), target.String())
	case err == nil:
		return allowed.Covers(target)
	case strings.Trim(pattern, "0123456789.*") == "":
		return false
	default:
		return target.IsDomain() && matches(strings.ToLower(strings.TrimSuffix(pattern, ".")), target.String())
	}
}

// matches treats * as any run of characters and all else as text, which path.Match does not.
func matches(pattern, text string) bool {
	pieces := strings.Split(pattern, "*")
	if len(pieces) == 1 {
		return pattern == text
	}
	text, found := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if found {
			_, text, found = strings.Cut(text, piece)
		}
	}
	return found && strings.HasSuffix(text, pieces[len(pieces)-1])
}
