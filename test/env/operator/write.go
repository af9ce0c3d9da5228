package operator

import (
	"encoding/json"
	"net/http"
	"path"
	"strings"
	"time"
)

// Write is a request that asks the API server for a change.
type Write struct {
	Method string
	// Resource is the plural, such as networkrouters. Name is empty in a POST.
	Namespace, Resource, Name, Subresource string
	// Body is as sent: JSON for patches and custom kinds, and perhaps protobuf otherwise.
	Body string
	// Failed is set when a fault kept the write from the API server.
	Failed bool
}

func (w Write) String() string {
	return w.Method + " " + path.Join(w.Namespace, w.Resource, w.Name, w.Subresource)
}

// IsLateEvent recognises an Event that can be about something earlier. Events are sent from a queue, which lags on
// a busy machine, and a repair gets another some polls later, with its author's name. One that repeats is not late.
func (w Write) IsLateEvent(since time.Time) bool {
	var event struct {
		Reason        string
		Count         int
		LastTimestamp time.Time
	}
	if w.Resource != "events" || json.Unmarshal([]byte(w.Body), &event) != nil || event.LastTimestamp.IsZero() {
		return false
	}
	return event.LastTimestamp.Before(since) || event.Reason == "Repaired" && event.Count == 1
}

// StatusOf matches writes to the status of any object of a resource, such as networkrouters.
func StatusOf(resource string) func(Write) bool {
	return func(w Write) bool { return w.Resource == resource && w.Subresource == "status" }
}

// describe reads /api/VERSION or /apis/GROUP/VERSION, then [/namespaces/NAMESPACE]/RESOURCE[/NAME[/SUBRESOURCE]].
func describe(r *http.Request) Write {
	write := Write{Method: r.Method}
	parts := strings.Split(strings.Trim(r.URL.Path, "/"), "/")
	prefix := 2
	if parts[0] == "apis" {
		prefix = 3
	}
	parts = parts[min(prefix, len(parts)):]
	if len(parts) > 2 && parts[0] == "namespaces" {
		write.Namespace, parts = parts[1], parts[2:]
	}
	var padded [3]string
	copy(padded[:], parts)
	write.Resource, write.Name, write.Subresource = padded[0], padded[1], padded[2]
	return write
}
