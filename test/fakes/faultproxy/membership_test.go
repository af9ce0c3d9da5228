package faultproxy_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// racingAccount is a server with the groups a and b and one network, behind a MembershipRace.
type racingAccount struct {
	t         *testing.T
	proxy     *faultproxy.Proxy
	race      faultproxy.MembershipRace
	resources netbirdserver.Collection[netbirdserver.Resource]
	groupIDs  map[string]string
}

func startRacingAccount(t *testing.T) *racingAccount {
	a := &racingAccount{t: t, groupIDs: map[string]string{}}
	server, err := netbirdserver.Start(t.Context(), netbirdserver.Options{Dir: t.TempDir()})
	a.check(err)
	t.Cleanup(server.Stop)
	a.proxy, err = faultproxy.Start(server.URL, faultproxy.Options{})
	a.check(err)
	t.Cleanup(a.proxy.Close)
	a.proxy.Add(faultproxy.Rule{Fault: &a.race})

	dashboard := netbirdserver.NewDashboard(a.proxy.URL)
	for _, name := range []string{"a", "b"} {
		group, err := dashboard.Groups().Create(t.Context(), netbirdserver.Group{Name: name})
		a.check(err)
		a.groupIDs[name] = group.ID
	}
	network, err := dashboard.Networks().Create(t.Context(), netbirdserver.Network{Name: "office"})
	a.check(err)
	a.resources = dashboard.Resources(network.ID)
	return a
}

func (a *racingAccount) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

func (a *racingAccount) ids(groups []string) (ids netbirdserver.IDs) {
	for _, name := range groups {
		ids = append(ids, a.groupIDs[name])
	}
	slices.Sort(ids)
	return ids
}

// groupChange takes a resource from some groups to others. Its method says whether it is made or deleted instead.
type groupChange struct {
	method   string
	from, to []string
}

// prepare makes what the change starts from, and returns the change itself.
func (a *racingAccount) prepare(name string, change groupChange) func() (netbirdserver.Resource, error) {
	ctx := a.t.Context()
	resource := netbirdserver.Resource{Name: name, Address: "192.0.2.1", Groups: a.ids(change.from)}
	if change.method != http.MethodPost {
		created, err := a.resources.Create(ctx, resource)
		a.check(err)
		resource.ID = created.ID
	}
	resource.Description, resource.Groups = "written", a.ids(change.to)
	return func() (netbirdserver.Resource, error) {
		switch change.method {
		case http.MethodPost:
			return a.resources.Create(ctx, resource)
		case http.MethodPut:
			return a.resources.Update(ctx, resource.ID, resource)
		default:
			return resource, a.resources.Delete(ctx, resource.ID)
		}
	}
}

func TestMembershipRace(t *testing.T) {
	a, b, both := []string{"a"}, []string{"b"}, []string{"a", "b"}
	for name, test := range map[string]struct {
		first, second groupChange
		overlap       bool
		// want are the second resource's groups in the end.
		want []string
		lost int
	}{
		"one after the other":           {groupChange{"POST", nil, a}, groupChange{"POST", nil, a}, false, a, 0},
		"no group in common":            {groupChange{"POST", nil, a}, groupChange{"POST", nil, b}, true, b, 0},
		"a create loses the shared one": {groupChange{"POST", nil, a}, groupChange{"POST", nil, both}, true, b, 1},
		"a removal is lost":             {groupChange{"PUT", a, nil}, groupChange{"PUT", both, nil}, true, a, 1},
		"a move is lost":                {groupChange{"PUT", b, a}, groupChange{"PUT", a, b}, true, a, 2},
		"a member that stays":           {groupChange{"POST", nil, a}, groupChange{"PUT", a, a}, true, a, 0},
		"beside a delete":               {groupChange{"DELETE", a, nil}, groupChange{"PUT", nil, a}, true, nil, 1},
	} {
		t.Run(name, func(t *testing.T) {
			account := startRacingAccount(t)
			first, second := account.prepare("first", test.first), account.prepare("second", test.second)
			var answer netbirdserver.Resource
			secondErr := make(chan error, 1)
			sendSecond := func(faultproxy.Request) {
				var err error
				answer, err = second()
				secondErr <- err
			}
			if test.overlap {
				account.proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Writes: true}, Once: true, After: sendSecond})
			}
			_, err := first()
			account.check(err)
			if !test.overlap {
				sendSecond(faultproxy.Request{})
			}
			account.check(<-secondErr)

			stored, err := account.resources.Get(t.Context(), answer.ID)
			account.check(err)
			if difference := cmp.Diff(stored, answer); difference != "" || stored.Description != "written" {
				t.Errorf("the reply should be what was stored, with the other fields written: %+v\n%s", stored, difference)
			}
			slices.Sort(stored.Groups)
			if want := account.ids(test.want); !slices.Equal(stored.Groups, want) || account.race.Lost() != test.lost {
				t.Errorf("the groups are %v with %d changes lost, want %v with %d", stored.Groups, account.race.Lost(), want, test.lost)
			}
		})
	}
}
