package diff

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

type section struct {
	title string
	lines []string
}

// markup is how a format shows text that others chose, and what must stand out.
type markup struct {
	audit.Style
	strong func(string) string
}

// The sections, in their order.
const (
	assertions = iota
	accessLines
	notJudged
	problems
	deleted
	writes
	pods
	notes
)

func (r Report) sections(m markup) []section {
	sections := []section{
		assertions: {title: "Assertions"}, accessLines: {title: "Access"}, notJudged: {title: "Changed, effect not judged"}, problems: {title: "Problems"},
		deleted: {title: "Deleted, since the input lacks them"}, writes: {title: "NetBird"}, pods: {title: "Pods"}, notes: {title: "Notes"},
	}
	add := func(i int, format string, args ...any) {
		sections[i].lines = append(sections[i].lines, fmt.Sprintf(format, args...))
	}
	for _, change := range r.Assertions {
		add(assertions, "%s %s: %s", m.strong(strings.ToUpper(string(change.Effect))), m.Target(change.Object), m.Target(change.Message))
	}
	for _, change := range r.Access {
		if flags := change.Flags(); len(flags) > 0 {
			add(accessLines, "%s %s", m.strong(strings.Join(flags, ", ")+":"), change.Words(m.Style))
		} else {
			add(accessLines, "%s", change.Words(m.Style))
		}
	}
	switch {
	case len(r.Access) > 0, !r.Changed:
	case len(r.NotJudged) > 0:
		add(accessLines, "Not known: see what is not judged.")
	default:
		add(accessLines, "Nobody gains or loses access.")
	}
	for _, entry := range r.NotJudged {
		add(notJudged, "%s: %s", m.Target(entry.Place()), m.Target(entry.Reason))
	}
	for _, problem := range r.Problems {
		add(problems, "%s: %s: %s", m.Target(problem.Object), problem.Reason, m.Target(problem.Message))
	}
	for _, object := range r.Deleted {
		add(deleted, "%s", m.Target(object))
	}
	for _, write := range r.Writes {
		line := strings.TrimSpace(fmt.Sprintf("%s %s %s", write.Verb, write.Kind, m.Target(write.Name)))
		if write.Name == "" {
			line += " of " + m.Target(write.For)
		}
		separator := ": "
		for _, field := range write.Fields {
			line, separator = line+separator+m.Target(field.String()), "; "
		}
		add(writes, "%s", line)
	}
	for _, change := range r.Pods {
		add(pods, "%s: %s", m.Target(change.Of), change.words())
	}
	for _, note := range r.Notes {
		add(notes, "%s", m.Target(note))
	}
	return sections
}

func (c PodChange) words() string {
	switch {
	case c.Effect == "recreate":
		return "the pods that it selects change when they are next created"
	case c.Effect == "scale":
		return fmt.Sprintf("scales to %d", c.Replicas)
	case c.Replicas == 1:
		return "1 pod will " + c.Effect
	default:
		return fmt.Sprintf("%d pods will %s", c.Replicas, c.Effect)
	}
}

const unchanged = "No changes."

func (r Report) Print(page *terminal.Page) {
	if !r.Changed {
		page.Linef(unchanged)
	}
	same := func(text string) string { return text }
	for _, section := range r.sections(markup{audit.Style{Name: func(name string) string { return "`" + name + "`" }, Target: same}, func(flags string) string { return "! " + flags }}) {
		if len(section.lines) == 0 {
			continue
		}
		if page.String() != "" {
			page.Linef("")
		}
		page.Linef("%s", section.title)
		for _, line := range section.lines {
			page.Linef("  %s", line)
		}
	}
}

var (
	backticks = regexp.MustCompile("`+")
	// harmless has nothing that Markdown or a forge makes a link, a mention or a list of.
	harmless = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9 ,'/-]*)?$`)
)

// code is a span that the text cannot end.
func code(text string) string {
	text, fence := terminal.Escape(text), "`"
	for _, run := range backticks.FindAllString(text, -1) {
		fence = max(fence, run+"`")
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func codeIfNeeded(text string) string {
	if harmless.MatchString(text) {
		return text
	}
	return code(text)
}

// GitHub refuses a comment of over 65,536 characters. Access gets most of them.
const maxAccessBytes, maxSectionBytes = 30_000, 4_900

func (r Report) WriteMarkdown(out io.Writer) error {
	text := ""
	if !r.Changed {
		text = unchanged + "\n"
	}
	for i, section := range r.sections(markup{audit.Style{Name: code, Target: codeIfNeeded}, func(flags string) string { return "⚠️ **" + flags + "**" }}) {
		if i == accessLines {
			text += section.markdown(maxAccessBytes)
		} else {
			text += section.markdown(maxSectionBytes)
		}
	}
	_, err := io.WriteString(out, strings.TrimPrefix(text, "\n"))
	return err
}

func (s section) markdown(room int) string {
	if len(s.lines) == 0 {
		return ""
	}
	text := "\n### " + s.title + "\n\n"
	for i, line := range s.lines {
		if len(text)+len(line) > room {
			return text + fmt.Sprintf("- **and %d more**, which `-o json` lists\n", len(s.lines)-i)
		}
		text += "- " + line + "\n"
	}
	return text
}
