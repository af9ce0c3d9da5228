package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net/http"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/operator"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

const (
	additions = 21
	restPolls = 3
)

// traffic is a count of requests to NetBird.
type traffic struct{ requests, writes, paths int }

func (e *environment) traffic() traffic {
	requests := e.proxy.Requests()
	paths := map[string]bool{}
	for _, request := range requests {
		paths[request.Path] = true
	}
	return traffic{requests: len(requests), writes: len(requests.Writes()), paths: len(paths)}
}

// sizeResult is what one size cost.
type sizeResult struct {
	size
	// atRest is the sum of restPolls polls.
	converging, restarting, atRest     traffic
	kubeWritesRestart, kubeWritesRest  int
	convergeTime, cpuTime, oneMoreTime time.Duration
	oneMoreRequests                    int
	repairIntervals                    float64
	peak                               mebibytes
}

func runSizes(ctx context.Context, o options) (table, error) {
	var all []sizeResult
	for _, each := range o.sizes {
		run := &sizeRun{result: sizeResult{size: each}, shortInterval: o.shortInterval}
		log.Printf("%s: starting a cluster", each)
		err := withEnvironment(ctx, o, netbirdserver.Options{}, func(e *environment) error {
			run.environment = e
			return run.measure(ctx)
		})
		if err != nil {
			return table{}, fmt.Errorf("at %s: %w", each, err)
		}
		all = append(all, run.result)
	}
	return sizesTable(all, o.shortInterval), nil
}

type sizeRun struct {
	*environment
	result        sizeResult
	shortInterval time.Duration
	kube          *operator.KubeProxy
}

func (r *sizeRun) measure(ctx context.Context) error {
	for _, phase := range []struct {
		name string
		run  func(context.Context) error
	}{
		{"converging", r.converge},
		{"adding one Service at a time", r.addOneByOne},
		{"restarting", r.countRestart},
		{"at rest", r.countRest},
		{"repairing", r.timeRepair},
	} {
		log.Printf("%s: %s", r.result.size, phase.name)
		if err := phase.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", phase.name, err)
		}
	}
	err := r.stopOperator()
	r.result.peak = r.peak
	return err
}

// converge counts from the operator's start, so its first poll is included.
func (r *sizeRun) converge(ctx context.Context) (err error) {
	if r.result.exceedsBurst() {
		r.turnOffRateLimit()
	}
	if err := r.operator.Start(ctx); err != nil {
		return err
	}
	began := time.Now()
	if err := r.applyAndAwait(ctx, r.result.size); err != nil {
		return err
	}
	r.result.convergeTime, r.result.converging = time.Since(began), r.traffic()
	if r.result.cpuTime, err = r.cpuTime(ctx); err != nil {
		return err
	}
	return r.awaitIdle(ctx, r.result.services)
}

// addOneByOne removes its Services afterwards, so that the later phases have the stated size.
func (r *sizeRun) addOneByOne(ctx context.Context) error {
	routers, services := r.result.routers, r.result.services
	times, requests := make([]time.Duration, additions), make([]int, additions)
	for i := range additions {
		r.proxy.ResetRequests()
		began := time.Now()
		if err := r.expose(ctx, services+i, r.result.size); err != nil {
			return err
		}
		if err := r.readiness.await(ctx, routers+services+i+1); err != nil {
			return err
		}
		times[i] = time.Since(began)
		// A request that follows Ready is this Service's cost too.
		if err := pause(ctx, 100*time.Millisecond); err != nil {
			return err
		}
		requests[i] = r.traffic().requests
	}
	r.result.oneMoreTime, r.result.oneMoreRequests = median(times), median(requests)

	if err := inParallel(ctx, additions, func(i int) error { return r.unexpose(ctx, services+i) }); err != nil {
		return err
	}
	if err := r.readiness.await(ctx, routers+services); err != nil {
		return err
	}
	return r.awaitIdle(ctx, services)
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// countRestart brings in the proxy for Kubernetes, which would have slowed the timed phases.
func (r *sizeRun) countRestart(ctx context.Context) (err error) {
	if r.kube, err = operator.StartKubeProxy(r.operator.Options.Kubeconfig); err != nil {
		return err
	}
	// The operator must stop before its way to the API server does.
	r.stops = slices.Insert(r.stops, 0, func() error {
		r.kube.Close()
		return nil
	})
	r.operator.Options.Kubeconfig = r.kube.Kubeconfig
	if err := r.restart(ctx, r.result.services); err != nil {
		return err
	}
	r.result.restarting, r.result.kubeWritesRestart = r.traffic(), r.kubeWrites()
	return nil
}

// kubeWrites leaves out the lease, with the Event that announces its new holder. Nothing else is in that namespace.
func (r *sizeRun) kubeWrites() int {
	return len(slices.DeleteFunc(r.kube.Writes(), func(write operator.Write) bool {
		return write.Namespace == runtimeNamespace && write.Resource == "events"
	}))
}

func (r *sizeRun) countRest(ctx context.Context) error {
	r.operator.Options.SyncInterval = r.shortInterval
	if err := r.restart(ctx, r.result.services); err != nil {
		return err
	}
	if err := r.awaitPolls(ctx, 1); err != nil {
		return err
	}
	r.proxy.ResetRequests()
	r.kube.ResetWrites()
	if err := r.awaitPolls(ctx, restPolls); err != nil {
		return err
	}
	r.result.atRest, r.result.kubeWritesRest = r.traffic(), r.kubeWrites()
	return nil
}

// timeRepair edits a resource at the worst moment: just after the resources have been listed.
func (r *sizeRun) timeRepair(ctx context.Context) error {
	resource, err := r.resourceOf(ctx, 0)
	if err != nil {
		return err
	}
	listing := faultproxy.Match{Method: http.MethodGet, Path: "/api/networks/resources"}
	r.proxy.ResetRequests()
	err = waitFor(ctx, "a listing of the resources", accountPeriod, func(context.Context) (bool, error) {
		listings := r.proxy.Requests().Matching(listing)
		return len(listings) > 0 && listings[0].ServerStatus != 0, nil
	})
	if err != nil {
		return err
	}
	if err := resource.disable(ctx); err != nil {
		return err
	}
	edited := time.Now()
	err = resource.awaitEnabled(ctx, true)
	r.result.repairIntervals = time.Since(edited).Seconds() / r.shortInterval.Seconds()
	return err
}
