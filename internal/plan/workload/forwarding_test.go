package workload

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheInitContainerTurnsOnForwarding(t *testing.T) {
	const (
		v4, v6, addresses = "sys/net/ipv4/ip_forward", "sys/net/ipv6/conf/all/forwarding", "net/if_inet6"
		linkLocal         = "00000000000000000000000000000001 01 80 10 80 lo\nfe80000000000000a8bbccfffeddeeff 02 40 20 80 eth0\n"
		routable          = linkLocal + "fd000010024400000000000000000005 02 40 00 80 eth0\n"
		off, on           = "0\n", "1\n"
	)
	type files = map[string]string
	for name, c := range map[string]struct {
		before, after files
		fails         bool
	}{
		"dual stack":                {before: files{v4: off, v6: off, addresses: routable}, after: files{v4: on, v6: on}},
		"a kernel without IPv6":     {before: files{v4: off}, after: files{v4: on}},
		"IPv6 disabled":             {before: files{v4: off, v6: off, addresses: ""}, after: files{v4: on, v6: off}},
		"no routable IPv6 address":  {before: files{v4: off, v6: off, addresses: linkLocal}, after: files{v4: on, v6: off}},
		"IPv4 cannot be turned on":  {before: files{v6: off, addresses: routable}, fails: true},
		"IPv6 cannot be, if needed": {before: files{v4: off, addresses: routable}, fails: true},
	} {
		proc := t.TempDir()
		for path, content := range c.before {
			if err := os.MkdirAll(filepath.Dir(filepath.Join(proc, path)), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(proc, path), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		output, err := exec.CommandContext(t.Context(), "sh", "-c", strings.ReplaceAll(enableForwarding, "/proc/", proc+"/")).CombinedOutput()
		if (err != nil) != c.fails {
			t.Errorf("%s: got %v: %s", name, err, output)
		}
		for path, want := range c.after {
			if got, _ := os.ReadFile(filepath.Join(proc, path)); string(got) != want {
				t.Errorf("%s: %s holds %q, want %q", name, path, got, want)
			}
		}
	}
}
