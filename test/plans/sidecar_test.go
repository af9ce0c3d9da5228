package plans_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/sidecarprofile"
)

// sidecarFixture is a profile whose key is Ready and whose webhook entries are in force.
type sidecarFixture struct {
	*fixture
	profile v1alpha1.SidecarProfile
}

const podUID = "11111111-2222-3333-4444-555555555555"

func newSidecarFixture(t *testing.T, spec string) *sidecarFixture {
	f := &sidecarFixture{fixture: newFixture(t, settled(ref{v1alpha1.SetupKeyKind, "billing"}, "name: billing"))}
	f.profile = f.sidecarProfile("billing", spec)
	f.put(&f.profile)
	f.webhook = &sidecarprofile.WebhookState{Checked: true, Generations: map[types.UID]int64{f.profile.UID: 1}}
	return f
}

func (f *sidecarFixture) plan() (plan.Result, v1alpha1.SidecarProfileStatus) {
	f.passOnce(refTo(&f.profile))
	return f.last, f.profile.Status
}

func (f *sidecarFixture) delete() {
	f.beginDeletion(refTo(&f.profile))
	f.webhook.Generations = nil
}

func (f *sidecarFixture) runPod() {
	f.put(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "app-1"}})
	f.pod().UID = podUID
}

func (f *sidecarFixture) pod() *corev1.Pod { return get[*corev1.Pod](f.fixture, "app-1") }

func TestSidecarProfileStatus(t *testing.T) {
	const withSecret = "secretKeyRef: {name: theirs, key: k}"
	holding := func(key, value string) func(*sidecarFixture) {
		return func(f *sidecarFixture) {
			f.put(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "theirs"}, Data: map[string][]byte{key: []byte(value)}})
		}
	}
	for _, c := range []struct {
		name, spec         string
		when               func(*sidecarFixture)
		problems, warnings []string
	}{
		{name: "a key that is Ready"},
		{name: "no key", spec: "setupKeyRef: {name: other}", problems: []string{"SetupKeyNotFound: SetupKey other"}},
		{name: "a key's own problem", problems: []string{"GroupNotFound: SetupKey billing"}, when: func(f *sidecarFixture) {
			settled(ref{v1alpha1.SetupKeyKind, "billing"}, "name: billing, autoGroups: [{name: missing}]")(f.fixture)
		}},
		{name: "a key that forbids labels", spec: withKey + "extraDNSLabels: [a]", problems: []string{"stalled KeyForbidsLabels: allowExtraDnsLabels"}},
		{name: "and those of an override", spec: withKey + "containerOverride: {env: [{name: NB_EXTRA_DNS_LABELS, value: a}]}", problems: []string{"stalled KeyForbidsLabels"}},
		{name: "a Secret", spec: withSecret, when: holding("k", "KEY")},
		{name: "no Secret", spec: withSecret, problems: []string{"SecretNotFound: Secret theirs does not exist"}},
		{name: "no entry", spec: withSecret, when: holding("other", "KEY"), problems: []string{`SecretNotFound: no entry "k"`}},
		{name: "a newline", spec: withSecret, when: holding("k", "KEY\n"), problems: []string{"stalled InvalidKey: newline"}},
		{name: "a malformed label", spec: withSecret + ", extraDNSLabels: [-a]", when: holding("k", "KEY"), problems: []string{"stalled InvalidSpec: spec.extraDNSLabels"}},
		{name: "labels beyond the limit", spec: withSecret + ", extraDNSLabels: [a]", problems: []string{"stalled NotPermitted: netbird.io/allowed-addresses"},
			when: func(f *sidecarFixture) { holding("k", "KEY")(f); f.settings.RestrictNamespaces = true }},
		{name: "which only warns", spec: withSecret + ", extraDNSLabels: [a]", warnings: []string{"WouldBeRefused"},
			when: func(f *sidecarFixture) {
				holding("k", "KEY")(f)
				f.settings.RestrictNamespaces, f.settings.WarnOnly = true, true
			}},
		{name: "an invalid selector", spec: withKey + "podSelector: {matchExpressions: [{key: app, operator: In}]}",
			problems: []string{"stalled InvalidSelector: spec.podSelector.matchExpressions[0].values"}},
		{name: "a selector that would fill the webhook", spec: withKey + "podSelector: {matchExpressions: [{key: app, operator: In, values: [" + strings.Repeat("a,", 2000) + "]}]}",
			problems: []string{"stalled InvalidSelector: longer than"}},
		{name: "an invalid override", spec: withKey + "containerOverride: {env: 1}", problems: []string{"stalled InvalidOverride: spec.containerOverride.env"}},
		{name: "an edit that the API server lacks", when: func(f *sidecarFixture) { f.profile.Generation++ }, problems: []string{"WebhookNotReady: waiting"}},
		{name: "a webhook that fails", when: func(f *sidecarFixture) { f.webhook.Failure = "cannot listen" }, problems: []string{"WebhookNotReady: cannot listen"}},
		{name: "a namespace that the operator leaves out", problems: []string{"stalled NotPermitted: mesh=yes ... --webhook-namespace-selector"}, when: func(f *sidecarFixture) {
			f.settings.WebhookLimits.Namespaces = &metav1.LabelSelector{MatchLabels: map[string]string{"mesh": "yes"}}
		}},
		{name: "Pod Security", problems: []string{"stalled PodSecurityRefused: baseline"}, when: func(f *sidecarFixture) {
			f.put(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "baseline"}}})
		}},
		{name: "deletion waits for the entries to go", problems: []string{"Deleting: webhook"}, when: func(f *sidecarFixture) { f.beginDeletion(refTo(&f.profile)) }},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newSidecarFixture(t, cmp.Or(c.spec, withKey))
			if c.when != nil {
				c.when(f)
			}
			result, _ := f.plan()
			f.expectMessages("problems", describeProblems(problem.List(result.Problems, problem.Unexplained)), c.problems)
			f.expectMessages("warnings", describeProblems(result.Warnings), c.warnings)
		})
	}
}

