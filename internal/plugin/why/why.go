// Package why walks the chain from a target to the peers that want to reach it, and finds where it breaks.
package why

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

type Verdict string

const (
	Reachable Verdict = "Reachable"
	// Unknown means that no link is known to be broken, and some could not be checked.
	Unknown             Verdict = "Unknown"
	ProbablyUnreachable Verdict = "ProbablyUnreachable"
	Unreachable         Verdict = "Unreachable"
)

var verdicts = map[State]Verdict{OK: Reachable, Unchecked: Unknown, Suspect: ProbablyUnreachable, Broken: Unreachable}

// Report is the answer with its grounds.
type Report struct {
	Target string `json:"target"`
	// Service is empty for a target that is none.
	Service string `json:"service"`
	Group   string `json:"group,omitempty"`
	// Source is who the verdict is about. Of several Sources, it is the one that gets furthest.
	Source  string          `json:"source,omitempty"`
	Sources []SourceVerdict `json:"sources,omitempty"`
	Port    string          `json:"port,omitempty"`
	Verdict Verdict         `json:"verdict"`
	// NetBirdRead is false if the answer rests on Kubernetes alone.
	NetBirdRead bool `json:"netbirdRead"`
	// FirstBroken is the first broken or suspect link in Links.
	FirstBroken *Link `json:"firstBroken,omitempty"`
	// Unchecked names the unchecked links in Links.
	Unchecked []LinkName `json:"unchecked,omitempty"`
	// Path is the best one. The verdict is about it.
	Path
	// OtherPaths lead through the Service's other NetworkResources, and leave out the links that all share.
	OtherPaths []Path `json:"otherPaths,omitempty"`
}

type Path struct {
	Resource string `json:"resource,omitempty"`
	Links    []Link `json:"links"`
}

// SourceVerdict is the answer for one of several groups, or one of a person's peers.
type SourceVerdict struct {
	Source      string  `json:"source"`
	Verdict     Verdict `json:"verdict"`
	FirstBroken *Link   `json:"firstBroken,omitempty"`
}

// Ask answers from Kubernetes, and also from NetBird if api is not nil. Namespace is where to look if the cluster may not be listed.
func Ask(ctx context.Context, cluster client.Reader, api *netbird.Client, question Question, namespace string, now time.Time) (Report, error) {
	s := &survey{Question: question, cluster: cluster, now: now, namespaces: []string{cmp.Or(question.Target.Key.Namespace, namespace)}}
	var shared []Link
	if api != nil {
		// An outage is when people ask, so Kubernetes still gets its say.
		if err := s.readAccount(ctx, api); err != nil {
			shared = append(shared, NetBird.is(Unchecked, "%v", err))
		}
	}
	found, err := s.find(ctx)
	if err != nil {
		return Report{}, err
	}
	askers, err := s.askers(found)
	if err != nil {
		return Report{}, err
	}
	var reports []Report
	for _, s.asker = range askers {
		reports = append(reports, s.report(append(slices.Clip(shared), s.operatorLink()), found))
	}
	best := slices.MinFunc(reports, func(a, b Report) int { return comparePaths(a.Path, b.Path) })
	for _, each := range reports {
		if len(reports) > 1 {
			best.Sources = append(best.Sources, SourceVerdict{each.Source, each.Verdict, each.FirstBroken})
		}
	}
	return best, nil
}

// destination is what a target turned out to be.
type destination interface {
	// chain returns the links that all paths share, and at least one path.
	chain() (shared []Link, paths []Path)
}

func (s *survey) report(first []Link, found destination) Report {
	shared, paths := found.chain()
	slices.SortStableFunc(paths, comparePaths)
	links := slices.Concat(first, shared, paths[0].Links)
	report := Report{
		Target: s.Target.String(), Group: strings.Join(s.Groups, ", "), Source: s.asker.name, Port: s.Port.String(),
		Verdict: verdicts[worst(links)], NetBirdRead: s.account != nil,
		Path: Path{Resource: paths[0].Resource, Links: links}, OtherPaths: paths[1:],
	}
	if routed, isRouted := found.(*evidence); isRouted && routed.hasService() {
		report.Service = routed.Service.String()
	}
	if i := firstBreak(links); i < len(links) {
		report.FirstBroken = &links[i]
	}
	for _, link := range links {
		if link.State == Unchecked && !slices.Contains(report.Unchecked, link.Name) {
			report.Unchecked = append(report.Unchecked, link.Name)
		}
	}
	return report
}

// comparePaths puts the best first: one that works is enough, and else the one that gets furthest is nearest to working.
func comparePaths(a, b Path) int {
	return cmp.Or(cmp.Compare(worst(a.Links).rank(), worst(b.Links).rank()), cmp.Compare(firstBreak(b.Links), firstBreak(a.Links)))
}

// firstBreak returns the length of a chain that has none.
func firstBreak(links []Link) int {
	if i := slices.IndexFunc(links, func(link Link) bool { return link.State == Broken || link.State == Suspect }); i >= 0 {
		return i
	}
	return len(links)
}
