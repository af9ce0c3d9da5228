// Package drift reports the writes that undid a change made in NetBird, and who made it. It also says who made a policy that breaks an assertion.
package drift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

type Repair struct {
	Write  account.Write
	Fields []account.FieldChange
	// Since and At bound when the change was made.
	Since, At time.Time
}

// clockSkew is how far the server's clock may be from ours.
const clockSkew = 5 * time.Second

// Message stays within the kilobyte that Events are meant to have.
func (r Repair) Message(authors []string) string {
	text := r.Write.String() + " after a change in NetBird"
	if len(authors) > 0 {
		text += fmt.Sprintf(" by %.200s", strings.Join(authors, " and "))
	}
	separator := ": put back "
	for _, field := range r.Fields {
		text, separator = text+separator+fmt.Sprintf("%s from %.150s to %.150s", field.Field, field.From, field.To), "; "
	}
	return fmt.Sprintf("%.1000s", text)
}

// Authors returns those who changed the object since the operator, whose user is self, had last written it.
func (r Repair) Authors(log []netbird.AuditEvent, self string) (authors []string) {
	var events []netbird.AuditEvent
	for _, event := range log {
		if r.isAbout(event) && event.At.After(r.Since.Add(-clockSkew)) && event.At.Before(r.At.Add(clockSkew)) {
			events = append(events, event)
		}
	}
	slices.SortFunc(events, func(a, b netbird.AuditEvent) int { return b.At.Compare(a.At) })
	// What follows the repair's own entry is another change.
	if own := slices.IndexFunc(events, func(event netbird.AuditEvent) bool { return event.InitiatorID == self }); own >= 0 && r.Write.Action != account.Created &&
		events[own].At.After(r.At.Add(-clockSkew)) && slices.ContainsFunc(events[own:], func(event netbird.AuditEvent) bool { return event.InitiatorID != self }) {
		events = events[own:]
	}
	for _, event := range events {
		if event.InitiatorID == self && len(authors) > 0 {
			break
		}
		if author := fmt.Sprintf("%q", cmp.Or(event.Email, event.Name, event.InitiatorID)); event.InitiatorID != self && !slices.Contains(authors, author) {
			authors = append(authors, author)
		}
	}
	return authors
}

// isAbout finds what was deleted by its name, since what is made in its place has a new id.
func (r Repair) isAbout(event netbird.AuditEvent) bool {
	if r.Write.Action != account.Created {
		return event.TargetID == r.Write.ID
	}
	noun := strings.ReplaceAll(r.Write.Noun, " ", "")
	return r.Write.Name != "" && event.Meta.Name == r.Write.Name && strings.HasSuffix(event.Code, noun+".delete")
}
