package reverseproxy

import (
	"crypto/sha256"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/peerset"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plan/workload"
)

// The annotations of the token's Secret. NetBird shows nothing of a token but its id.
const (
	tokenIDAnnotation     = "netbird.io/proxy-token-id"
	tokenDigestAnnotation = "netbird.io/proxy-token-sha256"
)

// SecretWithToken returns a ReverseProxy's Secret as it should be.
func SecretWithToken(s *plan.Settings, proxy *v1alpha1.ReverseProxy, secret *corev1.Secret, id string, plain []byte) *corev1.Secret {
	next := s.ChildSecret(secret, proxy)
	metav1.SetMetaDataAnnotation(&next.ObjectMeta, tokenIDAnnotation, id)
	metav1.SetMetaDataAnnotation(&next.ObjectMeta, tokenDigestAnnotation, tokenDigest(plain))
	if next.Data == nil {
		next.Data = map[string][]byte{}
	}
	next.Data[workload.ReverseProxyTokenKey] = plain
	return next
}

func tokenDigest(plain []byte) string { return fmt.Sprintf("%x", sha256.Sum256(plain)) }

// tokenIn returns the token that the Secret holds intact, or none. Only our own are candidates: the id in a Secret is its editor's word.
func tokenIn(secret *corev1.Secret, ours []account.ProxyToken) account.ProxyToken {
	i := slices.IndexFunc(ours, func(token account.ProxyToken) bool { return token.ID == secret.Annotations[tokenIDAnnotation] })
	if i < 0 || secret.Annotations[tokenDigestAnnotation] != tokenDigest(secret.Data[workload.ReverseProxyTokenKey]) {
		return account.ProxyToken{}
	}
	return ours[i]
}

// keepToken returns the id of the token in the Secret, or none while there is no valid one. It revokes each that is in no Secret.
func (r *proxyPlanner) keepToken() (id string) {
	if !r.p.View.IsKnown(account.ProxyTokens) {
		return ""
	}
	secret := r.seen.token
	held := tokenIn(secret, r.tokens)
	wanted := SecretWithToken(r.p.Settings, r.proxy, secret, held.ID, secret.Data[workload.ReverseProxyTokenKey])
	intact := held.ID != "" && equality.Semantic.DeepEqual(secret, wanted)
	if !r.seen.tokenIsLive && (len(r.tokens) != 1 || !intact || held.Marker.HasPreviousName()) {
		r.p.Result.NeedsLiveRead = true
		return ""
	}
	if err := r.checkSecretIsOurs(secret, held); err != nil {
		r.p.Report(err)
		return ""
	}
	r.revokeTokensBut(held.ID, r.tokenBeingRenamed(held))
	switch r.proxy.Status.TokenID = held.ID; {
	case held.ID != "" && !intact:
		r.p.Report(r.p.ChangeChild(secret.Name, plan.ChildChange{Live: secret, Save: wanted}))
	case (held.ID == "" || held.Marker.HasPreviousName()) && len(r.p.Result.Changes) == 0:
		// Only once the others are revoked, so that failing again and again cannot pile up valid tokens.
		r.p.Write(account.Change{After: account.ProxyTokenNamed(account.Marker{Owner: r.p.Owner, Part: "token"}.ShortName(r.domain))})
	}
	return held.ID
}

// tokenBeingRenamed returns the token with the cluster's previous name, until no pod uses it. NetBird cannot rename one.
func (r *proxyPlanner) tokenBeingRenamed(held account.ProxyToken) (id string) {
	deployment := r.seen.workload.Deployment
	if held.ID == "" || !plan.Exists(deployment) || deployment.Spec.Template.Annotations[workload.GroupsHashAnnotation] == held.ID && peerset.IsRolledOut(deployment) {
		return ""
	}
	if i := slices.IndexFunc(r.tokens, func(token account.ProxyToken) bool { return token.Marker.HasPreviousName() }); i >= 0 {
		return r.tokens[i].ID
	}
	return ""
}

// checkSecretIsOurs also accepts a Secret that a restore has stripped of its owner, if it holds our token.
func (r *proxyPlanner) checkSecretIsOurs(secret *corev1.Secret, held account.ProxyToken) error {
	if !plan.Exists(secret) || plan.IsChildOf(secret, r.proxy) && secret.Annotations[tokenIDAnnotation] != "" || metav1.IsControlledBy(secret, r.proxy) ||
		held.ID != "" && metav1.GetControllerOfNoCopy(secret) == nil {
		return nil
	}
	return problem.Stalled(v1alpha1.ReasonSecretConflict, "%s exists and is someone else's, so it is not overwritten", plan.Describe(secret)).
		WithFix("Delete it, or give this ReverseProxy another name").Retried()
}

func (r *proxyPlanner) revokeTokensBut(keep ...string) {
	for _, token := range r.tokens {
		if !slices.Contains(keep, token.ID) {
			r.p.Write(account.Delete(token))
		}
	}
}
