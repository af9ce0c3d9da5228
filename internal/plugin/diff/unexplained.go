package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/expose"
	"github.com/netbird-operator/netbird-operator/internal/plan/gateway"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

func (c comparison) notJudged(at manifests.Object, object, format string, args ...any) {
	c.report.NotJudged = append(c.report.NotJudged, input.NotJudged{File: at.File, Line: at.Line(""), Object: object, Reason: fmt.Sprintf(format, args...)})
}

// accounting checks that the report has a line for each change to the objects that plans read.
type accounting struct {
	comparison
	was, now map[simulate.Key]input.Object
	used     map[simulate.Key]bool
	// lined are the objects that some line of the report comes from, and opened those that a gain does.
	lined, opened map[simulate.Key]bool
	// doubts has why an object would not be in force here, and may be in the cluster.
	doubts map[simulate.Key]string
	// selectedLabels are those that a namespace is let in by. Any may be in one that relies on a made-up router or Gateway.
	selectedLabels, anyLabelIn map[string]bool
}

// listUnexplained is the safety net under a comparison of files. A cluster leaves nothing out, and needs none.
func (c comparison) listUnexplained() {
	a := accounting{
		comparison: c, was: c.before.declared, now: c.after.declared, used: input.Used(slices.Concat(c.before.Objects, c.after.Objects)),
		lined: map[simulate.Key]bool{}, opened: map[simulate.Key]bool{}, doubts: map[simulate.Key]string{}, selectedLabels: map[string]bool{}, anyLabelIn: map[string]bool{},
	}
	a.collectLines()
	a.collectDoubts()
	a.collectLabels()
	both := maps.Clone(a.was)
	maps.Copy(both, a.now)
	var unused []string
	for _, key := range slices.SortedFunc(maps.Keys(both), compareKeys) {
		if reason := a.reasonFor(key, both[key].Object); reason != "" {
			c.notJudged(both[key].Source, input.Describe(both[key].Object), "%s", reason)
		} else if (key.Kind == "Service" || key.Kind == "Namespace") && !a.bears(key) && a.now[key].Object != nil && len(a.changedPaths(key)) > 0 {
			unused = append(unused, input.Describe(both[key].Object))
		}
	}
	if len(unused) > 0 {
		c.note("these are new or changed, and no NetBird object in the input uses them, so they are taken to bear on nothing: %s", problem.Summarize(unused, ", "))
	}
	a.listNewTargets()
	a.listUnknownGroups()
}

func (a accounting) collectLines() {
	for _, change := range a.report.Access {
		for _, origin := range change.Origins() {
			a.lined[origin], a.opened[origin] = true, a.opened[origin] || change.Effect == audit.Gains
		}
		a.lined[simulate.NewKey("Namespace", "", change.Namespace)] = true
	}
	for _, write := range a.report.Writes {
		a.lined[write.Origin] = true
	}
	for _, pods := range a.report.Pods {
		a.lined[pods.origin] = true
	}
	for _, policy := range a.Expired() {
		a.lined[simulate.KeyOf(policy)] = true
	}
	for key, object := range a.was {
		a.lined[key] = a.lined[key] || a.now[key].Object == nil && a.before.bearing[key] && plan.KindOf(object.Object) != "Service"
	}
	for _, declared := range []map[simulate.Key]input.Object{a.was, a.now} {
		for key, object := range declared {
			a.lineRoute(key, object.Object)
		}
	}
}

// lineRoute shares a route's lines with its Gateways and its grants. Those of a TCPRoute are its backends'.
func (a accounting) lineRoute(key simulate.Key, route plan.Object) {
	for backend := range gateway.BackendPorts(route) {
		if key.Kind == "TCPRoute" && a.lined[simulate.Key{Kind: "Service", NamespacedName: backend}] {
			a.lined[key] = true
		}
		if a.lined[key] {
			a.lined[simulate.NewKey("ReferenceGrant", backend.Namespace, "")] = true
		}
	}
	for _, parent := range gateway.ParentsOf(route) {
		if a.lined[key] {
			a.lined[simulate.Key{Kind: "Gateway", NamespacedName: parent.Key}] = true
		}
	}
}

// collectDoubts leaves out the refusals that no other folder can lift.
func (a accounting) collectDoubts() {
	for _, found := range a.after.findings {
		key := simulate.KeyOf(found.Object)
		isWritten := !tenancy.IsAbsent(&found.Problem) && !a.HasUnknownLimits(key.Namespace) && !preview.IsUnknownGroup(found.Subject)
		switch {
		case found.Warning && found.Reason != expose.InvalidAnnotation && found.Reason != v1alpha1.ReasonPortsLeftOut:
		case found.Reason == v1alpha1.ReasonInvalidSpec, found.Reason == v1alpha1.ReasonInvalidOverride, found.Reason == v1alpha1.ReasonNotPermitted && isWritten:
			a.lined[key] = a.lined[key] || slices.Contains(a.report.Problems, problemOf(found))
			if variable := input.Variable.FindString(found.Message); variable != "" {
				a.doubts[key] = "it needs a value for " + variable
			}
		default:
			a.doubts[key] = cmp.Or(a.doubts[key], "by the input alone it would not be in force: "+found.WithoutFix())
		}
	}
}

