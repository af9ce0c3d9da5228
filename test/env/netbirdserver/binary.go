package netbirdserver

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

const (
	// EnvTestServer names another server with the simulator's interface, such as a launcher of the real one.
	EnvTestServer = "NETBIRD_TEST_SERVER"
	// EnvSimulatorBinary names a simulator that is already built.
	EnvSimulatorBinary = "NETBIRD_SIM_BINARY"
)

var builtSimulator struct {
	sync.Mutex
	path string
}

// Binary returns the path of the server to test against. Unless the environment names one,
// it builds the simulator into the module's bin directory, once per process.
func Binary(ctx context.Context) (string, error) {
	for _, variable := range []string{EnvTestServer, EnvSimulatorBinary} {
		if path := os.Getenv(variable); path != "" {
			return path, nil
		}
	}
	builtSimulator.Lock()
	defer builtSimulator.Unlock()
	if builtSimulator.path == "" {
		path, err := buildSimulator(ctx)
		if err != nil {
			return "", fmt.Errorf("building the NetBird simulator: %w", err)
		}
		builtSimulator.path = path
	}
	return builtSimulator.path, nil
}

func buildSimulator(ctx context.Context) (string, error) {
	goMod, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("finding the module: %w", err)
	}
	root := filepath.Dir(strings.TrimSpace(string(goMod)))
	path := filepath.Join(root, "bin", "netbird-sim")

	// Test packages build in parallel; the rename keeps each from running a half-written file.
	partial := fmt.Sprintf("%s.%d", path, os.Getpid())
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", partial, "./test/cmd/netbird-sim")
	build.Dir = root
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, os.Rename(partial, path)
}
