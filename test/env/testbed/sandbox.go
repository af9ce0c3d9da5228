package testbed

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// sandboxVariable holds the sandbox's name, in the processes inside it.
const sandboxVariable = "NETBIRD_TESTBED"

const ownNamespaces = syscall.CLONE_NEWNET | syscall.CLONE_NEWNS | syscall.CLONE_NEWPID | syscall.CLONE_NEWUTS | syscall.CLONE_NEWIPC

// The shell stays as process 1, to reap orphans.
const enterSandbox = `mount --make-rprivate /; mount -t proc proc /proc; mount -t tmpfs tmpfs "$TMPDIR"; "$@"; exit`

// Main is a TestMain that starts the test binary again in a sandbox: namespaces whose network is
// joined to nothing. When that ends, however it does, the kernel removes every process, mount and link.
func Main(run func() int) {
	if os.Getenv(sandboxVariable) != "" {
		os.Exit(run())
	}
	if err := runInSandbox(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runInSandbox() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	dir, err := os.MkdirTemp("", "netbird-testbed-")
	if err != nil {
		return err
	}
	name := filepath.Base(dir)
	tests := exec.CommandContext(ctx, "sh", append([]string{"-ec", enterSandbox, "sandbox"}, os.Args...)...)
	tests.Env = append(withoutProxies(os.Environ()), sandboxVariable+"="+name, "TMPDIR="+dir)
	tests.Stdout, tests.Stderr = os.Stdout, os.Stderr
	tests.SysProcAttr = &syscall.SysProcAttr{Cloneflags: ownNamespaces, Setpgid: true, Pdeathsig: syscall.SIGKILL}
	// The death signal follows the thread that started the child.
	runtime.LockOSThread()
	return errors.Join(tests.Run(), os.Remove(dir), removeCgroups(name))
}

// withoutProxies drops the settings for HTTP proxies, which cannot be reached from inside.
func withoutProxies(environment []string) []string {
	return slices.DeleteFunc(environment, func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasSuffix(strings.ToLower(name), "_proxy")
	})
}

// removeCgroups removes the nodes' control groups, which alone outlive the namespaces.
func removeCgroups(sandbox string) error {
	var groups []string
	err := filepath.WalkDir("/sys/fs/cgroup", func(path string, entry fs.DirEntry, err error) error {
		// Others' groups come and go during the walk.
		if err == nil && entry.IsDir() && strings.Contains(path, "/"+sandbox+"-") {
			groups = append(groups, path)
		}
		return nil
	})
	for _, group := range slices.Backward(groups) {
		// A group stays busy for a moment after its last process.
		var last error
		_ = wait.PollUntilContextTimeout(context.Background(), 50*time.Millisecond, 10*time.Second, true, func(context.Context) (bool, error) {
			last = os.Remove(group)
			return !errors.Is(last, syscall.EBUSY), nil
		})
		err = errors.Join(err, last)
	}
	return err
}
