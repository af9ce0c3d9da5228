package scope

import (
	"errors"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/problem"
)

func TestIsRepair(t *testing.T) {
	settled := time.Now()
	earlier, later := settled.Add(-time.Minute), settled.Add(time.Minute)
	row := account.Policy{Policy: netbird.Policy{ID: "p1"}}
	update, create := account.Save(row, row), account.Change{After: account.Policy{}}
	for name, test := range map[string]struct {
		pass      lifecycle.Pass
		change    account.Change
		driftedAt time.Time
		unsettled bool
		failed    string
		want      bool
	}{
		"woken by drift":                           {pass: lifecycle.Pass{Repairing: true}, change: update, want: true},
		"a cleanup":                                {pass: lifecycle.Pass{Repairing: true}, change: account.Change{Before: row, Cleanup: true}, driftedAt: later},
		"a replacement":                            {pass: lifecycle.Pass{Repairing: true}, change: account.Change{Before: row, Replaces: true}, driftedAt: later},
		"no drift":                                 {pass: lifecycle.Pass{Converged: true}, change: update},
		"an edit that is seen in mid-pass":         {pass: lifecycle.Pass{Converged: true}, change: update, driftedAt: later, want: true},
		"a deletion that is seen in mid-pass":      {pass: lifecycle.Pass{Converged: true}, change: create, driftedAt: later, want: true},
		"an edit while it is not Ready":            {change: update, driftedAt: later, want: true},
		"an addition while it is not Ready":        {change: account.Delete(row), driftedAt: later, want: true},
		"a name that has become free":              {change: create, driftedAt: later},
		"an edit that an earlier pass let stand":   {change: update, driftedAt: earlier},
		"a new spec":                               {pass: lifecycle.Pass{ChangedAt: later}, change: update, driftedAt: later},
		"an object that has never been in step":    {change: update, driftedAt: later, unsettled: true},
		"a repair that is tried again":             {change: update, driftedAt: later, failed: update.Key(), want: true},
		"after another write that may have landed": {change: account.Delete(row), driftedAt: later, failed: create.Key()},
	} {
		history := &problem.History{}
		if !test.unsettled {
			history.SettledAt = settled
		}
		if test.failed != "" {
			history.Fail(test.failed, errors.New("no reply"), later, time.Second, time.Second)
		}
		test.pass.History = history
		if got := isRepair(&test.pass, test.change, test.driftedAt); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
