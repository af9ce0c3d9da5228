package netbirdsim

import (
	"cmp"
	"slices"
	"strconv"
)

// ruleSettings are the fields that look the same in a request and in a reply.
type ruleSettings struct {
	ID                  string       `json:"id"`
	Name                string       `json:"name"`
	Description         string       `json:"description"`
	Enabled             bool         `json:"enabled"`
	Action              string       `json:"action"`
	Bidirectional       bool         `json:"bidirectional"`
	Protocol            string       `json:"protocol"`
	Ports               []string     `json:"ports,omitempty"`
	PortRanges          []portRange  `json:"port_ranges,omitempty"`
	SourceResource      *resourceRef `json:"sourceResource,omitempty"`
	DestinationResource *resourceRef `json:"destinationResource,omitempty"`
}

type portRange struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

type rule struct {
	ruleSettings
	Sources      []string `json:"sources"`
	Destinations []string `json:"destinations"`
}

type ruleView struct {
	ruleSettings
	Sources      []groupSummary `json:"sources"`
	Destinations []groupSummary `json:"destinations"`
}

var protocols = []string{"all", "tcp", "udp", "icmp", "netbird-ssh"}

// check takes an empty list of groups, unlike a null one, as given.
func (r rule) check() *refusal {
	switch {
	case r.Sources != nil && r.SourceResource != nil:
		return invalid("specify either sources or  source resources, not both")
	case r.Destinations != nil && r.DestinationResource != nil:
		return invalid("specify either destinations or  destination resources, not both")
	case r.Sources == nil && r.SourceResource == nil, r.Destinations == nil && r.DestinationResource == nil:
		return invalid("specify either sources or source resources and destinations or destination resources")
	case r.Action != "accept" && r.Action != "drop":
		return invalid("unknown action type")
	case !slices.Contains(protocols, r.Protocol):
		return invalid("unknown protocol type: %s", r.Protocol)
	}
	return r.checkPorts()
}

func (r rule) checkPorts() *refusal {
	if len(r.Ports) > 0 && len(r.PortRanges) > 0 {
		return invalid("specify either individual ports or port ranges, not both")
	}
	var ports []int
	for _, text := range r.Ports {
		port, _ := strconv.Atoi(text) // what is no number is out of range
		ports = append(ports, port)
	}
	for _, bounds := range r.PortRanges {
		ports = append(ports, bounds.Start, bounds.End)
	}
	switch {
	case len(ports) == 0:
		return nil
	case slices.Min(ports) < 1 || slices.Max(ports) > 65535:
		return invalid("valid port value is in 1..65535 range")
	case r.Protocol == "all" || r.Protocol == "icmp":
		return invalid("for ALL or ICMP protocol ports is not allowed")
	}
	return nil
}

// references are the ids of the rule's groups, resources and peers.
func (r rule) references() []string {
	ids := slices.Concat(r.Sources, r.Destinations)
	for _, ref := range []*resourceRef{r.SourceResource, r.DestinationResource} {
		if ref != nil {
			ids = append(ids, ref.ID)
		}
	}
	return ids
}

func (r rule) withSortedPorts() rule {
	r.Ports = slices.Sorted(slices.Values(r.Ports))
	r.PortRanges = slices.SortedFunc(slices.Values(r.PortRanges), func(x, y portRange) int {
		return cmp.Or(x.Start-y.Start, x.End-y.End)
	})
	return r
}

// viewRules, like NetBird, leaves out a source that has appeared before, in any rule and on
// either side, and does not count a source's resources.
func (a *account) viewRules(rules []rule) []ruleView {
	shown := map[string]bool{}
	converted := make([]ruleView, len(rules))
	for i, r := range rules {
		var sources []string
		for _, id := range r.Sources {
			if !shown[id] {
				sources = append(sources, id)
			}
			shown[id] = true
		}
		for _, id := range r.Destinations {
			shown[id] = true
		}
		converted[i] = ruleView{r.ruleSettings, a.groupSummaries(sources), a.groupSummaries(r.Destinations)}
		for j := range converted[i].Sources {
			converted[i].Sources[j].ResourcesCount = 0
		}
	}
	return converted
}
