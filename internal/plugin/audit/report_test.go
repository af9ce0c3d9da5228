package audit

import (
	"encoding/csv"
	"errors"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
)

func TestFilter(t *testing.T) {
	p, in := previewtest.New(), previewtest.Lines(`
kind: DNSZone, metadata: {name: z}, spec: {domain: z.test, distributionGroups: [{name: All}]}
kind: NetworkRouter, metadata: {name: prod}, spec: {dnsZoneRef: {name: z.test}}
apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 443}]}
kind: NetworkResource, metadata: {name: web}, spec: {networkRouterRef: {name: prod}, serviceRef: {name: web}, access: [{from: [{name: devs}, {name: ops}]}]}
kind: NetworkResource, metadata: {name: lan}, spec: {networkRouterRef: {name: prod}, address: 192.0.2.0/24, access: [{from: [{name: All}], ports: [{port: 22}]}]}`)
	if err := errors.Join(in.Err(), p.Declare(in.Objects), p.Settle()); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		filter Filter
		want   string
	}{
		{Filter{AllNamespaces: true}, "All devs ops"},
		{Filter{Namespace: "other"}, ""},
		{Filter{Namespace: "shop", Groups: []string{"ops"}}, "All ops"},
		{Filter{Namespace: "shop", Target: "web"}, "devs ops"},
		{Filter{Target: "WEB.shop.z.test", Groups: []string{"devs"}}, "devs"},
		{Filter{Target: "192.0.2.7"}, "All"},
		{Filter{Groups: []string{"Ops"}}, `NetBird has no group with the name or id "Ops"`},
	} {
		report, err := test.filter.Apply(p)
		var got []string
		for _, entry := range report.Entries {
			got = append(got, entry.Source)
		}
		if err != nil {
			got = []string{err.Error()}
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%+v: got %q, want %q", test.filter, got, test.want)
		}
	}
}

func reportFrom(group string) Report {
	return Report{Entries: []Entry{{SourceKind: FromGroup, Source: group, Target: "shop/web", Ports: []string{"443/TCP"}}}}
}

func TestNamesStayTextInASpreadsheet(t *testing.T) {
	for name, want := range map[string]string{
		"devs": "devs", "a-b, \"c\"": "a-b, \"c\"", "=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", " =1": "' =1", "a;=1": "a;'=1", "\t=1": `\t=1`, "a\r\n=1": `a\r\n=1`,
	} {
		var out strings.Builder
		err := reportFrom(name).WriteCSV(&out)
		if rows, readErr := csv.NewReader(strings.NewReader(out.String())).ReadAll(); err != nil || readErr != nil || rows[1][1] != want {
			t.Errorf("%q: want %q in %q", name, want, &out)
		}
	}
}

func TestNamesStayTextInMermaid(t *testing.T) {
	var out strings.Builder
	const want = "flowchart LR\n  n1([\"a#34;#93; --#62; #60;b#62;#35;\"])\n  n2[\"shop/web\"]\n  n1 -->|\"443/TCP\"| n2\n"
	if err := reportFrom(`a"] --> <b>#`).WriteMermaid(&out); err != nil || out.String() != want {
		t.Errorf("got %q, %v", &out, err)
	}
}
