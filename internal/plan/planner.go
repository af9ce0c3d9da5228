package plan

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

type Planner struct {
	Input    Input
	Settings *Settings
	View     *account.Snapshot
	Object   Object
	// Owner is the object, as markers name it.
	Owner account.Owner
	// Allowed is what the object's namespace may do.
	Allowed Permissions
	// commands has, by annotation, how to give the namespace all that it uses.
	commands map[string]string
	// InUse is set by a kind that has one list of groups. It returns the ids of the groups that its status records and that NetBird has for it.
	InUse func() (recorded, written []string)
	// Remembered is set by a kind whose groups NetBird gives only by id. It is the list in its status that has their names.
	Remembered *[]v1alpha1.NamedGroup
	// RevokeOnlyAtFirst is Input.RevokeOnly before the plan has held anything back.
	RevokeOnlyAtFirst bool
	Result            Result
}

func NewPlanner(in Input, object Object) *Planner {
	return &Planner{Input: in, Settings: in.Settings, View: in.Account, Object: object, Owner: in.Settings.OwnerOf(object), RevokeOnlyAtFirst: in.RevokeOnly}
}

// decide plans, and plans again if the plan has read something that is not current. Each step then
// knows of all the reads from the start, so their order has no bearing on what may be written.
func decide(in Input, object Object, steps func(*Planner)) Result {
	restore, p := Checkpoint(object), NewPlanner(in, object)
	if steps(p); in.Account != nil && !in.Account.IsCompleteWithParts() {
		restore()
		p = NewPlanner(in, object)
		steps(p)
	}
	p.Result.Warnings = problem.Distinct(p.Result.Warnings)
	return p.Result
}

// WithoutObject makes a plan for what has no Kubernetes object.
func WithoutObject(in Input, steps Step) Result { return decide(in, &v1alpha1.Group{}, steps) }

// Checkpoint returns what undoes a plan's changes to its object's status. Plans replace slices, and never modify them.
func Checkpoint(object Object) (restore func()) {
	status := reflect.ValueOf(object).Elem().FieldByName("Status")
	if _, isOurs := object.(v1alpha1.Object); !isOurs {
		return func() {}
	}
	saved := reflect.New(status.Type()).Elem()
	saved.Set(status)
	return func() { status.Set(saved) }
}

// Part runs steps whose reads of NetBird do not hold up the plan's other writes. They see only their own result.
func (p *Planner) Part(name string, steps func()) {
	view, result := p.View, p.Result
	p.View, p.Result = view.Part(name), Result{}
	steps()
	result.merge(p.Result)
	p.View, p.Result = view, result
}

// InStages runs each stage once those before it are known to be carried out, and says whether all are. The first does not wait for a listing.
func (p *Planner) InStages(name string, stages ...func() error) (done bool) {
	done = !p.Result.hasWorkLeft()
	for i := 0; done && i < len(stages); i++ {
		p.Part(name+strconv.Itoa(i), func() {
			p.ReportIfViewCurrent(stages[i]())
			done = !p.HasWorkLeft()
		})
	}
	return done
}

// HasWorkLeft is true too if a listing that is missing may show some.
func (p *Planner) HasWorkLeft() bool { return p.Result.hasWorkLeft() || !p.View.IsComplete() }

func (r *Result) hasWorkLeft() bool {
	return r.Problems != nil || len(r.Changes)+len(r.Children) > 0 || r.Withheld
}

// DependOnGroups has Synced turn false when NetBird is down, for a plan that might otherwise read nothing which fails.
func (p *Planner) DependOnGroups() { p.View.Require(account.Groups, time.Time{}) }

