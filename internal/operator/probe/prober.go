// Package probe finds out whether pods and their nodes still answer. It makes no request to NetBird or to the API server.
package probe

import (
	"context"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

const (
	period = time.Second
	// maxConnections bounds the goroutines and descriptors of a round.
	maxConnections = 128
)

// Prober probes sets of pods. Its methods may be called from any goroutine.
type Prober struct {
	hub     *wake.Hub
	connect func(context.Context, netip.Addr) peerset.ProbeResult
	// tracking ends the wait of a prober that has nothing to probe.
	tracking chan struct{}

	mu   sync.Mutex
	sets map[types.NamespacedName][]peerset.PodProbes
}

func New(hub *wake.Hub, connect func(context.Context, netip.Addr) peerset.ProbeResult) *Prober {
	return &Prober{hub: hub, connect: connect, tracking: make(chan struct{}, 1), sets: map[types.NamespacedName][]peerset.PodProbes{}}
}

// Track replaces the pods of a set, and returns the verdict on them. With none, it forgets the set.
func (p *Prober) Track(key types.NamespacedName, targets []peerset.ProbeTarget) peerset.ProbeVerdict {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(targets) == 0 {
		delete(p.sets, key)
		return peerset.ProbeVerdict{}
	}
	earlier := map[peerset.ProbeTarget]peerset.PodProbes{}
	for _, pod := range p.sets[key] {
		earlier[pod.Target] = pod
	}
	pods := make([]peerset.PodProbes, len(targets))
	for i, target := range targets {
		pods[i] = earlier[target]
		pods[i].Target = target
	}
	p.sets[key] = pods
	select {
	case p.tracking <- struct{}{}:
	default:
	}
	return peerset.JudgeProbes(pods)
}

// ProbeNow probes a set once more, and returns the verdict after that.
func (p *Prober) ProbeNow(ctx context.Context, key types.NamespacedName) peerset.ProbeVerdict {
	return p.probe(ctx, key)[key]
}

// Start probes every set once a second, until the context ends. A manager runs it on the leader only.
func (p *Prober) Start(ctx context.Context) error {
	for ctx.Err() == nil {
		keys := p.watchedSets()
		if len(keys) == 0 {
			select {
			case <-p.tracking:
			case <-ctx.Done():
			}
			continue
		}
		next := time.After(period)
		p.probe(ctx, keys...)
		select {
		case <-next:
		case <-ctx.Done():
		}
	}
	return nil
}

// watchedSets forgets the sets of objects that are gone, whose addresses may be someone else's by now.
func (p *Prober) watchedSets() []types.NamespacedName {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.sets, func(key types.NamespacedName, _ []peerset.PodProbes) bool {
		return !p.hub.Watched(peerset.ProbeTopic(key))
	})
	return slices.Collect(maps.Keys(p.sets))
}

// probe makes one round, and wakes those whose verdict it changes.
func (p *Prober) probe(ctx context.Context, keys ...types.NamespacedName) map[types.NamespacedName]peerset.ProbeVerdict {
	addresses := p.addressesOf(keys)
	results := make([]peerset.ProbeResult, len(addresses))
	var attempts errgroup.Group
	attempts.SetLimit(maxConnections)
	for i, address := range addresses {
		attempts.Go(func() error {
			results[i] = p.connect(ctx, address)
			return nil
		})
	}
	_ = attempts.Wait()

	byAddress := make(map[netip.Addr]peerset.ProbeResult, len(addresses))
	for i, address := range addresses {
		byAddress[address] = results[i]
	}
	verdicts, changed := p.record(keys, byAddress)
	p.hub.Publish(wake.Urgent, nil, changed...)
	return verdicts
}

func (p *Prober) addressesOf(keys []types.NamespacedName) (addresses []netip.Addr) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, key := range keys {
		for _, pod := range p.sets[key] {
			addresses = append(addresses, pod.Target.PodIP, pod.Target.HostIP)
		}
	}
	slices.SortFunc(addresses, netip.Addr.Compare)
	return slices.Compact(addresses)
}

// record takes a pod that was added during the round for inconclusive.
func (p *Prober) record(keys []types.NamespacedName, results map[netip.Addr]peerset.ProbeResult) (verdicts map[types.NamespacedName]peerset.ProbeVerdict, changed []wake.Topic) {
	p.mu.Lock()
	defer p.mu.Unlock()
	verdicts = map[types.NamespacedName]peerset.ProbeVerdict{}
	for _, key := range keys {
		pods := p.sets[key]
		before := peerset.JudgeProbes(pods)
		for i := range pods {
			pod := &pods[i]
			pod.Pod, pod.Host = pod.Pod.After(results[pod.Target.PodIP]), pod.Host.After(results[pod.Target.HostIP])
		}
		if verdicts[key] = peerset.JudgeProbes(pods); !verdicts[key].Equal(before) {
			changed = append(changed, peerset.ProbeTopic(key))
		}
	}
	return verdicts, changed
}
