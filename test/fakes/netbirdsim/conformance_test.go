package netbirdsim_test

import (
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

const recordingsDir = "testdata/recordings"

// skippedRequests are about things that the operator does not manage. A key is the method and
// path, followed by the step's note where other steps share those.
var skippedRequests = map[string]string{
	"POST /_test/token: setup: token of the human owner":    "the owner is not modelled",
	"POST /_test/token: setup: the owner's token":           "the owner is not modelled",
	"GET /api/users/current: users/current as a human user": "the owner is not modelled",
	"GET /api/instance": "the instance's status is not modelled",
}

type recording struct {
	Topic      string   `json:"topic"`
	ServerArgs []string `json:"server_args"`
	Steps      []step   `json:"steps"`
}

type step struct {
	Note              string  `json:"note"`
	WaitSecondsBefore float64 `json:"wait_seconds_before"`
	Request           struct {
		Method  string             `json:"method"`
		Path    string             `json:"path"`
		Headers map[string]*string `json:"headers"`
		Body    json.RawMessage    `json:"body"`
		RawBody string             `json:"raw_body"`
	} `json:"request"`
	Response struct {
		// Status is 0 where the connection closed without a reply.
		Status  int               `json:"status"`
		Headers map[string]string `json:"headers"`
		Body    any               `json:"body"`
	} `json:"response"`
	// ignored are fields of the reply that are not compared.
	ignored []string
}

func (s step) title() string { return s.Request.Method + " " + s.Request.Path + ": " + s.Note }

func (s step) skipReason() string {
	if reason, skipped := skippedRequests[s.title()]; skipped {
		return reason
	}
	return skippedRequests[s.Request.Method+" "+s.Request.Path]
}

// TestConformance replays what the real server was recorded doing.
func TestConformance(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(recordingsDir, "*.json"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no recording in %s: %v", recordingsDir, err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".json"), func(t *testing.T) {
			t.Parallel()
			replay(t, loadRecording(t, path))
		})
	}
}

func loadRecording(t *testing.T, path string) (loaded recording) {
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &loaded)
	}
	if err != nil || len(loaded.Steps) == 0 {
		t.Fatalf("loading the steps of %s: %v", path, err)
	}
	if loaded.Topic == "account" {
		loaded.Steps = modelledSteps(loaded.Steps)
	}
	for i, s := range loaded.Steps {
		if s.Note == "tcp, port assigned" {
			// The server picks it at random.
			loaded.Steps[i].ignored = []string{"listen_port"}
		}
		if s.Note == "nor a peer" {
			// A client says these of itself, and that recording was made with another than the rest.
			loaded.Steps[i].ignored = []string{"os", "kernel_version"}
		}
	}
	return loaded
}

// modelledSteps returns the steps of the account's recording that are about its settings, the version, and
// making and blocking a person. The rest are about the owner and the whole audit log, which are not modelled.
func modelledSteps(all []step) (steps []step) {
	for _, s := range all {
		path := s.Request.Path
		if strings.HasPrefix(path, "/api/accounts") || strings.HasPrefix(path, "/api/instance") || path == "/_test/token" {
			// That account was made through the setup call, and the others were seeded.
			s.ignored = []string{"created_by", "domain", "embedded_idp_enabled"}
			steps = append(steps, s)
		} else if s.Note == "create a person" || s.Note == "block" {
			// The groups come from steps that are left out.
			s.ignored = []string{"auto_groups", "password"}
			steps = append(steps, s)
		}
	}
	return steps
}

func startRecordedServer(t *testing.T, args []string) *netbirdserver.Server {
	options := netbirdserver.Options{Dir: t.TempDir()}
	flags := flag.NewFlagSet("server_args", flag.ContinueOnError)
	flags.IntVar(&options.RateRPM, "rate-rpm", 0, "")
	flags.IntVar(&options.RateBurst, "rate-burst", 0, "")
	flags.DurationVar(&options.EphemeralLifetime, "ephemeral-lifetime", 0, "")
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	server, err := netbirdserver.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	return server
}

func replay(t *testing.T, recorded recording) {
	server := startRecordedServer(t, recorded.ServerArgs)
	values := generatedValues{"$TOKEN": server.Token}
	replayed := 0
	for i, s := range recorded.Steps {
		if reason := s.skipReason(); reason != "" {
			t.Logf("skipped step %d, %s (%s)", i, s.title(), reason)
			continue
		}
		time.Sleep(time.Duration(s.WaitSecondsBefore * float64(time.Second)))
		got := exchange(t, newRequest(t, server.URL, s, values))
		if difference := compare(s, got, values); difference != "" {
			t.Errorf("step %d, %s (-recorded +got):\n%s", i, s.title(), difference)
		}
		replayed++
	}
	t.Logf("replayed %d of %d steps", replayed, len(recorded.Steps))
}

func newRequest(t *testing.T, url string, s step, values generatedValues) *http.Request {
	body := s.Request.RawBody
	if body == "" && string(s.Request.Body) != "null" {
		body = values.translate(string(s.Request.Body))
	}
	request, err := http.NewRequestWithContext(t.Context(), s.Request.Method, url+values.translate(s.Request.Path), strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", values.translate("Token $TOKEN"))
	request.Header.Set("Content-Type", "application/json")
	for name, value := range s.Request.Headers {
		if value == nil {
			request.Header.Del(name)
		} else {
			request.Header.Set(name, values.translate(*value))
		}
	}
	return request
}

type reply struct {
	Status int
	Header http.Header
	// Body is decoded JSON, or else text.
	Body any
}

// exchange uses the transport itself, which follows no redirect.
func exchange(t *testing.T, request *http.Request) reply {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		t.Logf("no reply to %s %s: %v", request.Method, request.URL.Path, err)
		return reply{}
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	got := reply{Status: response.StatusCode, Header: response.Header}
	if json.Unmarshal(content, &got.Body) != nil {
		got.Body = string(content)
	}
	return got
}

// compare looks at the status, the body and those headers that the step recorded.
func compare(s step, got reply, values generatedValues) string {
	want := reply{Status: s.Response.Status, Header: http.Header{}}
	headers := http.Header{}
	for name, value := range s.Response.Headers {
		values.learn(name, value, got.Header.Get(name))
		want.Header.Set(name, values.translate(value))
		headers.Set(name, got.Header.Get(name))
	}
	values.learn("", s.Response.Body, got.Body)
	want.Body = mapStrings(s.Response.Body, func(text string) string { return maskVolatile(values.translate(text)) })
	got.Header, got.Body = headers, mapStrings(got.Body, maskVolatile)
	return cmp.Diff(want, got, cmpopts.IgnoreMapEntries(func(field string, _ any) bool { return slices.Contains(s.ignored, field) }))
}
