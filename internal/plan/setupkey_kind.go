package plan

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
)

// KeyKind describes SetupKey.
var KeyKind = NewKind(Descriptor[*v1alpha1.SetupKey]{
	Info:    Info{Workers: 2, Marks: account.SetupKeys, LimitOrphan: limitOrphanedKey},
	Observe: observeKey,
	HasIDs:  func(key *v1alpha1.SetupKey) bool { return key.Status.SetupKeyID != "" },
	Uses: func(u *usage, key *v1alpha1.SetupKey) {
		u.addGroups(key, slices.DeleteFunc(slices.Clone(key.Spec.AutoGroups), func(ref v1alpha1.GroupReference) bool { return ref.Name == netbird.AllGroup }))
		u.addPeerNames(key.Spec.AllowExtraDNSLabels)
	},
	InheritsMarker: func(key *v1alpha1.SetupKey, row account.Marked) bool {
		return slices.Contains(inheritedKeyIDs(key.Status, row.Owner), row.ID)
	},
})

// keyPass keeps a key's Secret through one pass.
type keyPass struct {
	o      *Observer
	key    *v1alpha1.SetupKey
	secret KeySecret
}

func observeKey(o *Observer, key *v1alpha1.SetupKey) Steps {
	k := &keyPass{o: o, key: key}
	// These only take away, which must go on when the namespace's Secrets can no longer be read.
	if !IsDeleting(key) && !o.Suspended {
		k.readSecret(o.Get)
	}
	return Steps{Plan: k.plan, Confirm: k.confirm, BeforeWrite: k.beforeWrite, AfterWrite: k.afterWrite}
}

func (k *keyPass) plan(p *planner) { planKey(p, k.key, k.secret) }

func (k *keyPass) confirm() Step {
	k.readSecret(k.o.GetLive)
	k.secret.Live = k.o.Unknown == nil
	return k.plan
}

func (k *keyPass) readSecret(get func(string, Object) bool) {
	name, secret := names.SetupKeySecret(k.key.Name), &corev1.Secret{}
	if k.secret.Object = secret; !get(name, secret) {
		secret.ObjectMeta = metav1.ObjectMeta{Namespace: k.key.Namespace, Name: name}
	}
}

func (k *keyPass) saving(id string, plain []byte) ChildChange {
	live := k.secret.Object
	return ChildChange{Key: ChildKey{Kind: KindOf(live), Name: live.Name}, Live: live, Save: k.o.Settings.SecretWithKey(k.key, live, id, plain)}
}

func (k *keyPass) beforeWrite(change account.Change, _ []account.Change) Effects {
	switch change.After.(type) {
	case account.NewSetupKey:
		// A quota or a terminating namespace would otherwise cost a key on every retry.
		trial := k.saving("trial", []byte("trial"))
		trial.DryRun = true
		return Effects{Children: []ChildChange{trial}}
	case account.SetupKey:
		// Before the write, whose reply may be lost.
		k.key.Status.GroupsChangedAt = &metav1.Time{Time: k.o.Now}
	}
	return Effects{}
}

// afterWrite puts a new key in the Secret. NetBird shows its plain text only once.
func (k *keyPass) afterWrite(change account.Change, outcome account.Outcome, err error) Effects {
	if _, issued := change.After.(account.NewSetupKey); !issued || err != nil {
		return Effects{}
	}
	saving := k.saving(outcome.Row.Identity(), outcome.Secret)
	k.secret.Object = saving.Save.(*corev1.Secret)
	return Effects{Children: []ChildChange{saving}}
}

// limitOrphanedKey revokes a key that has lost its purpose. NetBird cannot undo that, but a SetupKey that comes back replaces it.
func limitOrphanedKey(o Orphan) {
	key, found := o.p.view.SetupKeys().Get(o.id)
	if !found || key.Revoked || key.State == netbird.KeyExpired {
		return
	}
	kept, refusedGroups := o.p.keepPermitted(key.AutoGroups, asMember)
	refusedKey := cmp.Or(o.gone, o.p.allowed.checkDNSLabels(key.AllowExtraDNSLabels))
	if refusal := cmp.Or(refusedKey, refusedGroups); refusal != nil {
		want := key.WithGroups(kept)
		want.Revoked = refusedKey != nil || len(kept) == 0
		o.p.report(refusal)
		o.p.write(account.Save(key, want))
	}
}