// Write is the one way to a change. If anything that the plan reads, before or after, is not
// current, only what takes access away is kept. So read what only status needs in a part.
func (p *Planner) Write(changes ...account.Change) {
	for _, change := range changes {
		if change.Confirm != "" {
			// Only a collection that the plan has used is listed.
			p.View.IsCurrent(change.Confirm)
		}
		keep := true
		if p.MayOnlyRevoke() && !change.Replaces {
			if keep = change.Revokes(); keep && change.After != nil {
				change, keep = change.Narrowed()
			}
			p.Result.Withheld = p.Result.Withheld || !keep || change.After != nil
		}
		if keep {
			p.Result.Changes = append(p.Result.Changes, change)
		}
	}
}

func (p *Planner) MayOnlyRevoke() bool { return p.Input.RevokeOnly || !p.View.IsComplete() }

// FailureOf returns the last failure of a change. Its Err is nil if there is none.
func (p *Planner) FailureOf(change account.Change) problem.Failure {
	return p.Input.History.FailureOf(change.Key)
}

func (p *Planner) HasFailed(change account.Change) bool { return p.FailureOf(change).Err != nil }

// AnyUntried says whether what depends on the changes should wait for them. One that has failed is not waited for.
func (p *Planner) AnyUntried(changes []account.Change) bool {
	return slices.ContainsFunc(changes, func(change account.Change) bool { return !p.HasFailed(change) })
}

func (p *Planner) WroteInThisPass() bool { return p.Input.History.WroteAt.After(p.Input.StartedAt) }

// Report adds problems that Kubernetes alone shows.
func (p *Planner) Report(problems ...error) {
	if err := errors.Join(problems...); err != nil {
		p.Result.Problems = errors.Join(p.Result.Problems, err)
	}
}

// ReportIfViewCurrent adds problems that were found in NetBird. While the view is not current, it drops
// those that only its age may have caused.
func (p *Planner) ReportIfViewCurrent(problems ...error) {
	for _, found := range problem.List(errors.Join(problems...), problem.Unexplained) {
		if p.View.IsComplete() || slices.Contains(reasonsOfSpec, found.Reason) {
			p.Report(found)
		}
	}
}

func (p *Planner) Warn(reason, format string, args ...any) *problem.Problem {
	warning := problem.Waiting(reason, format, args...)
	p.Result.Warnings = append(p.Result.Warnings, warning)
	return warning
}

// PassOnWarnings makes a child's its parent's.
func (p *Planner) PassOnWarnings(child v1alpha1.Object) {
	for _, warning := range child.GetProgress().GetWarnings() {
		p.Warn(warning.Reason, "%s", warning.Message).About(warning.Subject)
	}
}

func (p *Planner) Succeed(reason, format string, args ...any) {
	p.Result.Reason, p.Result.Message = reason, problem.Waiting(reason, format, args...).Message
}

func (p *Planner) RunAgainAt(at time.Time) { p.Result.RunAgainAt = Earliest(p.Result.RunAgainAt, at) }

// RereadForMissing asks for an early listing of a collection that lacks something, if the last is
// older than the spec: what it names may have been made since.
func (p *Planner) RereadForMissing(collection account.Collection) {
	if reread := (Reread{Collection: collection, Since: p.Input.ChangedAt}); p.View.IsCurrent(collection) && !slices.Contains(p.Result.Rereads, reread) {
		p.Result.Rereads = append(p.Result.Rereads, reread)
	}
}

// Invalidate has collections that contradict each other listed again. That is to be expected of those that are not current.
func (p *Planner) Invalidate(cause *problem.Problem, collections ...account.Collection) {
	if p.View.IsCurrent(collections...) {
		for _, collection := range collections {
			if !slices.Contains(p.Result.Invalidated, collection) {
				p.Result.Invalidated = append(p.Result.Invalidated, collection)
			}
		}
		p.Report(cause)
	}
}

func (p *Planner) Notify(reason, format string, args ...any) *problem.Problem {
	notice := problem.Waiting(reason, format, args...)
	p.Announce(notice)
	return notice
}

func (p *Planner) Announce(problems ...*problem.Problem) {
	for _, each := range problems {
		p.Result.Notices = append(p.Result.Notices, Notice{Problem: each})
	}
}
