package lint

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

func (f Finding) text() string { return strings.TrimPrefix(f.Object+": "+f.Message, ": ") }

// Print writes each finding as compilers do, which editors understand.
func (r Report) Print(page *terminal.Page) {
	for _, finding := range r.Findings {
		page.Linef("%s:%d: %s: %s", finding.File, finding.Line, finding.Severity, finding.text())
		page.Linef("  Fix: %s", finding.Fix)
	}
	for _, entry := range r.NotJudged {
		page.Linef("not judged: %s: %s", entry.Place(), entry.Reason)
	}
	for _, note := range r.Notes {
		page.Linef("note: %s", note)
	}
	page.Linef("%s", r.summary())
}

func (r Report) summary() string {
	text := fmt.Sprintf("Objects checked: %d. Findings: %d.", r.Objects, len(r.Findings))
	if len(r.NotJudged) > 0 {
		text += fmt.Sprintf(" Not judged: %d.", len(r.NotJudged))
	}
	return text
}

// The runner undoes these. Line breaks are spelt out before, so no text can begin a command of its own.
var (
	inMessage  = strings.NewReplacer("%", "%25")
	inProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// WriteGitHub writes the workflow commands that GitHub Actions shows as annotations.
func (r Report) WriteGitHub(out io.Writer) error {
	var text strings.Builder
	annotate := func(level Severity, file string, line int, title string, lines ...string) {
		properties := "title=" + inProperty.Replace(terminal.Escape(title))
		if file != "" {
			properties = fmt.Sprintf("file=%s,line=%d,%s", inProperty.Replace(terminal.Escape(filepath.ToSlash(filepath.Clean(file)))), line, properties)
		}
		for i := range lines {
			lines[i] = inMessage.Replace(terminal.Escape(lines[i]))
		}
		fmt.Fprintf(&text, "::%s %s::%s\n", level, properties, strings.Join(lines, "%0A"))
	}
	for _, finding := range r.Findings {
		annotate(finding.Severity, finding.File, finding.Line, finding.Reason, finding.text(), "Fix: "+finding.Fix)
	}
	for _, entry := range r.NotJudged {
		annotate("notice", entry.File, entry.Line, "Not judged", strings.TrimPrefix(entry.Object+": "+entry.Reason, ": "))
	}
	for _, note := range r.Notes {
		annotate("notice", "", 0, "Note", note)
	}
	_, err := io.WriteString(out, text.String()+r.summary()+"\n")
	return err
}
