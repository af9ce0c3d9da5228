package plans_test

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

func expectResourceIDs(want ...string) func(*fixture) {
	return func(f *fixture) {
		f.t.Helper()
		var got []string
		for _, resource := range f.remote.Resources {
			got = append(got, resource.ID)
		}
		expect(f, "resources", got, want)
	}
}

func TestADeletedAnnotatedService(t *testing.T) {
	const newIP, waiting = "10.0.0.2", "ServiceNotFound: back within 30s"
	exposed := all(withRouter, withWebService, annotating("prod", "devs", ""), settling)
	deleted := all(removing(webService), deleting(webResource))
	madeAgain := all(declaring(webService, httpsPorts+", clusterIPs: ["+newIP+"]"), func(f *fixture) { f.find(webService).SetUID("second") })
	deletion := []string{"revoke: delete resource-1"}
	runCases(t, webResource, exposed, []planCase{
		{
			name: "is withdrawn at once", when: deleted, problems: []string{waiting, "Deleting"},
			writes: []string{
				"revoke: update resource-1 (10.0.0.1/32, named web.shop, disabled)", "revoke: delete record-1",
				"delete AccessPolicy networkresource-web", "update resource-1 (10.0.0.1/32, disabled)",
			},
			then: func(f *fixture) { expect(f, "next pass", f.last.RunAgainAt, f.now.Add(30*time.Second)) },
		},
		{name: "keeps its id for the grace period", when: all(deleted, settling, after(29*time.Second)), problems: []string{waiting}, then: expectResourceIDs("resource-1")},
		{name: "leaves nothing after it", when: all(deleted, settling, after(30*time.Second)), writes: deletion, then: func(f *fixture) {
			expect(f, "the object exists", f.exists(webResource), false)
			expect(f, "policies", f.remote.Policies, nil)
		}},
		{
			name: "comes back with its id, and only the new access", when: all(deleted, settling, madeAgain, annotating("prod", "ops", ""), settling),
			then: all(expectResourceIDs("resource-1"), expectOpen("ops", newIP, "tcp/443"), expectOpen("devs", newIP, "")),
		},
		{
			name: "comes back with its id if the operator was away for longer", when: all(deleted, madeAgain, annotating("prod", "devs", ""), after(time.Hour), settling),
			then: all(expectResourceIDs("resource-1"), expectOpen("devs", newIP, "tcp/443")),
		},
		{name: "does not route a namesake without the annotation", when: all(removing(webService), madeAgain, passOf(webResource)), problems: []string{"ServiceNotFound: made again"}, then: expectOpen("devs", newIP, "")},
		{name: "does not wait longer for such a namesake", when: all(deleted, madeAgain, settling, after(30*time.Second)), writes: deletion},
		{
			name: "does not wait for ever behind another's finalizer", writes: deletion,
			when: all(deleted, settling, madeAgain, annotating("prod", "devs", ""), after(30*time.Second), func(f *fixture) {
				f.find(webResource).SetFinalizers(append(f.find(webResource).GetFinalizers(), "example.com/hold"))
			}),
		},
		{name: "does not hold up its router's deletion", when: all(deleted, settling, deleting(prodRouter)), writes: deletion},
		{name: "does not hold up its namespace's deletion", writes: deletion, when: all(deleted, settling, func(f *fixture) {
			f.objects[f.objects.index("Namespace", types.NamespacedName{Name: namespace})].SetDeletionTimestamp(&metav1.Time{Time: f.now})
		})},
	})

	runCases(t, webService, exposed, []planCase{
		{name: "is not replaced before it is withdrawn", when: all(deleted, madeAgain, annotating("prod", "devs", ""))},
		{
			name: "is replaced by one that has the finalizer", when: all(deleted, settling, madeAgain, annotating("prod", "devs", "")),
			writes: []string{"patch NetworkResource web", "apply NetworkResource web"},
			then:   func(f *fixture) { expect(f, "finalizers", len(f.find(webResource).GetFinalizers()), 1) },
		},
		{
			name: "does not wait for the garbage collector, or race it", when: all(removing(webService), madeAgain, annotating("prod", "devs", "")),
			writes: []string{"delete NetworkResource web"}, then: all(settling, expectResourceIDs("resource-1"), expectOpen("devs", newIP, "tcp/443")),
		},
		{name: "has no grace period when only the annotation goes", when: all(annotating("prod", "", ""), unannotating, passOf(webService), settling), then: func(f *fixture) {
			expectResourceIDs()(f)
			expect(f, "the object exists", f.exists(webResource), false)
		}},
	})
}
