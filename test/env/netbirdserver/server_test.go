package netbirdserver_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

func start(t *testing.T, options netbirdserver.Options) *netbirdserver.Server {
	t.Helper()
	server := must(netbirdserver.Start(t.Context(), options))(t)
	t.Cleanup(server.Stop)
	return server
}

// must ends the test on an error: must(call())(t).
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func listGroupsWith(t *testing.T, server *netbirdserver.Server, token string) int {
	t.Helper()
	request := must(http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL+"/api/groups?name=All", nil))(t)
	request.Header.Set("Authorization", "Token "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	return response.StatusCode
}

func serving(url string) bool {
	connection, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err == nil {
		_ = connection.Close()
	}
	return err == nil
}

func TestServesAndLogsUntilStopped(t *testing.T) {
	g, server := NewWithT(t), start(t, netbirdserver.Options{})
	g.Expect(listGroupsWith(t, server, server.Token)).To(Equal(http.StatusOK))
	g.Eventually(server.AccessLog).Should(ContainElement(
		netbirdserver.LoggedRequest{Method: "GET", Path: "/api/groups?name=All", Status: http.StatusOK}))
	server.Stop()
	g.Expect(serving(server.URL)).To(BeFalse())
}

func TestStartReportsAServerThatExits(t *testing.T) {
	t.Setenv(netbirdserver.EnvTestServer, "false")
	_, err := netbirdserver.Start(t.Context(), netbirdserver.Options{})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("exit status 1")))
}

func TestServerDiesWithItsParent(t *testing.T) {
	const parentsDir = "NETBIRD_TEST_PARENT_DIR"
	if dir := os.Getenv(parentsDir); dir != "" {
		fmt.Println(start(t, netbirdserver.Options{Dir: dir}).URL)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	g := NewWithT(t)
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), parentsDir+"="+t.TempDir(),
		netbirdserver.EnvTestServer+"="+must(netbirdserver.Binary(t.Context()))(t))
	must(parent.StdinPipe())(t)
	output := bufio.NewReader(must(parent.StdoutPipe())(t))
	g.Expect(parent.Start()).To(Succeed())
	url := strings.TrimSpace(must(output.ReadString('\n'))(t))
	g.Expect(serving(url)).To(BeTrue())

	g.Expect(parent.Process.Kill()).To(Succeed())
	g.Expect(parent.Wait()).To(MatchError("signal: killed"))
	g.Eventually(serving, "10s").WithArguments(url).Should(BeFalse())
}

func TestDashboardIsOutsideTheRateLimit(t *testing.T) {
	g, server := NewWithT(t), start(t, netbirdserver.Options{RateRPM: 1, RateBurst: 2})
	g.Expect(server.Snapshot(t.Context())).To(HaveField("Groups", HaveLen(1)))
	for _, want := range []int{http.StatusOK, http.StatusOK, http.StatusTooManyRequests} {
		g.Expect(listGroupsWith(t, server, server.Token)).To(Equal(want))
	}
}

func TestBlockingAndDeletingAUser(t *testing.T) {
	g, server := NewWithT(t), start(t, netbirdserver.Options{})
	user := must(server.NewToken(t.Context(), netbirdserver.RoleAuditor))(t)
	g.Expect(server.BlockUser(t.Context(), user.UserID)).To(Succeed())
	g.Expect(listGroupsWith(t, server, user.Token)).To(Equal(http.StatusForbidden))
	g.Expect(server.UnblockUser(t.Context(), user.UserID)).To(Succeed())
	g.Expect(listGroupsWith(t, server, user.Token)).To(Equal(http.StatusOK))
	g.Expect(server.DeleteUser(t.Context(), user.UserID)).To(Succeed())
	g.Expect(listGroupsWith(t, server, user.Token)).To(Equal(http.StatusNotFound))
}
