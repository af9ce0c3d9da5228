package plans_test

import (
	"strings"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

const inAnHour = "expiresAt: '2030-01-01T01:00:00Z', "

func (f *fixture) deadlineOf(id string) time.Duration {
	_, marker := account.SplitMarker(row(f.remote.Policies, id).Description)
	if marker.ExpiresAt == 0 {
		return 0
	}
	return time.Unix(marker.ExpiresAt, 0).Sub(f.now)
}

func TestTheDeadlineIsInTheMarker(t *testing.T) {
	grant := rules(toDB("ops", port22))
	const update = "update policy-1 (ops > resource-1, tcp/22)"
	ends := func(in time.Duration) func(*fixture) {
		return func(f *fixture) { expect(f, "the deadline", f.deadlineOf("policy-1"), in) }
	}
	runCases(t, sshPolicy, all(withDB, settled(sshPolicy, inAnHour+grant)), []planCase{
		{name: "at rest", then: ends(time.Hour)},
		{name: "an earlier one is a revocation", spec: "expiresAt: '2030-01-01T00:30:00Z', " + grant, writes: []string{"revoke: " + update}, then: ends(30 * time.Minute)},
		{name: "a later one is a grant", spec: "expiresAt: '2030-01-01T02:00:00Z', " + grant, writes: []string{update}, then: ends(2 * time.Hour)},
		{name: "none", spec: grant, writes: []string{update}, then: ends(0)},
		{name: "a suspension does not extend it", spec: "suspend: true, " + grant, then: ends(time.Hour)},
		{name: "and so it ends", spec: "suspend: true, " + grant, when: after(time.Hour), writes: []string{"revoke: delete policy-1"}, problems: []string{"stalled Suspended: has ended"}},
	})
	runCases(t, sshPolicy, all(withDB, settled(sshPolicy, grant)), []planCase{
		{name: "one write adds it", spec: inAnHour + grant, writes: []string{"revoke: " + update}, then: ends(time.Hour)},
		{name: "also while suspended", spec: "suspend: true, " + inAnHour + grant, writes: []string{"revoke: " + update}, then: ends(time.Hour)},
	})
}

func TestAPolicyEndsWithoutItsObject(t *testing.T) {
	start := newFixture(t, withDB, settled(sshPolicy, inAnHour+rules(toDB("ops", port22))))
	deadline := start.now.Add(time.Hour)
	for name, c := range map[string]struct {
		when  func(*fixture)
		ended bool
	}{
		"an orphan":               {all(removing(sshPolicy), after(time.Hour)), true},
		"not before its time":     {all(removing(sshPolicy), after(time.Hour-time.Second)), false},
		"without its namespace":   {all(withoutNamespace, after(2*time.Hour)), true},
		"an unreadable namespace": {all(func(f *fixture) { f.unreadable = []string{namespace} }, after(time.Hour)), true},
		"an unwatched namespace":  {all(withoutNamespace, func(f *fixture) { f.settings.WatchNamespaces = []string{"other"} }, after(time.Hour)), true},
		"one that has an object":  {after(time.Hour), false},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			c.when(f)
			overdue, next := plan.Overdue(f.input(), f.start().Account.Marked(), f.objects)
			for _, policy := range overdue {
				policy.ExpiresAt--
				expect(f, "writes for a deadline that has moved", len(plan.EndOverdue(f.input(), policy).Changes), 0)
			}
			writes, _ := f.limitOrphans()
			expect(f, "writes", strings.Join(writes, ", "), flag("revoke: delete policy-1", c.ended))
			expect(f, "the deadline is awaited", next.Equal(deadline), !c.ended)
		})
	}
}
