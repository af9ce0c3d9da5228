package netbird_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// wantClassOfEach takes the errors of calls by what the calls tried.
func wantClassOfEach(t *testing.T, want netbird.Class, outcomes map[string]error) {
	t.Helper()
	for name, err := range outcomes {
		t.Run(name, func(t *testing.T) { wantClass(t, err, want) })
	}
}

func createKey(t *testing.T, c *netbird.Client, request netbird.SetupKeyRequest) error {
	_, _, err := c.CreateSetupKey(t.Context(), request)
	return err
}

func TestAMissingObjectIsNotFound(t *testing.T) {
	server, c := startNetBird(t, netbirdserver.Options{})
	ctx, f := t.Context(), furnish(t, server, c)
	wantClassOfEach(t, netbird.NotFound, map[string]error{
		"delete a group, which is a 400": c.DeleteGroup(ctx, missingID),
		"delete a key":                   c.DeleteSetupKey(ctx, missingID),
		"delete a network":               c.DeleteNetwork(ctx, missingID),
		"delete a router":                c.DeleteRouter(ctx, f.network, missingID),
		"delete a resource":              c.DeleteResource(ctx, f.network, missingID),
		"delete a zone":                  c.DeleteZone(ctx, missingID),
		"delete a record":                c.DeleteRecord(ctx, f.zone, missingID),
		"delete a policy":                c.DeletePolicy(ctx, missingID),
		"delete a peer":                  c.DeletePeer(ctx, missingID),
		"rename a group":                 errorOf(c.RenameGroup(ctx, missingID, "new")),
		"update a key":                   errorOf(c.SetSetupKeyGroups(ctx, netbird.SetupKey{ID: missingID}, nil)),
		"update a network":               errorOf(c.SaveNetwork(ctx, missingID, netbird.NetworkSettings{Name: "n"})),
		"update a router":                errorOf(c.SaveRouter(ctx, f.network, missingID, routerFor(f.group))),
		"update a resource":              errorOf(c.SaveResource(ctx, f.network, missingID, resourceNamed("other"))),
		"update a zone":                  errorOf(c.SaveZone(ctx, missingID, zoneAt("other.internal", f.group))),
		"update a record":                errorOf(c.SaveRecord(ctx, f.zone, missingID, webRecord)),
		"update a policy":                errorOf(c.SavePolicy(ctx, missingID, policyWith(toResource(f.group, f.resource)))),
	})
}

func TestAMissingParentOrGroupDoesNotProveTheObjectGone(t *testing.T) {
	server, c := startNetBird(t, netbirdserver.Options{})
	ctx, f := t.Context(), furnish(t, server, c)
	other := must(c.SaveNetwork(ctx, "", netbird.NetworkSettings{Name: "other"})).ID
	wantClassOfEach(t, netbird.MissingReference, map[string]error{
		"create a key with a missing group":       createKey(t, c, netbird.SetupKeyRequest{Name: "k", AutoGroups: netbird.IDs{missingID}}),
		"update a key with a missing group":       errorOf(c.SetSetupKeyGroups(ctx, netbird.SetupKey{ID: f.key}, netbird.IDs{missingID})),
		"create a resource with a missing group":  errorOf(c.SaveResource(ctx, f.network, "", resourceNamed("new", missingID))),
		"update a resource with a missing group":  errorOf(c.SaveResource(ctx, f.network, f.resource, resourceNamed("web", missingID))),
		"create a zone with a missing group":      errorOf(c.SaveZone(ctx, "", zoneAt("new.internal", missingID))),
		"update a zone with a missing group":      errorOf(c.SaveZone(ctx, f.zone, zoneAt("example.internal", missingID))),
		"create a router in a missing network":    errorOf(c.SaveRouter(ctx, missingID, "", routerFor(f.group))),
		"update a router in a missing network":    errorOf(c.SaveRouter(ctx, missingID, f.router, routerFor(f.group))),
		"delete a router in a missing network":    c.DeleteRouter(ctx, missingID, f.router),
		"update a router through another network": errorOf(c.SaveRouter(ctx, other, f.router, routerFor(f.group))),
		"delete a router through another network": c.DeleteRouter(ctx, other, f.router),
		"create a resource in a missing network":  errorOf(c.SaveResource(ctx, missingID, "", resourceNamed("new"))),
		"update a resource in a missing network":  errorOf(c.SaveResource(ctx, missingID, f.resource, resourceNamed("web"))),
		"delete a resource in a missing network":  c.DeleteResource(ctx, missingID, f.resource),
		"create a record in a missing zone":       errorOf(c.SaveRecord(ctx, missingID, "", webRecord)),
		"update a record in a missing zone":       errorOf(c.SaveRecord(ctx, missingID, f.record, webRecord)),
		"delete a record in a missing zone":       c.DeleteRecord(ctx, missingID, f.record),
	})
	wantClass(t, c.DeleteResource(ctx, other, f.resource), netbird.Unavailable)
}

