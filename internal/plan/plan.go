// Package plan turns what was observed into what must change, for each kind. It makes no request
// and reads no clock.
//
// A plan goes as far as the ids at hand allow. Its caller applies it and plans again, until no
// change is left. Where NetBird could not be read, a plan holds only what takes access away.
package plan

import (
	"errors"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// Settings are the operator's own.
type Settings struct {
	ClusterName string
	// PreviousClusterName is in markers that are still this cluster's, and are to be written anew.
	PreviousClusterName string
	// PreviousAccount is the id of a NetBird account that the objects may leave for the token's.
	PreviousAccount string
	// Installation tells this cluster from another with the same name.
	Installation string
	// ClusterDNS is the suffix of Services' names, such as svc.cluster.local.
	ClusterDNS         string
	Workload           workload.Settings
	WatchNamespaces    []string
	RestrictNamespaces bool
	// TrustedNamespaces has the operator's own too. AllNamespaces stands for every one.
	TrustedNamespaces []string
	// WarnOnly reports what the namespaces' limits would refuse, and refuses nothing.
	WarnOnly bool
	TakeOver bool
	// ProbeRouters has the operator find out for itself that a routing pod's node is lost.
	ProbeRouters bool
	// DefaultRouter is for Services that ask to be exposed and name no router.
	DefaultRouter v1alpha1.RouterReference
	// GatewayAPI has the operator serve Gateways and their routes.
	GatewayAPI bool
	// AllowedAPIServers are the URLs besides the cluster's own that a ClusterProxy may send its token to.
	AllowedAPIServers []string
	WebhookLimits     WebhookLimits
}

// Watches says whether the operator serves a namespace.
func (s *Settings) Watches(namespace string) bool {
	return len(s.WatchNamespaces) == 0 || slices.Contains(s.WatchNamespaces, namespace)
}

// OwnerOf returns an object as markers name it.
func (s *Settings) OwnerOf(object Object) account.Owner {
	return s.owner(KindOf(object), object.GetNamespace(), object.GetName())
}

func (s *Settings) owner(kind, namespace, name string) account.Owner {
	return account.NewOwner(s.ClusterName, kind, namespace, name)
}

// Input is what every kind is planned from.
type Input struct {
	Settings *Settings
	Account  *account.Snapshot
	Cluster  Cluster
	// Unreadable are watched namespaces of which Cluster has at most what was last seen.
	Unreadable []string

	Now time.Time
	// StartedAt is when the pass began, and ChangedAt when the object's spec arrived.
	StartedAt, ChangedAt time.Time
	// Suspended includes a parent's suspension.
	Suspended bool
	// RevokeOnly leaves out all that does not take access away.
	RevokeOnly bool

	// IsClaimed says whether another object's pass has something in its Claims just now. It may be nil.
	IsClaimed func(claim string) bool

	// WasGranted is for a caller without the account: it says that what an object asks for is in force, and so needs
	// no permission that is merely absent. It may be nil.
	WasGranted func(Object) bool
	// History has the object's earlier writes and their failures.
	History problem.History
	// ChildErrors has the API server's answer to each write to a child in this pass.
	ChildErrors map[ChildKey]error
}

// Result is what must change, and what status should say if nothing does.
type Result struct {
	// Changes are in the order in which to send them, but that revocations go first.
	Changes []account.Change
	// Withheld says that a change was left out or narrowed.
	Withheld bool
	Children []ChildChange
	// Claims are DNS names, addresses and ids to adopt that were found free or ours. Nobody else may be planned on them until the changes are made.
	Claims []string

	// Rereads ask for listings ahead of the poll.
	Rereads []Reread
	// Distrusted collections contradict each other.
	Distrusted []account.Collection
	// NeedsLiveRead says that the plan stopped short, because it must not act on the cache's word.
	NeedsLiveRead bool

	Problems error
	Warnings []*problem.Problem
	// Reason and Message word Ready when there is no problem.
	Reason, Message string
	Notices         []Notice
	// RunAgainAt is when the plan will differ, and RevokeAt when it will take access away.
	RunAgainAt, RevokeAt time.Time
}

// Reread asks for a listing that begins after Since. All who ask share it, at a bounded rate.
type Reread struct {
	Collection account.Collection
	Since      time.Time
	// Awaited has the object planned again after it, even if it shows nothing new.
	Awaited bool
}

// Notice is an Event.
type Notice struct {
	Reason, Message string
	// OfChange, if set, is the key of a change. The Event comes once that has been made.
	OfChange string
}

// planner builds one Result.
type planner struct {
	in       Input
	settings *Settings
	view     *account.Snapshot
	object   Object
	// owner is the object, as markers name it.
	owner account.Owner
	// allowed is what the object's namespace may do.
	allowed permissions
	// commands has, by annotation, how to give the namespace all that it uses.
	commands map[string]string
	result   Result
}

// run makes sure that nothing is planned without its namespace's limits.
func run(in Input, object Object, steps func(*planner)) Result {
	p := newPlanner(in, object)
	var err error
	if p.allowed, err = p.permissionsOf(object.GetNamespace()); err != nil {
		return Result{Problems: err}
	}
	steps(p)
	return p.result
}

func newPlanner(in Input, object Object) *planner {
	return &planner{in: in, settings: in.Settings, view: in.Account, object: object, owner: in.Settings.OwnerOf(object)}
}

// write is the one way to a change. If anything that it was planned from is not current, only the
// part that takes access away is kept. So read what only status needs after the writes.
func (p *planner) write(changes ...account.Change) {
	for _, change := range changes {
		if change.Confirm != "" {
			// Only a collection that the plan has used is listed.
			p.view.IsCurrent(change.Confirm)
		}
		keep := true
		if p.mayOnlyRevoke() && !change.Replaces {
			if keep = change.Revokes(); keep && change.After != nil {
				change, keep = change.Narrowed()
			}
			p.result.Withheld = p.result.Withheld || !keep || change.After != nil
		}
		if keep {
			p.result.Changes = append(p.result.Changes, change)
		}
	}
}

func (p *planner) mayOnlyRevoke() bool { return p.in.RevokeOnly || !p.view.IsComplete() }

// failureOf returns the last failure of a change. Its Err is nil if there is none.
func (p *planner) failureOf(change account.Change) problem.Failure {
	return p.in.History.FailureOf(change.Key)
}

func (p *planner) hasFailed(change account.Change) bool { return p.failureOf(change).Err != nil }

// anyUntried says whether what depends on the changes should wait for them. One that has failed is not waited for.
func (p *planner) anyUntried(changes []account.Change) bool {
	return slices.ContainsFunc(changes, func(change account.Change) bool { return !p.hasFailed(change) })
}

func (p *planner) wroteInThisPass() bool { return p.in.History.WroteAt.After(p.in.StartedAt) }

// report adds problems that Kubernetes alone shows.
func (p *planner) report(problems ...error) {
	if err := errors.Join(problems...); err != nil {
		p.result.Problems = errors.Join(p.result.Problems, err)
	}
}

// reportIfSeen adds problems that were found in NetBird. While the view is not current, it drops
// those that only its age may have caused.
func (p *planner) reportIfSeen(problems ...error) {
	for _, found := range problem.List(errors.Join(problems...), problem.Unexplained) {
		if p.view.IsComplete() || slices.Contains(reasonsOfSpec, found.Reason) {
			p.report(found)
		}
	}
}

func (p *planner) warn(reason, format string, args ...any) {
	warning := problem.Waiting(reason, format, args...)
	if !slices.ContainsFunc(p.result.Warnings, func(other *problem.Problem) bool { return other.Message == warning.Message }) {
		p.result.Warnings = append(p.result.Warnings, warning)
	}
}

func (p *planner) succeed(reason, format string, args ...any) {
	p.result.Reason, p.result.Message = reason, problem.Waiting(reason, format, args...).Message
}

func (p *planner) runAgainAt(at time.Time) {
	if p.result.RunAgainAt.IsZero() || at.Before(p.result.RunAgainAt) {
		p.result.RunAgainAt = at
	}
}

// rereadForMissing asks for an early listing of a collection that lacks something, if the last is
// older than the spec: what it names may have been made since.
func (p *planner) rereadForMissing(collection account.Collection) {
	if reread := (Reread{Collection: collection, Since: p.in.ChangedAt}); p.view.IsCurrent(collection) && !slices.Contains(p.result.Rereads, reread) {
		p.result.Rereads = append(p.result.Rereads, reread)
	}
}

// distrust has collections that contradict each other listed again. That is to be expected of those that are not current.
func (p *planner) distrust(cause *problem.Problem, collections ...account.Collection) {
	if p.view.IsCurrent(collections...) {
		p.result.Distrusted = append(p.result.Distrusted, collections...)
		p.report(cause)
	}
}

func (p *planner) notify(reason, message string) {
	p.result.Notices = append(p.result.Notices, Notice{Reason: reason, Message: message})
}
