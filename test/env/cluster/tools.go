package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// ToolsVariable names the environment variable that replaces .tools/bin as the folder of tools.
const ToolsVariable = "NETBIRD_TEST_TOOLS"

// RepositoryPath resolves a path against the root of the repository that holds the working directory.
func RepositoryPath(elements ...string) (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", fmt.Errorf("find the repository: %w", err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return filepath.Join(dir, filepath.Join(elements...)), nil
		}
	}
	return "", errors.New("no go.mod above the working directory: run this inside the repository")
}

// Tool returns the path of a program that `make tools` fetches.
func Tool(name string) (string, error) {
	dir := os.Getenv(ToolsVariable)
	if dir == "" {
		var err error
		if dir, err = RepositoryPath(".tools", "bin"); err != nil {
			return "", err
		}
	}
	path, err := exec.LookPath(filepath.Join(dir, name))
	if err != nil {
		return "", fmt.Errorf("%s is not in %s: run `make tools`, or set %s to a folder that has it", name, dir, ToolsVariable)
	}
	return filepath.Abs(path)
}

// Kubectl runs kubectl as the administrator and returns its standard output. An error holds its standard error.
func (c *Cluster) Kubectl(ctx context.Context, args ...string) (string, error) {
	return c.run(ctx, "kubectl", args)
}

// Helm is like Kubectl, for helm.
func (c *Cluster) Helm(ctx context.Context, args ...string) (string, error) {
	return c.run(ctx, "helm", args)
}

func (c *Cluster) run(ctx context.Context, tool string, args []string) (string, error) {
	path, err := Tool(tool)
	if err != nil {
		return "", err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Stderr = &stderr
	// Nothing is inherited: the user's own settings could point the tool at a real cluster.
	cmd.Env = []string{"KUBECONFIG=" + c.Kubeconfig, "HOME=" + c.Dir, "PATH=" + os.Getenv("PATH")}
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w: %s", tool, strings.Join(args, " "), err, strings.TrimSpace(stderr.String()))
	}
	return string(stdout), err
}