func (a accounting) bears(key simulate.Key) bool {
	return a.used[key] || a.before.bearing[key] || a.after.bearing[key]
}

// reasonFor is empty for an object that did not change, has no bearing on access, or has its line.
func (a accounting) reasonFor(key simulate.Key, object plan.Object) string {
	was, now := a.was[key], a.now[key]
	unknownParent := a.unknownParentOf(object)
	if !a.bears(key) && unknownParent == "" {
		return ""
	}
	onBothSides, paths := was.Object != nil && now.Object != nil, a.changedPaths(key)
	change := describeChange(was.Object != nil, now.Object != nil, paths)
	assertion, isAssertion := now.Object.(*v1alpha1.AccessAssertion)
	switch {
	case isAssertion && (len(paths) > 0 || len(a.report.Access) > 0) && a.DoubtOf(assertion) != "":
		return a.DoubtOf(assertion)
	case onBothSides && isDeployedOtherwise(was.Source, now.Source) && (input.IsMeantForUs(object) || a.Serves(object)):
		return fmt.Sprintf("it now comes by way of %s instead of %s, so it may reach another cluster", strings.Join(now.Source.DeployedBy, ", "), strings.Join(was.Source.DeployedBy, ", "))
	case len(paths) == 0, key.Kind == v1alpha1.AccessAssertionKind:
		return ""
	case unknownParent != "" && !a.mayBeOurs(object):
		a.note("%s changed, and its Gateway %s is not in the input. That is taken for another controller's, since no router is in its namespace", key, unknownParent)
		return ""
	case unknownParent != "":
		return fmt.Sprintf("%s, and its Gateway %s is not in the input", change, unknownParent)
	case a.doubts[key] != "":
		return change + ", and " + a.doubts[key]
	default:
		return a.unlined(key, change, paths)
	}
}

// unlined is empty if the report's lines show all of a change.
func (a accounting) unlined(key simulate.Key, change string, paths []string) string {
	group, isGroup := a.now[key].Object.(*v1alpha1.Group)
	switch isNew := a.was[key].Object == nil; {
	case isGroup && !isNew && slices.Contains(paths, "spec.name"):
		return change + ", and only NetBird knows whether that renames the group or means another"
	case isGroup && isNew && !slices.ContainsFunc(a.report.Access, func(line audit.Change) bool {
		return (line.Effect == audit.Gains || line.Effect == audit.Joins) && (line.Source == group.Spec.Name || line.Target == group.Spec.Name)
	}):
		return change + ", and gains nothing by the input. A policy elsewhere may name it"
	case key.Kind == "Namespace" && a.anyLabelIn[key.Name] && slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, "metadata.labels") }):
		return change + ", and a router or a Gateway that is not in the input may select by it"
	case a.lined[key], isGroup && isNew, key.Kind == "ReferenceGrant" && a.lined[simulate.NewKey(key.Kind, key.Namespace, "")]:
		return ""
	default:
		return change
	}
}

// isDeployedOtherwise is false for an object that only moved to another file, or whose folder got a kustomization.
func isDeployedOtherwise(was, now manifests.Object) bool {
	return len(was.DeployedBy) != len(now.DeployedBy) || was.Path == now.Path && !slices.Equal(was.Roots, now.Roots)
}

func (a accounting) unknownParentOf(route plan.Object) string {
	for _, parent := range gateway.ParentsOf(route) {
		if key := (simulate.Key{Kind: "Gateway", NamespacedName: parent.Key}); a.before.objects[key] == nil && a.after.objects[key] == nil {
			return parent.Key.String()
		}
	}
	return ""
}

// mayBeOurs goes by where the routers are, since a Gateway of ours stands beside one.
func (a accounting) mayBeOurs(route plan.Object) bool {
	routers := preview.Objects[*v1alpha1.NetworkRouter](a.Preview)
	return len(a.after.keys[v1alpha1.NetworkRouterKind]) == 0 || slices.ContainsFunc(gateway.ParentsOf(route), func(parent gateway.Parent) bool {
		return strings.Contains(parent.Key.String(), "netbird") || slices.ContainsFunc(routers, func(router *v1alpha1.NetworkRouter) bool { return router.Namespace == parent.Key.Namespace })
	})
}
