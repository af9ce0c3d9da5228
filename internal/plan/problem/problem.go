// Package problem defines the errors that say how they show in an object's status.
package problem

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

// Converged says whether the object is Ready at its current generation.
func Converged(object v1alpha1.Object) bool {
	ready := meta.FindStatusCondition(object.GetConditions(), v1alpha1.ReadyCondition)
	return object.GetDeletionTimestamp() == nil && ready != nil && ready.Status == metav1.ConditionTrue && ready.ObservedGeneration == object.GetGeneration() &&
		!meta.IsStatusConditionTrue(object.GetConditions(), v1alpha1.StalledCondition) && !meta.IsStatusConditionTrue(object.GetConditions(), v1alpha1.ReconcilingCondition)
}

// Problem is an error with a condition's reason. Several may be joined. Any other error is shown as Retrying, and retried.
type Problem struct {
	Reason string
	// Message says what is wrong and what to do. It holds nothing that differs between passes.
	Message string
	// Fix is the part of the message that says what to do, if it has one.
	Fix string
	// Field is the path of what is wrong in the object, such as spec.rules[0], if that is known.
	Field string
	// Subject is the name or the address that it is about. That of a Kubernetes object is "<kind> <namespace>/<name>".
	Subject string
	// Cause is the error behind it, if there is one.
	Cause error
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
	// Queued means that the work is unfinished, and goes on when its turn or its listing comes.
	Queued bool
	// Certain marks a warning that is shown even if the pass was cut short.
	Certain bool
	// EachAnnounced gives an Event for each new message, and not only for a new reason.
	EachAnnounced bool
}

func (p *Problem) Error() string { return p.Message }
func (p *Problem) Unwrap() error { return p.Cause }

// maxMessage keeps a message that quotes a user's text within what a condition can hold.
const maxMessage = 4096

// Waiting is a problem that ends by itself once something else is there. A %w in format gives it a cause.
func Waiting(reason, format string, args ...any) *Problem {
	err := fmt.Errorf(format, args...)
	message := err.Error()
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage/2]+" ... "+message[len(message)-maxMessage/2:], "")
	}
	p := &Problem{Reason: reason, Message: message, Cause: errors.Unwrap(err)}
	if cause, isProblem := errors.AsType[*Problem](p.Cause); isProblem {
		if p.Field, p.Subject = cause.Field, cause.Subject; strings.HasSuffix(message, cause.Fix) {
			p.Fix = cause.Fix
		}
	}
	return p
}

func Invalid(field, format string, args ...any) *Problem {
	return Stalled(v1alpha1.ReasonInvalidSpec, "%s: %w", field, fmt.Errorf(format, args...)).In(field)
}

func InAnnotation(reason, name, format string, args ...any) *Problem {
	return Stalled(reason, "annotation %s: %w", name, fmt.Errorf(format, args...)).In("metadata.annotations[" + name + "]")
}

// NotFound says that a Kubernetes object does not exist.
func NotFound(reason, kind string, key fmt.Stringer) *Problem {
	return Waiting(reason, "%s %s does not exist", kind, key).About(kind + " " + key.String())
}

// WithFix adds what to do: as a sentence, or as a clause if it begins in lower case.
func (p *Problem) WithFix(format string, args ...any) *Problem {
	p.Fix = Waiting("", format, args...).Message
	if first, _ := utf8.DecodeRuneInString(p.Fix); unicode.IsLower(first) {
		p.Message += "; " + p.Fix
	} else {
		p.Message += ". " + p.Fix
	}
	return p
}

// WithoutFix returns the part of the message that says what is wrong.
func (p *Problem) WithoutFix() string {
	if before, found := strings.CutSuffix(p.Message, p.Fix); found && p.Fix != "" {
		return strings.TrimRight(before, ".; ")
	}
	return p.Message
}

func (p *Problem) In(field string) *Problem {
	p.Field = field
	return p
}

func (p *Problem) About(subject string) *Problem {
	p.Subject = subject
	return p
}

// Progressing is a wait that is part of normal progress.
func Progressing(reason, format string, args ...any) *Problem {
	p := Waiting(reason, format, args...)
	p.Expected = true
	return p
}

// Stalled is a problem that a person must solve.
func Stalled(reason, format string, args ...any) *Problem {
	p := Waiting(reason, format, args...)
	p.Stalled = true
	return p
}

// Raced means that something changed under the pass, which only needs to run again.
func Raced(format string, args ...any) *Problem {
	p := Progressing(v1alpha1.ReasonRetrying, format, args...)
	p.Inconclusive = true
	return p.Retried()
}

// Retried makes a problem be looked at again, for causes that cannot be watched.
func (p *Problem) Retried() *Problem {
	p.Retry = true
	return p
}

// Is says whether the first problem in err has the reason.
func Is(err error, reason string) bool {
	p, ok := errors.AsType[*Problem](err)
	return ok && p.Reason == reason
}

// List returns the distinct problems in a tree of joined errors. Explain turns any other error into one.
func List(err error, explain func(error) *Problem) []*Problem {
	if err == nil {
		return nil
	}
	joined, several := err.(interface{ Unwrap() []error })
	if !several {
		if p, ok := errors.AsType[*Problem](err); ok {
			return []*Problem{p}
		}
		return []*Problem{explain(err)}
	}
	var all []*Problem
	seen := map[Problem]bool{}
	for _, each := range joined.Unwrap() {
		for _, p := range List(each, explain) {
			key := *p
			if key.Cause = nil; !seen[key] {
				all, seen[key] = append(all, p), true
			}
		}
	}
	return all
}

// Unexplained is the problem for an error of which nothing more is known.
func Unexplained(err error) *Problem { return Waiting(v1alpha1.ReasonRetrying, "%w", err).Retried() }

// Distinct keeps the first problem with each message.
func Distinct(problems []*Problem) (distinct []*Problem) {
	for _, p := range problems {
		if !slices.ContainsFunc(distinct, func(other *Problem) bool { return other.Message == p.Message }) {
			distinct = append(distinct, p)
		}
	}
	return distinct
}

// Messages joins the first few distinct messages.
func Messages(problems []*Problem) string {
	var messages []string
	for _, p := range Distinct(problems) {
		messages = append(messages, p.Message)
	}
	return Summarize(messages, "; ")
}

// Summarize joins the first few of a list that may be long.
func Summarize(items []string, separator string) string {
	const shown = 5
	if len(items) <= shown {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:shown], separator), separator, len(items)-shown)
}
