package plans_test

import (
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/plan"
)

func TestAZoneAndTheNamesOfAnotherNamespace(t *testing.T) {
	const forAll, refused = ", distributionGroups: [{name: All}]", "stalled NotPermitted: namespace other"
	const borrowing = "domain: prod.internal, ownership: Borrow" + forAll + ", records: [{name: db.other, type: A, content: 192.0.2.1}, {name: db.shop, type: A, content: 192.0.2.1}]"
	limited := allowingAddresses("*")
	sharing := func(f *fixture) {
		router := f.find(prodRouter).DeepCopyObject().(plan.Object)
		router.SetNamespace("other")
		f.put(router)
	}
	runCases(t, corpZone, withRouter, []planCase{
		{name: "a record is left out", spec: borrowing, when: limited, writes: []string{"create record (db.shop.prod.internal A 192.0.2.1)"}, problems: []string{refused}},
		{
			name: "a record is deleted while suspended", when: all(settled(corpZone, borrowing), declaring(corpZone, "suspend: true, "+borrowing), limited),
			writes: []string{"revoke: delete record-1"}, problems: []string{refused},
		},
		{name: "a zone may not hide them all", spec: "domain: other.prod.internal" + forAll, when: all(sharing, limited), problems: []string{refused}},
		{name: "a zone may not hide one", spec: "domain: db.other.prod.internal" + forAll, when: all(sharing, limited), problems: []string{refused}},
		{name: "it may without limits", spec: "domain: other.prod.internal" + forAll, when: sharing, writes: []string{"create zone (other.prod.internal, for All)"}},
		{name: "it may within its own routers' zone", spec: "domain: other.prod.internal" + forAll, when: limited, writes: []string{"create zone (other.prod.internal, for All)"}},
	})
}
