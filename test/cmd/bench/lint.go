package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

const (
	pluginVariable = "NETBIRD_PLUGIN_BINARY"
	lintedServices = 15_000
)

// runLint runs the plugin on a file of egresses, and on one of Services that each have a NetworkResource with access.
func runLint(ctx context.Context, _ options) (table, error) {
	var egresses [2]usage
	for i, count := range egressCounts {
		var objects []client.Object
		for n := range count {
			objects = append(objects, newEgress(n, 5432))
		}
		var err error
		if egresses[i], err = lint(ctx, 1, objects); err != nil {
			return table{}, err
		}
	}
	var objects []client.Object
	of := size{routers: largeSize.routers, services: lintedServices}
	for i := range of.services {
		service := newService(i)
		resource := newResource(i, of)
		resource.Spec.Access = []v1alpha1.Access{{From: []v1alpha1.Source{{GroupReference: v1alpha1.GroupReference{Name: "All"}}}}}
		objects = append(objects, service, resource)
	}
	large, err := lint(ctx, of.routers, objects)
	growth := egresses[1].cpu.Seconds() / egresses[0].cpu.Seconds()
	return table{
		header: []string{"`lint` of", "CPU", "Peak memory", "Target"},
		rows: [][]string{
			{fmt.Sprint(egressCounts[0], " egresses"), fmt.Sprintf("%.2f s", egresses[0].cpu.Seconds()), "", ""},
			{fmt.Sprint(egressCounts[1], " egresses"), cell(verdictOf(growth <= 10), "%.2f s, %.1f times", egresses[1].cpu.Seconds(), growth), "", "at most 10 times as much"},
			{fmt.Sprint(len(objects), " objects"), fmt.Sprintf("%.1f s", large.cpu.Seconds()), large.peak.String(), ""},
		},
	}, err
}

// lint fails if there is any finding, which would mean that the plugin has stopped short.
func lint(ctx context.Context, routers int, objects []client.Object) (usage, error) {
	log.Printf("lint: %d objects", len(objects))
	for i := range routers {
		objects = append(objects, newRouter(i, size{}))
	}
	var manifests bytes.Buffer
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		if err != nil {
			return usage{}, err
		}
		fmt.Fprintf(&manifests, "---\n%s", text)
	}
	command := exec.CommandContext(ctx, os.Getenv(pluginVariable), "lint", "-f", "-")
	command.Stdin = &manifests
	if output, err := command.CombinedOutput(); err != nil {
		return usage{}, fmt.Errorf("run $%s: %w\n%.1000s", pluginVariable, err, output)
	}
	state := command.ProcessState
	return usage{cpu: state.UserTime() + state.SystemTime(), peak: mebibytes(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}, nil
}
