package controller

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/account"
	"github.com/netbird-operator/netbird-operator/internal/lifecycle"
	"github.com/netbird-operator/netbird-operator/internal/names"
)

// readSecret returns the Secret, blank but for its name if there is none.
func (k *keyPass) readSecret(ctx context.Context, reader client.Reader) (*corev1.Secret, error) {
	key := k.local(names.SetupKeySecret(k.key.Name))
	k.Watcher.Watch(lifecycle.ObjectTopic("Secret", key))
	secret := &corev1.Secret{}
	found, err := read(ctx, reader, key, secret)
	if !found {
		secret.ObjectMeta = metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}
	}
	return secret, err
}

// checkSecretIsOurs also accepts a Secret that a restore has stripped of its owner, if it holds our key.
func (k *keyPass) checkSecretIsOurs(secret *corev1.Secret, held account.SetupKey) error {
	ours := secret.UID == "" || held.ID != "" || secret.Annotations[v1alpha1.SetupKeyIDAnnotation] != "" && isChildOf(secret, k.key)
	if metav1.GetControllerOfNoCopy(secret) != nil {
		ours = isChildOf(secret, k.key)
	}
	if ours {
		return nil
	}
	return lifecycle.Stalled(v1alpha1.ReasonSecretConflict,
		"%s exists and is someone else's, so it is not overwritten. Delete it, or give this SetupKey another name", describe(secret)).Retried()
}

// keyIn returns the key that the Secret holds intact, or none. Only our own keys are candidates: the
// id in a Secret is its editor's word.
func keyIn(secret *corev1.Secret, ours []account.SetupKey, statusID string) account.SetupKey {
	// Keys are UUIDs. Of a taken-over one, only that and the first characters can be checked.
	const keyLength = 36
	plain := secret.Data[v1alpha1.SetupKeySecretKey]
	intact := len(plain) == keyLength && len(bytes.Trim(plain, "0123456789ABCDEFabcdef-")) == 0
	if recorded := secret.Annotations[v1alpha1.SetupKeyDigestAnnotation]; recorded != "" {
		intact = recorded == keyDigest(plain)
	}
	for _, id := range []string{secret.Annotations[v1alpha1.SetupKeyIDAnnotation], statusID} {
		if i := slices.IndexFunc(ours, func(key account.SetupKey) bool { return key.ID == id && key.Matches(plain) }); i >= 0 && intact {
			return ours[i]
		}
	}
	return account.SetupKey{}
}

func keyDigest(plain []byte) string {
	sum := sha256.Sum256(plain)
	return hex.EncodeToString(sum[:])
}

// withKey returns the Secret as it should be. Whatever else people have put on it stays.
func (k *keyPass) withKey(secret *corev1.Secret, id string, plain []byte) *corev1.Secret {
	next := secret.DeepCopy()
	for name, value := range k.childLabels() {
		metav1.SetMetaDataLabel(&next.ObjectMeta, name, value)
	}
	metav1.SetMetaDataAnnotation(&next.ObjectMeta, v1alpha1.SetupKeyIDAnnotation, id)
	metav1.SetMetaDataAnnotation(&next.ObjectMeta, v1alpha1.SetupKeyDigestAnnotation, keyDigest(plain))
	if !metav1.IsControlledBy(next, k.key) {
		next.OwnerReferences = append(
			slices.DeleteFunc(next.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Kind == v1alpha1.SetupKeyKind }),
			*metav1.NewControllerRef(k.key, v1alpha1.GroupVersion.WithKind(v1alpha1.SetupKeyKind)))
	}
	next.Data = map[string][]byte{}
	maps.Copy(next.Data, secret.Data)
	next.Data[v1alpha1.SetupKeySecretKey] = plain
	return next
}

func (k *keyPass) isUpToDate(secret *corev1.Secret, id string) bool {
	return equality.Semantic.DeepEqual(secret, k.withKey(secret, id, secret.Data[v1alpha1.SetupKeySecretKey]))
}

// saveSecret uses create and a versioned update, not apply: both fail if someone else got there first.
func (k *keyPass) saveSecret(ctx context.Context, c client.Client, secret *corev1.Secret) (err error) {
	if secret.UID == "" {
		err = c.Create(ctx, secret)
	} else {
		err = c.Update(ctx, secret)
	}
	if err != nil {
		return fmt.Errorf("saving %s: %w", describe(secret), err)
	}
	return nil
}
