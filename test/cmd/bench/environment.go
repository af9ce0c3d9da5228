package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/fakes/node"
)

const runtimeNamespace = "netbird-operator"

// environment is a cluster and an account that one measurement has to itself.
type environment struct {
	cluster *cluster.Cluster
	netbird *netbirdserver.Server
	// proxy sees the operator's requests to NetBird, and nobody else's.
	proxy     *faultproxy.Proxy
	readiness *readiness
	operator  *operator.Operator
	// peak is the most memory that any of the operator's ended processes had.
	peak mebibytes
	// stops undo the starts, and run last first.
	stops []func() error
}

// withEnvironment runs measure on a new environment, whose operator is not started yet.
func withEnvironment(ctx context.Context, o options, server netbirdserver.Options, measure func(*environment) error) (err error) {
	e := &environment{}
	defer func() {
		for i := len(e.stops) - 1; i >= 0; i-- {
			err = errors.Join(err, e.stops[i]())
		}
	}()
	if err := e.startNetBird(ctx, server); err != nil {
		return err
	}
	if err := e.startCluster(ctx); err != nil {
		return err
	}
	if err := e.createFixtures(ctx, o.secrets); err != nil {
		return err
	}
	if err := e.prepareOperator(ctx); err != nil {
		return err
	}
	if err := measure(e); err != nil {
		log := e.operator.Logs()
		return fmt.Errorf("%w\nThe end of the operator's log:\n%s", err, log[max(0, len(log)-3000):])
	}
	return nil
}

func (e *environment) atEnd(stop func()) {
	e.stops = append(e.stops, func() error {
		stop()
		return nil
	})
}

func (e *environment) startNetBird(ctx context.Context, options netbirdserver.Options) (err error) {
	if e.netbird, err = netbirdserver.Start(ctx, options); err != nil {
		return err
	}
	e.atEnd(e.netbird.Stop)
	if e.proxy, err = faultproxy.Start(e.netbird.URL, faultproxy.Options{}); err != nil {
		return err
	}
	e.atEnd(e.proxy.Close)
	return nil
}

func (e *environment) startCluster(ctx context.Context) (err error) {
	if e.cluster, err = cluster.Start(ctx, cluster.Options{}); err != nil {
		return err
	}
	e.stops = append(e.stops, e.cluster.Stop)
	// Its liveness check lists all peers every second, which would load the machine.
	standIn, err := node.Start(ctx, e.cluster.Clientset, e.netbird, node.Options{ManualLiveness: true})
	if err != nil {
		return err
	}
	e.atEnd(standIn.Stop)

	watching, stopWatching := context.WithCancel(ctx)
	e.atEnd(stopWatching)
	e.readiness, err = watchReadiness(watching, e.cluster)
	return err
}

func (e *environment) prepareOperator(ctx context.Context) error {
	if err := e.cluster.CreateNamespace(ctx, runtimeNamespace); err != nil {
		return err
	}
	kubeconfig, err := e.cluster.AuthorizeOperator(ctx, runtimeNamespace)
	if err != nil {
		return err
	}
	e.operator = operator.New(operator.Options{
		Kubeconfig: kubeconfig, ManagementURL: e.proxy.URL, APIKey: e.netbird.Token,
		ClusterName: "bench", RuntimeNamespace: runtimeNamespace, LeaderElect: true,
	})
	e.stops = append(e.stops, e.operator.Stop)
	return nil
}

// turnOffRateLimit sets a rate and a burst that are never reached, for the next start.
func (e *environment) turnOffRateLimit() {
	const unlimited = 10_000_000
	e.operator.Options.RateLimit, e.operator.Options.RateBurst = unlimited, unlimited
}

// cpuTime is what the running operator has used so far.
func (e *environment) cpuTime(ctx context.Context) (time.Duration, error) {
	metrics, err := e.operator.Metrics(ctx)
	if err != nil {
		return 0, err
	}
	seconds := metrics.Sum("process_cpu_seconds_total", nil)
	if seconds == 0 {
		return 0, errors.New("the operator's metrics lack its CPU time")
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

// stopOperator first notes the peak memory, which goes with the process.
func (e *environment) stopOperator() error {
	peak, err := peakMemory(e.operator.PID())
	e.peak = max(e.peak, peak)
	return errors.Join(err, e.operator.Stop())
}
