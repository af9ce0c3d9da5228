package terminal

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"Zoë's \"開発\" \\ ✅": "Zoë's \"開発\" \\ ✅",
		"a\x1b[2Jb":         `a\x1b[2Jb`,
		"a\r\n\tb":          `a\r\n\tb`,
		"a\x7f\u009b":       `a\x7f\u009b`,
		"a\u202eb\u2028":    `a\u202eb\u2028`,
		"a\x9bb":            "a\ufffdb",
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestJSONKeepsTheValueButNoRawControl(t *testing.T) {
	const controls = "\x1b\x7f\u009b\u202e\U000e0041"
	var out strings.Builder
	if err := WriteJSON(&out, "<é>\n"+controls); err != nil {
		t.Fatal(err)
	}
	var decoded string
	if err := json.Unmarshal([]byte(out.String()), &decoded); err != nil || decoded != "<é>\n"+controls || strings.ContainsAny(out.String(), controls) {
		t.Errorf("wrote %q, which decodes to %q, %v", out.String(), decoded, err)
	}
}
