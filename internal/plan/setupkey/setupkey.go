// Package setupkey plans a SetupKey and its Secret.
package setupkey

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/groupref"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

type keySecret struct {
	// Object is blank but for its name if there is none.
	Object *corev1.Secret
	// Live says that it was read from the API server. The cache is trusted only to say that all is
	// well: it may lag behind our own write, and it lacks a Secret without our label.
	Live bool
}

func planKey(p *plan.Planner, key *v1alpha1.SetupKey, secret keySecret) {
	k := &keyPlanner{p: p, key: key, secret: secret}
	k.observe()
	p.Remembered = &key.Status.Groups
	p.InUse = func() (recorded, written []string) { return key.Status.GroupIDs, k.groupsInNetBird() }
	switch {
	case !p.View.IsKnown(account.SetupKeys):
	case plan.IsDeleting(key):
		k.deleteKeysBut()
	case p.Input.Suspended:
		k.enforce()
	default:
		k.reconcile()
		if !k.isOfPeerSet() {
			accountwarning.AllToAll(p, "this key's peers")
		}
	}
}

type keyPlanner struct {
	p      *plan.Planner
	key    *v1alpha1.SetupKey
	secret keySecret
	// own are the keys with our marker, and taken-over ones, which only status links to us.
	own []account.SetupKey
}

func (k *keyPlanner) observe() {
	keys := k.p.View.SetupKeys()
	k.own = keys.Find(account.OwnedBy(k.p.Owner))
	for _, id := range plan.Sorted([]string{k.key.Status.SetupKeyID, k.key.Status.PreviousSetupKeyID}) {
		if key, found := keys.Get(id); found && key.Marker.IsZero() {
			k.own = append(k.own, key)
		}
	}
	k.inheritKeys()
}

func (k *keyPlanner) reconcile() {
	if known, _ := k.p.View.SetupKeys().Get(k.key.Status.SetupKeyID); known.ID != "" && !k.owns(known.ID) {
		k.p.ReportIfViewCurrent(plan.OwnedByAnother("setup key", known.ID, known.Marker.Owner))
		return
	}
	// Groups come first: a removed one is withdrawn whatever else is wrong.
	groups, unresolved := k.resolveGroups()
	ungranted := k.checkEnrolment()
	if ungranted != nil {
		groups = k.groupsInForce(groups)
	}
	k.setGroups(groups)
	terms, err := parseKeyTerms(k.key.Spec)
	if err != nil {
		k.p.Report(err)
		return
	}
	if ended := k.checkEnded(terms); ended != nil {
		k.p.Report(ended)
		k.deleteKeysBut(k.key.Status.SetupKeyID)
		return
	}
	k.p.ReportIfViewCurrent(unresolved)
	refusal := errors.Join(k.p.Allowed.CheckDNSLabels(terms.AllowExtraDNSLabels), ungranted)
	// After a rebuild the Secret is gone, and machines outside the cluster may still use the key, which could not be replaced.
	if k.p.Report(refusal); ungranted != nil && k.key.Status.SetupKeyID == "" && !plan.Exists(k.secret.Object) {
		return
	}
	k.keepCurrent(terms, groups, unresolved == nil && refusal == nil)
}

// keepCurrent keeps, renews or replaces the key in the Secret, and retires the others.
func (k *keyPlanner) keepCurrent(terms keyTerms, groups []string, mayIssue bool) {
	held := keyIn(k.secret.Object, k.own, k.key.Status.SetupKeyID)
	verdict, update := terms.judge(held, k.key.Status, k.p.Input.Now), k.secretUpdate(held.ID)
	if !k.secret.Live && (len(k.own) != 1 || verdict != keepKey || update != nil) {
		k.p.Result.NeedsLiveRead = true
		return
	}
	if err := k.checkSecretIsOurs(k.secret.Object, held); err != nil {
		k.p.Report(err)
		return
	}
	if verdict != replaceKey {
		k.record(terms, held, groups)
	}
	k.retireOthers(terms, held)
	switch {
	case verdict == keepKey && update != nil:
		k.p.Report(k.p.ChangeChild(update.Name, plan.ChildChange{Live: k.secret.Object, Save: update}))
	case verdict == keepKey && hasExpired(held, k.p.Input.Now):
		k.p.Report(problem.Progressing(v1alpha1.ReasonKeyExpired, "the key has expired, and a key is renewed only once it is %s old", minKeyAge).
			WithFix("Set a longer duration"))
	case verdict != keepKey && mayIssue && len(k.p.Result.Changes) == 0:
		// Only once the others are retired, so that failing again and again cannot pile up valid keys.
		k.issue(terms, groups, held, verdict)
	}
}

