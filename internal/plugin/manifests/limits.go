package manifests

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// The limits on one input. They keep its reading within 3 GB, and are far above what repositories hold.
const (
	MaxFileBytes  = 32 << 20
	maxInputBytes = 128 << 20
	maxDocuments  = 200_000
	// maxValues and maxDepth are for one document, which is parsed whole.
	maxValues = 2_000_000
	maxDepth  = 200
)

// LimitError refuses the whole input.
type LimitError struct{ File, Excess string }

func (e LimitError) Error() string {
	return fmt.Sprintf("%s: %s. Split it, or leave it out with --exclude", e.File, e.Excess)
}

// TooLarge is the error for a file of over MaxFileBytes.
func TooLarge(file string) error {
	return LimitError{file, fmt.Sprintf("it is larger than %d MiB, which is the limit for a file", MaxFileBytes>>20)}
}

func tooDeep(file string) error {
	return LimitError{file, fmt.Sprintf("it is nested more than %d levels deep, which is the limit", maxDepth)}
}

// Budget counts what has been read of one input. The zero value is ready.
type Budget struct {
	bytes, documents int
	// Values counts keys and values, with those of aliases.
	Values int
}

// Spend counts more, and refuses it beyond the limits.
func (b *Budget) Spend(file string, bytes, documents int) error {
	switch b.bytes, b.documents = b.bytes+bytes, b.documents+documents; {
	case b.bytes > maxInputBytes:
		return LimitError{file, fmt.Sprintf("with it the input is larger than %d MiB, which is the limit", maxInputBytes>>20)}
	case b.documents > maxDocuments:
		return LimitError{file, fmt.Sprintf("with it the input has more than %d documents, which is the limit", maxDocuments)}
	default:
		return nil
	}
}

// admit checks a document before a parser builds it.
func (b *Budget) admit(file string, d *document) error {
	// Each key and each value but the first follows one of these.
	size := extent{}
	for _, mark := range []string{"\n", ",", ":", "[", "{", "- "} {
		size.values += strings.Count(d.text, mark)
	}
	if size.values <= maxValues && strings.Contains(d.text, "*") && strings.Contains(d.text, "&") {
		size = expansions{}.of(parse(d.text))
	}
	switch {
	case size.values > maxValues:
		return LimitError{file, fmt.Sprintf("a document has more than %d keys and values, with those of its aliases, which is the limit", maxValues)}
	case size.bytes > MaxFileBytes:
		return LimitError{file, fmt.Sprintf("its aliases make a document larger than %d MiB, which is the limit", MaxFileBytes>>20)}
	default:
		b.Values += size.values
		return b.Spend(file, max(0, size.bytes-len(d.text)), 1)
	}
}

// extent is the size of a YAML node once its aliases are written out.
type extent struct{ values, bytes int }

// expansions remembers those of the anchors.
type expansions map[*yaml.Node]extent

func (known expansions) of(node *yaml.Node) extent {
	if node == nil {
		return extent{}
	}
	if node.Kind == yaml.AliasNode {
		return known[node.Alias]
	}
	size := extent{1, len(node.Value)}
	for _, inner := range node.Content {
		part := known.of(inner)
		// The caps keep the sums from overflowing.
		size = extent{min(size.values+part.values, maxValues+1), min(size.bytes+part.bytes, MaxFileBytes+1)}
	}
	if node.Anchor != "" {
		known[node] = size
	}
	return size
}
