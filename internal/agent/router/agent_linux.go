package router

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

// stopWithin is below a pod's default grace period, and above the time that the client takes to give up deregistering.
const stopWithin = 20 * time.Second

type agent struct {
	Config
	tunnel      *tunnel
	monitor     *monitor
	connections *connectionLog
	resets      resetQueue

	rules atomic.Pointer[table.Rules]
	// inForce is the digest of the newest table, or empty if that cannot be put in force.
	// It stays the previous one until a log that the table asks for listens.
	inForce atomic.Pointer[string]
	cutOff  atomic.Bool
	// logging is set while the connection log gets the kernel's events.
	logging atomic.Bool
}

// Run works until the context has ended and the client has stopped. If it ends sooner, its rules stay in the kernel.
func Run(ctx context.Context, config Config) error {
	last, domains, err := loadState(config.StateDir)
	if err != nil {
		config.Log.Error("The state of the last run cannot be read, so this one starts without", "error", err)
	}
	a := &agent{
		Config: config, tunnel: &tunnel{device: config.Device}, resets: make(resetQueue, maxWaitingResets),
		monitor: &monitor{log: config.Log, traffic: newTraffic(), ended: map[table.Cause]uint64{}},
	}
	a.connections = newConnectionLog(a.rules.Load)
	a.rules.Store(table.NewRules(last, domains))
	a.inForce.Store(new(""))

	listener, err := net.Listen("tcp", config.Address)
	if err != nil {
		return fmt.Errorf("listening for the kubelet and the operator: %w", err)
	}
	server := &http.Server{Handler: a.handler(), ReadHeaderTimeout: 5 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 8 << 10}
	defer server.Close()
	if err := installHooks(config.Device); err != nil {
		return errors.Join(fmt.Errorf("installing nftables rules, which takes NET_ADMIN and Linux 5.10: %w", err), listener.Close())
	}
	go func() { _ = server.Serve(listener) }()
	return a.run(ctx, domains)
}

func (a *agent) run(ctx context.Context, domains table.Domains) error {
	socket, err := listenForAnswers()
	if err != nil {
		return err
	}
	lasting, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	tasks, running := errgroup.WithContext(lasting)
	answers := make(chan dnsAnswer, 256)
	tasks.Go(func() error { return readAnswers(running, socket, answers) })
	tasks.Go(func() error { a.enforce(running, domains, answers); return nil })
	tasks.Go(func() error { a.resets.send(running, a.Log); return nil })
	tasks.Go(func() error { a.connections.write(running, a.Connections); return nil })
	tasks.Go(func() error { return a.followLogSetting(running) })
	tasks.Go(func() error { return a.watchReach(running) })
	tasks.Go(func() error {
		return every(running, attemptsPeriod, func(now time.Time) error {
			if err := a.monitor.findUnanswered(a.tunnel, a.rules.Load(), now); err != nil {
				// Someone has removed the rules, and a new start puts them back.
				return fmt.Errorf("looking for unanswered connections: %w", err)
			}
			return nil
		})
	})

	select {
	case <-running.Done():
		return tasks.Wait()
	case <-ctx.Done():
	}
	for deadline := time.Now().Add(stopWithin); a.tunnel.refresh() && time.Now().Before(deadline); {
		time.Sleep(enforcePeriod)
	}
	stop()
	if err := tasks.Wait(); err != nil || a.tunnel.refresh() {
		return err
	}
	// With hostNetwork they would outlive the pod.
	return removeRules()
}

// followLogSetting runs the connection log while the table asks for it.
func (a *agent) followLogSetting(ctx context.Context) error {
	return every(ctx, enforcePeriod, func(time.Time) error {
		if !a.rules.Load().Log {
			return nil
		}
		logging, stop := context.WithCancel(ctx)
		defer stop()
		go func() {
			_ = every(logging, enforcePeriod, func(time.Time) error {
				// The device comes after the agent, and can get other addresses.
				if a.tunnel.refresh(); !a.rules.Load().Log {
					stop()
				}
				return nil
			})
		}()
		return a.logConnections(logging)
	})
}

// every calls step at once and then in each period, until it fails or the context ends.
func every(ctx context.Context, period time.Duration, step func(now time.Time) error) error {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for ctx.Err() == nil {
		if err := step(time.Now()); err != nil {
			return err
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
	return nil
}

func (a *agent) handler() http.Handler {
	registry, mux := prometheus.NewRegistry(), http.NewServeMux()
	registry.MustRegister(collector(a.figures))
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 2, DisableCompression: true}))
	mux.HandleFunc("GET "+table.ReachPath, func(w http.ResponseWriter, _ *http.Request) {
		if a.cutOff.Load() {
			http.Error(w, "the pod cannot reach the cluster", http.StatusServiceUnavailable)
		}
	})
	mux.HandleFunc("GET "+table.ReportPath, func(w http.ResponseWriter, _ *http.Request) {
		// Before the client's first probe, no peer is known.
		links, _ := readLinks(a.StatusFile)
		silent := a.monitor.silent()
		_ = json.NewEncoder(w).Encode(table.Report{
			Table: *a.inForce.Load(), Unanswered: silent[:min(len(silent), table.MaxReported)], Relayed: links.relayed[:min(len(links.relayed), table.MaxReported)],
			Proxies: links.proxies[:min(len(links.proxies), table.MaxReported)],
		})
	})
	return mux
}

func (a *agent) figures() figures {
	f := a.monitor.figures(a.rules.Load())
	if links, err := readLinks(a.StatusFile); err == nil {
		f.links = &links
	}
	f.reachesCluster, f.hasTable = !a.cutOff.Load(), *a.inForce.Load() != ""
	f.droppedConnections, f.lostEvents = a.connections.dropped()
	return f
}
