package cluster

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// GatewayCRDs returns the files of Gateway API's CRDs with these plurals, from a channel of the module that the operator is built with.
func GatewayCRDs(channel string, plurals ...string) (paths []string, err error) {
	list := exec.Command("go", "list", "-m", "-f={{.Dir}}", "sigs.k8s.io/gateway-api")
	if list.Dir, err = RepositoryPath(); err != nil {
		return nil, err
	}
	module, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("find the module of Gateway API: %w", err)
	}
	for _, plural := range plurals {
		paths = append(paths, filepath.Join(strings.TrimSpace(string(module)), "config", "crd", channel, "gateway.networking.k8s.io_"+plural+".yaml"))
	}
	return paths, nil
}

// GatewayPlurals are those of the kinds of Gateway API that the operator reads.
var GatewayPlurals = []string{"gatewayclasses", "gateways", "httproutes", "tcproutes", "referencegrants", "backendtlspolicies"}