func TestATakenNameIsAConflict(t *testing.T) {
	server, c := startNetBird(t, netbirdserver.Options{})
	ctx, f := t.Context(), furnish(t, server, c)
	second := must(c.SaveResource(ctx, f.network, "", resourceNamed("page not found"))).ID
	alias := netbird.RecordSettings{Name: webRecord.Name, Type: "CNAME", Content: "example.com"}
	wantClassOfEach(t, netbird.Conflict, map[string]error{
		"a group":                         errorOf(c.CreateGroup(ctx, "devs")),
		"the group All":                   errorOf(c.CreateGroup(ctx, netbird.AllGroup)),
		"a resource, which is a 422":      errorOf(c.SaveResource(ctx, f.network, "", resourceNamed("web"))),
		"a renamed resource":              errorOf(c.SaveResource(ctx, f.network, second, resourceNamed("web"))),
		"a name that reads like an error": errorOf(c.SaveResource(ctx, f.network, "", resourceNamed("page not found"))),
		"a zone":                          errorOf(c.SaveZone(ctx, "", zoneAt("example.internal", f.group))),
		"an equal record":                 errorOf(c.SaveRecord(ctx, f.zone, "", webRecord)),
		"a CNAME beside an A record":      errorOf(c.SaveRecord(ctx, f.zone, "", alias)),
	})
}

func TestAnObjectThatIsUsedIsInUse(t *testing.T) {
	server, c := startNetBird(t, netbirdserver.Options{})
	ctx, f := t.Context(), furnish(t, server, c)
	must(c.SaveRouter(ctx, f.network, "", netbird.RouterSettings{Peer: f.peer, Metric: 1}))
	baited := must(c.CreateGroup(ctx, "baited")).ID
	if err := createKey(t, c, netbird.SetupKeyRequest{Name: "group: " + baited + " not found", AutoGroups: netbird.IDs{baited}}); err != nil {
		t.Fatal(err)
	}
	wantClassOfEach(t, netbird.InUse, map[string]error{
		"a group": c.DeleteGroup(ctx, f.group),
		"a group whose user is named like an error": c.DeleteGroup(ctx, baited),
		"a peer that a router names":                c.DeletePeer(ctx, f.peer),
	})
}

func TestABadValueIsRejected(t *testing.T) {
	server, c := startNetBird(t, netbirdserver.Options{})
	ctx, f := t.Context(), furnish(t, server, c)
	sctp := toResource(f.group, f.resource)
	sctp.Protocol = "sctp"
	wantClassOfEach(t, netbird.Rejected, map[string]error{
		"a group without a name":    errorOf(c.CreateGroup(ctx, "")),
		"a negative lifetime":       createKey(t, c, netbird.SetupKeyRequest{Name: "k", ExpiresIn: -1}),
		"a router without peers":    errorOf(c.SaveRouter(ctx, f.network, "", netbird.RouterSettings{})),
		"a zone without groups":     errorOf(c.SaveZone(ctx, "", zoneAt("new.internal"))),
		"a zone's new domain":       errorOf(c.SaveZone(ctx, f.zone, zoneAt("new.internal", f.group))),
		"a record outside its zone": errorOf(c.SaveRecord(ctx, f.zone, "", netbird.RecordSettings{Name: "a.b", Type: "A", Content: "10.0.0.1"})),
		"an unknown protocol":       errorOf(c.SavePolicy(ctx, "", policyWith(sctp))),
	})
}

func TestABadTokenIsNeverTakenForAMissingObject(t *testing.T) {
	server, _ := startNetBird(t, netbirdserver.Options{})
	ctx := t.Context()
	deleted, blocked := must(server.NewToken(ctx, netbirdserver.RoleAdmin)), must(server.NewToken(ctx, netbirdserver.RoleAdmin))
	must(0, server.DeleteUser(ctx, deleted.UserID))
	must(0, server.BlockUser(ctx, blocked.UserID))

	for _, test := range []struct {
		name, token string
		want        netbird.Class
	}{
		{"deleted, which is a 404", deleted.Token, netbird.TokenInvalid},
		{"malformed", "garbage", netbird.TokenInvalid},
		{"blocked", blocked.Token, netbird.TokenBlocked},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newClient(server.URL, test.token, netbird.Options{})
			for _, err := range []error{errorOf(c.Networks(ctx)), c.DeleteNetwork(ctx, missingID), errorOf(c.CreateGroup(ctx, "g"))} {
				wantClass(t, err, test.want)
				if strings.Contains(err.Error(), "pat:") {
					t.Errorf("%q holds the token's hash", err)
				}
			}
		})
	}
}