// checkEnded goes by the keys and not by the Secret, so that deleting the Secret does not bring an ended key back.
func (k *keyPlanner) checkEnded(terms keyTerms) error {
	status := &k.key.Status
	var newest account.SetupKey
	for _, key := range k.own {
		if newest.ID == "" || keyGeneration(key) > keyGeneration(newest) || keyGeneration(key) == keyGeneration(newest) && key.ID == status.SetupKeyID {
			newest = key
		}
	}
	switch {
	case newest.ID != "" && terms.fits(newest, *status) && terms.ending(newest, k.p.Input.Now) != "":
		status.SetupKeyID, status.IssuedFor, status.Ended = newest.ID, terms.fixed, terms.ending(newest, k.p.Input.Now)
	case newest.ID != "", status.IssuedFor != terms.fixed, status.Ended == v1alpha1.KeyExpired && terms.Renewal != v1alpha1.RenewalNever:
		status.Ended = ""
	}
	if status.Ended == "" {
		return nil
	}
	status.RenewsAt = nil
	if status.Ended == v1alpha1.KeyUsedUp {
		return problem.Stalled(v1alpha1.ReasonKeyUsedUp, "the key has reached its usageLimit of %d", terms.UsageLimit).WithFix("Change usageLimit or name to get a new key")
	}
	return problem.Stalled(v1alpha1.ReasonKeyExpired, "the key has expired, and renewal is Never").WithFix("Change renewal, duration or name to get a new key")
}

// keyGeneration is the number that begins the marker's part. Stored keys can have a word after it.
func keyGeneration(key account.SetupKey) int {
	number, _, _ := strings.Cut(key.Marker.Part, "-")
	generation, _ := strconv.Atoi(number)
	return generation
}

func (k *keyPlanner) issue(terms keyTerms, groups []string, old account.SetupKey, verdict keyVerdict) {
	if err := plan.CheckNameSize(terms.Name); err != nil {
		k.p.Report(err)
		return
	}
	marker := account.Marker{Owner: k.p.Owner, Part: strconv.Itoa(keyGeneration(old) + 1), IssuedFor: terms.fixed}
	if terms.lifetime > 0 {
		marker.IssuedAt = k.p.Input.Now.Round(time.Second).Unix()
	}
	if verdict == renewKey {
		marker.Renews = old.ID
	}
	k.p.Write(account.Change{After: account.NewSetupKey{SetupKeyRequest: netbird.SetupKeyRequest{
		Name:                marker.After(terms.Name),
		ExpiresIn:           int64(terms.lifetime / time.Second),
		AutoGroups:          groups,
		UsageLimit:          int(terms.UsageLimit),
		Ephemeral:           terms.Ephemeral,
		AllowExtraDNSLabels: terms.AllowExtraDNSLabels,
	}}})
}

// retireOthers deletes every key but the current one and, during the overlap, the one that it renewed.
func (k *keyPlanner) retireOthers(terms keyTerms, current account.SetupKey) {
	var overlapping string
	if old, found := k.p.View.SetupKeys().Get(current.Marker.Renews); found && !old.Revoked {
		if until := terms.issuedAt(current).Add(terms.overlap); terms.overlap > 0 && k.p.Input.Now.Before(until) {
			overlapping, k.p.Result.RevokeAt = old.ID, until
		}
	}
	if deleting := k.deleteKeysBut(current.ID, overlapping); deleting {
		return
	}
	status := &k.key.Status
	status.PreviousSetupKeyID = overlapping
	if current.ID == "" {
		status.SetupKeyID, status.ExpiresAt, status.RenewsAt = "", nil, nil
		// Until the next key is made, nothing else says which of several groups with one name is in use.
		status.GroupIDs = groupref.WithNamesakes(k.p, status.GroupIDs)
	}
}

func (k *keyPlanner) deleteKeysBut(keep ...string) (deleting bool) {
	for _, key := range k.own {
		if !slices.Contains(keep, key.ID) {
			// Its groups need no update any more.
			k.p.Result.Changes = slices.DeleteFunc(k.p.Result.Changes, func(change account.Change) bool { return change.ID() == key.ID })
			k.p.Write(account.Delete(key))
			deleting = true
		}
	}
	return deleting
}

func (k *keyPlanner) record(terms keyTerms, current account.SetupKey, groups []string) {
	status := &k.key.Status
	// A taken-over key has no marker, so status must not forget it before it is deleted.
	if previous, found := k.p.View.SetupKeys().Get(status.PreviousSetupKeyID); status.SetupKeyID != current.ID && (!found || !previous.Marker.IsZero()) {
		status.PreviousSetupKeyID = status.SetupKeyID
	}
	status.SetupKeyID, status.SecretName, status.IssuedFor = current.ID, k.secret.Object.Name, terms.fixed
	k.recordGroups(current, groups)
	status.ExpiresAt, status.RenewsAt = k.deadline(current.Expires), k.deadline(terms.renewsAt(current))
	k.p.Succeed(v1alpha1.ReasonReconciled, "the key is in Secret %s", k.secret.Object.Name)
}

// deadline schedules a pass for a time that is still to come, and returns it for status.
func (k *keyPlanner) deadline(at time.Time) *metav1.Time {
	if at.IsZero() {
		return nil
	}
	if at.After(k.p.Input.Now) {
		k.p.RunAgainAt(at)
	}
	return &metav1.Time{Time: at}
}
