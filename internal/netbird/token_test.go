package netbird_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func TestTheTokenFollowsItsFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	wantMessage(t, errorOf(netbird.TokenFromFile(path)), path)

	must(0, os.WriteFile(path, []byte("nbp_first\n"), 0o600))
	token := must(netbird.TokenFromFile(path))
	echo := startStub(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `[{"id":%q}]`, r.Header.Get("Authorization"))
	})
	c := must(netbird.New(netbird.Options{URL: echo, Token: token}))

	for _, step := range []struct {
		content, sent  string
		changed, fails bool
	}{
		{content: "nbp_first", sent: "nbp_first"},
		{content: "\ufeff nbp_second\r\n", sent: "nbp_second", changed: true},
		{content: "\n", sent: "nbp_second", fails: true},
		{content: "Token nbp_third", sent: "nbp_second", fails: true},
		{content: "nbp_third\nnbp_third", sent: "nbp_second", fails: true},
		{content: "“nbp_third”", sent: "nbp_second", fails: true},
		{content: "nbp_third", sent: "nbp_third", changed: true},
	} {
		must(0, os.WriteFile(path, []byte(step.content), 0o600))
		changed, err := token.Reload()
		if changed != step.changed || (err != nil) != step.fails || strings.Contains(fmt.Sprint(err), "nbp_") {
			t.Errorf("%q: changed is %t, the error is %v", step.content, changed, err)
		}
		wantEqual(t, must(c.Networks(t.Context()))[0].ID, "Token "+step.sent)
	}
}

func TestAFixedTokenNeverChangesOrPrints(t *testing.T) {
	token := must(netbird.NewToken(stubToken))
	if changed, err := token.Reload(); changed || err != nil {
		t.Errorf("got %t, %v", changed, err)
	}
	if text := fmt.Sprintf("%v %+v %#v", token, token, token); strings.Contains(text, stubToken) {
		t.Errorf("it prints as %s", text)
	}
	wantMessage(t, errorOf(netbird.NewToken(" ")), "empty")
}
