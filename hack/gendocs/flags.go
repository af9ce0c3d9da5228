package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
)

// usageEntry is the form in which package flag prints a flag.
var usageEntry = regexp.MustCompile(`(?m)^  -(\S+) ?(.*)\n\s+(.*?)(?: \(default (.*)\))?$`)

func (s sections) addFlags() error {
	usage, err := exec.Command("go", "run", root+"/cmd/netbird-operator", "-h").CombinedOutput()
	entries := usageEntry.FindAllStringSubmatch(string(usage), -1)
	if err != nil {
		return fmt.Errorf("ask the operator for its flags: %w: %s", err, usage)
	}
	if len(entries) == 0 {
		return fmt.Errorf("the operator's usage lists no flags: %s", usage)
	}
	var rows [][]string
	for _, entry := range entries {
		name, value, help, fallback := entry[1], entry[2], entry[3], strings.Trim(entry[4], `"`)
		rows = append(rows, []string{code("--" + name), strings.ToLower(value), fallback, prose(help)})
	}
	s["flags"] = table([]string{"Flag", "Takes", "Default", "Meaning"}, rows)
	return nil
}
