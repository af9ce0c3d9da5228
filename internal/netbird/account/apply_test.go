package account_test

import (
	"context"
	"errors"
	"fmt"
	"path"
	"testing"
	"testing/synctest"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

const missingID = "doesnotexist00000000"

func create[T account.Row](t *testing.T, s *account.Session, networkID string, row T) T {
	return must(s.Apply(t.Context(), account.Change{After: row}.In(networkID))).Row.(T)
}

func errorOf(_ account.Outcome, err error) error { return err }

func TestApplyCreatesUpdatesAndDeletesEachRow(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	s := v.session()
	group, network := create(t, s, "", account.GroupNamed("devs")), create(t, s, "", account.Network{NetworkSettings: markedNetwork("prod")})
	entry, dnsZone := router("", true, group.ID), create(t, s, "", zone(true, group.ID))
	entry.Metric = 1
	key := must(s.Apply(ctx, account.Change{After: account.NewSetupKey{SetupKeyRequest: netbird.SetupKeyRequest{Name: "key"}}}))
	if !key.Row.(account.SetupKey).Matches(key.Secret) {
		t.Error("the key came without its secret")
	}
	record := netbird.RecordSettings{Name: "a.example.internal", Type: "A", Content: "10.0.0.1"}
	for _, row := range []account.Row{
		create(t, s, "", policy(from(group.ID), to(group.ID))), create(t, s, "", account.Record{Record: netbird.Record{RecordSettings: record}, ZoneID: dnsZone.ID}),
		create(t, s, network.ID, resource("10.0.0.1/32", true, group.ID)), create(t, s, network.ID, entry),
		key.Row, dnsZone, network, group,
	} {
		v.proxy.ResetRequests()
		must(s.Apply(ctx, account.Save(row, row).In(network.ID)))
		must(s.Apply(ctx, account.Delete(row).In(network.ID)))
		var sent []string
		for _, write := range v.proxy.Requests().Writes() {
			sent = append(sent, fmt.Sprint(write.Method, " ", path.Base(write.Path), " ", write.Status))
		}
		wantList(t, account.Delete(row).String(), sent, "PUT "+row.Identity()+" 200", "DELETE "+row.Identity()+" 200")
	}
}

func TestWhatNetBirdDropsIsAnErrorAndIsReadAgain(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	devs := create(t, v.session(), "", account.GroupNamed("devs")).ID
	groupless := faultproxy.Reply(200, "application/json", `{"id":"r1","address":"10.0.0.1/32","enabled":true,"groups":[]}`)
	v.proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Writes: true, Path: "/api/networks/*/resources"}, Fault: groupless})

	for name, row := range map[string]account.Row{
		"a source":           policy(from(devs, missingID), to(devs)),
		"a posture check":    policy(from(devs), to(devs), checking(missingID)),
		"a resource's group": resource("10.0.0.1/32", true, devs),
	} {
		v.relist(t, account.Groups, account.PostureChecks)
		s := v.session()
		outcome, err := s.Apply(ctx, account.Change{After: row}.In("n1"))
		if !errors.Is(err, account.ErrNotStored) {
			t.Fatalf("%s: got %v", name, err)
		}
		view := v.Snapshot()
		_, isPolicy := view.Policies().Get(outcome.Row.Identity())
		_, isResource := view.Resources().Get(outcome.Row.Identity())
		if !isPolicy && !isResource || view.IsCurrent(account.Groups) || view.IsCurrent(account.PostureChecks) {
			t.Errorf("%s: what was stored is not in the view, or what it named is still trusted", name)
		}
	}
}

func TestWithoutASpareTokenOnlyRevocationsAreSent(t *testing.T) {
	v, ctx := newViewed(t), t.Context()
	devs := create(t, v.session(), "", account.GroupNamed("devs")).ID
	existing := create(t, v.session(), "", policy(from(devs), to(devs)))
	// Of this burst one token is kept for revocations.
	client := must(netbird.New(netbird.Options{URL: v.proxy.URL, Token: must(netbird.NewToken(v.server.Token)), RateLimit: 1, RateBurst: 50}))
	for range 49 {
		must(client.Networks(ctx))
	}
	s := account.New(account.REST(client), account.Options{}).Open(nil)
	v.proxy.ResetRequests()

	// The caller's own priority does not count.
	urgent := netbird.WithPriority(ctx, netbird.Urgent)
	if err := errorOf(s.Apply(urgent, account.Save(existing, policy(from(devs), to(devs), over("all"))))); !errors.Is(err, netbird.ErrDeferred) {
		t.Errorf("a grant gave %v", err)
	}
	if err := errorOf(s.Apply(netbird.WithPriority(ctx, netbird.Background), account.Save(existing, policy(from(devs), to(devs), over("tcp", "80"))))); err != nil {
		t.Errorf("a revocation gave %v", err)
	}
	if sent := v.proxy.Requests(); len(sent) != 1 {
		t.Errorf("sent %v", sent)
	}
}

