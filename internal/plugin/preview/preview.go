// Package preview runs the operator's own plans on a copy of a cluster and of an account, until they come to rest.
// It stands in for the API server, the garbage collector, the pods and NetBird, all of which it takes to do as they are asked.
package preview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Preview is a cluster and an account in memory.
type Preview struct {
	Settings plan.Settings
	Account  *account.Account
	Now      time.Time
	// Assumptions say what was taken to exist, though the input lacks it.
	Assumptions []string
	// Unread names the kinds of which the cluster may have more.
	Unread []string

	store store
	// dependents has the objects that an object owns, by its UID.
	dependents map[types.UID][]objectKey
	states     map[objectKey]*state
	due        map[objectKey]bool
	writes     writeLog
	// serial numbers UIDs, pods and addresses.
	serial uint32
	// keepPods leaves the pods of existing Deployments as they are.
	keepPods bool
	// offline says that the account is made up. DeclaredGroups are then the names that a Group object has ever had.
	offline        bool
	declaredGroups map[string]bool
	// routersIn has the namespaces whose routers are all in the input, or is nil if that goes for every one.
	routersIn map[string]bool
	// assumed are made-up objects, of which nothing is reported.
	assumed map[objectKey]bool
	// madeUpNamespaces are trusted, since their annotations are not known.
	madeUpNamespaces []string
	// granted are the objects that a cluster shows to be in force, when the account is made up.
	granted map[objectKey]bool
}

// state is what is kept of an object's last plan.
type state struct {
	watcher            *wake.Watcher
	problems, warnings []*problem.Problem
	againAt            time.Time
}

func newPreview(settings plan.Settings, now time.Time) *Preview {
	return &Preview{
		Settings: settings, Now: now, dependents: map[types.UID][]objectKey{}, states: map[objectKey]*state{}, due: map[objectKey]bool{},
		declaredGroups: map[string]bool{}, assumed: map[objectKey]bool{},
		store: store{hub: wake.NewHub(), kinds: map[string]objectsByKey{}, indexes: map[string]map[*plan.Index]map[string]objectsByKey{}},
	}
}

func (p *Preview) accountOptions() account.Options {
	return account.Options{ClusterName: p.Settings.ClusterName, PreviousClusterName: p.Settings.PreviousClusterName, Installation: p.Settings.Installation, Hub: p.store.hub}
}

// input is what every plan is made from, but for the account.
func (p *Preview) input(watcher *wake.Watcher) plan.Input {
	settings := p.Settings
	settings.TrustedNamespaces = slices.Concat(settings.TrustedNamespaces, p.madeUpNamespaces)
	return plan.Input{
		Settings: &settings, Cluster: reader{&p.store, &settings, watcher}, Now: p.Now, StartedAt: p.Now.Add(-time.Second),
		WasGranted: func(object plan.Object) bool { return p.granted[keyOf(object)] },
	}
}

// CommandToAllow returns the command that lets a namespace do all that its objects ask for.
func (p *Preview) CommandToAllow(namespace, annotation string) string {
	watcher := p.store.hub.NewWatcher(func(wake.Cause) {})
	defer watcher.Close()
	in := p.input(watcher)
	in.Account = p.View()
	return plan.CommandToAllow(in, namespace, annotation)
}

// View shows the account as it is now.
func (p *Preview) View() *account.Snapshot { return p.Account.Open(nil, nil).Snapshot() }

// Objects returns those of a kind, by namespace and name. They must not be modified.
func Objects[T plan.Object](p *Preview) (objects []T) {
	var blank T
	for _, object := range p.store.list(plan.KindOf(blank)) {
		objects = append(objects, object.(T))
	}
	return objects
}

// Get returns nil if there is no such object.
func (p *Preview) Get(kind, namespace, name string) plan.Object {
	return p.store.get(objectKey{kind, types.NamespacedName{Namespace: namespace, Name: name}})
}

var rank = func() map[string]int {
	ranks := map[string]int{}
	for i, blank := range kube.DeclaredKinds() {
		ranks[plan.KindOf(blank)] = i + 1
	}
	return ranks
}()

func inOrder(keys func(func(objectKey) bool)) []objectKey {
	return slices.SortedFunc(keys, func(a, b objectKey) int {
		return cmp.Or(cmp.Compare(rank[a.kind], rank[b.kind]), compareKeys(a.NamespacedName, b.NamespacedName))
	})
}

const (
	maxRounds = 500
	// maxWait covers the grace period of a deleted Service.
	maxWait = time.Minute
)

// Settle plans until nothing is left to do.
func (p *Preview) Settle() error {
	deadline := p.Now.Add(maxWait)
	for range maxRounds {
		if len(p.due) == 0 && !p.awaitDeletion(deadline) {
			return nil
		}
		for _, key := range inOrder(maps.Keys(p.due)) {
			delete(p.due, key)
			if err := p.pass(key); err != nil {
				return fmt.Errorf("%s %s: %w", key.kind, key.NamespacedName, err)
			}
		}
	}
	return fmt.Errorf("the operator would not come to rest: %v", inOrder(maps.Keys(p.due)))
}

// awaitDeletion moves the clock to when the next deletion goes on, and says whether there is one.
func (p *Preview) awaitDeletion(deadline time.Time) (found bool) {
	now := p.Now
	for key, known := range p.states {
		if known.againAt.After(now) && known.againAt.Before(deadline) && plan.IsDeleting(p.store.get(key)) {
			p.due[key], p.Now, found = true, slices.MaxFunc([]time.Time{p.Now, known.againAt}, time.Time.Compare), true
		}
	}
	return found
}
