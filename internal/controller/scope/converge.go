package scope

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// Planner calls a kind's plan. The status that it returns is kept only if the plan is acted on.
type Planner[Status any] func(plan.Input) (plan.Result, Status, error)

// Send makes the write that a SendFunc was called for.
type Send func() (account.Outcome, error)

// SendFunc wraps each write to NetBird, for a kind that must save an intent before it, or a result
// that comes only once after it. Planned are all the changes of the plan.
type SendFunc func(change account.Change, planned []account.Change, send Send) error

// Converge plans, applies and plans again until nothing is left that can be done now. It returns
// nil only if NetBird was seen to be as the plan wants it. Wrap may be nil.
func Converge[Status any](ctx context.Context, s *Scope, status *Status, planner Planner[Status], wrap SendFunc) error {
	c := &convergence{
		scope: s, wrap: wrap, confirmSince: s.pass.History.ConfirmSince, sent: map[string]bool{}, childErrors: map[plan.ChildKey]error{},
		planner: func(in plan.Input) (plan.Result, func(), error) {
			result, next, err := planner(in)
			return result, func() { *status = next }, err
		},
	}
	defer func() { s.operator.claims.unlock(c.lockedClaims) }()
	c.forgetOldFailures()
	for {
		if err := c.plan(ctx); err != nil {
			return err
		}
		if progress, err := c.apply(ctx); !progress || err != nil {
			return errors.Join(c.conclude(ctx), err)
		}
		for _, notice := range c.result.Notices {
			if notice.OfChange != "" && c.sent[notice.OfChange] && !slices.Contains(c.notices, notice) {
				c.notices = append(c.notices, notice)
			}
		}
		if s.pass.Suspended && c.result.Problems != nil {
			// Its spec is not looked at, so once something is withdrawn no plan would say why.
			c.enforced = c.result.Problems
		}
	}
}

// convergence is the state of one call to Converge.
type convergence struct {
	scope   *Scope
	planner func(plan.Input) (result plan.Result, commit func(), err error)
	wrap    SendFunc

	// result is the latest plan, made from view. TwinView is what the check for a twin cluster used.
	result         plan.Result
	view, twinView *account.Snapshot
	standing       plan.Standing
	twinErr        error

	lockedClaims []string
	lockErr      error
	enforced     error
	// notices are those of earlier plans, about writes that have been made.
	notices []plan.Notice
	// sent has the keys of the changes that succeeded, and childErrors each child that was written.
	sent        map[string]bool
	childErrors map[plan.ChildKey]error
	// revocations counts those that were sent, and blindFailures those that failed while NetBird could not be read.
	revocations, blindFailures int
	// confirmSince is the time after which a listing confirms a change.
	confirmSince time.Time
	// queued says that a grant is waiting for its turn.
	queued bool
}

// maxLoads bounds the listings for one plan, which failed writes of other objects can keep making stale.
const maxLoads = 5

// plan plans until the plan has what it used, or that cannot be had.
func (c *convergence) plan(ctx context.Context) error {
	for loads := 0; ; loads++ {
		commit, err := c.planOnce(ctx)
		if err != nil {
			return err
		}
		needed := []*account.Snapshot{c.twinView, c.view}
		if c.standing > plan.Presumed {
			needed = needed[:1]
		}
		if loads < maxLoads && c.scope.session.Load(ctx, needed...) || c.lockClaims() {
			continue
		}
		// An object can be of another account than the rest, as from an old backup.
		progress, accountID := c.scope.object.GetProgress(), c.scope.operator.Account.ID()
		if err := c.scope.operator.Settings.CheckAccount(accountID, progress.AccountID); err != nil {
			return err
		}
		commit()
		progress.AccountID = cmp.Or(accountID, progress.AccountID)
		return nil
	}
}

func (c *convergence) planOnce(ctx context.Context) (commit func(), err error) {
	s := c.scope
	cluster := &cachedCluster{ctx: ctx, scope: s}
	c.twinView, c.view = s.session.Snapshot(), s.session.Snapshot()
	in := plan.Input{
		Settings: s.operator.Settings, Account: c.twinView, Cluster: cluster, Unreadable: s.operator.Namespaces.Unreadable(ctx),
		Now: time.Now(), StartedAt: s.pass.StartedAt, ChangedAt: s.pass.ChangedAt, Suspended: s.pass.Suspended,
		History: *s.pass.History, ChildErrors: c.childErrors,
		IsClaimed: func(claim string) bool { return s.operator.claims.isHeldByOther(s, claim) },
	}
	if c.standing, c.twinErr = plan.CheckTwin(in, s.object); c.standing > plan.Presumed {
		// What carries our name may be another cluster's, so the plan is not shown it.
		c.view = account.BlankSnapshot()
	}
	in.Account, in.RevokeOnly = c.view, c.standing != plan.Sole || c.lockErr != nil
	c.result, commit, err = c.planner(in)
	c.result = plan.MarkRestAnew(in, s.object, c.result)
	return commit, cmp.Or(err, cluster.err)
}

// lockClaims says whether to plan again: a name or an address counts as free only if it was found so under its lock.
func (c *convergence) lockClaims() (replan bool) {
	if c.lockErr != nil || len(c.result.Claims) == 0 || len(c.result.Changes) == 0 {
		return false
	}
	var taken []string
	taken, c.lockErr = c.scope.operator.claims.lock(c.scope, c.result.Claims)
	c.lockedClaims = append(c.lockedClaims, taken...)
	return len(taken) > 0 || c.lockErr != nil
}

// apply carries out the first part of the plan that has something to do: revocations, children, then grants.
func (c *convergence) apply(ctx context.Context) (progress bool, err error) {
	revocations, grants := c.due()
	if len(revocations) > 0 && c.mayRevoke() {
		return c.revoke(ctx, revocations)
	}
	if refused := c.writeChildren(ctx); refused {
		return true, nil
	}
	if len(revocations) > 0 || c.isRetryingRevocation() {
		return false, nil
	}
	c.scope.pass.Ticket.Planned()
	return c.grant(ctx, grants)
}

// writeChildren stops at a refusal, so that the plan can leave out what depends on that child.
func (c *convergence) writeChildren(ctx context.Context) (refused bool) {
	for _, change := range c.result.Children {
		if _, written := c.childErrors[change.Key]; written {
			continue
		}
		log.FromContext(ctx).V(1).Info("Planned change", "kind", change.Key.Kind, "child", change.Key.Name)
		if c.childErrors[change.Key] = c.scope.operator.Children().Write(ctx, c.scope.object, change); c.childErrors[change.Key] != nil {
			return true
		}
	}
	return false
}
