// Package diff says what applying manifests would change: assertions and access first, then what it could not judge, NetBird's objects and the pods.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

type Report struct {
	Changed    bool              `json:"changed"`
	Assertions []AssertionChange `json:"assertions"`
	Access     []audit.Change    `json:"access"`
	// NotJudged has what changed and may bear on access, and led to no line that says how.
	NotJudged []input.NotJudged `json:"notJudged"`
	Writes    []preview.Write   `json:"writes"`
	Pods      []PodChange       `json:"pods"`
	// Deleted are the objects that the input no longer has.
	Deleted []string `json:"deleted"`
	// Problems are those that the operator would newly report.
	Problems []Problem `json:"problems"`
	// Notes say what the answer assumes.
	Notes []string `json:"notes"`
}

type Problem struct {
	Object  string `json:"object"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Warning says that it would be Ready all the same.
	Warning bool `json:"warning,omitempty"`
}

// comparison is a preview that has gone from one side to the other.
type comparison struct {
	*preview.Preview
	before, after side
	report        *Report
}

// compareFilesOf counts an object with a mistake in the old set as absent, so that the change that corrects it is not blocked.
func compareFilesOf(p *preview.Preview, from, to input.Input) (Report, error) {
	if err := to.Err(); err != nil {
		return Report{}, err
	}
	to, carried := carryOver(from, to)
	both := slices.Concat(from.Objects, to.Objects)
	p.AssumeRouters(both)
	p.AssumeWidestLimits(both)
	p.AssumeMissing(both, func(simulate.Key) bool { return true })
	if err := cmp.Or(p.Declare(from.Objects), p.Settle()); err != nil {
		return Report{}, err
	}
	p.TakeWrites()
	before := sideOf(p, audit.List(p))
	before.Input, before.declared = from, declaredIn(from)
	c, err := compare(p, before, to, plan.Each(from.Objects, func(object input.Object) plan.Object { return object.Object }))
	if err != nil {
		return Report{}, err
	}
	c.compareAccess()
	c.listUnread(carried)
	c.listOthers()
	c.listClassless()
	c.listUnexplained()
	for _, mistake := range from.Mistakes {
		c.note("%s:%d is left out of the comparison: %s", mistake.File, mistake.Line, mistake.Message)
	}
	c.noteUnknownLimits()
	c.report.Notes = append(c.report.Notes, preview.NetBirdUnread)
	return c.finish(), nil
}

// Live compares manifests with a cluster and its account. With prune, they are all that their namespaces should have.
func Live(ctx context.Context, cluster client.Reader, p *preview.Preview, to input.Input, prune bool) (Report, error) {
	inForce := audit.List(p)
	if err := p.CatchUp(); err != nil {
		return Report{}, err
	}
	before, namespaces := sideOf(p, inForce), Namespaces(to.Objects)
	before.Namespace = to.Namespace
	c, err := compare(p, before, to, slices.DeleteFunc(p.Declared(), func(object plan.Object) bool {
		return !prune || !slices.Contains(namespaces, object.GetNamespace()) || !p.Serves(object)
	}))
	if err != nil {
		return Report{}, err
	}
	for _, found := range c.after.findings {
		if found.Reason == v1alpha1.ReasonRouterNotFound && slices.Contains(p.Unread, v1alpha1.NetworkRouterKind) {
			return Report{}, fmt.Errorf("%s: its router is missing, or in a namespace that you may not read. Without the router, only --from can show a change", input.Describe(found.Object))
		}
	}
	if c.before.Others, c.after.Others, c.report.NotJudged, err = readOthers(ctx, cluster, c); err != nil {
		return Report{}, err
	}
	c.compareAccess()
	c.listUnread(nil)
	c.listOthers()
	c.listClassless()
	return c.finish(), nil
}

func Namespaces(objects []input.Object) (namespaces []string) {
	for _, object := range objects {
		if namespace, isNamespace := object.Object.(*corev1.Namespace); isNamespace {
			namespaces = append(namespaces, namespace.Name)
		} else if object.GetNamespace() != "" {
			namespaces = append(namespaces, object.GetNamespace())
		}
	}
	return plan.Sorted(namespaces)
}

// compare deletes those of prunable that the input lacks.
func compare(p *preview.Preview, before side, to input.Input, prunable []plan.Object) (comparison, error) {
	c := comparison{Preview: p, before: before, report: &Report{Deleted: []string{}, Problems: []Problem{}}}
	kept := declaredIn(to)
	prunable = slices.DeleteFunc(prunable, func(object plan.Object) bool { return kept[simulate.KeyOf(object)].Object != nil })
	for _, object := range prunable {
		if p.Serves(object) {
			c.report.Deleted = append(c.report.Deleted, input.Describe(object))
		}
	}
	if err := p.Declare(to.Objects); err != nil {
		return c, err
	}
	p.Delete(prunable)
	if err := p.Settle(); err != nil {
		return c, err
	}
	c.after = sideOf(p, audit.List(p))
	c.after.Input, c.after.declared = to, kept
	fresh := c.newFindings()
	c.report.Writes, c.report.Pods, c.report.Assertions = p.TakeWrites(), c.podChanges(), c.assertionChanges(fresh)
	c.listProblems(fresh)
	return c, nil
}

func (c comparison) compareAccess() {
	changes, doubtful := audit.Compare(c.before.access, c.after.access)
	c.report.Access = audit.InReviewOrder(slices.Concat(changes, c.serviceChanges(changes), c.limitChanges(), c.keyChanges(), c.profileChanges(), c.identityChanges(), c.bindingChanges()))
	for i, change := range c.report.Access {
		c.report.Access[i].Addresses = slices.DeleteFunc(slices.Clone(change.Addresses), func(text string) bool { return simulate.Plain(text) != text })
	}
	for _, change := range doubtful {
		origins := change.Origins()
		c.notJudged(c.after.declared[origins[len(origins)-1]].Source, change.Policy, "%s, unless a wider rule gave that before, which depends on a Namespace or a Gateway that is not in the input", change.Text)
	}
}

func (c comparison) newFindings() []preview.Finding {
	known := map[Problem]bool{}
	for _, found := range c.before.findings {
		known[problemOf(found)] = true
	}
	return slices.DeleteFunc(slices.Clone(c.after.findings), func(found preview.Finding) bool { return known[problemOf(found)] })
}

func (c comparison) listProblems(fresh []preview.Finding) {
	for _, found := range fresh {
		if found.Reason != v1alpha1.ReasonAssertionBroken {
			c.report.Problems = append(c.report.Problems, problemOf(found))
		}
	}
	for _, policy := range c.Expired() {
		if was := c.before.objects[simulate.KeyOf(policy)]; was == nil || was.GetGeneration() != policy.Generation {
			c.note("%s", preview.ExpiryNote(policy))
		}
	}
}

func problemOf(found preview.Finding) Problem {
	return Problem{Object: input.Describe(found.Object), Reason: found.Reason, Message: found.Message, Warning: found.Warning}
}

func (c comparison) note(format string, args ...any) {
	c.report.Notes = append(c.report.Notes, fmt.Sprintf(format, args...))
}

func (c comparison) noteUnknownLimits() {
	var namespaces []string
	for key := range c.after.bearing {
		if key.Namespace != "" && c.HasUnknownLimits(key.Namespace) && !c.after.assumed[key] {
			namespaces = append(namespaces, key.Namespace)
		}
	}
	if len(namespaces) > 0 {
		c.note("these Namespaces are not in the input, and are taken to allow all that their objects ask for: %s", strings.Join(plan.Sorted(namespaces), ", "))
	}
}

func (c comparison) finish() Report {
	r := *c.report
	r.Notes = input.Distinct(slices.Concat(c.Missing, c.Assumptions, c.after.Notes, r.Notes))
	slices.SortStableFunc(r.NotJudged, func(a, b input.NotJudged) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Object, b.Object), cmp.Compare(a.Reason, b.Reason))
	})
	r.NotJudged = input.Distinct(r.NotJudged)
	r.Changed = r.hasLines()
	return r
}

func (r Report) hasLines() bool {
	return len(r.Assertions)+len(r.Access)+len(r.NotJudged)+len(r.Writes)+len(r.Pods)+len(r.Deleted)+len(r.Problems) > 0
}
