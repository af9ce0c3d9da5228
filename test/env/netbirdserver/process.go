package netbirdserver

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

const terminationGrace = 5 * time.Second

// process is a child that does not outlive its parent.
type process struct {
	command *exec.Cmd
	exited  chan struct{}
}

func startProcess(binary string, args []string, outputPath string) (*process, error) {
	output, err := os.Create(outputPath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = output.Close() }()

	command := exec.Command(binary, args...)
	command.Stdout, command.Stderr = output, output
	if err := command.Start(); err != nil {
		return nil, err
	}
	watchdog, err := startWatchdog(command.Process.Pid)
	if err != nil {
		_ = command.Process.Kill()
		_ = command.Wait()
		return nil, fmt.Errorf("starting the watchdog: %w", err)
	}

	child := &process{command: command, exited: make(chan struct{})}
	go func() {
		_ = command.Wait()
		_ = watchdog.Process.Kill()
		_ = watchdog.Wait()
		close(child.exited)
	}()
	return child, nil
}

// startWatchdog kills pid once this process is gone: however it dies, the kernel closes the
// pipe that the watchdog reads. Unlike a parent-death signal, this works on macOS too.
func startWatchdog(pid int) (*exec.Cmd, error) {
	watchdog := exec.Command("sh", "-c", `trap '' INT TERM HUP; read -r _; kill -KILL "$0"`, strconv.Itoa(pid))
	if _, err := watchdog.StdinPipe(); err != nil {
		return nil, err
	}
	return watchdog, watchdog.Start()
}

func (p *process) stop() {
	_ = p.command.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(terminationGrace):
		_ = p.command.Process.Kill()
		<-p.exited
	}
}