func TestRevocationsGoOnAfterServerErrors(t *testing.T) {
	for _, test := range []struct {
		name   string
		fault  faultproxy.Fault
		change account.Change
		sent   int
	}{
		{"revocations that get a 500", faultproxy.Status(500), account.Delete(policy()), 5},
		{"grants that get a 500", faultproxy.Status(500), account.Change{After: policy()}, 2},
		{"revocations that get no answer", faultproxy.Disconnect(), account.Delete(policy()), 1},
	} {
		v := newViewed(t)
		v.proxy.Add(faultproxy.Rule{Fault: test.fault})
		s := v.session()
		for range 5 {
			if err := errorOf(s.Apply(t.Context(), test.change)); netbird.ClassOf(err) != netbird.Unavailable {
				t.Fatalf("%s: got %v", test.name, err)
			}
		}
		if writes := v.proxy.Requests().Writes(); len(writes) != test.sent {
			t.Errorf("%s: sent %v, want %d", test.name, writes, test.sent)
		}
	}
}

func TestAChangeIsOutdatedOnceAnotherSessionWritesItsRow(t *testing.T) {
	v := newViewed(t)
	s := v.session()
	devs, network := create(t, s, "", account.GroupNamed("devs")).ID, create(t, s, "", account.Network{NetworkSettings: markedNetwork("prod")}).ID
	for _, row := range []account.Row{create(t, s, "", policy(from(devs), to(devs))), create(t, s, network, resource("10.0.0.1/32", true))} {
		planned := account.Delete(row).In(network)
		if s.IsOutdated(planned) {
			t.Errorf("%s is outdated from the start", planned)
		}
		disable, _ := planned.Narrowed()
		if must(v.session().Apply(t.Context(), disable)); !s.IsOutdated(planned) {
			t.Errorf("%s is not outdated", planned)
		}
	}
}

func TestLockKeepsApartWritesToOneRowOrToGroupMembers(t *testing.T) {
	const address = "10.0.0.1/32"
	joining, group := account.Change{After: resource(address, true, "a")}, account.Group{Group: netbird.Group{ID: "g1"}}
	for _, test := range []struct {
		name          string
		first, second account.Change
		waits         bool
	}{
		{"one policy", account.Delete(policy()), account.Save(policy(), policy(disabled)), true},
		{"two rows", account.Delete(policy()), account.Delete(zone(true)), false},
		{"two new policies", account.Change{After: policy()}, account.Change{After: policy()}, false},
		{"two resources that join groups", joining, account.Change{After: resource(address, true, "b")}, true},
		{"a resource that leaves its groups", joining, account.Save(resource(address, true, "a"), resource(address, true)), true},
		{"a deleted member", joining, account.Delete(resource(address, true, "a")), true},
		{"a resource without groups", joining, account.Delete(resource(address, true)), false},
		{"a renamed group", joining, account.Save(group, group.Renamed("new")), true},
		{"a new group", joining, account.Change{After: account.GroupNamed("new")}, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			a := account.New(nil, account.Options{})
			start := time.Now()
			time.AfterFunc(time.Minute, must(a.Open(nil).Lock(t.Context(), test.first)))

			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			unlock, err := a.Open(nil).Lock(ctx, test.second)
			if errors.Is(err, context.DeadlineExceeded) != test.waits {
				t.Errorf("%s: got %v", test.name, err)
			}
			if err == nil {
				unlock()
			}
			must(a.Open(nil).Lock(t.Context(), test.second))()
			if waited := time.Since(start); (waited == time.Minute) != test.waits {
				t.Errorf("%s: the second write went after %s", test.name, waited)
			}
		})
	}
}
