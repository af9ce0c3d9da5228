package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/netbird-operator/netbird-operator/internal/operator/webhook"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/loopback"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

const runtimeNamespace = "netbird-operator"

// stage is the running parts. A nil one has not been started.
type stage struct {
	cluster  *cluster.Cluster
	netbird  *netbirdserver.Server
	node     *node.Node
	operator *operator.Operator
}

func (s *stage) start(ctx context.Context) (err error) {
	if s.cluster, err = cluster.Start(ctx, cluster.Options{}); err != nil {
		return err
	}
	if s.netbird, err = netbirdserver.Start(ctx, netbirdserver.Options{}); err != nil {
		return err
	}
	if s.node, err = node.Start(ctx, s.cluster.Clientset, s.netbird, node.Options{RealTime: true}); err != nil {
		return err
	}
	return s.startOperator(ctx)
}

func (s *stage) startOperator(ctx context.Context) error {
	if err := s.cluster.CreateNamespace(ctx, runtimeNamespace); err != nil {
		return err
	}
	kubeconfig, err := s.cluster.AuthorizeOperator(ctx, runtimeNamespace)
	if err != nil {
		return err
	}
	if _, err := s.cluster.AuthorizeWebhook(ctx, runtimeNamespace, webhook.DefaultConfiguration); err != nil {
		return err
	}
	webhookAddress, err := loopback.FreeAddress()
	if err != nil {
		return err
	}
	tokenFile := filepath.Join(s.cluster.Dir, "netbird-token")
	if err := os.WriteFile(tokenFile, []byte(s.netbird.Token), 0o600); err != nil {
		return fmt.Errorf("write the token: %w", err)
	}
	started := operator.New(operator.Options{
		Kubeconfig:       kubeconfig,
		ManagementURL:    s.netbird.URL,
		APIKeyFile:       tokenFile,
		ClusterName:      "demo",
		RuntimeNamespace: runtimeNamespace,
		LeaderElect:      true,
		ExtraArgs:        operator.WebhookArgs(webhook.DefaultConfiguration, webhookAddress),
	})
	if err := started.Start(ctx); err != nil {
		return err
	}
	s.operator = started
	return nil
}

func (s *stage) stop() (err error) {
	if s.operator != nil {
		err = s.operator.Stop()
	}
	if s.node != nil {
		s.node.Stop()
	}
	if s.netbird != nil {
		s.netbird.Stop()
	}
	if s.cluster != nil {
		err = errors.Join(err, s.cluster.Stop())
	}
	return err
}

// keepRunning returns on Ctrl-C, or with an error if the operator ends first.
func (s *stage) keepRunning(ctx context.Context) error {
	kubectl, err := cluster.Tool("kubectl")
	if err != nil {
		return err
	}
	heading("Running until Ctrl-C. In another terminal:")
	fmt.Printf(`export KUBECONFIG=%q
export NETBIRD_URL=%q
export NETBIRD_TOKEN_FILE=%q
%q get netbird --all-namespaces
curl -H "Authorization: Token $(cat "$NETBIRD_TOKEN_FILE")" "$NETBIRD_URL/api/peers"
`, s.cluster.Kubeconfig, s.netbird.URL, s.operator.Options.APIKeyFile, kubectl)

	if state, _ := s.operator.Wait(ctx); state != nil {
		return fmt.Errorf("the operator ended with %s", state)
	}
	return nil
}
