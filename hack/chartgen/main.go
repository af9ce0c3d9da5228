// Chartgen writes the parts of the Helm chart that have their source elsewhere: the CRDs and RBAC rules from
// config/, and the values schema and README from values.yaml. It runs in this folder, through go generate.
package main

// `go generate ./...` reaches this package before the one that the roles come from.
//go:generate go generate ../../internal/operator/controller
//go:generate go run .

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

const (
	configDir = "../../config"
	chartDir  = "../../helm/netbird-operator"
)

func main() {
	if err := errors.Join(copyCRDs(), writeRules(), writeValuesReference()); err != nil {
		log.Fatal(err)
	}
}

// copyCRDs copies, because a chart cannot read outside its folder and not every GitOps tool follows a link.
func copyCRDs() error {
	target := filepath.Join(chartDir, "files", "crds")
	if err := os.RemoveAll(target); err != nil {
		return fmt.Errorf("remove the chart's CRDs: %w", err)
	}
	if err := os.CopyFS(target, os.DirFS(filepath.Join(configDir, "crd", "bases"))); err != nil {
		return fmt.Errorf("copy the CRDs: %w", err)
	}
	admission, err := os.ReadFile(filepath.Join(configDir, "crd", "admission.yaml"))
	if err != nil {
		return fmt.Errorf("copy the admission policy: %w", err)
	}
	return writeChartFile("files/admission.yaml", admission)
}

func writeChartFile(name string, content []byte) error {
	return os.WriteFile(filepath.Join(chartDir, name), content, 0o644)
}
