package operator

import (
	"fmt"
	"os"
	"os/exec"
	"sync"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

// BinaryVariable names the environment variable that gives a prebuilt operator.
const BinaryVariable = "NETBIRD_OPERATOR_BINARY"

// Binary returns the path of the operator: the prebuilt one, or else one built once by this process.
func Binary() (string, error) {
	if path := os.Getenv(BinaryVariable); path != "" {
		return exec.LookPath(path)
	}
	return buildOnce()
}

// The output has a fixed path, so that an unchanged operator is not linked again.
var buildOnce = sync.OnceValues(func() (string, error) {
	path, err := cluster.RepositoryPath("bin", "netbird-operator")
	if err != nil {
		return "", err
	}
	source, err := cluster.RepositoryPath("cmd", "netbird-operator")
	if err != nil {
		return "", err
	}
	if output, err := exec.Command("go", "build", "-o", path, source).CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the operator: %w\n%s", err, output)
	}
	return path, nil
})
