package lifecycle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// Problem is an error that says how it shows in status. A step may return several, joined.
// Any other error is shown as Retrying, and retried.
type Problem struct {
	Reason string
	// Message says what is wrong and what to do. It holds nothing that differs between passes.
	Message string
	// Stalled means that a person must act.
	Stalled bool
	// Unsynced makes Synced false.
	Unsynced bool
	// Inconclusive means that nothing is known to be wrong with the object, so one that had converged keeps Ready.
	Inconclusive bool
	// Expected problems are part of normal progress, and give no Event.
	Expected bool
	// Retry runs the pass again with back-off. Without it, only a change to something that the pass read does.
	Retry bool
	// Yield runs the pass again once the others in the queue have had a turn.
	Yield bool
}

func (p *Problem) Error() string { return p.Message }

// Waiting is a problem that ends by itself once something else is there.
func Waiting(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Progressing is a wait that is part of normal progress.
func Progressing(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...), Expected: true}
}

// Stalled is a problem that a person must solve.
func Stalled(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...), Stalled: true}
}

// Raced means that something changed under the pass, which only needs to run again.
func Raced(format string, args ...any) *Problem {
	return &Problem{Reason: v1alpha1.ReasonRetrying, Message: fmt.Sprintf(format, args...), Inconclusive: true, Expected: true, Retry: true}
}

// Retried makes a problem be looked at again, for causes that cannot be watched.
func (p *Problem) Retried() *Problem {
	p.Retry = true
	return p
}

// problemsOf lists the distinct problems in a tree of joined errors.
func problemsOf(err error, explain func(error) *Problem) []*Problem {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var all []*Problem
		for _, each := range joined.Unwrap() {
			for _, problem := range problemsOf(each, explain) {
				if !slices.ContainsFunc(all, func(seen *Problem) bool { return *seen == *problem }) {
					all = append(all, problem)
				}
			}
		}
		return all
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		return []*Problem{problem}
	}
	if problem := explain(err); problem != nil {
		return []*Problem{problem}
	}
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return []*Problem{Raced("%v", err)}
	}
	return []*Problem{{Reason: v1alpha1.ReasonRetrying, Message: err.Error(), Retry: true}}
}

// Summarize joins the first few of a list that may be long.
func Summarize(items []string, separator string) string {
	const shown = 5
	if len(items) <= shown {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:shown], separator), separator, len(items)-shown)
}

const firstRetry = 100 * time.Millisecond

func backoff(failures int, limit time.Duration) time.Duration {
	return min(firstRetry<<min(failures-1, 20), limit)
}
