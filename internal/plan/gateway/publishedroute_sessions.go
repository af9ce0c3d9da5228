package gateway

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/accountwarning"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

const (
	// sessionLifetime is that of the reverse proxy's cookie. Only a new service, which has a new signing key, ends one sooner.
	sessionLifetime = 24 * time.Hour
	// replacementPause bounds how often a route's visitors are signed out, and the requests that this takes.
	replacementPause = 30 * time.Second
	// failuresUntilReplaced is for an update that fails without being refused.
	failuresUntilReplaced = 5
	personDigestSize      = 4
)

// entryLostAt compares a service with what status last said of it, and records who may sign in now.
func (s *publisher) entryLostAt(service account.ProxyService) *metav1.Time {
	var last v1alpha1.PublishedService
	if i := slices.IndexFunc(s.published.Status.Services, func(entry v1alpha1.PublishedService) bool { return entry.ID == service.ID }); i >= 0 {
		last = s.published.Status.Services[i]
	}
	before, recorded := visitorsOf(s.published.Status.Visitors, last.GroupIDs)
	hadLogin := last.Access == v1alpha1.RouteAccessSSO || last.Access == v1alpha1.RouteAccessUnchanged && recorded
	lost := hadLogin && service.Settings.Private
	if groups := service.Groups(); service.Settings.Auth.SSO.Enabled && !service.Settings.Private {
		narrower := len(groups) > 0 && (len(last.GroupIDs) == 0 || !netbird.IDs(last.GroupIDs).Within(groups))
		now := s.recordVisitors(groups, before)
		lost = hadLogin && (narrower || !includesPeople(now.People, before.People))
	}
	switch {
	case service.IsOpen(), isBackup(service):
		return nil
	case lost:
		return &metav1.Time{Time: s.p.Input.Now}
	case last.EntryLostAt != nil && s.p.Input.Now.Sub(last.EntryLostAt.Time) < sessionLifetime:
		return last.EntryLostAt
	default:
		return nil
	}
}

func visitorsOf(all []v1alpha1.RouteVisitors, groups netbird.IDs) (visitors v1alpha1.RouteVisitors, found bool) {
	if i := slices.IndexFunc(all, func(each v1alpha1.RouteVisitors) bool { return groups.Equal(each.GroupIDs) }); i >= 0 {
		return all[i], true
	}
	return visitors, false
}

// recordVisitors keeps the last people while the users have never been listed.
func (s *publisher) recordVisitors(groups netbird.IDs, last v1alpha1.RouteVisitors) v1alpha1.RouteVisitors {
	if visitors, found := visitorsOf(s.visitors, groups); found {
		return visitors
	}
	// While the groups fail, the poller lists nothing else, so the plan has to ask.
	view, visitors := s.p.View.Part("users"), v1alpha1.RouteVisitors{GroupIDs: groups, People: last.People}
	if !s.p.View.Fails(account.Groups) {
		view = accountwarning.ListedAside(s.p, account.Users)
	}
	if view.Fails(account.Users) && s.p.View.IsComplete() {
		s.p.Warn(v1alpha1.ReasonSessionsKept, "NetBird's users cannot be listed, so a person who is blocked, deleted or taken out of a group stays signed in meanwhile")
	}
	if view.IsKnown(account.Users) {
		var people [][]byte
		for _, user := range view.Users().All() {
			if !user.IsService && !user.Blocked && !user.PendingApproval && (len(groups) == 0 || len(groups.Common(user.AutoGroups)) > 0) {
				sum := sha256.Sum256([]byte(user.ID))
				people = append(people, sum[:personDigestSize])
			}
		}
		slices.SortFunc(people, bytes.Compare)
		visitors.People = slices.Concat(people...)
	}
	s.visitors = append(s.visitors, visitors)
	return visitors
}

// includesPeople compares two sorted lists of digests.
func includesPeople(people, others []byte) bool {
	for person := range slices.Chunk(people, personDigestSize) {
		others = bytes.TrimPrefix(others, person)
	}
	return len(others) == 0
}

// endSessions begins to make a service anew, once it has stopped letting in those who lost entry.
func (s *publisher) endSessions(service account.ProxyService, lostAt time.Time) {
	hostname := service.Settings.Domain
	if service.Settings.Auth.HasSecret() {
		s.p.Warn(v1alpha1.ReasonSessionsKept, "someone who has lost entry to %s can stay signed in for 24 hours. "+
			"Only making the service anew ends sessions, and its password, PIN or header from the dashboard would be lost with that", hostname).
			WithFix("To end them now, remove that secret in the dashboard, and set it again afterwards")
		s.p.RunAgainAt(lostAt.Add(sessionLifetime))
		return
	}
	s.p.Report(problem.Progressing(v1alpha1.ReasonEndingSessions, "someone has lost entry to %s, and its sessions are still to be ended", hostname))
	due := ptr.Deref(s.published.Status.SessionsEndedAt, metav1.Time{}).Add(replacementPause)
	switch {
	case s.hasBackup(service), slices.ContainsFunc(s.p.Result.Changes, func(change account.Change) bool { return change.ID() == service.ID && change.Revokes() }):
	case s.p.Input.Now.Before(due) && len(s.backups) == 0:
		s.p.Result.RevokeAt = due
	case s.p.View.IsCurrent(account.ProxyServices):
		s.p.Write(s.backUp(service, service.Settings))
	}
}

