package reconcile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/clustername"
)

// convergence plans, applies and plans again until nothing is left that can be done now.
type convergence struct {
	*pass
	session *account.Session
	// decide makes one plan from the steps' Plan, or from what their Confirm returned.
	decide func(plan.Input, plan.Step) plan.Result
	steps  plan.Steps
	// observer has what could not be read, and hasIDs is what the kind says of the object.
	observer *plan.Observer
	hasIDs   bool
	report   func(Write)
	// maxWrites bounds the requests, unless it is zero.
	maxWrites, writes int

	// view is what the latest plan was made from, and nameView what the check of the cluster's name used.
	view, nameView *account.Snapshot
	nameCheck      clustername.Check
	nameConflict   error

	lockedClaims []string
	lockErr      error
	enforced     error
	// notices are those of earlier plans, about writes that have been made.
	notices []plan.Notice
	// sent has the keys of the changes that succeeded, and childErrors each child that was written or could not be read.
	sent        map[string]bool
	childErrors map[plan.ChildKey]error
	// revocations counts those that were sent, and blindFailures those that failed while NetBird could not be read.
	revocations, blindFailures int
	// confirmSince is the time after which a listing confirms a change.
	confirmSince time.Time
	// queued says that a grant is waiting for its turn.
	queued bool
}

func (p *pass) newConvergence() *convergence {
	c := &convergence{
		pass: p, session: p.Account.Open(p.Watcher), observer: &plan.Observer{}, confirmSince: p.History.ConfirmSince,
		sent: map[string]bool{}, childErrors: map[plan.ChildKey]error{},
	}
	c.session.RequireFresh(p.RequestedAt)
	c.session.RefreshAdvisories(p.RequestedAt, p.ChangedAt)
	return c
}

func (p *pass) convergeObject(ctx context.Context, kind *plan.Kind) error {
	c, cluster := p.newConvergence(), &reader{ctx: ctx, engine: p.Engine, watcher: p.Watcher}
	c.observer = &plan.Observer{Input: c.input(cluster), Reader: cluster, Object: p.object}
	// A reconcile request reads again what a new spec does.
	c.observer.ChangedAt = slices.MaxFunc([]time.Time{p.ChangedAt, p.RequestedAt}, time.Time.Compare)
	if c.steps, c.hasIDs = kind.Observe(c.observer, p.object), kind.HasIDs(p.object); cluster.err != nil {
		return cluster.err
	}
	if c.steps.End != nil {
		defer c.steps.End()
	}
	c.decide = func(in plan.Input, step plan.Step) plan.Result { return kind.Plan(in, p.object, step) }
	c.report = func(write Write) {
		write.Object, write.Owner, write.Repair = p.object, p.Settings.OwnerOf(p.object), isRepair(p.Pass, p.object, write.Change, write.DriftedAt)
		p.Wrote(ctx, write)
	}
	return c.run(ctx)
}

// run returns nil only if NetBird was seen to be as the plan wants it.
func (c *convergence) run(ctx context.Context) error {
	defer func() { c.claims.unlock(c.lockedClaims) }()
	c.forgetOldFailures()
	for {
		if err := c.plan(ctx); err != nil {
			c.Plan = plan.Result{Problems: err}
			return err
		}
		if progress, err := c.apply(ctx); !progress || err != nil {
			return errors.Join(c.conclude(ctx), c.observer.Unknown, err)
		}
		for _, notice := range c.Plan.Notices {
			if notice.OfChange != "" && c.sent[notice.OfChange] && !slices.ContainsFunc(c.notices, func(other plan.Notice) bool { return other.OfChange == notice.OfChange }) {
				c.notices = append(c.notices, notice)
			}
		}
		if c.Suspended && c.Plan.Problems != nil {
			// Its spec is not looked at, so once something is withdrawn no plan would say why.
			c.enforced = c.Plan.Problems
		}
	}
}

// maxLoads bounds the listings for one plan, which failed writes of other objects can keep making stale.
const maxLoads = 5

// plan plans until the plan has what it used, or that cannot be had. Only the last one leaves its status in the object.
func (c *convergence) plan(ctx context.Context) error {
	restore := plan.Checkpoint(c.object)
	for loads := 0; ; loads++ {
		err := c.planOnce(ctx, c.steps.Plan)
		if err == nil && c.Plan.NeedsLiveRead {
			confirmed := c.steps.Confirm()
			restore()
			err = c.planOnce(ctx, confirmed)
		}
		needed := []*account.Snapshot{c.nameView, c.view}
		if c.nameCheck > clustername.LastSeenUnique {
			needed = needed[:1]
		}
		if err == nil && (loads < maxLoads && c.session.Load(ctx, needed...) || c.lockClaims()) {
			restore()
			continue
		}

		// An object can be of another account than the rest, as from an old backup.
		progress, accountID := c.object.GetProgress(), c.Account.ID()
		if err = cmp.Or(err, c.Settings.CheckAccount(accountID, progress.AccountID)); err != nil {
			restore()
			return err
		}
		progress.AccountID = cmp.Or(accountID, progress.AccountID)
		return nil
	}
}

func (c *convergence) input(cluster *reader) plan.Input {
	in := c.Engine.input(cluster)
	in.StartedAt, in.ChangedAt, in.Suspended, in.History, in.ChildErrors = c.StartedAt, c.ChangedAt, c.Suspended, *c.History, c.childErrors
	in.IsClaimed = func(claim string) bool { return c.claims.isHeldByOther(c, claim) }
	return in
}

func (c *convergence) planOnce(ctx context.Context, step plan.Step) error {
	cluster := &reader{ctx: ctx, engine: c.Engine, watcher: c.Watcher}
	in := c.input(cluster)
	c.session.Read(func(view *account.Snapshot) {
		c.view, c.nameView = view, view.Aside()
		in.Account = c.nameView
		if c.nameCheck, c.nameConflict = clustername.CheckConflict(in, c.object, c.hasIDs); c.nameCheck > clustername.LastSeenUnique {
			// What carries our name may be another cluster's, so the plan is not shown it.
			c.view = account.BlankSnapshot()
		}
		in.Account, in.RevokeOnly = c.view, c.nameCheck != clustername.Unique || c.lockErr != nil || c.observer.Unknown != nil
		c.Plan = c.decide(in, step)
	})
	return cluster.err
}

// lockClaims says whether to plan again: a name or an address counts as free only if it was found so under its lock.
func (c *convergence) lockClaims() (replan bool) {
	if c.lockErr != nil || len(c.Plan.Claims) == 0 || len(c.Plan.Changes) == 0 {
		return false
	}
	var taken []string
	taken, c.lockErr = c.claims.lock(c, c.Plan.Claims)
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
	c.Ticket.Planned()
	return c.grant(ctx, grants)
}

// writeChildren stops at a refusal, so that the plan can leave out what depends on that child.
func (c *convergence) writeChildren(ctx context.Context) (refused bool) {
	for _, change := range c.Plan.Children {
		if _, written := c.childErrors[change.Key]; written {
			continue
		}
		if c.childErrors[change.Key] = c.writeChild(ctx, c.object, change); c.childErrors[change.Key] != nil {
			return true
		}
	}
	return false
}
