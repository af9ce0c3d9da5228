package setupkey

import (
	"fmt"
	"time"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

// NetBird's expiry overflows a little below three centuries, and is known to take one.
const longestKeyLifetime = 100 * 365 * 24 * time.Hour

// minKeyAge is how long a key stays before it is renewed, so that a short duration cannot use up the rate limit.
const minKeyAge = 7 * time.Second

type keyTerms struct {
	v1alpha1.SetupKeySpec
	lifetime, overlap time.Duration
	// fixed is a digest of the fields that NetBird cannot update.
	fixed string
}

func parseKeyTerms(spec v1alpha1.SetupKeySpec) (keyTerms, error) {
	terms := keyTerms{SetupKeySpec: spec}
	var err error
	if terms.lifetime, err = parseDuration(spec.Duration); err != nil {
		return terms, plan.Invalid("spec.duration", err)
	}
	if terms.overlap, err = parseDuration(spec.RenewalOverlap); err != nil {
		return terms, plan.Invalid("spec.renewalOverlap", err)
	}
	// Rounded up: zero seconds would be a key that never expires.
	terms.lifetime = (terms.lifetime + time.Second - 1).Truncate(time.Second)
	// The digest is stored in markers, so its input must not change.
	terms.fixed = digest.Of(fmt.Sprintf("%q %t %t %d %d", spec.Name, spec.Ephemeral, spec.AllowExtraDNSLabels, terms.lifetime/time.Second, spec.UsageLimit))
	return terms, nil
}

func parseDuration(text v1alpha1.Duration) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	duration, err := time.ParseDuration(string(text))
	if err != nil || duration > longestKeyLifetime {
		return 0, fmt.Errorf("%s is longer than 100 years", text)
	}
	return duration, nil
}

// fits says whether a key was made for these terms. A taken-over key has no marker to say so, but
// status does from the first pass on.
func (t keyTerms) fits(key account.SetupKey, status v1alpha1.SetupKeyStatus) bool {
	switch {
	case !key.Marker.IsZero():
		return key.Marker.IssuedFor == t.fixed
	case status.IssuedFor != "":
		return status.IssuedFor == t.fixed
	default:
		return key.Ephemeral == t.Ephemeral && key.AllowExtraDNSLabels == t.AllowExtraDNSLabels &&
			key.UsageLimit == int(t.UsageLimit) && key.Expires.IsZero() == (t.lifetime == 0)
	}
}

// issuedAt is by the operator's clock, so a server whose clock is far off cannot make it renew in a loop.
func (t keyTerms) issuedAt(key account.SetupKey) time.Time {
	if key.Marker.IssuedAt != 0 {
		return time.Unix(key.Marker.IssuedAt, 0)
	}
	return key.Expires.Add(-t.lifetime)
}

// renewsAt is zero for a key that is not renewed.
func (t keyTerms) renewsAt(key account.SetupKey) time.Time {
	if t.lifetime == 0 || t.Renewal == v1alpha1.RenewalNever {
		return time.Time{}
	}
	return t.issuedAt(key).Add(max(t.lifetime/3*2, minKeyAge))
}

// ending says whether a key has ended for good. One that has is not replaced, or its limit would be none.
func (t keyTerms) ending(key account.SetupKey, now time.Time) v1alpha1.KeyEnding {
	switch {
	case key.UsageLimit > 0 && key.UsedTimes >= key.UsageLimit:
		return v1alpha1.KeyUsedUp
	case t.Renewal == v1alpha1.RenewalNever && hasExpired(key, now):
		return v1alpha1.KeyExpired
	default:
		return ""
	}
}

func hasExpired(key account.SetupKey, now time.Time) bool {
	return key.State == netbird.KeyExpired || (!key.Expires.IsZero() && !now.Before(key.Expires))
}

type keyVerdict int

const (
	keepKey keyVerdict = iota
	// replaceKey makes a new key and deletes the old one at once.
	replaceKey
	// renewKey makes a new key and keeps the old one for the overlap.
	renewKey
)

// judge runs the checks on the key that the Secret holds, in order.
func (t keyTerms) judge(key account.SetupKey, status v1alpha1.SetupKeyStatus, now time.Time) keyVerdict {
	renewsAt := t.renewsAt(key)
	switch {
	case key.ID == "", !t.fits(key, status), key.Revoked:
		return replaceKey
	case key.State == netbird.KeyExpired && (key.Marker.IssuedAt == 0 || now.Sub(t.issuedAt(key)) >= minKeyAge):
		return replaceKey
	case !renewsAt.IsZero() && !now.Before(renewsAt):
		return renewKey
	default:
		return keepKey
	}
}
