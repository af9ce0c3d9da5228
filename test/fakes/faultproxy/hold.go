package faultproxy

import (
	"errors"
	"fmt"
	"sync"
)

// Hold is a Fault that keeps requests from the server until Commit, however long after their
// clients have given up. The clients never get a reply. The zero value is ready for use.
type Hold struct {
	// CutConnection fails the client at once, where otherwise it waits for its own time-out.
	CutConnection bool

	mu   sync.Mutex
	held []*exchange
}

func (h *Hold) keep(x *exchange) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.held = append(h.held, x)
}

func (h *Hold) inject(x *exchange) {
	if h.CutConnection {
		cutConnection()
	}
	x.hang()
}

// Len returns how many requests are waiting for Commit.
func (h *Hold) Len() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.held)
}

// Commit sends the held requests to the server, in order, and returns them with their
// ServerStatus. It is an error if there is none.
func (h *Hold) Commit() (Requests, error) {
	h.mu.Lock()
	held := h.held
	h.held = nil
	h.mu.Unlock()
	if len(held) == 0 {
		return nil, errors.New("no request is held")
	}
	var committed Requests
	for _, x := range held {
		if _, err := x.forward(); err != nil {
			return committed, fmt.Errorf("committing %s: %w", x.request(), err)
		}
		committed = append(committed, x.request())
	}
	return committed, nil
}
