package drift

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// policyAuthors remembers who made the policies that were asked about, so that each version costs at most a share in one read.
type policyAuthors struct {
	mu   sync.Mutex
	byID map[string]authorship
	// asked has a value while some are still to be looked up.
	asked chan struct{}
}

type authorship struct {
	version, text string
	looked        bool
}

// AuthorsOf never blocks. It is empty until the audit log has been read for this version of the policy.
func (r *Reporter) AuthorsOf(policy netbird.Policy) string {
	a, version := &r.authors, digest.Of(policy)
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byID[policy.ID].version != version {
		a.byID[policy.ID] = authorship{version: version}
		select {
		case a.asked <- struct{}{}:
		default:
		}
	}
	return a.byID[policy.ID].text
}

// unanswered returns the version of each policy that is waiting. One that is asked about during a read must wait for the next.
func (a *policyAuthors) unanswered() map[string]string {
	a.mu.Lock()
	defer a.mu.Unlock()
	versions := map[string]string{}
	for id, known := range a.byID {
		if !known.looked {
			versions[id] = known.version
		}
	}
	return versions
}

func (a *policyAuthors) answer(versions map[string]string, log []netbird.AuditEvent) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for id, version := range versions {
		if a.byID[id].version == version {
			a.byID[id] = authorship{version, DescribeAuthors(log, id), true}
		}
	}
}

// DescribeAuthors names who made a policy, and who last changed it if that was someone else.
func DescribeAuthors(log []netbird.AuditEvent, policyID string) string {
	events := slices.DeleteFunc(slices.Clone(log), func(event netbird.AuditEvent) bool { return event.TargetID != policyID })
	slices.SortStableFunc(events, func(a, b netbird.AuditEvent) int { return a.At.Compare(b.At) })
	var maker, editor string
	for _, event := range events {
		switch author := fmt.Sprintf("%.200q", cmp.Or(event.Email, event.Name, event.InitiatorID)); event.Code {
		case "policy.add":
			maker = author
		case "policy.update":
			editor = author
		}
	}
	var parts []string
	if maker != "" {
		parts = append(parts, "made by "+maker)
	}
	if editor != "" && editor != maker {
		parts = append(parts, "last changed by "+editor)
	}
	return strings.Join(parts, " and ")
}
