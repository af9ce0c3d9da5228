package controller

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func (o *operator) setupKeyKind() lifecycle.Kind[*v1alpha1.SetupKey] {
	with := func(run func(*keyPass, context.Context) error) lifecycle.Step[*v1alpha1.SetupKey] {
		return step(o, func(ctx context.Context, p *pass, key *v1alpha1.SetupKey) (err error) {
			k := &keyPass{key: key}
			if k.groupResolver, err = p.newGroupResolver(ctx); err != nil {
				return err
			}
			if k.keys, err = p.netbird.SetupKeys(ctx); err != nil {
				return err
			}
			return run(k, ctx)
		})
	}
	return lifecycle.Kind[*v1alpha1.SetupKey]{
		Name: v1alpha1.SetupKeyKind, New: func() *v1alpha1.SetupKey { return &v1alpha1.SetupKey{} },
		Workers:   2,
		Reconcile: with((*keyPass).reconcile),
		Enforce:   with((*keyPass).enforce),
		Finalize:  with(func(k *keyPass, ctx context.Context) error { return k.deleteKeysBut(ctx) }),
	}
}

type keyPass struct {
	*groupResolver
	key  *v1alpha1.SetupKey
	keys account.View[account.SetupKey]
}

func (k *keyPass) reconcile(ctx context.Context) error {
	if known, _ := k.keys.Get(k.key.Status.SetupKeyID); !known.Marker.IsZero() && known.Marker.Owner != k.owner {
		return ownedByAnother("setup key", known.ID, known.Marker.Owner)
	}
	groups, unresolved, err := k.resolveGroups(ctx)
	if err != nil {
		return err
	}
	// Groups come first: a removed one is withdrawn whatever else is wrong.
	if err := k.setGroups(ctx, groups); err != nil {
		return err
	}
	terms, err := parseKeyTerms(k.key.Spec)
	if err != nil {
		return err
	}
	if ended := k.checkEnded(terms); ended != nil {
		return errors.Join(ended, k.deleteKeysBut(ctx, k.key.Status.SetupKeyID))
	}

	secret, held, err := k.observe(ctx, terms)
	if err != nil {
		return err
	}
	verdict := terms.judge(held, k.key.Status, k.StartedAt)
	if verdict != replaceKey {
		k.record(terms, secret, held)
	}
	// Before a new key is made, so that failing again and again cannot pile up valid keys.
	if err := k.retireOthers(ctx, terms, held); err != nil {
		return err
	}
	switch {
	case verdict == keepKey && !k.isUpToDate(secret, held.ID):
		return errors.Join(unresolved, k.saveSecret(ctx, k.client, k.withKey(secret, held.ID, secret.Data[v1alpha1.SetupKeySecretKey])))
	case verdict == keepKey, unresolved != nil:
		return unresolved
	}
	issued, err := k.issue(ctx, terms, secret, groups, held, verdict)
	if err != nil {
		return err
	}
	k.record(terms, secret, issued)
	return k.retireOthers(ctx, terms, issued)
}

// ownKeys returns the keys with our marker, and taken-over ones, which only status links to us.
func (k *keyPass) ownKeys() []account.SetupKey {
	keys := k.keys.Find(account.OwnedBy(k.owner))
	for _, id := range sorted([]string{k.key.Status.SetupKeyID, k.key.Status.PreviousSetupKeyID}) {
		if key, found := k.keys.Get(id); found && key.Marker.IsZero() {
			keys = append(keys, key)
		}
	}
	return keys
}

// checkEnded goes by the keys and not by the Secret, so that deleting the Secret does not bring an ended key back.
func (k *keyPass) checkEnded(terms keyTerms) error {
	status := &k.key.Status
	var newest account.SetupKey
	for _, key := range k.ownKeys() {
		if newest.ID == "" || keyGeneration(key) > keyGeneration(newest) || keyGeneration(key) == keyGeneration(newest) && key.ID == status.SetupKeyID {
			newest = key
		}
	}
	switch {
	case newest.ID != "" && terms.fits(newest, *status) && terms.ending(newest, k.StartedAt) != "":
		status.SetupKeyID, status.IssuedFor, status.Ended = newest.ID, terms.fixed, terms.ending(newest, k.StartedAt)
	case newest.ID != "", status.IssuedFor != terms.fixed, status.Ended == v1alpha1.KeyExpired && terms.Renewal != v1alpha1.RenewalNever:
		status.Ended = ""
	}
	if status.Ended == "" {
		return nil
	}
	status.RenewsAt = nil
	if status.Ended == v1alpha1.KeyUsedUp {
		return lifecycle.Stalled(v1alpha1.ReasonKeyUsedUp, "the key has reached its usageLimit of %d. Change usageLimit or name to get a new key", terms.UsageLimit)
	}
	return lifecycle.Stalled(v1alpha1.ReasonKeyExpired, "the key has expired, and renewal is Never. Change renewal, duration or name to get a new key")
}

