package setupkey

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

var Kind = plan.NewKind(plan.Descriptor[*v1alpha1.SetupKey]{
	Info:    plan.Info{Workers: 2, Marks: account.SetupKeys, LimitOrphan: limitOrphanedKey},
	Observe: observeKey,
	HasIDs:  func(key *v1alpha1.SetupKey) bool { return key.Status.SetupKeyID != "" },
	Uses: func(u *plan.Usage, key *v1alpha1.SetupKey) {
		u.AddGroups(key, slices.DeleteFunc(slices.Clone(key.Spec.AutoGroups), func(ref v1alpha1.GroupReference) bool { return ref.Name == netbird.AllGroup }))
		u.AddPeerNames(key.Spec.AllowExtraDNSLabels)
	},
	InheritsMarker: func(key *v1alpha1.SetupKey, row account.Marked) bool {
		return slices.Contains(inheritedKeyIDs(key.Status, row.Owner), row.ID)
	},
})

// keyPass keeps a key's Secret through one pass.
type keyPass struct {
	o      *plan.Observer
	key    *v1alpha1.SetupKey
	secret keySecret
}

func observeKey(o *plan.Observer, key *v1alpha1.SetupKey) plan.Steps {
	k := &keyPass{o: o, key: key}
	// These only take away, which must go on when the namespace's Secrets can no longer be read.
	if !plan.IsDeleting(key) && !o.Suspended {
		k.readSecret(o.Get)
	}
	return plan.Steps{Plan: k.plan, Confirm: k.confirm, BeforeWrite: k.beforeWrite, AfterWrite: k.afterWrite}
}

func (k *keyPass) plan(p *plan.Planner) { planKey(p, k.key, k.secret) }

func (k *keyPass) confirm() plan.Step {
	k.readSecret(k.o.GetLive)
	k.secret.Live = k.o.Unknown == nil
	return k.plan
}

func (k *keyPass) readSecret(get func(string, plan.Object) bool) {
	name, secret := names.SetupKeySecret(k.key.Name), &corev1.Secret{}
	if k.secret.Object = secret; !get(name, secret) {
		secret.ObjectMeta = metav1.ObjectMeta{Namespace: k.key.Namespace, Name: name}
	}
}

func (k *keyPass) saving(id string, plain []byte) plan.ChildChange {
	live := k.secret.Object
	return plan.ChildChange{Key: plan.ChildKey{Kind: plan.KindOf(live), Name: live.Name}, Live: live, Save: SecretWithKey(k.o.Settings, k.key, live, id, plain)}
}

func (k *keyPass) beforeWrite(change account.Change, _ []account.Change) plan.Effects {
	switch change.After.(type) {
	case account.NewSetupKey:
		// A quota or a terminating namespace would otherwise cost a key on every retry.
		trial := k.saving("trial", []byte("trial"))
		trial.DryRun = true
		return plan.Effects{Children: []plan.ChildChange{trial}}
	case account.SetupKey:
		// Before the write, whose reply may be lost.
		k.key.Status.GroupsChangedAt = &metav1.Time{Time: k.o.Now}
	}
	return plan.Effects{}
}

// afterWrite puts a new key in the Secret. NetBird shows its plain text only once.
func (k *keyPass) afterWrite(change account.Change, outcome account.Outcome, err error) plan.Effects {
	if _, issued := change.After.(account.NewSetupKey); !issued || err != nil {
		return plan.Effects{}
	}
	saving := k.saving(outcome.Row.Identity(), outcome.Secret)
	k.secret.Object = saving.Save.(*corev1.Secret)
	return plan.Effects{Children: []plan.ChildChange{saving}}
}

// limitOrphanedKey revokes a key that has lost its purpose. NetBird cannot undo that, but a SetupKey that comes back replaces it.
func limitOrphanedKey(o plan.Orphan) {
	key, found := o.Planner.View.SetupKeys().Get(o.ID)
	if !found || key.Revoked || key.State == netbird.KeyExpired {
		return
	}
	kept, refusedGroups := groupref.KeepPermitted(o.Planner, key.AutoGroups, plan.AsMember)
	refusedKey := cmp.Or(o.Gone, o.Planner.Allowed.CheckDNSLabels(key.AllowExtraDNSLabels))
	if refusal := cmp.Or(refusedKey, refusedGroups); refusal != nil {
		want := key.WithGroups(kept)
		want.Revoked = refusedKey != nil || len(kept) == 0
		o.Planner.Report(refusal)
		o.Planner.Write(account.Save(key, want))
	}
}