func TestALesserRoleReadsButIsForbiddenToWrite(t *testing.T) {
	server, admin := startNetBird(t, netbirdserver.Options{})
	ctx, f := t.Context(), furnish(t, server, admin)
	c := newClient(server.URL, must(server.NewToken(ctx, netbirdserver.RoleNetworkAdmin)).Token, netbird.Options{})
	if _, err := c.Networks(ctx); err != nil {
		t.Fatal(err)
	}
	wantClassOfEach(t, netbird.Forbidden, map[string]error{
		"create a key":  createKey(t, c, netbird.SetupKeyRequest{Name: "k"}),
		"delete a peer": c.DeletePeer(ctx, f.peer),
	})
}

func TestALastingRefusalIsRateLimited(t *testing.T) {
	t.Parallel()
	server, c := startNetBird(t, netbirdserver.Options{RateRPM: 1, RateBurst: 1})
	must(c.Groups(t.Context()))
	wantClass(t, errorOf(c.CreateGroup(t.Context(), "devs")), netbird.RateLimited)
	if groups := must(server.Groups().List(t.Context())); len(groups) != 1 {
		t.Errorf("the refused write left something: %v", groups)
	}
}

func TestAReplyThatIsNotNetBirdsProvesNothing(t *testing.T) {
	for name, reply := range map[string]http.HandlerFunc{
		"a plain 404":                answering(404, "404 page not found\n"),
		"an HTML 404":                answering(404, "<html>network: n1 not found</html>"),
		"a gateway's JSON 404":       answering(404, `{"message":"network: n1 not found"}`),
		"a 404 with another code":    answering(404, `{"message":"network: n1 not found","code":5}`),
		"a 404 without a message":    answering(404, `{"code":404}`),
		"a proxy's 401":              answering(401, "Unauthorized"),
		"a firewall's 403":           answering(403, "<html>You have been blocked</html>"),
		"a 500":                      answering(500, `{"message":"network: n1 not found","code":500}`),
		"a 502":                      answering(502, "Bad Gateway"),
		"a 204":                      answering(204, ""),
		"an empty 200":               answering(200, ""),
		"a 200 with null":            answering(200, "null"),
		"a 200 with a login page":    answering(200, "<html>Sign in</html>"),
		"a 200 with a proxy's state": answering(200, `{"status":"ok"}`),
	} {
		t.Run(name, func(t *testing.T) {
			wantClass(t, stubClient(t, reply).DeleteNetwork(t.Context(), "n1"), netbird.Unavailable)
		})
	}
}

func TestErrorsDoNotHoldTheToken(t *testing.T) {
	for _, status := range []int{200, 302, 400, 401, 403, 404, 409, 422, 500} {
		for _, echo := range []string{stubToken, strings.ToLower(stubToken), strings.Repeat("x", 480) + stubToken} {
			c := stubClient(t, answering(status, fmt.Sprintf(`{"message":"bad header %s","code":%d}`, echo, status)))
			err := c.DeleteNetwork(t.Context(), "n1")
			if text := fmt.Sprintf("%v %#v", err, err); err == nil || strings.Contains(strings.ToLower(text), "nbp_sec") {
				t.Errorf("status %d gave %s", status, text)
			}
		}
	}
}

func TestALongMessageIsCutToValidText(t *testing.T) {
	c := stubClient(t, answering(422, `{"message":"x`+strings.Repeat("é", 3000)+`","code":422}`))
	err := c.DeleteNetwork(t.Context(), "n1")
	wantClass(t, err, netbird.Rejected)
	if text := err.Error(); len(text) > 600 || !utf8.ValidString(text) || !strings.Contains(text, "xéé") {
		t.Errorf("got %d bytes: %q", len(text), text)
	}
}

func TestClassOfLooksThroughWrapping(t *testing.T) {
	wantClass(t, fmt.Errorf("saving: %w", &netbird.Error{Class: netbird.InUse}), netbird.InUse)
	wantClass(t, http.ErrAbortHandler, netbird.Unclassified)
	wantClass(t, nil, netbird.Unclassified)
}
