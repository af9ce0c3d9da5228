package forwarder

import (
	"bytes"
	"context"
	"errors"
	"os"
	"time"
)

// The file is polled: the kubelet swaps a symlink, which file watches are easy to get wrong on.
const pollPeriod = 250 * time.Millisecond

// Follow forwards what the file says until the context ends, and then closes every connection.
// While the file cannot be read, the last rules stay.
func (f *Forwarder) Follow(ctx context.Context, rulesFile string) {
	defer f.apply(nil)
	ticker := time.NewTicker(pollPeriod)
	defer ticker.Stop()
	log := newThrottledLog(f.config.Log)
	var last []byte
	var routes []route
	for ctx.Err() == nil {
		text, err := os.ReadFile(rulesFile)
		if err != nil {
			log.warn("Cannot read the rules, so the last ones stay", err)
		} else if !bytes.Equal(text, last) {
			last, routes = text, f.reread(text, routes)
		}
		f.apply(routes)
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

func (f *Forwarder) reread(text []byte, current []route) []route {
	routes, err := parseRules(text)
	if errors.Is(err, errNotRules) {
		f.config.Log.Error("Cannot use the rules, so the last ones stay", "cause", err)
		return current
	}
	if err != nil {
		f.config.Log.Error("Some rules are left out", "cause", err)
	}
	return routes
}
