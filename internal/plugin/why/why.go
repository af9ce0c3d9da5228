// Package why walks the chain from a Service to the peers of a group, and finds where it breaks.
package why

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// Verdict is the answer to a Question.
type Verdict string

// The verdicts.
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
	Service string  `json:"service"`
	Group   string  `json:"group,omitempty"`
	Port    string  `json:"port,omitempty"`
	Verdict Verdict `json:"verdict"`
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

// Path is the chain through one NetworkResource.
type Path struct {
	Resource string `json:"resource,omitempty"`
	Links    []Link `json:"links"`
}

// Ask answers from Kubernetes, and also from NetBird if api is not nil.
func Ask(ctx context.Context, cluster client.Reader, api *netbird.Client, question Question, now time.Time) (Report, error) {
	e := &evidence{Question: question}
	if err := e.readService(ctx, cluster); err != nil {
		return Report{}, err
	}
	if err := e.readRoutes(ctx, cluster); err != nil {
		return Report{}, err
	}
	if err := e.readAccess(ctx, cluster, now); err != nil {
		return Report{}, err
	}
	var shared []Link
	if api != nil {
		var err error
		// An outage is when people ask, so Kubernetes still gets its say.
		if e.account, err = readAccount(ctx, account.New(api, account.Options{}).Open(nil, nil)); err != nil {
			shared = append(shared, NetBird.is(Unchecked, "%v", err))
		}
	}
	return e.report(append(shared, e.serviceLink(), e.endpointsLink())), nil
}

func (e *evidence) report(shared []Link) Report {
	paths := e.paths()
	links := append(shared, paths[0].Links...)
	report := Report{
		Service: e.Service.String(), Group: e.Group, Port: e.Port.String(),
		Verdict: verdicts[worst(links)], NetBirdRead: e.account != nil,
		Path: Path{Resource: paths[0].Resource, Links: links}, OtherPaths: paths[1:],
	}
	if i := firstBreak(links); i < len(links) {
		report.FirstBroken = &links[i]
	}
	for _, link := range links {
		if link.State == Unchecked {
			report.Unchecked = append(report.Unchecked, link.Name)
		}
	}
	return report
}

// paths returns at least one, the best first: one that works is enough, and else the one that gets furthest is nearest to working.
func (e *evidence) paths() (paths []Path) {
	for _, resource := range e.resources.value {
		paths = append(paths, Path{Resource: kube.Key(resource), Links: route{e, resource}.links()})
	}
	if len(paths) == 0 {
		return []Path{{Links: []Link{e.missingResourceLink()}}}
	}
	slices.SortStableFunc(paths, func(a, b Path) int {
		return cmp.Or(cmp.Compare(worst(a.Links).rank(), worst(b.Links).rank()), cmp.Compare(firstBreak(b.Links), firstBreak(a.Links)))
	})
	return paths
}

// firstBreak returns the length of a chain that has none.
func firstBreak(links []Link) int {
	if i := slices.IndexFunc(links, func(link Link) bool { return link.State == Broken || link.State == Suspect }); i >= 0 {
		return i
	}
	return len(links)
}