func keyGeneration(key account.SetupKey) int {
	generation, _ := strconv.Atoi(key.Marker.Part)
	return generation
}

// observe returns the Secret and the key in it. The cache is trusted only to say that all is well:
// it may lag behind our own write, and it lacks a Secret without our label.
func (k *keyPass) observe(ctx context.Context, terms keyTerms) (*corev1.Secret, account.SetupKey, error) {
	ours, status := k.ownKeys(), k.key.Status
	secret, err := k.readSecret(ctx, k.client)
	held := keyIn(secret, ours, status.SetupKeyID)
	if err == nil && (len(ours) != 1 || terms.judge(held, status, k.StartedAt) != keepKey || !k.isUpToDate(secret, held.ID)) {
		secret, err = k.readSecret(ctx, k.live)
		held = keyIn(secret, ours, status.SetupKeyID)
	}
	if err == nil {
		err = k.checkSecretIsOurs(secret, held)
	}
	return secret, held, err
}

func (k *keyPass) issue(ctx context.Context, terms keyTerms, secret *corev1.Secret, groups []string, old account.SetupKey, verdict keyVerdict) (account.SetupKey, error) {
	// A quota or a terminating namespace would otherwise cost a key on every retry.
	if err := k.saveSecret(ctx, client.NewDryRunClient(k.client), k.withKey(secret, "trial", []byte("trial"))); err != nil {
		return account.SetupKey{}, err
	}
	marker := account.Marker{Owner: k.owner, Part: strconv.Itoa(keyGeneration(old) + 1), IssuedFor: terms.fixed}
	if terms.lifetime > 0 {
		marker.IssuedAt = time.Now().Round(time.Second).Unix()
	}
	if verdict == renewKey {
		marker.Renews = old.ID
	}
	issued, plain, err := k.netbird.CreateSetupKey(ctx, netbird.SetupKeyRequest{
		Name:                marker.After(terms.Name),
		ExpiresIn:           int64(terms.lifetime / time.Second),
		AutoGroups:          groups,
		UsageLimit:          int(terms.UsageLimit),
		Ephemeral:           terms.Ephemeral,
		AllowExtraDNSLabels: terms.AllowExtraDNSLabels,
	})
	if err != nil {
		return issued, err
	}
	return issued, k.saveSecret(ctx, k.client, k.withKey(secret, issued.ID, plain))
}

// retireOthers deletes every key but the current one and, during the overlap, the one that it renewed.
func (k *keyPass) retireOthers(ctx context.Context, terms keyTerms, current account.SetupKey) error {
	keep := []string{current.ID}
	if old, found := k.keys.Get(current.Marker.Renews); found && !old.Revoked {
		if until := terms.issuedAt(current).Add(terms.overlap); terms.overlap > 0 && time.Now().Before(until) {
			keep = append(keep, old.ID)
			k.RunAgainAt(until)
		}
	}
	if err := k.deleteKeysBut(ctx, keep...); err != nil {
		return err
	}
	status := &k.key.Status
	status.PreviousSetupKeyID = ""
	if len(keep) > 1 {
		status.PreviousSetupKeyID = keep[1]
	}
	if current.ID == "" {
		status.SetupKeyID, status.GroupIDs, status.ExpiresAt, status.RenewsAt = "", nil, nil, nil
	}
	return nil
}

func (k *keyPass) deleteKeysBut(ctx context.Context, keep ...string) error {
	for _, key := range k.ownKeys() {
		if !slices.Contains(keep, key.ID) {
			if err := k.netbird.DeleteSetupKey(ctx, key); err != nil {
				return err
			}
		}
	}
	return nil
}

func (k *keyPass) record(terms keyTerms, secret *corev1.Secret, current account.SetupKey) {
	status := &k.key.Status
	// A taken-over key has no marker, so status must not forget it before it is deleted.
	if previous, found := k.keys.Get(status.PreviousSetupKeyID); status.SetupKeyID != current.ID && (!found || !previous.Marker.IsZero()) {
		status.PreviousSetupKeyID = status.SetupKeyID
	}
	status.SetupKeyID, status.SecretName, status.IssuedFor = current.ID, secret.Name, terms.fixed
	status.GroupIDs = sorted(current.AutoGroups)
	status.ExpiresAt, status.RenewsAt = k.deadline(current.Expires), k.deadline(terms.renewsAt(current))
	k.Succeed(v1alpha1.ReasonReconciled, "the key is in Secret %s", secret.Name)
}

// deadline schedules a pass for a time that is still to come, and returns it for status.
func (k *keyPass) deadline(at time.Time) *metav1.Time {
	if at.IsZero() {
		return nil
	}
	if at.After(k.StartedAt) {
		k.RunAgainAt(at)
	}
	return &metav1.Time{Time: at}
}
