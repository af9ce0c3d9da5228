package reconcile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func TestExplain(t *testing.T) {
	type shown = problem.Problem
	failure := func(class netbird.Class) error { return &netbird.Error{Class: class, Message: "no"} }
	unread := func(class netbird.Class) error { return &account.ReadError{Err: failure(class)} }
	outdated := shown{Reason: v1alpha1.ReasonRetrying, Unsynced: true, Expected: true, Retry: true}
	stalled := func(reason string) shown { return shown{Reason: reason, Stalled: true, Unsynced: true, Retry: true} }

	for _, test := range []struct {
		name   string
		err    error
		want   shown
		advice string
	}{
		{"an outage", failure(netbird.Unavailable), shown{Reason: v1alpha1.ReasonNetBirdUnavailable, Unsynced: true, Retry: true}, ""},
		{"a 429", failure(netbird.RateLimited), shown{Reason: v1alpha1.ReasonRateLimited, Unsynced: true, Retry: true}, ""},
		{"a wait for a turn", netbird.ErrDeferred, shown{Reason: v1alpha1.ReasonRateLimited, Unsynced: true, Expected: true, Queued: true}, ""},
		{"a dead token", failure(netbird.TokenInvalid), stalled(v1alpha1.ReasonTokenInvalid), "new token"},
		{"a blocked user", failure(netbird.TokenBlocked), stalled(v1alpha1.ReasonTokenBlocked), "unblock"},
		{"a weak role", failure(netbird.Forbidden), stalled(v1alpha1.ReasonTokenLacksRole), "Admin role"},
		{"a refusal", failure(netbird.Rejected), stalled(v1alpha1.ReasonRejectedByNetBird), ""},
		{"a lost object", failure(netbird.NotFound), outdated, ""},
		{"a lost group", failure(netbird.MissingReference), outdated, ""},
		{"a taken name", failure(netbird.Conflict), outdated, ""},
		{"an object in use", failure(netbird.InUse), shown{Reason: v1alpha1.ReasonDeletionBlocked, Retry: true}, ""},
		{"a write that was not stored", account.ErrNotStored, shown{Reason: v1alpha1.ReasonRetrying, Expected: true, Retry: true}, ""},
		{"a slow listing", account.ErrListing, shown{Reason: v1alpha1.ReasonRetrying, Unsynced: true, Inconclusive: true, Expected: true, Queued: true}, ""},
		{"a failed listing", unread(netbird.Unavailable), shown{Reason: v1alpha1.ReasonNetBirdUnavailable, Unsynced: true, Inconclusive: true}, ""},
		{"a listing with a dead token", unread(netbird.TokenInvalid), shown{Reason: v1alpha1.ReasonTokenInvalid, Stalled: true, Unsynced: true, Inconclusive: true}, "new token"},
	} {
		t.Run(test.name, func(t *testing.T) {
			err := fmt.Errorf("creating group: %w", test.err)
			got := explain(err)
			if got == nil {
				t.Fatal("it is not explained")
			}
			advice, quotes := strings.CutPrefix(got.Message, err.Error())
			if !quotes || !strings.Contains(advice, test.advice) || !errors.Is(got, test.err) {
				t.Errorf("%q lacks the error, its cause or the advice %q", got.Message, test.advice)
			}
			if got.Message, got.Cause = "", nil; *got != test.want {
				t.Errorf("got %+v, want %+v", *got, test.want)
			}
		})
	}
}

func TestAnyOtherErrorIsRetried(t *testing.T) {
	if got := explain(io.EOF); *got != *problem.Unexplained(io.EOF) {
		t.Errorf("got %+v", *got)
	}
}
