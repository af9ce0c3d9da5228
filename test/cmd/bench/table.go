package main

import (
	"fmt"
	"strings"
)

// table is printed as Markdown, with its notes below.
type table struct {
	header []string
	rows   [][]string
	notes  []string
}

func (t table) String() string {
	var text strings.Builder
	line := func(cells []string) { fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | ")) }
	line(t.header)
	fmt.Fprintf(&text, "|%s\n", strings.Repeat("---|", len(t.header)))
	for _, row := range t.rows {
		line(row)
	}
	if len(t.notes) > 0 {
		fmt.Fprintf(&text, "\n%s\n", strings.Join(t.notes, "\n"))
	}
	return text.String()
}

// verdict ends a cell. It is empty where no target applies.
type verdict string

func verdictOf(met bool) verdict {
	if met {
		return " (met)"
	}
	return " (**missed**)"
}

// when drops the verdict unless the conditions are those that the target speaks of.
func (v verdict) when(applies bool) verdict {
	if !applies {
		return ""
	}
	return v
}

func cell(v verdict, format string, args ...any) string {
	return fmt.Sprintf(format, args...) + string(v)
}
