// Package lint finds, in manifests alone, what the API server or the operator would refuse or warn about.
package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/annotation"
	"github.com/netbird-operator/netbird-operator/internal/plan/tenancy"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/plugin/preview"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// Severity is error for what would be refused or not be Ready.
type Severity string

const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

type Finding struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Severity Severity `json:"severity"`
	Object   string   `json:"object,omitempty"`
	// Reason is the operator's, or Invalid for what the API server would refuse.
	Reason  string `json:"reason"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

type Report struct {
	Objects  int       `json:"objects"`
	Findings []Finding `json:"findings"`
	// NotJudged and Notes fail nothing.
	NotJudged []input.NotJudged `json:"notJudged"`
	Notes     []string          `json:"notes"`
}

// Run checks each cluster that the input has overlays for.
func Run(empty func() *preview.Preview, in input.Input) (Report, error) {
	clusters := input.Clusters(in)
	reports, objects := make([]Report, len(clusters)), 0
	for i, cluster := range clusters {
		var err error
		if reports[i], err = check(empty(), cluster.Sides[0]); err != nil || len(clusters) == 1 {
			return reports[i], err
		}
		objects = max(objects, reports[i].Objects)
	}
	return Report{
		Objects: objects,
		Findings: input.Union(clusters, plan.Each(reports, func(r Report) []Finding { return r.Findings }), input.Itself,
			func(finding *Finding, in string) { finding.Message += " (in " + in + ")" }),
		NotJudged: input.Union(clusters, plan.Each(reports, func(r Report) []input.NotJudged { return r.NotJudged }), input.Itself, nil),
		Notes:     append(input.Union(clusters, plan.Each(reports, func(r Report) []string { return r.Notes }), input.Itself, nil), input.NoteOn(clusters)),
	}, nil
}

func check(p *preview.Preview, in input.Input) (Report, error) {
	report := Report{Objects: len(in.Objects) + len(in.Refused), Findings: []Finding{}, NotJudged: in.Unjudged()}
	for _, unread := range in.Unread {
		if unread.Broken && unread.Mentions {
			mistake := input.MistakeOf(unread)
			mistake.Message = "something that mentions netbird.io is not judged: " + mistake.Message
			in.Mistakes = append(slices.Clip(in.Mistakes), mistake)
		}
	}
	for _, mistake := range in.Mistakes {
		report.Findings = append(report.Findings, Finding{mistake.File, mistake.Line, Error, mistake.Object, "Invalid", mistake.Message, mistake.Fix})
	}
	sources := map[string]manifests.Object{}
	for _, object := range slices.Concat(in.Objects, in.Refused) {
		sources[input.Describe(object.Object)] = object.Source
		for _, mistake := range annotation.Mistakes(plan.KindOf(object.Object), object.GetAnnotations(), object.GetLabels()) {
			report.add(object.Source, preview.Finding{Object: object.Object, Problem: *mistake, Warning: true})
		}
	}
	p.AssumeMissing(in.Objects, fromElsewhere(in))
	if err := cmp.Or(p.Declare(in.Objects), p.Settle()); err != nil {
		return report, err
	}
	findings := p.Findings()
	failing := map[string]bool{}
	for _, found := range findings {
		if !found.Warning {
			failing[found.Of] = true
		}
	}
	for _, refused := range in.Refused {
		failing[input.Describe(refused.Object)] = true
	}
	for _, found := range findings {
		// What fails seems missing to those that name it.
		follows := found.Subject != found.Of && failing[found.Subject]
		switch source, declared := sources[input.Describe(found.Object)]; {
		case !declared || follows:
		case found.Reason == v1alpha1.ReasonNoAgent:
			// It is the price of a router's mode, and no mistake in the manifest.
			report.Notes = append(report.Notes, input.Describe(found.Object)+": "+found.Message)
		default:
			report.add(source, found)
		}
	}
	for _, assertion := range preview.Objects[*v1alpha1.AccessAssertion](p) {
		if doubt := p.DoubtOf(assertion); doubt != "" {
			report.addNotJudged(sources[input.Describe(assertion)], assertion, doubt)
		}
	}
	report.Notes = append([]string{}, slices.Concat(p.Missing, in.Notes, report.Notes, plan.Each(p.Expired(), preview.ExpiryNote))...)
	report.Findings, report.NotJudged = input.Distinct(report.Findings), input.Distinct(report.NotJudged)
	slices.SortStableFunc(report.Findings, func(a, b Finding) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return report, nil
}

// fromElsewhere picks the Services and resources that a chart, or a file that could not be read, is named after.
func fromElsewhere(in input.Input) func(simulate.Key) bool {
	releases := in.Releases()
	return func(key simulate.Key) bool {
		if key.Kind != "Service" && key.Kind != v1alpha1.NetworkResourceKind {
			return false
		}
		_, released := input.MakersOf(key.NamespacedName, releases)
		return released || slices.ContainsFunc(in.Unread, func(unread manifests.Unread) bool { return input.IsNamedAfter(key.Name, unread.Makes) })
	}
}

func (r *Report) addNotJudged(source manifests.Object, object plan.Object, reason string) {
	r.NotJudged = append(r.NotJudged, input.NotJudged{File: source.File, Line: source.Line(""), Object: input.Describe(object), Reason: reason})
}

// advice has, for a reason, the field that it is about and what to do where the operator's message does not say.
var advice = map[string]struct{ field, fix string }{
	annotation.Unknown:                {"", "correct it, or remove it"},
	v1alpha1.ReasonRouterNotFound:     {"spec.networkRouterRef", "correct the name and the namespace, or add the router's manifest with another -f"},
	v1alpha1.ReasonServiceNotFound:    {"spec.serviceRef", "correct the name, or add the Service's manifest with another -f"},
	"BackendNotFound":                 {"", "correct the backendRef, or add the Service's manifest with another -f"},
	v1alpha1.ReasonSetupKeyNotFound:   {"spec.setupKeyRef", "correct the name, or declare the SetupKey"},
	v1alpha1.ReasonResourceNotFound:   {"", "correct the resourceRef, or declare the NetworkResource in this namespace"},
	v1alpha1.ReasonGroupNotFound:      {"", "correct the localRef, or declare the Group in this namespace"},
	v1alpha1.ReasonAddressShared:      {"spec.address", ""},
	v1alpha1.ReasonAddressOverlap:     {"spec.address", "route the address through one router only"},
	v1alpha1.ReasonNodePortsOpen:      {"spec.type", "set spec.allocateLoadBalancerNodePorts to false"},
	v1alpha1.ReasonNotPermitted:       {"", "take it out, or have an administrator widen the limit"},
	v1alpha1.ReasonWouldBeRefused:     {"", "take it out, or have an administrator widen the limit"},
	v1alpha1.ReasonInvalidOverride:    {"spec.workloadOverride", "correct the override"},
	v1alpha1.ReasonZoneNotFound:       {"spec.dnsZoneRef", "declare a DNSZone for it"},
	v1alpha1.ReasonPodSecurityRefused: {"spec.mode", "let the namespace run privileged pods"},
}

func (r *Report) add(source manifests.Object, found preview.Finding) {
	if variable := input.Variable.FindString(found.Message); variable != "" && found.Reason != v1alpha1.ReasonAssertionBroken {
		r.addNotJudged(source, found.Object, "it needs a value for "+variable)
		return
	}
	finding := Finding{
		File: source.File, Line: lineOf(source, found), Severity: Error, Object: input.Describe(found.Object), Reason: found.Reason,
		Message: found.WithoutFix(), Fix: cmp.Or(found.Fix, advice[found.Reason].fix, "correct what the message names"),
	}
	if found.Warning {
		finding.Severity = Warning
	}
	r.Findings = append(r.Findings, finding)
}

// lineOf takes the most exact hint that there is.
func lineOf(source manifests.Object, found preview.Finding) int {
	for _, path := range []string{found.Field, advice[found.Reason].field} {
		if line := source.Line(path); path != "" && line != source.Line("spec") {
			return line
		}
	}
	// A manifest names an object without its kind, and often without its namespace.
	return cmp.Or(source.LineOfValue(func(value string) bool {
		return slices.ContainsFunc(tenancy.SplitList(value), func(entry string) bool {
			return entry == found.Subject || strings.HasSuffix(found.Subject, "/"+entry) || strings.HasSuffix(found.Subject, " "+entry)
		})
	}), source.Line("metadata.name"))
}
