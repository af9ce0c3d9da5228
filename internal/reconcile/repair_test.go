package reconcile

import (
	"errors"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func TestIsRepair(t *testing.T) {
	settled := time.Now()
	earlier, later := settled.Add(-time.Minute), settled.Add(time.Minute)
	row := account.Policy{Policy: netbird.Policy{ID: "p1"}}
	update, create := account.Save(row, row), account.Change{After: account.Policy{}}
	addPeers := account.Change{Before: account.Group{}, After: account.Group{}, AddPeers: []string{"pod"}}
	for name, test := range map[string]struct {
		change               account.Change
		driftedAt, changedAt time.Time
		unsettled, short     bool
		deletedAt            *metav1.Time
		failed               string
		want                 bool
	}{
		"an edit":                                  {change: update, driftedAt: later, want: true},
		"a deletion":                               {change: create, driftedAt: later, want: true},
		"no drift":                                 {change: update},
		"a cleanup":                                {change: account.Change{Before: row, Cleanup: true}, driftedAt: later},
		"a replacement":                            {change: account.Change{Before: row, Replaces: true}, driftedAt: later},
		"an edit while it is not Ready":            {change: update, driftedAt: later, short: true, want: true},
		"an addition while it is not Ready":        {change: account.Delete(row), driftedAt: later, short: true, want: true},
		"a name that has become free":              {change: create, driftedAt: later, short: true},
		"peers that were taken out":                {change: addPeers, want: true},
		"peers that were never in":                 {change: addPeers, short: true},
		"an edit that an earlier pass let stand":   {change: update, driftedAt: earlier},
		"an object that is being deleted":          {change: account.Delete(row), driftedAt: later, deletedAt: &metav1.Time{Time: later}},
		"a new spec":                               {change: update, driftedAt: later, changedAt: later},
		"an object that has never been in step":    {change: update, driftedAt: later, unsettled: true},
		"a repair that is tried again":             {change: update, driftedAt: later, failed: update.Key(), want: true},
		"after another write that may have landed": {change: account.Delete(row), driftedAt: later, failed: create.Key()},
	} {
		history := &problem.History{SettledShort: test.short}
		if !test.unsettled {
			history.SettledAt = settled
		}
		if test.failed != "" {
			history.Fail(test.failed, errors.New("no reply"), later, time.Second, time.Second)
		}
		object := &v1alpha1.AccessPolicy{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: test.deletedAt}}
		if got := isRepair(Pass{History: history, ChangedAt: test.changedAt}, object, test.change, test.driftedAt); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestIsSettled(t *testing.T) {
	for name, test := range map[string]struct {
		result plan.Result
		want   bool
	}{
		"nothing to do":        {plan.Result{}, true},
		"a problem":            {plan.Result{Problems: errors.New("no such group")}, true},
		"a cleanup":            {plan.Result{Changes: []account.Change{{Cleanup: true}}}, true},
		"a write":              {plan.Result{Changes: []account.Change{{}}}, false},
		"a withheld write":     {plan.Result{Withheld: true}, false},
		"a distrusted listing": {plan.Result{Invalidated: []account.Collection{account.Groups}}, false},
		"an awaited listing":   {plan.Result{Rereads: []plan.Reread{{Awaited: true}}}, false},
	} {
		if got := isSettled(test.result); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
