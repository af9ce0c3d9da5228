package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/netbird-operator/netbird-operator/test/testenv/cluster"
	"github.com/netbird-operator/netbird-operator/test/testenv/faultproxy"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/testenv/node"
	"github.com/netbird-operator/netbird-operator/test/testenv/operator"
)

const runtimeNamespace = "netbird-operator"

// stage is a cluster and an account that one measurement has to itself.
type stage struct {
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

// onStage runs measure on a new stage, whose operator is not started yet.
func onStage(ctx context.Context, o options, server netbirdserver.Options, measure func(*stage) error) (err error) {
	s := &stage{}
	defer func() {
		for i := len(s.stops) - 1; i >= 0; i-- {
			err = errors.Join(err, s.stops[i]())
		}
	}()
	if err := s.startNetBird(ctx, server); err != nil {
		return err
	}
	if err := s.startCluster(ctx); err != nil {
		return err
	}
	if err := s.furnish(ctx, o.secrets); err != nil {
		return err
	}
	if err := s.prepareOperator(ctx); err != nil {
		return err
	}
	if err := measure(s); err != nil {
		log := s.operator.Logs()
		return fmt.Errorf("%w\nThe end of the operator's log:\n%s", err, log[max(0, len(log)-3000):])
	}
	return nil
}

func (s *stage) atEnd(stop func()) {
	s.stops = append(s.stops, func() error {
		stop()
		return nil
	})
}

func (s *stage) startNetBird(ctx context.Context, options netbirdserver.Options) (err error) {
	if s.netbird, err = netbirdserver.Start(ctx, options); err != nil {
		return err
	}
	s.atEnd(s.netbird.Stop)
	if s.proxy, err = faultproxy.Start(s.netbird.URL, faultproxy.Options{}); err != nil {
		return err
	}
	s.atEnd(s.proxy.Close)
	return nil
}

func (s *stage) startCluster(ctx context.Context) (err error) {
	if s.cluster, err = cluster.Start(ctx, cluster.Options{}); err != nil {
		return err
	}
	s.stops = append(s.stops, s.cluster.Stop)
	// Its liveness check lists all peers every second, which would load the machine.
	standIn, err := node.Start(ctx, s.cluster.Clientset, s.netbird, node.Options{ManualLiveness: true})
	if err != nil {
		return err
	}
	s.atEnd(standIn.Stop)

	watching, stopWatching := context.WithCancel(ctx)
	s.atEnd(stopWatching)
	s.readiness, err = watchReadiness(watching, s.cluster)
	return err
}

func (s *stage) prepareOperator(ctx context.Context) error {
	if err := s.cluster.CreateNamespace(ctx, runtimeNamespace); err != nil {
		return err
	}
	kubeconfig, err := s.cluster.AuthorizeOperator(ctx, runtimeNamespace)
	if err != nil {
		return err
	}
	s.operator = operator.New(operator.Options{
		Kubeconfig: kubeconfig, ManagementURL: s.proxy.URL, APIKey: s.netbird.Token,
		ClusterName: "bench", RuntimeNamespace: runtimeNamespace, LeaderElect: true,
	})
	s.stops = append(s.stops, s.operator.Stop)
	return nil
}

// stopOperator first notes the peak memory, which goes with the process.
func (s *stage) stopOperator() error {
	peak, err := peakMemory(s.operator.PID())
	s.peak = max(s.peak, peak)
	return errors.Join(err, s.operator.Stop())
}
