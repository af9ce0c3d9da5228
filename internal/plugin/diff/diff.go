// Package diff says what applying manifests would change: access first, then NetBird's objects and the pods.
package diff

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

type Report struct {
	Changed bool            `json:"changed"`
	Access  []audit.Change  `json:"access"`
	Writes  []preview.Write `json:"writes"`
	Pods    []PodChange     `json:"pods"`
	// Deleted are the objects that the input no longer has.
	Deleted []string `json:"deleted"`
	// Problems are those that the operator would newly report.
	Problems []Problem `json:"problems"`
	// Notes say what the answer assumes.
	Notes []string `json:"notes"`
}

type PodChange struct {
	Of string `json:"of"`
	// Effect is start, roll, scale or stop, or recreate for the pods that get a sidecar only when they are next created.
	Effect   string `json:"effect"`
	Replicas int32  `json:"replicas"`
}

type Problem struct {
	Object  string `json:"object"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Warning says that it would be Ready all the same.
	Warning bool `json:"warning,omitempty"`
}

// Files compares two sets of manifests, in an account that has nothing else.
// A mistake in the old set must not block the change that corrects it, so its object counts as absent.
func Files(p *preview.Preview, from, to input.Input) (Report, error) {
	if err := to.Err(); err != nil {
		return Report{}, err
	}
	p.AssumeRouters(slices.Concat(from.Objects, to.Objects))
	if err := cmp.Or(p.Declare(from.Objects), p.Settle()); err != nil {
		return Report{}, err
	}
	p.TakeWrites()
	declared := plan.Each(from.Objects, func(object input.Object) plan.Object { return object.Object })
	for _, mistake := range from.Mistakes {
		p.Assumptions = append(p.Assumptions, fmt.Sprintf("%s:%d is left out of the comparison: %s", mistake.File, mistake.Line, mistake.Message))
	}
	p.Assumptions = append(p.Assumptions, preview.NetBirdUnread)
	return compare(p, audit.List(p), to.Objects, declared)
}

// Live compares manifests with a cluster and its account. With prune, they are all that their namespaces should have.
func Live(p *preview.Preview, to []input.Object, prune bool) (Report, error) {
	before := audit.List(p)
	if err := p.CatchUp(); err != nil {
		return Report{}, err
	}
	namespaces := Namespaces(to)
	report, err := compare(p, before, to, slices.DeleteFunc(p.Declared(), func(object plan.Object) bool {
		return !prune || !slices.Contains(namespaces, object.GetNamespace()) || !p.Serves(object)
	}))
	for _, found := range p.Findings() {
		if found.Reason == v1alpha1.ReasonRouterNotFound && slices.Contains(p.Unread, v1alpha1.NetworkRouterKind) {
			return Report{}, fmt.Errorf("%s: its router is missing, or in a namespace that you may not read. Without the router, only --from can show a change", input.Describe(found.Object))
		}
	}
	return report, err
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
func compare(p *preview.Preview, before audit.State, to []input.Object, prunable []plan.Object) (Report, error) {
	report := Report{Deleted: []string{}, Problems: []Problem{}}
	deployments, profiles, problems := deploymentsOf(p), preview.Objects[*v1alpha1.SidecarProfile](p), problemsOf(p)
	kept := map[string]bool{}
	for _, object := range to {
		kept[plan.Describe(object.Object)] = true
	}
	prunable = slices.DeleteFunc(prunable, func(object plan.Object) bool { return kept[plan.Describe(object)] })
	for _, object := range prunable {
		if p.Serves(object) {
			report.Deleted = append(report.Deleted, input.Describe(object))
		}
	}
	if err := p.Declare(to); err != nil {
		return report, err
	}
	p.Delete(prunable)
	if err := p.Settle(); err != nil {
		return report, err
	}
	report.Access, report.Writes = audit.Compare(before, audit.List(p)), p.TakeWrites()
	for i, change := range report.Access {
		report.Access[i].Addresses = slices.DeleteFunc(slices.Clone(change.Addresses), func(text string) bool { return simulate.Plain(text) != text })
	}
	report.Pods = append(podChanges(deployments, deploymentsOf(p)), sidecarChanges(profiles, preview.Objects[*v1alpha1.SidecarProfile](p))...)
	known := map[Problem]bool{}
	for _, problem := range problems {
		known[problem] = true
	}
	for _, problem := range problemsOf(p) {
		if !known[problem] {
			report.Problems = append(report.Problems, problem)
		}
	}
	report.Notes = append([]string{}, p.Assumptions...)
	report.Changed = len(report.Access)+len(report.Writes)+len(report.Pods)+len(report.Deleted)+len(report.Problems) > 0
	return report, nil
}

func problemsOf(p *preview.Preview) []Problem {
	return plan.Each(p.Findings(), func(found preview.Finding) Problem {
		return Problem{Object: input.Describe(found.Object), Reason: found.Reason, Message: found.Message, Warning: found.Warning}
	})
}

func deploymentsOf(p *preview.Preview) []*appsv1.Deployment {
	return slices.DeleteFunc(preview.Objects[*appsv1.Deployment](p), func(deployment *appsv1.Deployment) bool { return p.IsAssumed(deployment) })
}

// pairs calls visit with each object and its former self. Either may be nil.
func pairs[T plan.Object](before, after []T, visit func(name string, was, now T)) {
	var none T
	former := map[string]T{}
	for _, object := range before {
		former[kube.Key(object)] = object
	}
	for _, object := range after {
		visit(plan.Describe(object), former[kube.Key(object)], object)
		delete(former, kube.Key(object))
	}
	for _, object := range before {
		if _, gone := former[kube.Key(object)]; gone {
			visit(plan.Describe(object), object, none)
		}
	}
}

func podChanges(before, after []*appsv1.Deployment) []PodChange {
	changes := []PodChange{}
	pairs(before, after, func(name string, was, now *appsv1.Deployment) {
		change := PodChange{Of: name, Replicas: ptr.Deref(cmp.Or(now, was).Spec.Replicas, 1)}
		switch {
		case was == nil:
			change.Effect = "start"
		case now == nil:
			change.Effect = "stop"
		case !equality.Semantic.DeepEqual(was.Spec.Template, now.Spec.Template):
			change.Effect = "roll"
		case ptr.Deref(was.Spec.Replicas, 1) != change.Replicas:
			change.Effect = "scale"
		default:
			return
		}
		changes = append(changes, change)
	})
	return changes
}

func sidecarChanges(before, after []*v1alpha1.SidecarProfile) (changes []PodChange) {
	pairs(before, after, func(name string, was, now *v1alpha1.SidecarProfile) {
		if was == nil || now == nil || was.Generation != now.Generation {
			changes = append(changes, PodChange{Of: name, Effect: "recreate"})
		}
	})
	return changes
}
