package plans_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
)

// probed reads "<pod> <node> <pod's results> <node's results>": + is an answer, - silence and ? inconclusive.
func probed(line string) peerset.PodProbes {
	fields := strings.Fields(line)
	sum := func(results string) (probes peerset.AddressProbes) {
		for _, result := range results {
			probes = probes.After(map[rune]peerset.ProbeResult{'+': peerset.ProbeAnswered, '-': peerset.ProbeSilent, '?': peerset.ProbeInconclusive}[result])
		}
		return probes
	}
	return peerset.PodProbes{Target: peerset.ProbeTarget{Pod: fields[0], Node: fields[1]}, Pod: sum(fields[2]), Host: sum(fields[3])}
}

func TestJudgeProbes(t *testing.T) {
	const gone, fine = "a 1 +--- +---", "b 2 ++++ ++++"
	for name, c := range map[string]struct{ pods, lost []string }{
		"all answer":                                 {pods: []string{"a 1 ++++ ++++", fine}},
		"a node is lost":                             {pods: []string{gone, fine}, lost: []string{"a"}},
		"with two pods on it":                        {pods: []string{gone, "c 1 +--- +---", fine}, lost: []string{"a", "c"}},
		"in the middle of a round":                   {pods: []string{"a 1 +---- ++---", fine}, lost: []string{"a"}},
		"two of four are lost":                       {pods: []string{gone, fine, "c 3 +--- +---", "d 4 + +"}, lost: []string{"a", "c"}},
		"too soon":                                   {pods: []string{"a 1 +++- +++-", fine}},
		"dropped packets":                            {pods: []string{"a 1 +-+-+- +-+-+-", fine}},
		"it is back":                                 {pods: []string{"a 1 +----+ +----+", fine}},
		"the pod never answered":                     {pods: []string{"a 1 ---- +---", fine}},
		"a firewall has always hidden the node":      {pods: []string{"a 1 +--- ----", fine}},
		"a firewall hid the node, and then a policy": {pods: []string{"a 1 ++++--- +------", fine}},
		"a policy blocks one pod":                    {pods: []string{"a 1 +--- ++++", fine}},
		"a policy blocks every other pod":            {pods: []string{gone, "b 2 +--- ++++"}},
		"a policy lets the operator reach one pod":   {pods: []string{gone, "b 2 ++++ +---"}},
		"another pod on the node answers":            {pods: []string{gone, "c 1 ++++ +---", fine}},
		"the operator is cut off":                    {pods: []string{gone, "b 2 +--- +---"}},
		"the other fell silent a moment later":       {pods: []string{gone, "b 2 +++- +++-"}},
		"only the operator's own node answers":       {pods: []string{gone, fine, "c 3 +--- +---"}},
		"even with most of the pods on it":           {pods: []string{gone, fine, "c 3 +++- +++-", "d 2 + +", "e 2 + +"}},
		"the operator is out of descriptors":         {pods: []string{"a 1 +??? +???", fine}},
		"the last probe proved nothing":              {pods: []string{"a 1 +---? +---?", fine}},
		"the other's last probe proved nothing":      {pods: []string{gone, "b 2 +++? +++?"}},
		"the only node":                              {pods: []string{gone}},
	} {
		var pods []peerset.PodProbes
		for _, line := range c.pods {
			pods = append(pods, probed(line))
		}
		var lost []string
		for _, target := range peerset.JudgeProbes(pods).Lost {
			lost = append(lost, target.Pod)
		}
		if !slices.Equal(lost, c.lost) {
			t.Errorf("%s: lost %q, want %q", name, lost, c.lost)
		}
	}
}
