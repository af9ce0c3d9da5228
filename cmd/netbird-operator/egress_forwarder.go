package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/agent/forwarder"
)

// runEgressForwarder runs in the egress pods, beside NetBird's client.
func runEgressForwarder(ctx context.Context, args []string) error {
	config := forwarder.Config{
		DialTimeout: forwarder.DefaultDialTimeout, UDPIdle: forwarder.DefaultUDPIdle, UDPSessions: forwarder.DefaultUDPSessions,
		Log: slog.New(slog.NewJSONHandler(os.Stderr, nil)),
	}
	var podIP netip.Addr
	flags := flag.NewFlagSet("egress-forwarder", flag.ContinueOnError)
	rulesFile := flags.String("rules-file", "", "The file with the rules, which is read again as it changes.")
	flags.StringVar(&config.StatusFile, "status-file", "", "The file with the output of netbird status --json.")
	flags.TextVar(&config.Proxy, "socks5-address", netip.AddrPort{}, "The NetBird client's SOCKS5 address.")
	flags.TextVar(&podIP, "pod-ip", netip.Addr{}, "The pod's address, on which the SOCKS5 port must be closed.")
	probeAddress := flags.String("health-probe-bind-address", ":8081", "Where /readyz is served.")
	drain := flags.Duration("drain", 0, "How long to go on after SIGTERM, while nodes learn that the pod is leaving.")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if *rulesFile == "" || config.StatusFile == "" || !config.Proxy.IsValid() {
		return errors.New("give --rules-file, --status-file and --socks5-address")
	}

	probes, err := net.Listen("tcp", *probeAddress)
	if err != nil {
		return fmt.Errorf("listening for probes: %w", err)
	}
	f := forwarder.New(config)
	server := &http.Server{ReadHeaderTimeout: 5 * time.Second, IdleTimeout: time.Minute, Handler: f.ReadyHandler(podIP)}
	defer server.Close()
	go func() { _ = server.Serve(probes) }()

	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	context.AfterFunc(ctx, func() { time.AfterFunc(*drain, stop) })
	f.Follow(running, *rulesFile)
	return nil
}
