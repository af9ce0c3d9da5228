package manifests

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	yamlv3 "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

type document struct {
	text string
	// linesBefore is how many lines of the file precede it.
	linesBefore int
	// root is parsed when a line is first asked for. The items of a List share it.
	root *yamlv3.Node
}

// A BOM also turns up inside a file that was made by joining others.
var lineEnds = strings.NewReplacer("\r\n\ufeff", "\n", "\n\ufeff", "\n", "\r\n", "\n", "\r", "\n")

// Text follows a BOM, and otherwise takes only UTF-8: a guess could change a value silently.
func Text(content []byte) (string, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return "", err
	}
	text := lineEnds.Replace(string(content))
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", fmt.Errorf("line %d is not UTF-8; save the file as UTF-8, or as UTF-16 with a byte order mark", number)
		}
	}
	return text, nil
}

// split keeps track of lines, which kubectl's own splitter does not.
func split(text string) iter.Seq[*document] {
	return func(yield func(*document) bool) {
		for line, more := 0, true; more; {
			piece, mark := text, nextMark(text)
			if more = mark != nil; more {
				piece, text = text[:mark[0]], text[mark[1]:]
			}
			for value := range splitJSON(piece) {
				if hasContent.MatchString(value) && !yield(&document{text: value, linesBefore: line}) {
					return
				}
				line += strings.Count(value, "\n")
			}
		}
	}
}

// nextMark returns where the first line that begins or ends a document has its mark, or nil.
func nextMark(text string) []int {
	start := 0
	for line := range strings.Lines(text) {
		if (strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")) && (len(line) == 3 || strings.ContainsAny(line[3:4], " \t\n")) {
			return []int{start, start + 3}
		}
		start += len(line)
	}
	return nil
}

// hasContent finds a line that is not blank, a comment or a directive.
var hasContent = regexp.MustCompile(`(?m)^[ \t]*[^\s#%]`)

// splitJSON parts JSON values that follow each other, of which YAML would read only the first. Other text stays whole.
func splitJSON(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		decoder := json.NewDecoder(strings.NewReader(text))
		for start := int64(0); ; start = decoder.InputOffset() {
			var value json.RawMessage
			if err := decoder.Decode(&value); err != nil || !bytes.ContainsAny(value[:1], "{[") {
				yield(text[start:])
				return
			}
			if !yield(text[start:decoder.InputOffset()]) {
				return
			}
		}
	}
}

// toJSON converts with kubectl's libraries. A repeated key is returned apart, since it does not matter in every kind.
func (d *document) toJSON() (encoded []byte, repeated, err error) {
	var value any
	if duplicates, err := strictjson.UnmarshalStrict([]byte(d.text), &value); err == nil {
		// Encoding it again turns 2.0 into 2.
		encoded, err = json.Marshal(value)
		return encoded, errors.Join(duplicates...), err
	}
	if encoded, err = yaml.YAMLToJSONStrict([]byte(d.text)); err == nil {
		return encoded, nil, nil
	}
	if encoded, err = yaml.YAMLToJSON([]byte(d.text)); err != nil {
		return nil, nil, errors.New(d.withFileLines(err.Error()) + d.hint())
	}
	// The strict parser also refuses a key that overrides a merged one.
	return encoded, d.repeatedKey(parse(d.text)), nil
}

var lineInError = regexp.MustCompile(`\bline (\d+)\b`)

// withFileLines has a parser's message count lines from the top of the file.
func (d *document) withFileLines(message string) string {
	return lineInError.ReplaceAllStringFunc(message, func(text string) string {
		line, _ := strconv.Atoi(strings.TrimPrefix(text, "line "))
		return fmt.Sprint("line ", d.linesBefore+line)
	})
}

// repeatedKey names one that a mapping has twice. A kind goes first, since it shows that a --- is missing.
func (d *document) repeatedKey(node *yamlv3.Node) (repeated error) {
	if node == nil {
		return nil
	}
	seen := map[string]bool{}
	for i, inner := range node.Content {
		if node.Kind != yamlv3.MappingNode || i%2 == 1 {
			repeated = cmp.Or(repeated, d.repeatedKey(inner))
			continue
		}
		if seen[inner.Value] && inner.Tag != "!!merge" && (repeated == nil || inner.Value == "kind") {
			repeated = fmt.Errorf("line %d: key %q already set", d.linesBefore+inner.Line, inner.Value)
		}
		seen[inner.Value] = true
	}
	return repeated
}

// syntaxHints are the usual causes of a syntax error that the parser's message does not name.
var syntaxHints = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile(`^ *\t`), "is indented with a tab, which YAML does not allow"},
	{regexp.MustCompile("\u00a0"), "has a no-break space"},
	{regexp.MustCompile("^```"), "is a Markdown fence"},
	{regexp.MustCompile(`^\s*/[/*]`), "has a comment that does not begin with #"},
}

func (d *document) hint() string {
	number := d.linesBefore
	for line := range strings.Lines(d.text) {
		number++
		for _, hint := range syntaxHints {
			if hint.pattern.MatchString(line) {
				return fmt.Sprintf(" (line %d %s)", number, hint.cause)
			}
		}
	}
	return ""
}
