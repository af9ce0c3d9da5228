// Package netbirdserver starts a NetBird server for a test, and reads and edits its account as a
// person would in the dashboard. It speaks only HTTP, so the simulator and the real server are
// interchangeable behind it, and it shares no code with the operator's client, so that a mistake
// in one shows up against the other.
//
//	server, err := netbirdserver.Start(ctx, netbirdserver.Options{})
//	defer server.Stop()
//	group, err := server.Dashboard.Groups().Create(ctx, netbirdserver.Group{Name: "developers"})
//	account, err := server.Snapshot(ctx)
package netbirdserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

const startTimeout = time.Minute

// Options configure a server. The zero value gives one without a rate limit.
type Options struct {
	// Dir holds the server's files. If empty, a temporary directory is made, and removed by Stop.
	Dir string
	// RateRPM limits each token's requests per minute.
	RateRPM int
	// RateBurst is the size of each token's bucket; the server's default is 500.
	RateBurst int
	// EphemeralLifetime is how long an ephemeral peer may be offline; the server's default is 10 minutes.
	EphemeralLifetime time.Duration
}

func (o Options) args() []string {
	args := []string{"-listen", "127.0.0.1:0", "-data", o.Dir}
	if o.RateRPM > 0 {
		args = append(args, "-rate-rpm", strconv.Itoa(o.RateRPM))
	}
	if o.RateBurst > 0 {
		args = append(args, "-rate-burst", strconv.Itoa(o.RateBurst))
	}
	if o.EphemeralLifetime > 0 {
		args = append(args, "-ephemeral-lifetime", o.EphemeralLifetime.String())
	}
	return args
}

// Server is a running NetBird server with one fresh account.
type Server struct {
	*Dashboard
	// URL is the base URL, without /api.
	URL string
	// Token is the account's first admin token. Nothing in this package spends its rate limit.
	Token string

	dir     string
	ownsDir bool
	process *process
}

// Start runs Binary and waits until it serves. The context bounds the start only.
func Start(ctx context.Context, options Options) (*Server, error) {
	binary, err := Binary(ctx)
	if err != nil {
		return nil, err
	}
	ownsDir := options.Dir == ""
	if ownsDir {
		if options.Dir, err = os.MkdirTemp("", "netbird-server-"); err != nil {
			return nil, fmt.Errorf("making the server's directory: %w", err)
		}
	}
	server := &Server{dir: options.Dir, ownsDir: ownsDir}
	if err := server.launch(ctx, binary, options.args()); err != nil {
		server.Stop()
		return nil, fmt.Errorf("starting %s: %w", binary, err)
	}
	return server, nil
}

func (s *Server) launch(ctx context.Context, binary string, args []string) (err error) {
	if err := os.MkdirAll(s.dir, 0o750); err != nil {
		return err
	}
	// An earlier run's file would pass for this run's sign of life.
	if err := os.Remove(s.file("url")); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	if s.process, err = startProcess(binary, args, s.file("server.log")); err != nil {
		return err
	}
	if s.URL, err = s.awaitURL(ctx); err != nil {
		return err
	}
	token, err := os.ReadFile(s.file("token"))
	if err != nil {
		return err
	}
	s.Token = string(token)
	s.Dashboard = NewDashboard(s.URL)
	return nil
}

func (s *Server) awaitURL(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	poll := time.NewTicker(5 * time.Millisecond)
	defer poll.Stop()
	for {
		if url, err := os.ReadFile(s.file("url")); err == nil && len(url) > 0 {
			return string(url), nil
		}
		select {
		case <-poll.C:
		case <-s.process.exited:
			output, _ := os.ReadFile(s.file("server.log"))
			return "", fmt.Errorf("it ended with %s: %s", s.process.command.ProcessState, output)
		case <-ctx.Done():
			return "", fmt.Errorf("waiting for it to serve: %w", ctx.Err())
		}
	}
}

// Stop ends the server and waits until it is gone. It may be called more than once.
func (s *Server) Stop() {
	if s.Dashboard != nil {
		s.client.CloseIdleConnections()
	}
	if s.process != nil {
		s.process.stop()
	}
	if s.ownsDir {
		_ = os.RemoveAll(s.dir)
	}
}

func (s *Server) file(name string) string { return filepath.Join(s.dir, name) }
