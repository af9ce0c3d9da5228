package netbird_test

import (
	"encoding/json"
	"net/http"
	"reflect"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func TestAnOddListingIsNeverAnEmptyAccount(t *testing.T) {
	for name, reply := range map[string]http.HandlerFunc{
		"nothing":                  answering(200, ""),
		"null":                     answering(200, "null"),
		"an object":                answering(200, "{}"),
		"a page":                   answering(200, "<html></html>"),
		"only the opening":         answering(200, "["),
		"cut after an item":        answering(200, `[{"id":"n1"}`),
		"cut inside an item":       answering(200, `[{"id":"n1"},{"id":`),
		"a wrong closing":          answering(200, `[{"id":"n1"}}`),
		"an item without an id":    answering(200, `[{"name":"prod"}]`),
		"a null item":              answering(200, `[null]`),
		"an ill-typed field":       answering(200, `[{"id":"n1","routers":3}]`),
		"a page after the list":    answering(200, "[]<html>"),
		"a second list":            answering(200, "[][]"),
		"a 404 in NetBird's words": answering(404, `{"message":"account not found","code":404}`),
	} {
		t.Run(name, func(t *testing.T) {
			networks, err := stubClient(t, reply).Networks(t.Context())
			wantClass(t, err, netbird.Unavailable)
			if networks != nil {
				t.Errorf("got a part of the listing: %v", networks)
			}
		})
	}
}

func TestOnlyTheGroupsCannotBeEmpty(t *testing.T) {
	c := stubClient(t, answering(200, "[]\n"))
	if networks, err := c.Networks(t.Context()); err != nil || len(networks) > 0 {
		t.Errorf("got %v, %v", networks, err)
	}
	wantClass(t, errorOf(c.Groups(t.Context())), netbird.Unavailable)
}

func TestAWriteMustBeAnsweredWithItsObject(t *testing.T) {
	settings := netbird.NetworkSettings{Name: "prod"}
	wantClassOfEach(t, netbird.Unavailable, map[string]error{
		"no id":         errorOf(stubClient(t, answering(200, `{}`)).SaveNetwork(t.Context(), "", settings)),
		"another's id":  errorOf(stubClient(t, answering(200, `{"id":"n2"}`)).SaveNetwork(t.Context(), "n1", settings)),
		"a masked key":  createKey(t, stubClient(t, answering(200, `{"id":"k1","key":"ABCDE****"}`)), netbird.SetupKeyRequest{}),
		"no key at all": createKey(t, stubClient(t, answering(200, `{"id":"k1"}`)), netbird.SetupKeyRequest{}),
	})
}

func TestIDsReadEveryFormAndNeverWriteNull(t *testing.T) {
	for text, want := range map[string]netbird.IDs{
		`null`: nil, `[]`: nil, `["a", "b"]`: {"a", "b"}, `[{"id":"a","name":"devs"},{"id":"b"}]`: {"a", "b"},
	} {
		got := netbird.IDs{"left over"}
		if err := json.Unmarshal([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %#v, %v", text, got, err)
		}
	}
	if text := must(json.Marshal(netbird.IDs(nil))); string(text) != "[]" {
		t.Errorf("no ids are written as %s", text)
	}
}
