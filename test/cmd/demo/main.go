// Command demo applies examples/ to a local control plane and a simulated NetBird, shows what the
// operator makes of them, deletes them and checks that the account is as before.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

const introduction = `The operator and the Kubernetes control plane are real. NetBird and the node are SIMULATED:
no container runs, no packet is routed, and nothing leaves this machine.`

func main() {
	dev := flag.Bool("dev", false, "keep everything running until Ctrl-C instead of deleting the examples")
	flag.Parse()
	if err := run(*dev); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(dev bool) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Println(introduction)

	var s stage
	defer func() {
		if err != nil && ctx.Err() == nil && s.operator != nil {
			fmt.Fprintf(os.Stderr, "\nThe operator's log:\n%s", s.operator.Logs())
		}
		heading("Cleaning up")
		err = errors.Join(err, s.stop())
	}()
	heading("Starting Kubernetes, the simulated NetBird and node, and the operator")
	if err := s.start(ctx); err != nil {
		return err
	}
	return s.play(ctx, dev)
}

func (s *stage) play(ctx context.Context, dev bool) error {
	before, err := s.netbird.Snapshot(ctx)
	if err != nil {
		return err
	}
	heading("Applying examples/")
	examples, err := s.applyExamples(ctx)
	if err != nil {
		return err
	}
	heading("Waiting until all is Ready (a new router pod counts only after 15 seconds)")
	if err := s.awaitReady(ctx); err != nil {
		return err
	}
	if err := s.show(ctx); err != nil {
		return err
	}
	if err := s.showPlugin(ctx); err != nil {
		return err
	}
	if dev {
		return s.keepRunning(ctx)
	}
	heading("Deleting the examples")
	if err := s.deleteExamples(ctx, examples); err != nil {
		return err
	}
	return s.checkAccountEquals(ctx, before)
}

func heading(text string) { fmt.Printf("\n==> %s\n", text) }
