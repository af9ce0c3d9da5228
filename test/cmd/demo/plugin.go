package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// showPlugin puts a pod behind the Service and a laptop in devs. The laptop leaves again, since it would stay in the account.
func (s *stage) showPlugin(ctx context.Context) (err error) {
	heading("Adding a pod for shop/web, and a laptop in the group devs")
	for _, args := range [][]string{{"create", "deployment", "web", "--image=web"}, {"rollout", "status", "deployment/web"}} {
		if _, err := s.cluster.Kubectl(ctx, append(args, "--namespace=shop")...); err != nil {
			return err
		}
	}
	groups, err := s.netbird.Groups().List(ctx)
	devs := slices.IndexFunc(groups, func(group netbirdserver.Group) bool { return group.Name == "devs" })
	if devs < 0 {
		return errors.Join(err, errors.New("the examples made no group devs"))
	}
	key, err := s.netbird.SetupKeys().Create(ctx, netbirdserver.SetupKey{Name: "laptop", Type: "one-off", ExpiresIn: 86400, AutoGroups: netbirdserver.IDs{groups[devs].ID}})
	if err != nil {
		return err
	}
	laptop, err := s.netbird.Enroll(ctx, key.Key, "laptop")
	if err := errors.Join(err, s.netbird.SetConnected(ctx, laptop.ID, true), s.netbird.SetupKeys().Delete(ctx, key.ID)); err != nil {
		return err
	}
	return errors.Join(
		s.runPlugin(ctx, "Why can devs reach the Service?", "kubectl netbird why shop/web --group devs", 0),
		s.runPlugin(ctx, "What would two hours of access for billing change?",
			"kubectl netbird grant shop/web --group billing --for 2h | kubectl netbird diff -f - --prune=false", 1),
		s.netbird.DeletePeer(ctx, laptop.ID),
	)
}

func (s *stage) runPlugin(ctx context.Context, question, command string, wantedStatus int) error {
	kubectl, toolErr := cluster.Tool("kubectl")
	bin, err := cluster.RepositoryPath("bin")
	if err := errors.Join(toolErr, err); err != nil {
		return err
	}
	heading(question)
	fmt.Println("$", command)
	shell := exec.CommandContext(ctx, "sh", "-c", command)
	shell.Stdout, shell.Stderr = os.Stdout, os.Stderr
	shell.Env = []string{
		"PATH=" + strings.Join([]string{bin, filepath.Dir(kubectl)}, string(filepath.ListSeparator)), "HOME=" + s.cluster.Dir,
		"KUBECONFIG=" + s.cluster.Kubeconfig, "NB_MANAGEMENT_URL=" + s.netbird.URL, "NB_API_KEY=" + s.netbird.Token,
	}
	if err := shell.Run(); shell.ProcessState.ExitCode() != wantedStatus {
		return errors.Join(err, fmt.Errorf("%s should exit with %d", command, wantedStatus))
	}
	return nil
}
