package drift

import (
	"strings"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

var repairedAt = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func entry(secondsAgo int, who, code, target string) netbird.AuditEvent {
	event := netbird.AuditEvent{Code: code, TargetID: target, At: repairedAt.Add(-time.Duration(secondsAgo) * time.Second), InitiatorID: who, Name: who}
	if event.Meta.Name = "web"; who == "ana" {
		event.Email = "ana@example.com"
	}
	return event
}

func TestAuthors(t *testing.T) {
	type log = []netbird.AuditEvent
	edit := func(secondsAgo int, who string) netbird.AuditEvent {
		return entry(secondsAgo, who, "policy.update", "p")
	}
	for name, test := range map[string]struct {
		action account.Action
		log    log
		want   string
	}{
		"a person":                        {account.Updated, log{edit(0, "self"), edit(30, "ana")}, `"ana@example.com"`},
		"a service user":                  {account.Updated, log{edit(30, "terraform")}, `"terraform"`},
		"two, in any order":               {account.Updated, log{edit(40, "bo"), edit(30, "ana"), edit(50, "bo")}, `"ana@example.com" "bo"`},
		"not before the last repair":      {account.Updated, log{edit(0, "self"), edit(30, "ana"), edit(60, "self"), edit(70, "bo")}, `"ana@example.com"`},
		"not just after the repair":       {account.Updated, log{edit(-2, "bo"), edit(0, "self"), edit(30, "ana")}, `"ana@example.com"`},
		"just after an earlier own write": {account.Updated, log{edit(1, "ana"), edit(2, "self")}, `"ana@example.com"`},
		"not later":                       {account.Updated, log{edit(-60, "ana")}, ""},
		"not long ago":                    {account.Updated, log{edit(3600, "ana")}, ""},
		"not on another object":           {account.Updated, log{entry(30, "ana", "policy.update", "q")}, ""},
		"never the operator":              {account.Updated, log{edit(0, "self"), edit(30, "self")}, ""},
		"a deletion, by its name":         {account.Created, log{entry(30, "ana", "policy.delete", "old")}, `"ana@example.com"`},
		"not a namesake of another kind":  {account.Created, log{entry(30, "ana", "group.delete", "old")}, ""},
	} {
		repair := Repair{Write: account.Write{Action: test.action, Noun: "policy", Name: "web", ID: "p"}, Since: repairedAt.Add(-3 * time.Minute), At: repairedAt}
		if got := strings.Join(repair.Authors(test.log, "self"), " "); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestMessage(t *testing.T) {
	repair := Repair{Write: account.Write{Action: account.Updated, Noun: "policy", Name: "web", ID: "p"}, Fields: []account.FieldChange{{Field: "ports", From: "[22]", To: "[443]"}}}
	if got, want := repair.Message([]string{`"ana"`}), `Updated policy "web" (p) after a change in NetBird by "ana": put back ports from [22] to [443]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for range 20 {
		repair.Fields = append(repair.Fields, account.FieldChange{Field: "sources", From: strings.Repeat("group, ", 500)})
	}
	if got := repair.Message([]string{`"ana"`}); len(got) > 1024 || !strings.Contains(got, "ana") {
		t.Errorf("a message of %d bytes: %s", len(got), got)
	}
}

func TestDescribeAuthors(t *testing.T) {
	event := func(code, email string, second int64) netbird.AuditEvent {
		return netbird.AuditEvent{Code: code, TargetID: "p", Email: email, At: time.Unix(second, 0)}
	}
	for want, log := range map[string][]netbird.AuditEvent{
		"":                                       {{Code: "policy.add", TargetID: "another", Email: "ada"}},
		`made by "ada"`:                          {event("policy.update", "ada", 2), event("policy.add", "ada", 1)},
		`made by "ada" and last changed by "cy"`: {event("policy.update", "cy", 3), event("policy.update", "bo", 2), event("policy.add", "ada", 1)},
		`last changed by "a\"\nb"`:               {event("policy.update", "a\"\nb", 1)},
	} {
		if got := DescribeAuthors(log, "p"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
