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
	// inUse is set by a kind that has one list of groups. It returns the ids of the groups that its status records and that NetBird has for it.
	inUse func() (recorded, written []string)
	// remembered is set by a kind whose groups NetBird gives only by id. It is the list in its status that has their names.
	remembered *[]v1alpha1.NamedGroup
	// revokeOnlyAtFirst is in.RevokeOnly before the plan has held anything back.
	revokeOnlyAtFirst bool
	result            Result
}

func newPlanner(in Input, object Object) *planner {
	return &planner{in: in, settings: in.Settings, view: in.Account, object: object, owner: in.Settings.OwnerOf(object), revokeOnlyAtFirst: in.RevokeOnly}
}

// decide plans, and plans again if the plan has read something that is not current. Each step then
// knows of all the reads from the start, so their order has no bearing on what may be written.
func decide(in Input, object Object, steps func(*planner)) Result {
	restore, p := Checkpoint(object), newPlanner(in, object)
	if steps(p); in.Account != nil && !in.Account.IsCompleteWithParts() {
		restore()
		p = newPlanner(in, object)
		steps(p)
	}
	p.result.Warnings = problem.Distinct(p.result.Warnings)
	return p.result
}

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

// part runs steps whose reads of NetBird do not hold up the plan's other writes. They see only their own result.
func (p *planner) part(name string, steps func()) {
	view, result := p.view, p.result
	p.view, p.result = view.Part(name), Result{}
	steps()
	result.merge(p.result)
	p.view, p.result = view, result
}

// inStages runs each stage once those before it are known to be carried out, and says whether all are.
func (p *planner) inStages(name string, stages ...func() error) (done bool) {
	done = !p.hasWorkLeft()
	for i := 0; done && i < len(stages); i++ {
		p.part(name+strconv.Itoa(i), func() {
			p.reportIfSeen(stages[i]())
			done = !p.hasWorkLeft()
		})
	}
	return done
}

func (p *planner) hasWorkLeft() bool {
	result := p.result
	return result.Problems != nil || len(result.Changes)+len(result.Children) > 0 || result.Withheld || !p.view.IsComplete()
}

// dependOnGroups has Synced turn false when NetBird is down, for a plan that might otherwise read nothing which fails.
func (p *planner) dependOnGroups() { p.view.Require(account.Groups, time.Time{}) }

// write is the one way to a change. If anything that the plan reads, before or after, is not
// current, only what takes access away is kept. So read what only status needs in a part.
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

func (p *planner) warn(reason, format string, args ...any) *problem.Problem {
	warning := problem.Waiting(reason, format, args...)
	p.result.Warnings = append(p.result.Warnings, warning)
	return warning
}

// passOnWarnings makes a child's its parent's.
func (p *planner) passOnWarnings(child v1alpha1.Object) {
	for _, warning := range child.GetProgress().GetWarnings() {
		p.warn(warning.Reason, "%s", warning.Message).About(warning.Subject)
	}
}

func (p *planner) succeed(reason, format string, args ...any) {
	p.result.Reason, p.result.Message = reason, problem.Waiting(reason, format, args...).Message
}

func (p *planner) runAgainAt(at time.Time) { p.result.RunAgainAt = Earliest(p.result.RunAgainAt, at) }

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

func (p *planner) notify(reason, format string, args ...any) *problem.Problem {
	notice := problem.Waiting(reason, format, args...)
	p.announce(notice)
	return notice
}

func (p *planner) announce(problems ...*problem.Problem) {
	for _, each := range problems {
		p.result.Notices = append(p.result.Notices, Notice{Problem: each})
	}
}
