// Command kubectl-netbird shows what the operator has set up, and why something is unreachable. It changes nothing.
package main

import (
	"errors"
	"fmt"
	"io"
	stdlog "log"
	"os"
	"runtime/debug"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
	"github.com/netbird-operator/netbird-operator/internal/version"
)

const program = "kubectl-netbird"

// exitStatus ends a command that has printed its report.
type exitStatus int

const (
	foundBreak   exitStatus = 1
	foundChange  exitStatus = 1
	failed       exitStatus = 2
	inconclusive exitStatus = 3
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	// The libraries would log the server's words unescaped, and return the same errors anyway.
	klog.SetLogger(logr.Discard())
	log.SetLogger(logr.Discard())
	stdlog.SetOutput(io.Discard)
	// The collector would let the heap double, and an input at the limits would not fit a small runner.
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(1 << 30)
	}
	err := newRoot().Execute()
	if status, reported := errors.AsType[exitStatus](err); reported {
		os.Exit(int(status))
	}
	if err != nil {
		printErrors(err)
		os.Exit(int(failed))
	}
}

func printErrors(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			printErrors(each)
		}
		return
	}
	fmt.Fprintln(os.Stderr, "error:", terminal.Escape(err.Error()))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:          program,
		Short:        "Inspect what the NetBird operator has set up. No command changes anything",
		Annotations:  map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl netbird"},
		Version:      version.String(),
		SilenceUsage: true, SilenceErrors: true, DisableSuggestions: true,
	}
	root.SetVersionTemplate(program + " {{.Version}}\n")
	global := bindGlobalFlags(root)
	root.AddCommand(newStatus(global), newWhy(global), newAccess(global), newGrant(global), newDiff(global), newLint(global), newRender(global))
	root.AddCommand(newOrphans(global), newPreflight(global), newConvert(global), newExport(global), newVersion(global))
	return root
}

type versionReport struct {
	Version string `json:"version"`
}

func (v versionReport) Print(page *terminal.Page) { page.Linef("%s %s", program, v.Version) }

func newVersion(global *globalFlags) *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the plugin's version", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return global.print(cmd, versionReport{version.String()}) },
	}
}
