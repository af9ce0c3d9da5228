package manifests

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

type document struct {
	text string
	// linesBefore is how many lines of the file precede it.
	linesBefore int
}

// A BOM also turns up inside a file that was made by joining others.
var lineEnds = strings.NewReplacer("\r\n\ufeff", "\n", "\n\ufeff", "\n", "\r\n", "\n", "\r", "\n")

// decodeText follows a BOM, and otherwise takes only UTF-8: a guess could change a value silently.
func decodeText(content []byte) (string, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return "", err
	}
	text := lineEnds.Replace(string(content))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", fmt.Errorf("line %d is not UTF-8; save the file as UTF-8, or as UTF-16 with a byte order mark", i+1)
		}
	}
	return text, nil
}

var documentMark = regexp.MustCompile(`(?m)^(---|\.\.\.)([ \t]|$)`)

// split keeps track of lines, which the YAML library's own splitter does not.
func split(text string) (documents []document) {
	line := 0
	for _, piece := range documentMark.Split(text, -1) {
		for _, value := range splitJSON(piece) {
			if hasContent.MatchString(value) {
				documents = append(documents, document{text: value, linesBefore: line})
			}
			line += strings.Count(value, "\n")
		}
	}
	return documents
}

// hasContent finds a line that is not blank, a comment or a directive.
var hasContent = regexp.MustCompile(`(?m)^[ \t]*[^\s#%]`)

// splitJSON parts JSON values that follow each other, of which YAML would read only the first. Other text stays whole.
func splitJSON(text string) (values []string) {
	decoder := json.NewDecoder(strings.NewReader(text))
	for start := int64(0); ; start = decoder.InputOffset() {
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil || !bytes.ContainsAny(value[:1], "{[") {
			return append(values, text[start:])
		}
		values = append(values, text[start:decoder.InputOffset()])
	}
}

// toJSON converts as kubectl does. A repeated key is returned apart, since it does not matter in every kind.
func (d document) toJSON() (encoded []byte, repeated, err error) {
	var value any
	if duplicates, err := strictjson.UnmarshalStrict([]byte(d.text), &value); err == nil {
		// Encoding it again turns 2.0 into 2.
		encoded, err = json.Marshal(value)
		return encoded, errors.Join(duplicates...), err
	}
	if encoded, err = yaml.YAMLToJSONStrict([]byte(d.text)); err == nil {
		return encoded, nil, nil
	}
	// Padded, so that the errors count lines from the top of the file.
	padded := []byte(strings.Repeat("\n", d.linesBefore) + d.text)
	if encoded, err = yaml.YAMLToJSON(padded); err != nil {
		return nil, nil, fmt.Errorf("%w%s", err, d.hint())
	}
	_, repeated = yaml.YAMLToJSONStrict(padded)
	return encoded, errors.New(strings.Join(strings.Fields(fmt.Sprint(repeated)), " ")), nil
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

func (d document) hint() string {
	for i, line := range strings.Split(d.text, "\n") {
		for _, hint := range syntaxHints {
			if hint.pattern.MatchString(line) {
				return fmt.Sprintf(" (line %d %s)", d.linesBefore+i+1, hint.cause)
			}
		}
	}
	return ""
}
