package setupkey

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// checkSecretIsOurs also accepts a Secret that a restore has stripped of its owner, if it holds our key.
func (k *keyPlanner) checkSecretIsOurs(secret *corev1.Secret, held account.SetupKey) error {
	ours := secret.UID == "" || held.ID != "" || secret.Annotations[v1alpha1.SetupKeyIDAnnotation] != "" && plan.IsChildOf(secret, k.key)
	if metav1.GetControllerOfNoCopy(secret) != nil {
		ours = plan.IsChildOf(secret, k.key)
	}
	if ours {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonSecretConflict, "%s exists and is someone else's, so it is not overwritten", plan.Describe(secret)).
		WithFix("Delete it, or give this SetupKey another name").Retried()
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

// SecretWithKey returns a SetupKey's Secret as it should be.
func SecretWithKey(s *plan.Settings, key *v1alpha1.SetupKey, secret *corev1.Secret, id string, plain []byte) *corev1.Secret {
	next := s.ChildSecret(secret, key)
	metav1.SetMetaDataAnnotation(&next.ObjectMeta, v1alpha1.SetupKeyIDAnnotation, id)
	metav1.SetMetaDataAnnotation(&next.ObjectMeta, v1alpha1.SetupKeyDigestAnnotation, keyDigest(plain))
	next.Data = map[string][]byte{}
	maps.Copy(next.Data, secret.Data)
	next.Data[v1alpha1.SetupKeySecretKey] = plain
	return next
}

// secretUpdate returns the Secret with the key that it holds, or nil if it is as it should be.
func (k *keyPlanner) secretUpdate(id string) *corev1.Secret {
	next := SecretWithKey(k.p.Settings, k.key, k.secret.Object, id, k.secret.Object.Data[v1alpha1.SetupKeySecretKey])
	if equality.Semantic.DeepEqual(k.secret.Object, next) {
		return nil
	}
	return next
}
