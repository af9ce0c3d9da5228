package netbird_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

const policiesPath, resourcesPath = "/api/policies", "/api/networks/resources"

func namesAndIDs(groups []netbird.Group) (all []string) {
	for _, group := range groups {
		all = append(all, group.Name+" "+group.ID)
	}
	return slices.Sorted(slices.Values(all))
}

func TestGroupsInUseAreThoseOfPoliciesAndResources(t *testing.T) {
	server, c := startNetBird(t, netbirdserver.Options{})
	ctx, f := t.Context(), furnish(t, server, c)
	source, destination, holder := must(c.CreateGroup(ctx, "source")), must(c.CreateGroup(ctx, "destination")), must(c.CreateGroup(ctx, "holder"))
	unused := must(c.CreateGroup(ctx, "unused"))
	rule := toResource(source.ID, "")
	rule.Destinations, rule.DestinationResource = netbird.IDs{destination.ID}, nil
	must(c.SavePolicy(ctx, "", policyWith(rule)))
	must(c.SaveResource(ctx, f.network, "", resourceNamed("db", holder.ID)))
	want := slices.DeleteFunc(must(c.Groups(ctx)), func(group netbird.Group) bool { return group.ID == unused.ID })

	proxy := startProxy(t, server.URL, faultproxy.Options{})
	proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Path: "/api/groups"}, Fault: faultproxy.Status(500)})
	c = newClient(proxy.URL, server.Token, netbird.Options{})
	wantEqual(t, namesAndIDs(must(c.GroupsInUse(ctx))), namesAndIDs(want))

	// Half an answer would make the other groups look deleted.
	for _, path := range []string{policiesPath, resourcesPath} {
		proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Path: path}, Once: true, Fault: faultproxy.Status(500)})
		wantClass(t, errorOf(c.GroupsInUse(ctx)), netbird.Unavailable)
	}
}

// recordedListings returns the real server's answers to a listing, from all recordings.
func recordedListings(path string) (bodies []string) {
	for _, file := range must(filepath.Glob("../../test/fakes/netbirdsim/testdata/recordings/*.json")) {
		var recording struct {
			Steps []struct {
				Request  struct{ Method, Path string }
				Response struct {
					Status int
					Body   json.RawMessage
				}
			}
		}
		must(0, json.Unmarshal(must(os.ReadFile(file)), &recording))
		for _, step := range recording.Steps {
			if step.Request.Method == http.MethodGet && step.Request.Path == path && step.Response.Status == http.StatusOK {
				bodies = append(bodies, string(step.Response.Body))
			}
		}
	}
	return bodies
}

func TestGroupsInUseAreReadFromTheRealServersAnswers(t *testing.T) {
	// Only a group has a count of peers.
	embeddedGroup := regexp.MustCompile(`"id": "(\w+)",(?: "issued": "\w+",)? "name": "([^"]*)", "peers_count"`)
	for _, path := range []string{policiesPath, resourcesPath} {
		found := 0
		for _, body := range recordedListings(path) {
			c := stubClient(t, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == path {
					answering(200, body)(w, r)
				} else {
					answering(200, "[]")(w, r)
				}
			})
			var want []netbird.Group
			for _, match := range embeddedGroup.FindAllStringSubmatch(body, -1) {
				want = append(want, netbird.Group{ID: match[1], Name: match[2]})
			}
			wantEqual(t, namesAndIDs(must(c.GroupsInUse(t.Context()))), slices.Compact(namesAndIDs(want)))
			found += len(want)
		}
		if found == 0 {
			t.Errorf("no recording of %s names a group", path)
		}
	}
}
