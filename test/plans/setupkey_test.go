package plans_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

var ciKey = ref{v1alpha1.SetupKeyKind, "ci"}

const ciSpec = "name: ci, autoGroups: [{name: devs}, {name: ops}]"

var ciSecret = ref{"Secret", "setup-key-ci"}

// expectOnlyKey checks that NetBird, status and the Secret agree on the one key.
func expectOnlyKey(id string) func(*fixture) {
	return func(f *fixture) {
		f.t.Helper()
		expect(f, "keys", len(f.remote.SetupKeys), 1)
		expect(f, "setupKeyID", get[*v1alpha1.SetupKey](f, ciKey.name).Status.SetupKeyID, id)
		expect(f, "the Secret holds the key", row(f.remote.SetupKeys, id).Matches(get[*corev1.Secret](f, ciSecret.name).Data[v1alpha1.SetupKeySecretKey]), true)
	}
}

func TestANewSetupKey(t *testing.T) {
	runCases(t, ciKey, nothing, []planCase{
		{name: "is issued without All", spec: "name: ci, autoGroups: [{name: All}, {name: ops}, {id: id-ops}]", writes: []string{"create key (ci, in ops)"}, then: expectOnlyKey("key-1")},
		{name: "waits for all its groups", spec: "name: ci, autoGroups: [{name: ops}, {name: absent}]", problems: []string{"GroupNotFound: absent"}},
		{name: "needs the member permission", spec: ciSpec, when: limiting(v1alpha1.AllowedMemberGroupsAnnotation, "devs"), problems: []string{"stalled NotPermitted: ops"}},
		{name: "stalls on a duration that overflows", spec: "name: ci, duration: 99999999999h", problems: []string{"stalled InvalidSpec: spec.duration"}},
		{
			name: "never overwrites someone else's Secret", spec: ciSpec, problems: []string{"stalled SecretConflict"},
			when: func(f *fixture) {
				f.put(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ciSecret.name}})
			},
		},
		{
			name: "is not issued on the cache's word", spec: ciSpec, when: func(f *fixture) { f.cachedOnly = true },
			then: func(f *fixture) { expect(f, "NeedsLiveRead", f.last.NeedsLiveRead, true) },
		},
	})
}

func TestASetupKeyIsReplacedForEachFieldThatNetBirdCannotUpdate(t *testing.T) {
	var cases []planCase
	for spec, fields := range map[string]string{
		"name: ci, ephemeral: true":           "ci, ephemeral",
		"name: ci, allowExtraDnsLabels: true": "ci, extra labels",
		"name: ci, usageLimit: 9":             "ci, 9 uses",
		"name: ci, duration: 1.5h":            "ci, 5400 s",
		"name: 'ci [2]'":                      "ci [2]",
	} {
		cases = append(cases, planCase{name: spec, spec: spec, writes: []string{"create key (" + fields + ")", "revoke: delete key-1"}, then: expectOnlyKey("key-2")})
	}
	runCases(t, ciKey, settled(ciKey, "name: ci"), cases)
}

