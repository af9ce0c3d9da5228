package jsondepth

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
)

func truncated(t testing.TB, source io.Reader, limit int) string {
	t.Helper()
	result, err := io.ReadAll(&truncatingReader{source: io.NopCloser(source), limit: limit})
	if err != nil {
		t.Fatal(err)
	}
	return string(result)
}

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

var atTwoLevels = map[string]string{
	`{"a":[1,2],"b":{"c":null}}`:      `{"a":[1,2],"b":{"c":null}}`,
	`{"a":[{"b":1},2,[3]],"c":4}`:     `{"a":[{},2,[]],"c":4}`,
	`{"a":{"b":{"c":[[{}]]},"d":1}}`:  `{"a":{"b":{},"d":1}}`,
	`["[[[{{{","\"[[[[", ["é"]]`:      `["[[[{{{","\"[[[[", ["é"]]`,
	`[[["]]]","\"]","\\"],"\\",[1]]]`: `[[[],"\\",[]]]`,
	"[[[1]]]\n[[2]]\n":                "[[[]]]\n[[2]]\n",
	nested(20_000):                    nested(3),
}

func TestTruncatingReader(t *testing.T) {
	for input, want := range atTwoLevels {
		for _, chunked := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader, iotest.DataErrReader} {
			if got := truncated(t, chunked(strings.NewReader(input)), 2); got != want {
				t.Errorf("%.50s: got %.50s, want %s", input, got, want)
			}
		}
		if err := iotest.TestReader(&truncatingReader{source: io.NopCloser(strings.NewReader(input)), limit: 2}, []byte(want)); err != nil {
			t.Errorf("%.50s: %v", input, err)
		}
	}
}

func TestAWatchEventIsNotHeldBack(t *testing.T) {
	source, server := io.Pipe()
	defer server.Close()
	go func() { _, _ = io.WriteString(server, nested(10_001)) }()
	var event json.RawMessage
	if err := json.NewDecoder(&truncatingReader{source: source, limit: 2}).Decode(&event); err != nil || string(event) != nested(3) {
		t.Errorf("got %s, %v", event, err)
	}
}

func TestTruncateTouchesOnlyJSONOfOurGroup(t *testing.T) {
	const routers = "/apis/netbird.io/v1alpha1/networkrouters"
	for _, test := range []struct {
		path, contentType string
		sent, want        int
	}{
		{routers, "application/json", responseLimit, responseLimit},
		{routers, "application/json", responseLimit + 2, responseLimit + 1},
		{"/clusters/a" + routers, "application/json;stream=watch", 10_002, responseLimit + 1},
		{routers, "application/vnd.kubernetes.protobuf", 500, 500},
		{"/apis/apps/v1/deployments", "application/json", 500, 500},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", test.contentType)
			_, _ = io.WriteString(w, nested(test.sent))
		}))
		t.Cleanup(server.Close)
		response, err := (&http.Client{Transport: Truncate(server.Client().Transport)}).Get(server.URL + test.path)
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(response.Body)
		response.Body.Close()
		if err != nil || string(body) != nested(test.want) {
			t.Errorf("%+v: got %d levels, %v", test, len(body)/2, err)
		}
	}
}

// emptiedBelow does to a decoded value what the reader does to its text.
func emptiedBelow(value any, limit int) any {
	switch typed := value.(type) {
	case map[string]any:
		if limit == 0 {
			return map[string]any{}
		}
		for key, member := range typed {
			typed[key] = emptiedBelow(member, limit-1)
		}
	case []any:
		if limit == 0 {
			return []any{}
		}
		for i, entry := range typed {
			typed[i] = emptiedBelow(entry, limit-1)
		}
	}
	return value
}

func FuzzTruncatingReader(f *testing.F) {
	for input := range atTwoLevels {
		if json.Valid([]byte(input)) {
			f.Add([]byte(input))
		}
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		var whole, got any
		if json.Unmarshal(input, &whole) != nil {
			t.Skip()
		}
		if err := json.Unmarshal([]byte(truncated(t, bytes.NewReader(input), 2)), &got); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(emptiedBelow(whole, 2), got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func BenchmarkTruncatingReader(b *testing.B) {
	list := bytes.Repeat([]byte(`{"metadata":{"name":"web","namespace":"shop"},"spec":{"access":[{"from":[{"name":"devs"}]}]}},`), 10_000)
	b.SetBytes(int64(len(list)))
	for b.Loop() {
		if _, err := io.Copy(io.Discard, &truncatingReader{source: io.NopCloser(bytes.NewReader(list)), limit: responseLimit}); err != nil {
			b.Fatal(err)
		}
	}
}
