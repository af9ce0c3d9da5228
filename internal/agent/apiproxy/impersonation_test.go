package apiproxy

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	authorizationv1 "k8s.io/api/authorization/v1"
)

func TestImpersonationIsCarriedOutOrRefused(t *testing.T) {
	// What ada may impersonate, as <resource>/<subresource>/<namespace>/<name>.
	rights := []string{"users///viewer", "groups///readers", "uids///7", "userextras/acme.com/team//shop", "serviceaccounts//shop/ci"}
	served := make(chan http.Header, 1)
	f := start(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/selfsubjectaccessreviews") {
			maps.DeleteFunc(r.Header, func(name string, _ []string) bool { return !strings.HasPrefix(name, impersonatePrefix) })
			served <- r.Header
			return
		}
		var review authorizationv1.SelfSubjectAccessReview
		must(0, json.NewDecoder(r.Body).Decode(&review))
		asked := review.Spec.ResourceAttributes
		review.Status.Allowed = r.Header.Get("Impersonate-User") == "ada" && asked.Verb == "impersonate" &&
			slices.Contains(rights, strings.Join([]string{asked.Resource, asked.Subresource, asked.Namespace, asked.Name}, "/"))
		if asked.Name == "broken" {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		w.WriteHeader(http.StatusCreated)
		must(0, json.NewEncoder(w).Encode(review))
	})
	const user, group, uid, extra = "Impersonate-User", "Impersonate-Group", "Impersonate-Uid", "Impersonate-Extra-Acme.com%2fteam"
	for _, test := range []struct {
		header http.Header
		want   int
	}{
		{http.Header{user: {"viewer"}}, http.StatusOK},
		{http.Header{user: {"viewer"}, group: {"readers"}, uid: {"7"}, extra: {"shop"}}, http.StatusOK},
		{http.Header{user: {"system:serviceaccount:shop:ci"}}, http.StatusOK},
		{http.Header{user: {"root"}}, http.StatusForbidden},
		{http.Header{user: {"system:serviceaccount:other:ci"}}, http.StatusForbidden},
		{http.Header{user: {"viewer"}, group: {"readers", "system:masters"}}, http.StatusForbidden},
		{http.Header{user: {"viewer"}, uid: {"0"}}, http.StatusForbidden},
		{http.Header{user: {"viewer"}, extra: {"all"}}, http.StatusForbidden},
		{http.Header{group: {"readers"}}, http.StatusForbidden},
		{http.Header{user: {"viewer", "root"}}, http.StatusForbidden},
		{http.Header{user: {""}}, http.StatusForbidden},
		{http.Header{user: {"viewer"}, "Impersonate-Other": {"x"}}, http.StatusForbidden},
		{http.Header{user: {"root"}, "Connection": {user}}, http.StatusForbidden},
		{http.Header{user: {"broken"}}, http.StatusBadGateway},
	} {
		got := f.statusOf(laptop, "/api", test.header.Clone())
		if got != test.want || (len(served) == 1) != (got == http.StatusOK) {
			t.Fatalf("%v gave %d, and %d requests were passed on", test.header, got, len(served))
		}
		if got == http.StatusOK {
			if diff := cmp.Diff(test.header, <-served); diff != "" {
				t.Errorf("-asked +passed on:\n%s", diff)
			}
		}
	}
}
