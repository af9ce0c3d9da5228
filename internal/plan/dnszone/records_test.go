package dnszone

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

func TestStaticRecords(t *testing.T) {
	// A borrowed zone may have capitals, which NetBird then demands of its records.
	zone := account.Zone{ZoneSettings: netbird.ZoneSettings{Domain: "Corp.internal"}}
	for _, c := range []struct {
		records []string
		want    []string
		invalid string
	}{
		{[]string{"@ A 192.0.2.1", "corp.internal. A 192.0.2.2"}, []string{"Corp.internal A 192.0.2.1", "Corp.internal A 192.0.2.2"}, ""},
		{[]string{"DB CNAME DB.example.com."}, []string{"db.Corp.internal CNAME db.example.com"}, ""},
		{[]string{"* A 192.0.2.1", "*.apps A 192.0.2.1"}, []string{"*.Corp.internal A 192.0.2.1", "*.apps.Corp.internal A 192.0.2.1"}, ""},
		{[]string{"db AAAA 2001:DB8:0::1", "db.corp.internal AAAA 2001:db8::1"}, []string{"db.Corp.internal AAAA 2001:db8::1"}, ""},
		{[]string{"mycorp.internal A 192.0.2.1"}, []string{"mycorp.internal.Corp.internal A 192.0.2.1"}, ""},
		{[]string{"db.example.com. A 192.0.2.1"}, nil, "records[0].name"},
		{[]string{"a A 192.0.2.0/24", "b A 192.0.2.1"}, []string{"b.Corp.internal A 192.0.2.1"}, "records[0].content"},
		{[]string{"a AAAA 192.0.2.1"}, nil, "records[0].content"},
		{[]string{"a CNAME 192.0.2.1"}, nil, "records[0].content"},
		{[]string{"a CNAME *.example.com"}, nil, "records[0].content"},
		{[]string{"a CNAME example.com", "a A 192.0.2.1"}, []string{"a.Corp.internal CNAME example.com"}, "records[1]"},
		{[]string{"a A 192.0.2.1", "a CNAME example.com"}, []string{"a.Corp.internal A 192.0.2.1"}, "records[1]"},
	} {
		var records []v1alpha1.Record
		for _, text := range c.records {
			fields := strings.Fields(text)
			records = append(records, v1alpha1.Record{Name: fields[0], Type: v1alpha1.RecordType(fields[1]), Content: fields[2]})
		}
		sets, err := staticRecords(records, zone)
		var got []string
		for _, set := range sets {
			for _, record := range set.Records {
				got = append(got, record.Name+" "+record.Type+" "+record.Content)
			}
		}
		if !slices.Equal(got, c.want) || (err == nil) != (c.invalid == "") || !strings.Contains(fmt.Sprint(err), c.invalid) {
			t.Errorf("%q: got %q, %v; want %q and a problem in %q", c.records, got, err, c.want, c.invalid)
		}
	}
}
