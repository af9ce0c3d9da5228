package netbird_test

import (
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

func TestReadCAKeepsOnlyCertificates(t *testing.T) {
	ca := string(startProxy(t, startStub(t, answering(200, "")), faultproxy.Options{TLS: true}).CA)
	block := func(kind string) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: []byte("secret")}))
	}
	path := filepath.Join(t.TempDir(), "ca.pem")
	wantMessage(t, errorOf(netbird.ReadCA(path)), path)

	for content, want := range map[string]string{
		ca: ca,
		"\ufeff" + strings.ReplaceAll(ca, "\n", "\r\n"): ca,
		block("PRIVATE KEY") + "# the root\n" + ca + ca: ca + ca,
		block("PRIVATE KEY"):                            "",
		block("CERTIFICATE"):                            "",
	} {
		must(0, os.WriteFile(path, []byte(content), 0o600))
		if got, err := netbird.ReadCA(path); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q and %v", content, got, err)
		}
	}
}
