// Package person keeps a group of each named person's devices, and resolves a source to it. NetBird's policies take only groups:
// one that names a peer skips posture checks.
package person

import (
	"errors"
	"regexp"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// What passes these passes the field's schema.
var email = regexp.MustCompile(`^[^@]+@[^@]+$`)

const maxEmail = 254

// SourceNamed reads an entry of an annotation: person:<e-mail address>, or a group's name.
func SourceNamed(entry string) v1alpha1.Source {
	if rest, found := strings.CutPrefix(entry, account.PersonPrefix); found && IsEmail(strings.TrimSpace(rest)) {
		return v1alpha1.Source{Person: strings.TrimSpace(rest)}
	}
	return v1alpha1.Source{GroupReference: v1alpha1.GroupReference{Name: entry}}
}

func IsEmail(text string) bool { return len(text) <= maxEmail && email.MatchString(text) }

// In returns the clean addresses of those sources that are people.
func In(sources []v1alpha1.Source) (emails []string) {
	for _, source := range sources {
		if source.Person != "" {
			emails = append(emails, account.CleanEmail(source.Person))
		}
	}
	return emails
}

// Title is a person as messages and annotations have them.
func Title(email string) string { return account.PersonPrefix + account.CleanEmail(email) }

// GroupOf returns a person's group, which has no id until it is made. Of several, as after a late create, it is the oldest.
func GroupOf(p *plan.Planner, email string) account.Group {
	wanted := account.PersonGroup(p.Settings.ClusterName, email)
	for _, group := range p.View.Groups().Find(account.OwnedBy(wanted.Marker.Owner)) {
		if group.IsPersons() {
			return group
		}
	}
	return wanted
}

// Person is a user with their peers.
type Person struct {
	account.User
	Peers []account.Peer
}

// Devices returns the ids of the peers that are let in.
func (p Person) Devices() netbird.IDs {
	if p.Blocked || p.PendingApproval {
		return nil
	}
	return plan.IDsOf(p.Peers)
}

// Find returns a problem unless just one user has the address. It reads the peers in any case, so that a plan waits for both listings at once.
func Find(p *plan.Planner, email string) (Person, error) {
	p.View.IsCurrent(account.Peers)
	user, peers, err := p.View.Person(email)
	switch mismatch, failed := errors.AsType[*account.PersonError](err); {
	case !failed:
		return Person{user, peers}, nil
	case mismatch.Count == 0:
		p.RereadForMissing(account.Users)
		return Person{}, problem.Waiting(v1alpha1.ReasonPersonNotFound, "NetBird has no person with the e-mail address %q", email).About(Title(email))
	default:
		return Person{}, problem.Stalled(v1alpha1.ReasonAmbiguousName, "%w, so it stands for none of them", err).About(Title(email)).WithFix("Delete all but one, or name a group")
	}
}

// Resolve returns the group of a person who exists and may be used. It can come with a problem, while its members are still being changed.
func Resolve(p *plan.Planner, email string, use plan.GroupUse) (account.Group, error) {
	group := GroupOf(p, email)
	if refusal := p.Allowed.Check(group, use); refusal != nil {
		return account.Group{}, refusal
	}
	found, err := Find(p, email)
	switch {
	case !p.View.IsKnown(account.Users) && group.ID != "":
		return group, nil
	case err != nil:
		return account.Group{}, err
	case found.Blocked || found.PendingApproval:
		p.Warn(v1alpha1.ReasonPersonBlocked, "%s is blocked in NetBird, or waits for approval, so none of their devices is let in", email).About(Title(email))
	}
	if group.ID != "" && found.Devices().Equal(plan.IDsOf(p.View.Peers().Find(account.UsingGroup(group.ID)))) {
		return group, nil
	}
	wait := problem.Progressing(v1alpha1.ReasonWaitingForDevices, "waiting for the group of %s to have just their devices", email).WithFix("If this lasts, the operator's log says why")
	wait.Queued = true
	return group, wait
}
