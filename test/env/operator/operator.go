// Package operator runs the real operator binary as a child process, under a ServiceAccount's rights.
package operator

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/netbird-operator/netbird-operator/test/env/cluster/child"
	"github.com/netbird-operator/netbird-operator/test/env/loopback"
)

const (
	startTimeout = 2 * time.Minute
	stopTimeout  = 45 * time.Second
)

// Operator is one replica, across its restarts. Its methods may be called from any goroutine.
type Operator struct {
	// Options take effect at the next start.
	Options Options

	logs    lockedBuffer
	mu      sync.Mutex
	current *run
}

// run is one life of the process.
type run struct {
	*child.Process
	metricsAddress, healthAddress string
	logOffset                     int
	// endExpected is guarded by Operator.mu.
	endExpected bool
}

// New returns an operator that is not running yet.
func New(options Options) *Operator {
	return &Operator{Options: options}
}

// Start runs the operator and waits for /readyz. If it exits first, the error holds its output.
func (o *Operator) Start(ctx context.Context) error {
	if err := o.Launch(); err != nil {
		return err
	}
	r := o.lastRun()
	if err := r.waitUntilReady(ctx); err != nil {
		o.Kill()
		return fmt.Errorf("start the operator: %w\n%s", err, o.Logs()[r.logOffset:])
	}
	return nil
}

// Launch runs the operator without waiting for it, for a test that expects it to exit or stay unready.
func (o *Operator) Launch() error {
	if err := o.Options.validate(); err != nil {
		return fmt.Errorf("refuse to run the operator: %w", err)
	}
	binary, err := Binary()
	if err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.current != nil && o.current.Running() {
		return errors.New("the operator is already running")
	}
	metrics, metricsErr := loopback.FreeAddress()
	health, healthErr := loopback.FreeAddress()
	if err := errors.Join(metricsErr, healthErr); err != nil {
		return fmt.Errorf("choose the operator's ports: %w", err)
	}
	r := &run{metricsAddress: metrics, healthAddress: health, logOffset: len(o.Logs())}
	if r.Process, err = child.Start(binary, o.Options.args(metrics, health), o.Options.env(), &o.logs); err != nil {
		return err
	}
	o.current = r
	return nil
}

func (r *run) waitUntilReady(ctx context.Context) error {
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		if !r.Running() {
			return false, fmt.Errorf("it ended with %s", r.Wait())
		}
		_, err := get(ctx, r.healthAddress, "/readyz")
		return err == nil, nil
	})
}

// Stop sends SIGTERM and waits. It is an error if the operator does not exit cleanly, had already
// ended by itself without the test waiting for that, or reported a data race in any of its runs.
func (o *Operator) Stop() error {
	var err error
	switch r, alreadyExpected := o.expectEnd(); {
	case r == nil:
	case r.Running():
		if err = r.Stop(stopTimeout); err != nil {
			err = fmt.Errorf("stop the operator: %w", err)
		}
	case !alreadyExpected:
		err = fmt.Errorf("the operator ended by itself with %s", r.Wait())
	}
	return errors.Join(err, o.dataRace())
}

// Kill sends SIGKILL and waits.
func (o *Operator) Kill() {
	if r, _ := o.expectEnd(); r != nil {
		r.Kill()
	}
}

// Restart stops the operator if it is running, and starts it with its present Options.
func (o *Operator) Restart(ctx context.Context) error {
	if err := o.Stop(); err != nil {
		return err
	}
	return o.Start(ctx)
}

// Wait blocks until the operator ends, and returns its exit code and resource usage.
func (o *Operator) Wait(ctx context.Context) (*os.ProcessState, error) {
	r, _ := o.expectEnd()
	if r == nil {
		return nil, errNeverStarted
	}
	select {
	case <-r.Exited():
		return r.Wait(), nil
	case <-ctx.Done():
		return nil, fmt.Errorf("wait for the operator to end: %w", ctx.Err())
	}
}

// Running reports whether the process is alive.
func (o *Operator) Running() bool {
	r := o.lastRun()
	return r != nil && r.Running()
}

// PID is the id of the latest process, or 0 before the first start.
func (o *Operator) PID() int {
	if r := o.lastRun(); r != nil {
		return r.PID()
	}
	return 0
}

// Logs returns both output streams of every run so far.
func (o *Operator) Logs() string { return o.logs.String() }

var errNeverStarted = errors.New("the operator was never started")

func (o *Operator) lastRun() *run {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.current
}

func (o *Operator) expectEnd() (r *run, alreadyExpected bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.current != nil {
		alreadyExpected, o.current.endExpected = o.current.endExpected, true
	}
	return o.current, alreadyExpected
}

// dataRace reads the output, because a killed process has no exit code to report a race with.
func (o *Operator) dataRace() error {
	_, report, found := strings.Cut(o.Logs(), "WARNING: DATA RACE")
	if !found {
		return nil
	}
	report, _, _ = strings.Cut(report, "==================")
	return fmt.Errorf("the operator reported a data race:%s", report)
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
