package plans_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/reconcile"
)

func renamedTo(name string) func(*fixture) {
	return func(f *fixture) {
		f.settings.ClusterName, f.settings.PreviousClusterName = name, f.settings.ClusterName
	}
}

var renamed = renamedTo("north")

func withoutPreviousName(f *fixture) { f.settings.PreviousClusterName = "" }

var withEveryKind = all(withWeb, withCorp, settled(ciKey, ciSpec))

func (f *fixture) renameProgress() plan.RenameProgress {
	progress, err := f.start().ProgressOfRename(f.t.Context())
	f.must(err)
	return progress
}

func (f *fixture) expectWaiting(words ...string) {
	f.t.Helper()
	if waiting := f.renameProgress().Waiting; !slices.EqualFunc(waiting, words, strings.Contains) {
		f.t.Errorf("the rename waits for %q, want %q", waiting, words)
	}
}

func losingStatus(f *fixture) {
	for _, object := range f.objects {
		switch object := object.(type) {
		case *v1alpha1.Group:
			object.Status = v1alpha1.GroupStatus{}
		case *v1alpha1.NetworkRouter:
			object.Status = v1alpha1.NetworkRouterStatus{}
		case *v1alpha1.NetworkResource:
			object.Status = v1alpha1.NetworkResourceStatus{}
		case *v1alpha1.AccessPolicy:
			object.Status = v1alpha1.AccessPolicyStatus{}
		case *v1alpha1.DNSZone:
			object.Status = v1alpha1.DNSZoneStatus{}
		case *v1alpha1.SetupKey:
			object.Status = v1alpha1.SetupKeyStatus{}
		}
	}
}

func TestRenamingTheCluster(t *testing.T) {
	// The policy names the router's group as a person would have copied it from the dashboard.
	ssh := ref{v1alpha1.AccessPolicyKind, "ssh"}
	toRouter := settled(ssh,
		"rules: [{from: [{name: ops}], to: [{group: {name: '"+markerOf(clusterName, prodRouter, "peers").After(routerChild)+"'}}], ports: [{protocol: TCP, port: 22}]}]")
	start := newFixture(t, withEveryKind, toRouter, limiting(v1alpha1.AllowedMemberGroupsAnnotation, "devs, guests, ops"))
	for name, when := range map[string]func(*fixture){
		"in place":                     renamed,
		"to a long name":               renamedTo(strings.Repeat("long", 30)),
		"restored without status":      all(renamed, losingStatus, func(f *fixture) { f.settings.Installation = "second" }),
		"rebuilt without the children": all(renamed, losingStatus, removing(routerGroup)),
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			when(f)
			var updated []string
			for _, write := range f.settle() {
				if id, isUpdate := strings.CutPrefix(write, "update "); isUpdate {
					updated = append(updated, strings.Fields(id)[0])
				} else if write != "apply Group "+routerChild {
					t.Errorf("the rename made the write %q", write)
				}
			}
			slices.Sort(updated)
			expect(f, "updated", updated, []string{"group-1", "network-1", "policy-1", "policy-2", "resource-1", "zone-1", "zone-2"})
			expect(f, "the resource's name", f.remote.Resources[0].Name, f.settings.ClusterName+"/shop/web")
			f.expectWaiting()
		})
	}
	t.Run("with a policy planned before the router", func(t *testing.T) {
		f := start.copyFor(t)
		all(renamed, losingStatus)(f)
		_, problems := f.pass(ssh)
		f.expectMessages("problems", describeProblems(problems), nil)
	})
}

func TestARenameReachesWhatAPlanLeavesAlone(t *testing.T) {
	start := newFixture(t, withEveryKind)
	for name, c := range map[string]struct {
		before  func(*fixture)
		waiting []string
	}{
		"a withdrawn resource":        {before: removing(webService)},
		"a zone with a missing group": {before: declaring(corpZone, "domain: corp.internal, distributionGroups: [{name: absent}]")},
		"a zone that is now borrowed": {before: declaring(corpZone, "ownership: Borrow, "+corpSpec)},
		"a blocked deletion":          {before: deleting(prodZone)},
		"a suspended key":             {before: declaring(ciKey, "suspend: true, "+ciSpec)},
		"a suspended zone":            {declaring(corpZone, "suspend: true, "+corpSpec), []string{"DNSZone shop/corp is suspended"}},
		"an orphaned key":             {removing(ciKey), []string{"cannot rename a key"}},
		"an orphaned zone":            {removing(corpZone), []string{"zones zone-2, whose DNSZone shop/corp is gone"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			all(c.before, settling, renamed)(f)
			for _, write := range f.settle() {
				if !strings.HasPrefix(write, "update ") && write != "apply Group "+routerChild {
					t.Errorf("the rename made the write %q", write)
				}
			}
			f.expectWaiting(c.waiting...)
		})
	}
}

