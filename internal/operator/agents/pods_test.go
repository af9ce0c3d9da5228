package agents

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/internal/agent/table"
)

func TestWhatIsSaidOfAnAgent(t *testing.T) {
	// A round is the table that the agent has, a dash for none, or a dot for no answer. The newest is z.
	for rounds, want := range map[string]string{"zzz": "", "aaz": "", "aaaa": "behind", "abcd": "", "---": "behind", "z..": "", "z...": "unreachable", "...z": ""} {
		a := asked{pod: "pod"}
		for _, round := range rounds {
			report := &table.Report{Table: strings.Trim(string(round), "-"), Unanswered: []string{"db"}}
			if round == '.' {
				report = nil
			}
			a = a.after(report, "z")
		}
		g, reports := NewWithT(t), summarize(map[types.UID]asked{"uid": a})
		g.Expect(slices.Contains(reports.Behind, "pod")).To(Equal(want == "behind"), rounds)
		g.Expect(slices.Contains(reports.Unreachable, "pod")).To(Equal(want == "unreachable"), rounds)
		g.Expect(slices.Contains(reports.Unanswered, "db")).To(Equal(want != "unreachable"), "an old report should not last: %s", rounds)
	}
}
