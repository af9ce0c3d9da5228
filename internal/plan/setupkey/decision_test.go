package setupkey

import (
	"strings"
	"testing"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

func mustParseTerms(t *testing.T, spec v1alpha1.SetupKeySpec) keyTerms {
	t.Helper()
	terms, err := parseKeyTerms(spec)
	if err != nil {
		t.Fatal(err)
	}
	return terms
}

// Another digest would replace every key on an upgrade.
func TestTheDigestInAKeysMarkerStaysTheSame(t *testing.T) {
	terms := mustParseTerms(t, v1alpha1.SetupKeySpec{Name: "networkrouter-prod", Ephemeral: true})
	if want := "c579e0c43e1ae5c3"; terms.fixed != want {
		t.Errorf("digest = %s, want %s", terms.fixed, want)
	}
}

func TestKeyLifetimes(t *testing.T) {
	for text, want := range map[v1alpha1.Duration]time.Duration{"": 0, "0m": 0, "1.5h": 90 * time.Minute, "0.001m": time.Second} {
		if got := mustParseTerms(t, v1alpha1.SetupKeySpec{Duration: text}).lifetime; got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
	for _, text := range []v1alpha1.Duration{"876001h", "99999999999h"} {
		if _, err := parseKeyTerms(v1alpha1.SetupKeySpec{Duration: text}); err == nil || !strings.Contains(err.Error(), "spec.duration") {
			t.Errorf("%q gives %v, want an error that names the field", text, err)
		}
	}
}

func TestJudgingAKey(t *testing.T) {
	issued := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	terms := mustParseTerms(t, v1alpha1.SetupKeySpec{Name: "ci", Duration: "3h", Renewal: v1alpha1.RenewalAuto})
	takenOver := func(key *account.SetupKey) { key.Marker = account.Marker{} }
	for _, test := range []struct {
		name   string
		age    time.Duration
		change func(*account.SetupKey)
		status v1alpha1.SetupKeyStatus
		want   keyVerdict
	}{
		{name: "just short of two thirds", age: 2*time.Hour - time.Second, want: keepKey},
		{name: "at two thirds", age: 2 * time.Hour, want: renewKey},
		{name: "revoked", change: func(key *account.SetupKey) { key.Revoked = true }, want: replaceKey},
		{name: "expired", age: 4 * time.Hour, change: func(key *account.SetupKey) { key.State = netbird.KeyExpired }, want: replaceKey},
		{name: "made for other terms", change: func(key *account.SetupKey) { key.Marker.IssuedFor = "other" }, want: replaceKey},
		{name: "from a server whose clock is behind", change: func(key *account.SetupKey) { key.Expires = issued }, want: keepKey},
		{name: "taken over", age: time.Hour, change: takenOver, want: keepKey},
		{name: "taken over, at two thirds", age: 2 * time.Hour, change: takenOver, want: renewKey},
		{name: "taken over, and edited since", change: takenOver, status: v1alpha1.SetupKeyStatus{IssuedFor: "other"}, want: replaceKey},
	} {
		key := account.SetupKey{
			SetupKey: netbird.SetupKey{ID: "id", State: netbird.KeyValid, Expires: issued.Add(3 * time.Hour)},
			Marker:   account.Marker{Owner: account.NewOwner("c", "SetupKey", "ns", "ci"), IssuedFor: terms.fixed, IssuedAt: issued.Unix()},
		}
		if test.change != nil {
			test.change(&key)
		}
		if got := terms.judge(key, test.status, issued.Add(test.age)); got != test.want {
			t.Errorf("%s: verdict %d, want %d", test.name, got, test.want)
		}
	}
}
