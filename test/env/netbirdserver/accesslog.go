package netbirdserver

import (
	"fmt"
	"os"
	"strings"
)

// LoggedRequest is one line of the server's access log.
type LoggedRequest struct {
	Method string
	// Path includes the query.
	Path   string
	Status int
}

// AccessLog returns every request that the server has answered, the dashboard's included.
func (s *Server) AccessLog() ([]LoggedRequest, error) {
	content, err := os.ReadFile(s.file("access.log"))
	if err != nil {
		return nil, fmt.Errorf("reading the access log: %w", err)
	}
	var requests []LoggedRequest
	for line := range strings.Lines(string(content)) {
		if !strings.HasSuffix(line, "\n") {
			break // still being written
		}
		var request LoggedRequest
		if _, err := fmt.Sscan(line, &request.Method, &request.Path, &request.Status); err != nil {
			return nil, fmt.Errorf("parsing the access log's line %q: %w", line, err)
		}
		requests = append(requests, request)
	}
	return requests, nil
}
