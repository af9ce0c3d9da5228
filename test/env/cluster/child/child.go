// Package child runs programs that do not outlive the process that started them, however it ends.
package child

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// tether leaves a watcher behind, which kills the program once its parent is gone. Linux's parent
// death signal would not do: envtest offers no way to set it, and macOS lacks it.
const tether = `(
  while kill -0 $$; do
    kill -0 $PPID || kill -KILL $$
    sleep 1
  done
) </dev/null >/dev/null 2>&1 &
`

// Wrap writes a script into dir that runs the program tethered, for code that starts it by path.
func Wrap(program, dir string) (string, error) {
	path := filepath.Join(dir, filepath.Base(program))
	quoted := "'" + strings.ReplaceAll(program, "'", `'\''`) + "'"
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+tether+"exec "+quoted+` "$@"`+"\n"), 0o700); err != nil {
		return "", fmt.Errorf("wrap %s: %w", program, err)
	}
	return path, nil
}

// Process is a started program.
type Process struct {
	cmd    *exec.Cmd
	exited chan struct{}
	err    error
}

// Start runs the program with both output streams sent to output. A nil env is this process's own.
func Start(program string, args, env []string, output io.Writer) (*Process, error) {
	cmd := exec.Command("/bin/sh", append([]string{"-c", tether + `exec "$0" "$@"`, program}, args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = env, output, output
	// Its own group keeps a terminal's Ctrl-C from it, so that the parent chooses the order of shutdown.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start %s: %w", program, err)
	}
	p := &Process{cmd: cmd, exited: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		// Only the watcher is left in the group.
		_ = syscall.Kill(-p.PID(), syscall.SIGKILL)
		close(p.exited)
	}()
	return p, nil
}

// PID is the program's own process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Exited is closed once the program has ended and all its output is written.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Running reports whether the program has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// Wait blocks until the program ends, and returns its exit code and resource usage.
func (p *Process) Wait() *os.ProcessState {
	<-p.exited
	return p.cmd.ProcessState
}

// Stop sends SIGTERM. It is an error if the program then fails, or has to be killed after the grace period.
func (p *Process) Stop(grace time.Duration) error {
	// This fails only for a program that has already ended, which the select sees.
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
		if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signal() == syscall.SIGTERM {
			return nil
		}
		return p.err
	case <-time.After(grace):
		p.Kill()
		return fmt.Errorf("still running %s after SIGTERM", grace)
	}
}

// Kill sends SIGKILL and waits for the program to end.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}
