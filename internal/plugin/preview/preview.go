// Package preview runs the operator on a copy of a cluster and of an account, or on what files say of them, and sums up what it does.
package preview

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// Preview is a simulation, with what it takes to exist beyond its input.
type Preview struct {
	*simulate.Simulation
	Settings plan.Settings
	// Unread names the kinds of which the cluster may have more.
	Unread []string

	writes writeLog
	// offline says that the account is made up. DeclaredGroups are then the names that a Group object has ever had.
	offline        bool
	declaredGroups map[string]bool
	// routersIn has the namespaces whose routers are all in the input, or is nil if that goes for every one.
	routersIn map[string]bool
	// assumed are made-up objects, of which nothing is reported.
	assumed map[simulate.Key]bool
	// trusted are the namespaces that the settings trust. Those that are made up are trusted too, since their annotations are not known.
	trusted []string
}

func newPreview(settings plan.Settings, now time.Time, netBird *simulate.NetBird, cluster Cluster) *Preview {
	p := &Preview{Settings: settings, trusted: settings.TrustedNamespaces, declaredGroups: map[string]bool{}, assumed: map[simulate.Key]bool{}}
	p.Settings.TrustedNamespaces = slices.Clone(p.trusted)
	p.Simulation = simulate.New(&p.Settings, now, netBird, netBird)
	p.Engine.Cluster, p.BeforePass = partlyRead{p.Cluster, cluster, p.Assume}, p.assumeReferences
	p.Engine.Wrote = func(_ context.Context, write reconcile.Write) {
		if write.Object == nil || !p.IsAssumed(write.Object) {
			p.writes.add(write, p.Engine.Account.NameOf)
		}
	}
	changed := p.Cluster.Changed
	p.Cluster.Changed = func(before, after plan.Object, own bool) {
		if group, isGroup := after.(*v1alpha1.Group); isGroup && group.Spec.Ownership != v1alpha1.OwnershipBorrow {
			p.declaredGroups[group.Spec.Name] = true
		}
		changed(before, after, own)
	}
	return p
}

// CommandToAllow returns the command that lets a namespace do all that its objects ask for.
func (p *Preview) CommandToAllow(namespace, annotation string) string {
	in := p.Engine.Input(context.Background(), nil)
	in.Account = p.View()
	return plan.CommandToAllow(in, namespace, annotation)
}

func (p *Preview) View() *account.Snapshot { return p.Engine.Account.Snapshot() }

// Objects returns those of a kind, by namespace and name. They must not be modified.
func Objects[T plan.Object](p *Preview) []T {
	var blank T
	return plan.Each(p.Cluster.Objects(plan.KindOf(blank)), plan.As[T])
}

// Get returns nil if there is no such object.
func (p *Preview) Get(kind, namespace, name string) plan.Object {
	return p.Cluster.Object(simulate.Key{Kind: kind, NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}})
}
