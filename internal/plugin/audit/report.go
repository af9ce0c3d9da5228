package audit

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

type Report struct {
	// NetBirdRead is false if the list is what the cluster declares.
	NetBirdRead bool    `json:"netbirdRead"`
	Entries     []Entry `json:"entries"`
	// More counts those that only the other namespaces and the rest of the account have.
	More int `json:"more,omitempty"`
}

// MoreNote is empty if there are no more.
func (r Report) MoreNote() string {
	if r.More == 0 {
		return ""
	}
	return fmt.Sprintf("-A lists %d more, whose targets are outside this namespace.", r.More)
}

var bare = Style{Name: plain.Target, Target: plain.Target}

func (e Entry) portsText() string {
	if e.Drops {
		return "dropped: " + strings.Join(e.Ports, ", ")
	}
	return strings.Join(e.Ports, ", ")
}

func (r Report) Print(page *terminal.Page) {
	switch {
	case len(r.Entries) > 0:
		r.printTable(page)
	case !r.NetBirdRead:
		page.Linef("The objects that were read give no such access. NetBird was not read, and may have some.")
	case r.More == 0:
		page.Linef("No access was found.")
	default:
		page.Linef("No rule names a target of this namespace.")
	}
	if r.More > 0 {
		page.Linef("%s", r.MoreNote())
	}
}

func (r Report) printTable(page *terminal.Page) {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "WHO\tREACHES\tPORTS\tUNTIL\tPOSTURE CHECKS\tPOLICY")
	for _, e := range r.Entries {
		cells := []string{e.who(bare), e.what(bare), e.portsText(), e.until(), strings.Join(e.PostureChecks, ", "), e.Policy}
		if e.Overdue {
			cells[3] += overdueMark
		}
		for i, cell := range cells {
			cells[i] = cmp.Or(terminal.Escape(cell), "-")
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	table.Flush()
	for line := range strings.Lines(text.String()) {
		page.Linef("%s", strings.TrimSuffix(line, "\n"))
	}
}

// formula finds where a spreadsheet would begin to calculate. Some take a semicolon for the start of a cell, whatever the quotes.
var formula = regexp.MustCompile(`(^|;)([\s\p{Z}"]*[=+\-@＝＋－＠])`)

// WriteCSV puts an apostrophe before a name that would be a formula.
func (r Report) WriteCSV(out io.Writer) error {
	rows := [][]string{{"source kind", "source", "target kind", "target", "namespace", "addresses", "action", "ports", "until", "posture checks", "policy", "overdue"}}
	for _, e := range r.Entries {
		action, until := "accept", ""
		if e.Drops {
			action = "drop"
		}
		if e.Until != nil {
			until = e.Until.Format(time.RFC3339)
		}
		row := []string{
			string(e.SourceKind), e.Source, string(e.TargetKind), e.Target, e.Namespace, strings.Join(e.Addresses, " "),
			action, strings.Join(e.Ports, ", "), until, strings.Join(e.PostureChecks, ", "), e.Policy, strconv.FormatBool(e.Overdue),
		}
		for i, cell := range row {
			row[i] = formula.ReplaceAllString(terminal.Escape(cell), "$1'$2")
		}
		rows = append(rows, row)
	}
	return csv.NewWriter(out).WriteAll(rows)
}

// mermaidSyntax is all that a label is not known to show as it is.
var mermaidSyntax = regexp.MustCompile(`[^\pL\pN /.,-]`)

func mermaidLabel(text string) string {
	return `"` + mermaidSyntax.ReplaceAllStringFunc(terminal.Escape(text), func(sign string) string { return fmt.Sprintf("#%d;", []rune(sign)[0]) }) + `"`
}

// WriteMermaid draws a flowchart. Its nodes' ids are numbers, so that no name is syntax.
func (r Report) WriteMermaid(out io.Writer) error {
	lines, nodes := []string{"flowchart LR"}, map[string]string{}
	node := func(key, label, shape string) string {
		if nodes[key] == "" {
			nodes[key] = fmt.Sprint("n", len(nodes)+1)
			lines = append(lines, "  "+nodes[key]+fmt.Sprintf(shape, mermaidLabel(label)))
		}
		return nodes[key]
	}
	for _, e := range r.Entries {
		from, to := node("from "+string(e.SourceKind)+e.sourceID, e.who(bare), "([%s])"), node("to "+string(e.TargetKind)+e.targetKey().id, e.what(bare), "[%s]")
		arrow := "-->"
		if e.Drops {
			arrow = "--x"
		}
		lines = append(lines, fmt.Sprintf("  %s %s|%s| %s", from, arrow, mermaidLabel(e.portsText()+e.terms(bare)), to))
	}
	_, err := io.WriteString(out, strings.Join(lines, "\n")+"\n")
	return err
}
