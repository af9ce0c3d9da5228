// Package terminal prints text that others chose without letting it act on a terminal.
package terminal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// isControl says whether a character can move the cursor, start an escape sequence, hide text or reorder it.
func isControl(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp) }

// Escape spells out control characters, line breaks included, as Go does.
func Escape(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if isControl(r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

type Page struct{ text strings.Builder }

// Linef adds exactly one line, whatever the arguments hold.
func (p *Page) Linef(format string, args ...any) {
	p.text.WriteString(strings.TrimRight(Escape(fmt.Sprintf(format, args...)), " ") + "\n")
}

func (p *Page) String() string { return p.text.String() }

// WriteJSON also escapes the control characters that JSON lets through.
func WriteJSON(out io.Writer, value any) error {
	var encoded, escaped bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, r := range encoded.String() {
		if r == '\n' || !isControl(r) {
			escaped.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	_, err := escaped.WriteTo(out)
	return err
}
