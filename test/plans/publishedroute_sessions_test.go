package plans_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// withVisitors publishes a route for devs and ops, which have ada and bob.
func withVisitors(f *fixture) {
	f.remote.Users = []netbird.User{{ID: "ada", AutoGroups: netbird.IDs{idOf("devs")}}, {ID: "bob", AutoGroups: netbird.IDs{idOf("ops")}}, {ID: "cy"}}
	all(withGateways, declaring(webRoute, webRouteSpec), admitting("devs, ops"), settling)(f)
}

func blocking(user string) func(*fixture) {
	return func(f *fixture) { row(f.remote.Users, user).Blocked = true }
}

func (f *fixture) onlyService() netbird.ProxyService {
	f.t.Helper()
	if len(f.remote.ProxyServices) != 1 {
		f.t.Fatalf("there are %d services", len(f.remote.ProxyServices))
	}
	return f.remote.ProxyServices[0]
}

func TestWhenSessionsEnd(t *testing.T) {
	joining := func(user string, groups ...string) func(*fixture) {
		return func(f *fixture) { row(f.remote.Users, user).AutoGroups = groups }
	}
	route := func(groups string) func(*fixture) {
		return func(f *fixture) {
			f.find(webRoute).SetAnnotations(map[string]string{v1alpha1.AccessFromAnnotation: groups})
		}
	}
	start := newFixture(t, withVisitors)
	for name, c := range map[string]struct {
		when  func(*fixture)
		ended bool
	}{
		"someone leaves the group":     {joining("ada"), true},
		"is blocked":                   {blocking("ada"), true},
		"is deleted":                   {func(f *fixture) { deleteRow(&f.remote.Users, "bob") }, true},
		"a group is taken out":         {route("devs"), true},
		"one is swapped":               {route("devs, guests"), true},
		"every user was let in before": {all(route("All"), settling, route("devs, ops")), true},
		"someone swaps with another":   {all(joining("ada"), joining("cy", idOf("devs"))), true},
		"nothing changes":              {nothing, false},
		"someone joins":                {joining("cy", idOf("devs")), false},
		"moves between the groups":     {joining("ada", idOf("ops")), false},
		"a stranger is blocked":        {blocking("cy"), false},
		"a group is added":             {route("devs, ops, guests"), false},
		"every user is let in":         {route("All"), false},
		"the users cannot be listed":   {unread(account.Users), false},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			c.when(f)
			f.settle()
			service := f.onlyService()
			expect(f, "the service is new", service.ID != "service-1", c.ended)
			expect(f, "it serves", service.Settings.Enabled && service.Settings.Auth.SSO.Enabled && service.Settings.Domain == "web.proxy.example", true)
			_, problems := f.pass(webPublished)
			f.expectMessages("problems", describeProblems(problems), nil)
		})
	}
}

func TestEndingSessionsKeepsWhatTheDashboardSet(t *testing.T) {
	start := newFixture(t, withVisitors, func(f *fixture) {
		f.remote.ProxyServices[0].Settings.Other = netbird.Members{"access_restrictions": json.RawMessage(`{"allowed_countries":["DE"]}`)}
	})
	want := start.onlyService().Settings
	// The operator stops after that many writes, and comes back without the object's status.
	for writes := range 5 {
		f := start.copyFor(t)
		blocking("ada")(f)
		left := writes
		f.refuse = func(account.Change) error {
			if left--; left < 0 {
				return errors.New("the operator has stopped")
			}
			return nil
		}
		f.passOnce(webPublished)
		f.refuse = start.refuse
		if writes > 0 {
			get[*v1alpha1.PublishedRoute](f, webPublished.name).Status = v1alpha1.PublishedRouteStatus{}
		}
		f.settle()
		expect(f, fmt.Sprint("the settings after ", writes), f.onlyService().Settings, want)
		expect(f, fmt.Sprint("the service is new after ", writes), f.onlyService().ID != "service-1", true)
	}
}

func TestSessionsThatCannotEndYet(t *testing.T) {
	withPIN := func(f *fixture) {
		f.remote.ProxyServices[0].Settings.Auth.Other = netbird.Members{"pin_auth": json.RawMessage(`{"enabled":true}`)}
	}
	replaced := func(f *fixture) {
		id := f.onlyService().ID
		f.settle()
		expect(f, "the service is new", f.onlyService().ID != id, true)
	}
	runCases(t, webPublished, withVisitors, []planCase{
		{
			name: "a second loss waits for its turn", when: all(blocking("ada"), settling, after(10*time.Second), blocking("bob")), problems: []string{"EndingSessions"},
			then: all(func(f *fixture) { expect(f, "the turn", f.last.RevokeAt.Sub(f.now), 20*time.Second) }, after(20*time.Second), replaced),
		},
		{
			name: "a PIN would be lost", when: all(withPIN, blocking("ada")), warnings: []string{"SessionsKept: 24 hours ... PIN"},
			then: all(func(f *fixture) { f.remote.ProxyServices[0].Settings.Auth.Other = nil }, replaced),
		},
		{name: "until the sessions are over", when: all(withPIN, blocking("ada"), settling, after(24*time.Hour))},
	})
}

func TestARemovedGroupLeavesThoughEveryUpdateIsRefused(t *testing.T) {
	for name, refused := range map[string][]string{"updates": {"update service"}, "updates and the backup": {"update service", "old-"}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, withVisitors)
			f.refuse = func(change account.Change) error {
				if slices.ContainsFunc(refused, func(text string) bool { return strings.Contains(describeChange(change), text) }) {
					return &netbird.Error{Class: netbird.Rejected, Message: "refused"}
				}
				return nil
			}
			admitting("ops")(f)
			f.settle()
			expect(f, "groups", f.onlyService().Settings.Auth.SSO.Groups, netbird.IDs{idOf("ops")})
		})
	}
}
