package diff

import (
	"cmp"
	"math"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// keyChanges leave a key's groups to the memberships, and a router's or a proxy's own key to its pods.
func (c comparison) keyChanges() (changes []audit.Change) {
	pairs(c, func(key simulate.Key, was, now *v1alpha1.SetupKey) {
		if now == nil || c.after.origins[key] != key {
			return
		}
		add := func(effect audit.Effect, format string, parts ...any) {
			changes = append(changes, audit.Setting(effect, key, audit.Phrasef("%s %s", key, audit.Phrasef(format, parts...))))
		}
		if was == nil {
			add(audit.Widens, "may enrol %s, %s", machinesOf(now.Spec), termOf(now.Spec))
			return
		}
		old, next := was.Spec, now.Spec
		usage, term := cmp.Compare(usageOf(next), usageOf(old)), cmp.Or(plan.TrueFirst(isRenewed(old), isRenewed(next)), cmp.Compare(lifetimeOf(next), lifetimeOf(old)))
		effects := map[int]audit.Effect{1: audit.Widens, -1: audit.Restricts}
		if usage != 0 {
			add(effects[usage], "may enrol %s instead of %s", machinesOf(next), machinesOf(old))
		}
		if lifetimeOf(next) == never && lifetimeOf(old) != never {
			term = 1
		} else if lifetimeOf(old) == never && lifetimeOf(next) != never {
			term = -1
		}
		if term != 0 {
			add(effects[term], "enrols %s instead of %s", termOf(next), termOf(old))
		}
		if next.AllowExtraDNSLabels && !old.AllowExtraDNSLabels {
			add(audit.Widens, "now lets its machines choose their own DNS names")
		}
		if ends := old.UsageLimit > 0 || lifetimeOf(old) != never && !isRenewed(old); ends && usage <= 0 && term <= 0 && was.Status.SetupKeyID != now.Status.SetupKeyID {
			add(audit.Widens, "is replaced, so its count and its time begin again")
		}
	})
	return changes
}

const never = time.Duration(math.MaxInt64)

func usageOf(spec v1alpha1.SetupKeySpec) int32 { return cmp.Or(spec.UsageLimit, math.MaxInt32) }

func lifetimeOf(spec v1alpha1.SetupKeySpec) time.Duration {
	// One that is too long to read has a problem of its own.
	lifetime, _ := time.ParseDuration(string(spec.Duration))
	return cmp.Or(lifetime, never)
}

func isRenewed(spec v1alpha1.SetupKeySpec) bool {
	return spec.Renewal != v1alpha1.RenewalNever && lifetimeOf(spec) != never
}

func machinesOf(spec v1alpha1.SetupKeySpec) audit.Phrase {
	switch spec.UsageLimit {
	case 0:
		return audit.Phrasef("any number of machines")
	case 1:
		return audit.Phrasef("1 machine")
	default:
		return audit.Phrasef("%s machines", spec.UsageLimit)
	}
}

func termOf(spec v1alpha1.SetupKeySpec) audit.Phrase {
	switch {
	case lifetimeOf(spec) == never:
		return audit.Phrasef("with a key that never expires")
	case isRenewed(spec):
		return audit.Phrasef("with keys that last %s and are renewed", spec.Duration)
	default:
		return audit.Phrasef("for %s", spec.Duration)
	}
}

// profileChanges say which pods become peers, and in which groups.
func (c comparison) profileChanges() (changes []audit.Change) {
	pairs(c, func(key simulate.Key, was, now *v1alpha1.SidecarProfile) {
		if now == nil {
			return
		}
		puts := audit.Phrasef("%s puts %s of namespace %s in %s", key, selected("pod", now.Spec.PodSelector), key.Namespace, c.groupsOf(now))
		if was == nil || !equality.Semantic.DeepEqual(was.Spec.SetupKeyRef, now.Spec.SetupKeyRef) || !equality.Semantic.DeepEqual(was.Spec.SecretKeyRef, now.Spec.SecretKeyRef) {
			changes = append(changes, audit.Setting(audit.Widens, key, puts))
		} else if effect, changed := selectorEffect(was.Spec.PodSelector, now.Spec.PodSelector); changed {
			changes = append(changes, audit.Setting(effect, key, audit.Phrasef("%s, instead of %s", puts, selected("pod", was.Spec.PodSelector))))
		}
	})
	return changes
}

func (c comparison) groupsOf(profile *v1alpha1.SidecarProfile) audit.Phrase {
	ref := profile.Spec.SetupKeyRef
	if ref == nil {
		return audit.Phrasef("the groups of the key in Secret %s", profile.Spec.SecretKeyRef.Name)
	}
	key := objectOf[*v1alpha1.SetupKey](c.after, simulate.NewKey(v1alpha1.SetupKeyKind, profile.Namespace, ref.Name))
	if key == nil || key.Status.SetupKeyID == "" {
		return audit.Phrasef("the groups of SetupKey %s", ref.Name)
	}
	return audit.Names(append(plan.Sorted(plan.Each(key.Status.GroupIDs, c.Engine.Account.NameOf)), netbird.AllGroup))
}