func TestAnExistingSetupKey(t *testing.T) {
	const issue, retire, narrow = "create key (ci, in devs+ops)", "revoke: delete key-1", "revoke: update key-1 (in ops)"
	groupsAre := func(ids ...string) func(*fixture) {
		return func(f *fixture) { expect(f, "groupIDs", get[*v1alpha1.SetupKey](f, "ci").Status.GroupIDs, ids) }
	}
	usedUp := all(settled(ciKey, ciSpec+", usageLimit: 1"), func(f *fixture) { f.remote.SetupKeys[0].UsedTimes = 1 })
	runCases(t, ciKey, settled(ciKey, ciSpec), []planCase{
		{
			name: "needs no live read at rest", when: func(f *fixture) { f.cachedOnly = true },
			then: all(groupsAre("id-devs", "id-ops"), func(f *fixture) { expect(f, "NeedsLiveRead", f.last.NeedsLiveRead, false) }),
		},
		{name: "changes its groups in place", spec: "name: ci, autoGroups: [{name: ops}]", writes: []string{narrow}, then: groupsAre("id-ops")},
		{name: "loses a group whatever else is wrong", spec: "name: ci, duration: 99999999999h, autoGroups: [{name: ops}]", writes: []string{narrow}, problems: []string{"stalled InvalidSpec"}},
		{
			name: "keeps a dashboard's edit out of status", writes: []string{"revoke: update key-1 (in devs+ops) fails", "revoke: update key-1 (in no group) fails"}, then: groupsAre("id-devs", "id-ops"),
			when: func(f *fixture) {
				f.remote.SetupKeys[0].AutoGroups = []string{idOf("guests")}
				f.refuseWrites("update")
			},
		},
		{name: "is replaced once revoked", when: func(f *fixture) { f.remote.SetupKeys[0].Revoked = true }, writes: []string{issue, retire}, then: expectOnlyKey("key-2")},
		{name: "is deleted and then replaced without its Secret", when: removing(ciSecret), writes: []string{retire, issue}, then: expectOnlyKey("key-2")},
		{name: "is not replaced while the old key cannot be deleted", when: all(removing(ciSecret), refusing("delete")), writes: []string{retire + " fails", "revoke: update key-1 (in no group)"}},
		{
			name: "takes over an unmarked key and its Secret", writes: []string{"save Secret setup-key-ci"}, then: expectOnlyKey("key-1"),
			when: func(f *fixture) {
				f.remote.SetupKeys[0].Name = "ci"
				f.find(ciSecret).SetAnnotations(nil)
				get[*v1alpha1.SetupKey](f, "ci").Status = v1alpha1.SetupKeyStatus{SetupKeyID: "key-1"}
			},
		},
		{name: "leaves alone a key that has another's marker", when: func(f *fixture) { f.remote.SetupKeys[0].Name = markerOf("west", ciKey, "1").After("ci") }, problems: []string{"stalled OwnedByAnother"}},
		{name: "stays used up without its Secret", when: all(usedUp, removing(ciSecret)), problems: []string{"stalled KeyUsedUp"}},
		{name: "stays used up without its key", when: all(usedUp, settling, func(f *fixture) { f.remote.SetupKeys = nil }), problems: []string{"stalled KeyUsedUp"}},
		{name: "ignores an edit while suspended", spec: "suspend: true, name: other"},
		{
			name: "loses a forbidden group while suspended", spec: "suspend: true, " + ciSpec, when: limiting(v1alpha1.AllowedMemberGroupsAnnotation, "ops"),
			writes: []string{narrow}, problems: []string{"stalled NotPermitted: devs"}, then: groupsAre("id-ops"),
		},
		{name: "is deleted", when: deleting(ciKey), writes: []string{retire}},
	})
}

func TestRenewingASetupKey(t *testing.T) {
	const spec = "name: ci, duration: 3h, renewalOverlap: 10m"
	runCases(t, ciKey, settled(ciKey, spec), []planCase{
		{name: "waits for two thirds of the duration", when: after(2*time.Hour - time.Second), then: expectNextPassIn(time.Second)},
		{name: "keeps the old key for the overlap", when: after(2 * time.Hour), writes: []string{"create key (ci, 10800 s)"}, then: func(f *fixture) {
			expect(f, "RevokeAt", f.last.RevokeAt, f.now.Add(10*time.Minute))
			expect(f, "previousSetupKeyID", get[*v1alpha1.SetupKey](f, "ci").Status.PreviousSetupKeyID, "key-1")
		}},
		{name: "then deletes it", when: all(after(2*time.Hour), settling, after(10*time.Minute)), writes: []string{"revoke: delete key-1"}, then: expectOnlyKey("key-2")},
		{name: "ends with Never", spec: spec + ", renewal: Never", when: after(3 * time.Hour), problems: []string{"stalled KeyExpired"}},
	})
}

func TestASetupKeyIsNotRenewedBeforeSevenSeconds(t *testing.T) {
	listedAsExpired := func(f *fixture) { f.remote.SetupKeys[0].State = netbird.KeyExpired }
	renewal, waiting := []string{"create key (ci, 1 s)", "revoke: delete key-1"}, []string{"KeyExpired: 7s"}
	runCases(t, ciKey, settled(ciKey, "name: ci, duration: 1s"), []planCase{
		{name: "just before", when: after(7*time.Second - 1), problems: waiting, then: expectNextPassIn(1)},
		{name: "just before, listed as expired", when: all(after(7*time.Second-1), listedAsExpired), problems: waiting, then: expectNextPassIn(1)},
		{name: "at the floor", when: after(7 * time.Second), writes: renewal},
		{name: "at the floor, listed as expired", when: all(after(7*time.Second), listedAsExpired), writes: renewal},
	})
}

// expectNextPassIn leaves out the ticks by which the view tells its listings apart.
func expectNextPassIn(wait time.Duration) func(*fixture) {
	return func(f *fixture) {
		expect(f, "RunAgainAt", f.last.RunAgainAt.Truncate(time.Millisecond), f.now.Add(wait))
	}
}
