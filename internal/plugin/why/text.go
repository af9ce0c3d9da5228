package why

import (
	"cmp"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

func (r Report) Print(page *terminal.Page) {
	printLinks(page, r.Links)
	for _, path := range r.OtherPaths {
		page.Linef("")
		page.Linef("Another path, through NetworkResource %s:", path.Resource)
		printLinks(page, path.Links)
	}
	page.Linef("")
	for _, each := range r.Sources {
		if each.FirstBroken == nil {
			page.Linef("For %s: %s", each.Source, each.Verdict)
		} else {
			page.Linef("For %s: %s (%s: %s)", each.Source, each.Verdict, each.FirstBroken.Name, each.FirstBroken.Detail)
		}
	}
	switch r.Verdict {
	case Reachable:
		page.Linef("Reachable: every link holds from %s to %s.", cmp.Or(r.Source, "the groups above"), strings.TrimSuffix(r.Target+" on port "+r.Port, " on port "))
	case Unknown:
		page.Linef("Cannot tell: no link is known to be broken, but not all could be checked.")
	case ProbablyUnreachable:
		page.Linef("Probably unreachable. First suspect link: %s: %s", r.FirstBroken.Name, r.FirstBroken.Detail)
	case Unreachable:
		page.Linef("Unreachable. First %s link: %s: %s", r.FirstBroken.State, r.FirstBroken.Name, r.FirstBroken.Detail)
	}
	if r.FirstBroken != nil {
		page.Linef("Fix: %s", r.FirstBroken.Fix)
	}
	if len(r.Unchecked) > 0 {
		page.Linef("Not checked: %s", strings.Join(plan.Each(r.Unchecked, func(name LinkName) string { return string(name) }), ", "))
	}
	if !r.NetBirdRead {
		page.Linef("NetBird was not read, so this relies on the operator's status and misses policies and zones made in the dashboard.")
	}
}

func printLinks(page *terminal.Page, links []Link) {
	const row = "%-9s  %-12s  %s"
	for _, link := range links {
		state := string(link.State)
		if link.State == Broken || link.State == Suspect {
			state = strings.ToUpper(state)
		}
		page.Linef(row, state, link.Name, link.Detail)
		for _, note := range link.Notes {
			page.Linef(row, "", "", "- "+note)
		}
	}
}
