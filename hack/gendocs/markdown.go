package main

import (
	"regexp"
	"strings"
)

func table(header []string, rows [][]string) string {
	line := func(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }
	var text strings.Builder
	text.WriteString(line(header) + "|" + strings.Repeat("---|", len(header)) + "\n")
	for _, row := range rows {
		text.WriteString(line(row))
	}
	return text.String()
}

// code leaves an empty cell empty.
func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

// literal matches the words that Markdown would mangle, and flags, which the docs' tests look for in code spans.
var literal = regexp.MustCompile(`[\w./-]*[<*][\w./<>*-]*[\w>*]|[\w./-]+\*|--\w[\w-]*`)

func prose(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	return strings.ReplaceAll(literal.ReplaceAllStringFunc(text, code), "|", `\|`)
}

var (
	commentOpenings = []struct {
		pattern     *regexp.Regexp
		replacement string
	}{
		{regexp.MustCompile(`^\w+ means, on (\w+), that `), "On `$1`: "},
		{regexp.MustCompile(`^\w+ warns that `), "A warning: "},
		{regexp.MustCompile(`^\w+ (means that |is |are |says )?`), ""},
	}
	plainWord = regexp.MustCompile(`^[a-z]+[ ,]`)
)

// meaning turns a Go comment into a cell. The identifier that starts it is already in the row.
func meaning(comment string) string {
	text := prose(comment)
	for _, opening := range commentOpenings {
		if opening.pattern.MatchString(text) {
			text = opening.pattern.ReplaceAllString(text, opening.replacement)
			break
		}
	}
	if plainWord.MatchString(text) {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}
