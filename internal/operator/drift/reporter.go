package drift

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

const (
	// pollsPerRead keeps the audit log, which comes whole, a small share of the traffic.
	pollsPerRead = 5
	// gathering lets the repairs of one poll share a read, and the server write its entries.
	gathering = time.Second
	// readTimeout bounds how long an Event waits for its name.
	readTimeout = 10 * time.Second
	maxWaiting  = 1000
)

type report struct {
	object runtime.Object
	Repair
	// sent says that its Event has gone out without a name.
	sent bool
}

// Reporter records a Repaired Event for each repair. One that cannot wait for the next read of the audit log is recorded again with the name.
type Reporter struct {
	api          *netbird.Client
	recorder     record.EventRecorder
	syncInterval time.Duration
	reports      chan report
	authors      policyAuthors
	// learnt is called when AuthorsOf may have more to say.
	learnt func()
}

// NewReporter returns one that must be started.
func NewReporter(api *netbird.Client, recorder record.EventRecorder, syncInterval time.Duration, learnt func()) *Reporter {
	return &Reporter{
		api: api, recorder: recorder, syncInterval: syncInterval, reports: make(chan report, maxWaiting), learnt: learnt,
		authors: policyAuthors{byID: map[string]authorship{}, asked: make(chan struct{}, 1)},
	}
}

// Report never blocks.
func (r *Reporter) Report(object runtime.Object, write account.Write, fields []account.FieldChange) {
	// A poll would have shown an older change.
	now := time.Now()
	next := report{object: object, Repair: Repair{Write: write, Fields: fields, Since: now.Add(-2*r.syncInterval - time.Minute), At: now}}
	select {
	case r.reports <- next:
	default:
		r.record(next, nil)
	}
}

func (r *Reporter) record(each report, authors []string) {
	if !each.sent || len(authors) > 0 {
		r.recorder.Event(each.object, corev1.EventTypeNormal, "Repaired", each.Message(authors))
	}
}

func (r *Reporter) Start(ctx context.Context) error {
	var waiting []report
	var nextRead time.Time
	var due <-chan time.Time
	for {
		select {
		case next := <-r.reports:
			wait := max(time.Until(nextRead), gathering)
			if wait > gathering || len(waiting) >= maxWaiting {
				r.record(next, nil)
				next.sent = true
			}
			if due == nil {
				due = time.After(wait)
			}
			if len(waiting) < maxWaiting {
				waiting = append(waiting, next)
			}
		case <-r.authors.asked:
			if due == nil {
				due = time.After(max(time.Until(nextRead), gathering))
			}
		case <-due:
			asked := r.authors.unanswered()
			if due = nil; len(asked)+len(waiting) == 0 {
				continue
			}
			events, self := r.read(ctx)
			if r.authors.answer(asked, events); len(asked) > 0 {
				r.learnt()
			}
			for _, each := range waiting {
				r.record(each, each.Authors(events, self))
			}
			waiting, nextRead = nil, time.Now().Add(pollsPerRead*r.syncInterval)
		case <-ctx.Done():
			for _, each := range waiting {
				r.record(each, nil)
			}
			return nil
		}
	}
}

// read returns no events unless it can also tell which are the operator's own.
func (r *Reporter) read(ctx context.Context) (events []netbird.AuditEvent, self string) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	events, err := r.api.AuditLog(ctx)
	var users []netbird.User
	if len(events) > 0 {
		users, err = r.api.Users(ctx)
	}
	if i := slices.IndexFunc(users, func(user netbird.User) bool { return user.IsCurrent }); i >= 0 {
		return events, users[i].ID
	}
	log.FromContext(ctx).V(1).Info("The audit log does not show who made a change", "error", err)
	return nil, ""
}
