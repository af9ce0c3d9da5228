// Package tenancy decides what a Namespace's annotations allow its objects to do.
package tenancy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// Limits are one namespace's permissions. Each check returns nil, or an error that says how to allow it.
type Limits struct {
	Namespace   string
	Annotations map[string]string
	// Restricted makes an absent annotation allow nothing.
	Restricted bool

	nearMisses []annotation.NearMiss
}

// LimitsOf reads a Namespace. A near miss of an annotation counts as that annotation, empty.
func LimitsOf(namespace metav1.Object, restricted bool) Limits {
	misses := annotation.NearMisses("Namespace", namespace.GetAnnotations(), namespace.GetLabels())
	return Limits{Namespace: namespace.GetName(), Annotations: annotation.WithEmpty(namespace.GetAnnotations(), misses), Restricted: restricted, nearMisses: misses}
}

// AbsentError is a permission that nobody has given, and that nobody has taken back either. It refuses
// what is new or wider, and leaves what is in force. Any other error of a check withdraws.
type AbsentError struct {
	Namespace, What string
	// Annotation would give the permission. It is empty if none can.
	Annotation string
	// Subject is the group or the address, if it is about one.
	Subject string
	// Fix is what to do where no annotation helps.
	Fix string
}

func (e *AbsentError) Error() string { return "namespace " + e.Namespace + " may not " + e.What }

func IsAbsent(refusal error) bool {
	_, absent := errors.AsType[*AbsentError](refusal)
	return absent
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

func (l Limits) CheckSource(group string) error {
	return l.check(v1alpha1.AllowedSourceGroupsAnnotation, fmt.Sprintf("grant access to group %q", group), group, true,
		func(pattern string) bool { return matches(pattern, group) })
}

// CheckPerson admits one who is in a group that the namespace may grant access to, or whom an entry person:<pattern> names.
// It says the same whether or not there is such a person, so that a tenant cannot read the directory.
func (l Limits) CheckPerson(person string, groups []string) error {
	return l.check(v1alpha1.AllowedSourceGroupsAnnotation, fmt.Sprintf("grant access to %q, since NetBird has no such person in a group that it may grant access to", person), person, true,
		func(pattern string) bool {
			return strings.HasPrefix(pattern, account.PersonPrefix) && matches(strings.ToLower(pattern), person) ||
				slices.ContainsFunc(groups, func(group string) bool { return matches(pattern, group) })
		})
}

// CheckMember checks that the namespace may create, own, join or open up the group.
func (l Limits) CheckMember(group string) error {
	return l.check(v1alpha1.AllowedMemberGroupsAnnotation, fmt.Sprintf("create, own, join or open up group %q", group), group, true,
		func(pattern string) bool { return matches(pattern, group) })
}

// CheckOthersGroup checks that the namespace may open up, own, rename or delete a group that it did not create.
func (l Limits) CheckOthersGroup(group string) error {
	if l.has(v1alpha1.AllowedMemberGroupsAnnotation) {
		return l.CheckMember(group)
	}
	return &AbsentError{
		Namespace: l.Namespace, What: fmt.Sprintf("open up or own group %q, which it did not create", group), Annotation: v1alpha1.AllowedMemberGroupsAnnotation, Subject: group,
	}
}

// CheckEnrolment checks that the namespace may have a key. Even one without groups puts machines in All.
// A revoked key cannot be brought back, so no answer withdraws.
func (l Limits) CheckEnrolment() error {
	if len(SplitList(l.Annotations[v1alpha1.AllowedMemberGroupsAnnotation])) > 0 {
		return nil
	}
	return &AbsentError{Namespace: l.Namespace, What: "enrol machines" + l.explainNearMiss(v1alpha1.AllowedMemberGroupsAnnotation), Annotation: v1alpha1.AllowedMemberGroupsAnnotation}
}

// CheckAddress checks that the namespace may route or name an address, which may be known by several
// names. Without the annotation, it may do so through its own routers only.
func (l Limits) CheckAddress(ownRouter bool, forms ...address.Address) error {
	what := fmt.Sprintf("use address %s", forms[0])
	if !ownRouter {
		what += " through another namespace's router"
	}
	return l.check(v1alpha1.AllowedAddressesAnnotation, what, forms[0].String(), ownRouter, func(pattern string) bool {
		return slices.ContainsFunc(forms, func(form address.Address) bool { return covers(pattern, form) })
	})
}

// EveryPeerName is an entry that allows extra DNS labels. A key cannot limit which labels its peers take.
const EveryPeerName = "*.netbird.cloud"

var everyPeerName = []string{EveryPeerName, "*.netbird.selfhosted", "*"}

// CheckDNSLabels checks that the namespace may have a key whose peers choose their own DNS names.
func (l Limits) CheckDNSLabels() error {
	what := "have a key with allowExtraDnsLabels, whose peers can take any peer's name, without the entry " + everyPeerName[0] + " or " + everyPeerName[1]
	return l.check(v1alpha1.AllowedAddressesAnnotation, what, "", true, func(pattern string) bool {
		return slices.Contains(everyPeerName, strings.ToLower(strings.TrimSuffix(pattern, ".")))
	})
}

func (l Limits) check(name, what, subject string, allowedWhenAbsent bool, allows func(pattern string) bool) error {
	switch {
	case !l.has(name) && allowedWhenAbsent, slices.ContainsFunc(SplitList(l.Annotations[name]), allows):
		return nil
	case !l.has(name):
		return &AbsentError{Namespace: l.Namespace, What: what, Annotation: name, Subject: subject}
	default:
		return problem.Stalled(v1alpha1.ReasonNotPermitted, "namespace %s may not %s%s", l.Namespace, what, l.explainNearMiss(name)).About(subject).
			WithFix("an administrator can allow it in the Namespace's annotation %s", name)
	}
}

func (l Limits) explainNearMiss(name string) string {
	for _, miss := range l.nearMisses {
		switch {
		case miss.Meant != name:
		case miss.IsLabel:
			return fmt.Sprintf(", because its label %s counts as an empty annotation %s", miss.Written, name)
		default:
			return fmt.Sprintf(", because its annotation %s counts as an empty %s", miss.Written, name)
		}
	}
	return ""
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
