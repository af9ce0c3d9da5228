// Package preview runs the operator on a copy of a cluster and of an account, or on what files say of them, and sums up what it does.
package preview

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// Preview is a simulation, with what it takes to exist beyond its input.
type Preview struct {
	*simulate.Simulation
	Settings plan.Settings
	// Unread names the kinds of which the cluster may have more.
	Unread []string
	// Missing says what AssumeMissing has made up.
	Missing []string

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
	// knownNamespaces is nil unless the others' limits are taken to be the widest.
	knownNamespaces map[string]bool
	// overdue has the deadlines of the policies that are kept in force, since the cluster does not show them to be gone.
	overdue map[types.NamespacedName]time.Time
	source  Cluster
	// hasUnknownPorts says that a Service is made up.
	hasUnknownPorts bool
}

func newPreview(settings plan.Settings, now time.Time, netBird *simulate.NetBird, cluster Cluster) *Preview {
	p := &Preview{Settings: settings, trusted: settings.TrustedNamespaces, declaredGroups: map[string]bool{}, assumed: map[simulate.Key]bool{}, source: cluster}
	p.Settings.TrustedNamespaces = slices.Clone(p.trusted)
	p.Simulation = simulate.New(&p.Settings, now, netBird, netBird)
	p.Engine.Cluster, p.BeforePass = partlyRead{p.Cluster, cluster, p.Assume}, p.assumeReferences
	p.Engine.Wrote = func(_ context.Context, write reconcile.Write) {
		if write.Object == nil || !p.IsAssumed(write.Object) {
			p.logWrite(write)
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

// HasAccount says that NetBird was read.
func (p *Preview) HasAccount() bool { return !p.offline }

// Observed returns the objects as the cluster has them, or without one as they are planned.
func (p *Preview) Observed() (objects []plan.Object) {
	if len(p.source.Objects) > 0 {
		return p.source.Objects
	}
	for _, blank := range kube.DeclaredKinds() {
		objects = append(objects, p.Cluster.Objects(plan.KindOf(blank))...)
	}
	return objects
}

// DeadlineOf is zero for a policy that does not expire.
func (p *Preview) DeadlineOf(policy *v1alpha1.AccessPolicy) time.Time {
	if at := policy.Spec.ExpiresAt; at != nil {
		return at.Time
	}
	return p.overdue[plan.KeyOf(policy)]
}

var unknownPort = regexp.MustCompile(fmt.Sprintf(`\b%d\b(/TCP)?`, UnknownPort))

// plain rewords the addresses and the ports that are made up.
func (p *Preview) plain(text string) string {
	if p.hasUnknownPorts && strings.Contains(text, strconv.Itoa(UnknownPort)) {
		text = unknownPort.ReplaceAllString(text, UnknownPorts)
	}
	return simulate.Plain(text)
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
