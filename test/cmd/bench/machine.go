package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

type mebibytes float64

func (m mebibytes) String() string { return fmt.Sprintf("%.1f MiB", float64(m)) }

// peakMemory is the process's largest resident set. The figure in its resource usage would
// not do, since that includes the size of the parent that forked it.
func peakMemory(pid int) (mebibytes, error) {
	return procSize(fmt.Sprintf("/proc/%d/status", pid), "VmHWM")
}

func procSize(path, name string) (mebibytes, error) {
	text, err := procField(path, name)
	if err != nil {
		return 0, err
	}
	var kibibytes float64
	if _, err := fmt.Sscanf(text, "%f kB", &kibibytes); err != nil {
		return 0, fmt.Errorf("read %s of %s: %w", name, path, err)
	}
	return mebibytes(kibibytes / 1024), nil
}

func procField(path, name string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("the benchmark needs Linux's /proc: %w", err)
	}
	for line := range strings.Lines(string(content)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value), nil
		}
	}
	return "", fmt.Errorf("%s has no %s", path, name)
}

// describeSetting says what the figures depend on. The load shows whether the machine was idle.
func describeSetting(o options) (string, error) {
	memory, err := procSize("/proc/meminfo", "MemTotal")
	if err != nil {
		return "", err
	}
	load, err := os.ReadFile("/proc/loadavg")
	if err != nil {
		return "", err
	}
	lastMinute, _, _ := strings.Cut(string(load), " ")
	processor, err := procField("/proc/cpuinfo", "model name")
	if err != nil {
		processor = "an unnamed processor"
	}
	server := "the simulator"
	if path := os.Getenv(netbirdserver.EnvTestServer); path != "" {
		server = filepath.Base(path)
	}
	return fmt.Sprintf("Hardware: %d cores of %s, %.0f GiB, %s/%s, %s; load %s at the start.\n"+
		"The operator shares them with the control plane and NetBird (%s), beside %d unrelated Secrets of %d kB.",
		runtime.NumCPU(), processor, float64(memory)/1024, runtime.GOOS, runtime.GOARCH, runtime.Version(), lastMinute,
		server, o.secrets, secretBytes/1000), nil
}
