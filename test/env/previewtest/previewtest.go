// Package previewtest makes offline previews and their input for tests.
package previewtest

import (
	"strings"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
)

// New returns an empty cluster on the first day of 2027.
func New() *preview.Preview {
	return preview.Offline(plan.Settings{
		ClusterName: "test", ClusterDNS: "svc.cluster.local",
		Workload: workload.Settings{ManagementURL: "https://127.0.0.1", Image: workload.DefaultImage, OperatorImage: workload.DefaultOperatorImage, Mode: "Privileged"},
	}, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
}

// Read takes a file, whose objects are in the namespace shop unless they name another.
func Read(text string) input.Input {
	set, err := manifests.Parse(manifests.File{Name: "in.yaml", Content: []byte(text)})
	if err != nil {
		panic(err)
	}
	return input.Read(set, "shop")
}

// Lines takes one object for each line: YAML in flow style, without the outer braces or our apiVersion.
func Lines(text string) input.Input { return Read(File(text)) }

// File makes YAML documents of what Lines takes.
func File(text string) string {
	var file strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "kind:") {
			line = "apiVersion: netbird.io/v1alpha1, " + line
		}
		if line != "" {
			file.WriteString("---\n{" + line + "}\n")
		}
	}
	return file.String()
}
