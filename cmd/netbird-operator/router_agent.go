package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"runtime/debug"

	"github.com/netbird-operator/netbird-operator/internal/agent/router"
	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// agentGCPercent is low because there is an agent in each routing pod, and it allocates little unless it logs.
const agentGCPercent = 25

// runRouterAgent runs in the routing pods, beside NetBird's client.
func runRouterAgent(ctx context.Context, args []string) error {
	config := router.Config{Log: slog.New(slog.NewJSONHandler(os.Stderr, nil)), Connections: os.Stdout}
	flags := flag.NewFlagSet("router-agent", flag.ContinueOnError)
	flags.StringVar(&config.TableFile, "table-file", "", "The file with the table, which is read again as it changes.")
	flags.StringVar(&config.StateDir, "state-dir", "", "A folder that outlasts a restart.")
	flags.StringVar(&config.StatusFile, "status-file", "", "The file with the output of netbird status --json.")
	flags.StringVar(&config.Device, "device", "wt0", "NetBird's tunnel device.")
	flags.StringVar(&config.Address, "bind-address", fmt.Sprint(":", table.Port), "Where the report, the metrics and the probe are served.")
	flags.StringVar(&config.ClusterName, "probe-name", "kubernetes.default.svc.cluster.local", "A name that the cluster's DNS answers for by itself.")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if config.TableFile == "" || config.StateDir == "" {
		return errors.New("give --table-file and --state-dir")
	}
	// The kubelet gives both to every pod. One that is missing is not probed.
	config.APIServer, _ = netip.ParseAddrPort(net.JoinHostPort(os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT")))
	config.NameServer = router.NameServer(ctx)
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(agentGCPercent)
	}
	return router.Run(ctx, config)
}