// isBackup recognises the disabled copy that keeps a service's settings while it is made anew. NetBird has one service for
// a domain, so the old one must go before the new one can come, and a crash in between would lose what the dashboard set.
func isBackup(service account.ProxyService) bool { return service.Marker.Renews != "" }

func (s *publisher) hasBackup(service account.ProxyService) bool {
	return slices.ContainsFunc(s.backups, func(backup account.ProxyService) bool { return backup.Marker.Renews == service.ID })
}

func (s *publisher) backUp(service account.ProxyService, settings netbird.ProxyServiceSettings) account.Change {
	marker := account.Marker{Owner: s.p.Owner, Part: cmp.Or(service.Marker.Part, managedPart), Renews: service.ID, SkipsTLSVerify: service.Marker.SkipsTLSVerify}
	// Nobody else can guess the name, and so take it first.
	settings.Domain, settings.Enabled = "old-"+digest.Of(service.ID)[:8]+"."+s.hostnameOf(service), false
	settings.Name = marker.ShortName(settings.Domain)
	change := account.Change{After: account.ProxyService{}.With(settings), Replaces: true}
	if !s.p.WroteInThisPass() {
		change.Basis = service
	}
	return change
}

// setBackupsAside leaves a backup among the route's own services only while it is all that is left of its hostname.
func (s *publisher) setBackupsAside() {
	all := s.own
	s.own = nil
	for _, service := range all {
		if isBackup(service) && slices.ContainsFunc(all, func(other account.ProxyService) bool {
			return !isBackup(other) && s.hostnameOf(other) == s.hostnameOf(service)
		}) {
			s.backups = append(s.backups, service)
		} else {
			s.own = append(s.own, service)
		}
	}
}

// finishReplacing deletes a service that has been backed up, and a backup that has been restored or is not needed any more.
func (s *publisher) finishReplacing(published []account.ProxyService) {
	for _, backup := range s.backups {
		if i := slices.IndexFunc(published, func(service account.ProxyService) bool { return service.ID == backup.Marker.Renews }); i >= 0 {
			s.p.Result.Changes = slices.DeleteFunc(s.p.Result.Changes, func(change account.Change) bool { return change.ID() == published[i].ID })
			s.p.Write(account.Change{Before: published[i], Replaces: true})
		} else {
			s.p.Write(account.Change{Before: backup, Replaces: true})
		}
	}
}

// restore makes the new service from a backup. Where nothing may be granted, it gives no more than the old one did.
func (s *publisher) restore(backup account.ProxyService, wanted netbird.ProxyServiceSettings) {
	s.published.Status.SessionsEndedAt = &metav1.Time{Time: s.p.Input.Now.Truncate(time.Second)}
	s.p.Report(problem.Progressing(v1alpha1.ReasonEndingSessions, "the sessions of %s have ended, and its new service is still to be made", wanted.Domain))
	if !s.p.View.IsCurrent(account.ProxyServices) {
		return
	}
	if s.p.MayOnlyRevoke() {
		former := backup.Settings
		former.Name, former.Domain, former.Enabled = wanted.Name, wanted.Domain, true
		narrowed, _ := account.Save(backup.With(former), backup.With(wanted)).Narrowed()
		wanted = narrowed.After.(account.ProxyService).Settings
	}
	s.p.Write(account.Change{After: account.ProxyService{}.With(wanted), Replaces: true})
}

// replaceIfRefused keeps a NetBird that refuses every update of a service from leaving in those who have lost entry.
func (s *publisher) replaceIfRefused(update account.Change) {
	narrowed, revokes := update.Narrowed()
	failure := s.p.FailureOf(narrowed)
	// In an outage every write fails, and the listings with them. A deletion that then came first would lose settings for nothing.
	if !revokes || !isHopeless(failure) || !s.p.View.IsCurrent(account.ProxyServices) {
		return
	}
	service, settings := update.Before.(account.ProxyService), narrowed.After.(account.ProxyService).Settings
	if s.hasBackup(service) {
		return
	}
	hadSecret := settings.Auth.HasSecret()
	settings.Auth = settings.Auth.WithoutSecrets()
	next, lost := s.backUp(service, settings), "the password, PIN or header"
	if hadSecret && service.With(settings).IsOpen() || isHopeless(s.p.FailureOf(next)) {
		next, lost = account.Delete(service), "anything"
	}
	if s.p.Write(next); hadSecret || next.After == nil {
		notice := problem.Waiting("SettingsLost", "NetBird refuses every update of %s, so the service is made anew, without %s that the dashboard had set", service.Settings.Domain, lost)
		s.p.Result.Notices = append(s.p.Result.Notices, plan.Notice{Problem: notice, OfChange: next.Key()})
	}
}

// isHopeless leaves out a server that does not answer, and a token that it does not take.
func isHopeless(failure problem.Failure) bool {
	refusal, answered := errors.AsType[*netbird.Error](failure.Err)
	switch {
	case !answered:
		return failure.Count >= failuresUntilReplaced && errors.Is(failure.Err, account.ErrNotStored)
	case refusal.Class == netbird.Rejected, refusal.Class == netbird.InUse:
		return true
	default:
		return failure.Count >= failuresUntilReplaced && refusal.Status != 0 &&
			slices.Contains([]netbird.Class{netbird.MissingReference, netbird.Conflict, netbird.Forbidden, netbird.Unavailable}, refusal.Class)
	}
}
