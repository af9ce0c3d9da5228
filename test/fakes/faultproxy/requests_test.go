package faultproxy_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

func TestSelectingByTimeAndBody(t *testing.T) {
	start := time.Now().Add(-time.Hour)
	all := faultproxy.Requests{
		{Time: start, Body: `{"name":"devs"}`},
		{Time: start.Add(time.Second), Body: `{"name":"ops"}`},
		{Time: start.Add(2 * time.Second)},
	}
	for name, test := range map[string]struct{ got, want faultproxy.Requests }{
		"between leaves out both ends": {all.Between(start, all[2].Time), all[1:2]},
		"since":                        {all.Since(start), all[1:]},
		"a part of the body":           {all.Matching(faultproxy.Match{Body: "dev"}), all[:1]},
	} {
		if difference := cmp.Diff(test.want, test.got); difference != "" {
			t.Errorf("%s (-want +got):\n%s", name, difference)
		}
	}
}
