package netbird_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

func loggerInto(lines *[]string, verbosity int) logr.Logger {
	return funcr.New(func(_, line string) { *lines = append(*lines, line) }, funcr.Options{Verbosity: verbosity})
}

func TestTheDebugLogShowsEachRequestWithoutSecrets(t *testing.T) {
	server, c := startNetBird(t, netbirdserver.Options{})
	var lines []string
	ctx := logr.NewContext(t.Context(), loggerInto(&lines, 1))

	key, secret, err := c.CreateSetupKey(ctx, netbird.SetupKeyRequest{Name: "ci"})
	must(key, err)
	must(0, c.DeleteSetupKey(netbird.WithPriority(ctx, netbird.Urgent), key.ID))
	echoing := stubClient(t, answering(422, fmt.Sprintf(`{"message":"bad header %s","code":422}`, stubToken)))
	wantClass(t, errorOf(echoing.CreateGroup(ctx, "devs")), netbird.Rejected)

	wanted := [][]string{{"POST /setup-keys", "normal"}, {"DELETE /setup-keys/{id}", key.ID, "urgent"}, {"POST /groups", "bad header"}}
	if len(lines) != len(wanted) {
		t.Fatalf("logged %q", lines)
	}
	for i, line := range lines {
		for _, part := range wanted[i] {
			if !strings.Contains(line, part) {
				t.Errorf("%s lacks %q", line, part)
			}
		}
		for _, hidden := range []string{server.Token, stubToken, string(secret)} {
			if strings.Contains(strings.ToLower(line), strings.ToLower(hidden)) {
				t.Errorf("%s holds a secret", line)
			}
		}
	}
}

func TestRequestsAreNotLoggedAtInfoLevel(t *testing.T) {
	var lines []string
	must(stubClient(t, answering(200, "[]")).Networks(logr.NewContext(t.Context(), loggerInto(&lines, 0))))
	if len(lines) > 0 {
		t.Errorf("logged %q", lines)
	}
}