func TestAKeyAfterARename(t *testing.T) {
	copied := func(f *fixture) { f.settings.ClusterName = "south" }
	runCases(t, ciKey, all(settled(ciKey, ciSpec), renamed, settling, withoutPreviousName), []planCase{
		{name: "is kept", then: expectOnlyKey("key-1")},
		{name: "is kept through a second rename", when: all(renamedTo("south"), settling, withoutPreviousName), then: expectOnlyKey("key-1")},
		{name: "loses a group", spec: "name: ci, autoGroups: [{name: ops}]", writes: []string{"revoke: update key-1 (in ops)"}},
		{name: "is deleted with its object", when: deleting(ciKey), writes: []string{"revoke: delete key-1"}},
		{name: "is not claimed by a copy of the object in another cluster", when: copied, problems: []string{"stalled OwnedByAnother"}},
		{
			name: "is replaced by one with the new name", spec: "ephemeral: true, " + ciSpec, when: settling,
			then: all(expectOnlyKey("key-2"), func(f *fixture) {
				expect(f, "inherited", get[*v1alpha1.SetupKey](f, ciKey.name).Status.InheritedKeyIDs, nil)
			}),
		},
	})
}

func TestRewritingOrphanMarkers(t *testing.T) {
	orphaned := func(f *fixture) {
		f.objects = slices.DeleteFunc(f.objects, func(object plan.Object) bool { return plan.KindOf(object) != "Namespace" })
	}
	otherInstallation := func(f *fixture) { f.settings.Installation = "second" }
	disconnected := func(f *fixture) { f.remote.Peers[0].Connected = false }
	every := []string{"group-1", "network-1", "resource-1", "zone-1", "policy-1"}
	start := newFixture(t, withWeb, orphaned, renamed)
	for name, c := range map[string]struct {
		when    func(*fixture)
		written []string
		refusal string
	}{
		"ours":                         {when: nothing, written: every},
		"not watched":                  {when: func(f *fixture) { f.settings.WatchNamespaces = []string{"other"} }, refusal: "none of them"},
		"from an old listing":          {when: stale(account.Networks), refusal: "the listing fails"},
		"another live cluster's":       {when: otherInstallation, refusal: `still named "east"`},
		"another silent cluster's":     {when: all(otherInstallation, disconnected), refusal: "another installation"},
		"another's, told to take over": {when: all(otherInstallation, func(f *fixture) { f.settings.TakeOver = true }), written: every},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			c.when(f)
			before := string(f.encode(f.remote))
			o, orphans := f.start(), f.renameProgress().Orphans
			var written []string
			o.Wrote = func(_ context.Context, write reconcile.Write) { written = append(written, write.Change.ID()) }
			err := o.RewriteOrphanMarkers(t.Context(), orphans)
			if o.stop(); (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("got the refusal %v, want %q", err, c.refusal)
			}
			expect(f, "written", written, c.written)
			if len(written) > 0 {
				want := strings.ReplaceAll(before, "v1 east/", "v1 north/")
				expect(f, "the account", string(f.encode(f.remote)), strings.ReplaceAll(want, "v1 north/SetupKey", "v1 east/SetupKey"))
			}
		})
	}
}

func TestARenameKeepsAPolicyThatWaitsForItsGroup(t *testing.T) {
	policy, group := ref{v1alpha1.AccessPolicyKind, "ssh"}, ref{v1alpha1.GroupKind, "servers"}
	f := newFixture(t, settled(group, "name: servers"),
		settled(policy, "rules: [{from: [{name: ops}], to: [{group: {localRef: {name: servers}}}], ports: [{protocol: TCP, port: 22}]}]"),
		removing(group), settling, renamed, settling)
	expect(f, "policyIDs", get[*v1alpha1.AccessPolicy](f, policy.name).Status.PolicyIDs, []string{"policy-1"})
	f.expectWaiting()
}