func TestSidecarProfileCarriesThePrivateCA(t *testing.T) {
	f := newSidecarFixture(t, withKey)
	f.settings.Workload.CA = []byte("ca")
	result, status := f.plan()
	expect(f.fixture, "children", len(result.Children), 1)
	expect(f.fixture, "the child", result.Children[0].Key, plan.ChildKey{Kind: "Secret", Name: "sidecarprofile-billing-ca"})
	expect(f.fixture, "the key", status.SecretName+" "+status.SetupKeyID, "setup-key-billing "+f.remote.SetupKeys[0].ID)
}

func TestSidecarProfilePeers(t *testing.T) {
	for _, c := range []struct {
		name      string
		when      func(*sidecarFixture, *netbird.Peer)
		deleted   bool
		connected int32
		problems  []string
	}{
		{name: "its pod has ended", when: func(*sidecarFixture, *netbird.Peer) {}, deleted: true},
		{name: "its pod runs", when: func(f *sidecarFixture, _ *netbird.Peer) { f.runPod() }},
		{name: "another pod has its pod's name", when: func(f *sidecarFixture, _ *netbird.Peer) { f.runPod(); f.pod().UID = "other" }, deleted: true},
		{name: "it is connected", when: func(_ *sidecarFixture, peer *netbird.Peer) { peer.Connected = true }, connected: 1},
		{name: "a stranger with the pod's hostname", when: func(_ *sidecarFixture, peer *netbird.Peer) { peer.Name = "app-1" }},
		{name: "a name with no UID", when: func(_ *sidecarFixture, peer *netbird.Peer) { peer.Name = strings.Replace(peer.Name, podUID, "x", 1) }},
		{name: "another cluster's of the same name", when: func(f *sidecarFixture, _ *netbird.Peer) { f.settings.Installation = "second" }},
		{name: "another namespace's", when: func(f *sidecarFixture, _ *netbird.Peer) { f.profile.Namespace = "other" }, problems: []string{"SetupKeyNotFound"}},
		{name: "after a rename of the cluster", when: func(f *sidecarFixture, _ *netbird.Peer) { f.settings.ClusterName = "west" }, deleted: true},
		{name: "the peers cannot be read", when: func(f *sidecarFixture, _ *netbird.Peer) { f.remote.Stale = []account.Collection{account.Peers} }},
		{name: "the pods cannot be read", when: func(f *sidecarFixture, _ *netbird.Peer) { f.cachedOnly = true }},
		{name: "suspended", when: func(f *sidecarFixture, _ *netbird.Peer) { f.profile.Spec.Suspend = true }},
		{name: "deletion takes one that only seems connected", when: func(f *sidecarFixture, peer *netbird.Peer) { f.delete(); peer.Connected = true }, deleted: true},
		{name: "deletion leaves a running pod's", when: func(f *sidecarFixture, _ *netbird.Peer) { f.delete(); f.runPod() }},
		{name: "deletion waits for a pod that stops", problems: []string{"Deleting: pod app-1"}, when: func(f *sidecarFixture, _ *netbird.Peer) {
			f.delete()
			f.runPod()
			f.pod().DeletionTimestamp = &metav1.Time{Time: f.now}
		}},
		{name: "but not for ever", when: func(f *sidecarFixture, _ *netbird.Peer) {
			f.delete()
			f.runPod()
			f.pod().DeletionTimestamp = &metav1.Time{Time: f.now.Add(-time.Minute)}
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newSidecarFixture(t, withKey)
			f.remote.Peers = []netbird.Peer{{ID: "peer", Hostname: "app-1", Name: "app-1." + podUID + "." + sidecarprofile.PeerTag(&f.settings, &f.profile)}}
			c.when(f, &f.remote.Peers[0])
			result, status := f.plan()
			expect(f.fixture, "deleted", len(f.remote.Peers) == 0, c.deleted)
			expect(f.fixture, "connected", status.ConnectedPeers, c.connected)
			f.expectMessages("problems", describeProblems(problem.List(result.Problems, problem.Unexplained)), c.problems)
		})
	}
}

func TestANewProfileTakesNoOtherOnesEntries(t *testing.T) {
	f := newFixture(t)
	var profiles []v1alpha1.SidecarProfile
	for i := range 400 {
		profile := f.sidecarProfile(fmt.Sprint("p", i), withKey)
		profile.CreationTimestamp.Time = f.now.Add(-time.Duration(i) * time.Second)
		profiles = append(profiles, profile)
	}
	entries := sidecarprofile.Webhooks(profiles, types.NamespacedName{}, plan.WebhookLimits{}, func(types.UID) (none admissionv1.WebhookClientConfig) { return none })
	expect(f, "there is room for 200", len(entries.Generations) >= 200, true)
	expect(f, "the oldest has its entries", entries.Generations["uid-p399"], 1)
	expect(f, "the newest has none", slices.Contains(entries.NoRoom, "uid-p0"), true)
}
