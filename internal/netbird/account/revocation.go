package account

import "strings"

// Revokes says whether the change may take away something that is in force. It goes by the rows
// alone, so the answer is the same after a retry, a restart or an edit in the dashboard.
func (c Change) Revokes() bool {
	switch before := c.Before.(type) {
	case Policy:
		return isLost(c, before.Grants(), before, keepsAccess)
	case Resource:
		return isLost(c, before.Enabled, before, keepsRoute)
	case ProxyService:
		return isLost(c, before.Settings.Enabled, before, keepsPublished)
	case NameserverGroup:
		return isLost(c, before.Enabled, before, keepsLookups)
	case ProxyToken:
		return true
	case SetupKey:
		return isLost(c, true, before, keepsEnrolment)
	case Record:
		return isLost(c, !before.IsDisabled(), before, keepsAnswer)
	case Zone:
		after, _ := c.After.(Zone)
		return before.Enabled && (!after.Enabled || !before.DistributionGroups.Within(after.DistributionGroups))
	case Router:
		after, _ := c.After.(Router)
		return before.Enabled && !keepsRoutingPeers(before, after)
	case Group:
		return len(c.RemovePeers) > 0
	case Peer:
		// Clients route through a connected peer, and move on only when it goes.
		return before.Connected
	default:
		return c.Replaces
	}
}

// isLost says that a row is deleted, or that it was in force and does not keep all that it gave.
func isLost[T Row](c Change, inForce bool, before T, keeps func(before, after T) bool) bool {
	after, stays := c.After.(T)
	return !stays || inForce && !keeps(before, after)
}

func keepsEnrolment(before, after SetupKey) bool {
	return (before.Revoked || !after.Revoked) && before.AutoGroups.Within(after.AutoGroups)
}

// Narrowed returns the update that takes away what the change does, and gives nothing. It is for
// when the change itself cannot be made: for a delete, it disables.
func (c Change) Narrowed() (narrowed Change, possible bool) {
	narrowed = Change{Before: c.Before, NetworkID: c.NetworkID, Basis: c.Basis}
	switch before := c.Before.(type) {
	case Policy:
		after, _ := c.After.(Policy)
		narrowed.After = narrowPolicy(before, after)
	case Resource:
		after, _ := c.After.(Resource)
		settings := before.ResourceSettings
		settings.Enabled, settings.Groups = before.Enabled && after.Enabled && before.Address == after.Address, before.Groups.Common(after.Groups)
		narrowed.After = before.With(settings)
	case SetupKey:
		after, stays := c.After.(SetupKey)
		key := before.WithGroups(before.AutoGroups.Common(after.AutoGroups))
		key.Revoked = key.Revoked || after.Revoked || !stays
		narrowed.After = key
	case Zone:
		after, _ := c.After.(Zone)
		narrowed.After = narrowZone(before, after)
	case NameserverGroup:
		after, _ := c.After.(NameserverGroup)
		narrowed.After = narrowNameserverGroup(before, after)
	case Router:
		after, _ := c.After.(Router)
		kept := before
		// An entry that is only pointed at other peers must not stop routing meanwhile.
		if kept.PeerGroups = before.PeerGroups.Common(after.PeerGroups); len(kept.PeerGroups) == 0 || !after.Enabled {
			return Change{}, false
		}
		narrowed.After = kept
	case Group:
		if len(c.RemovePeers) == 0 {
			return Change{}, false
		}
		narrowed.After, narrowed.RemovePeers, narrowed.Cleanup = before, c.RemovePeers, c.Cleanup
	case ProxyService:
		after, _ := c.After.(ProxyService)
		narrowed.After = narrowProxyService(before, after)
	default:
		return Change{}, false
	}
	return narrowed, c.Revokes() && narrowed.Revokes()
}

// narrowZone disables a zone that would have no group left, which NetBird does not allow.
func narrowZone(before, after Zone) Zone {
	settings := before.ZoneSettings
	if common := before.DistributionGroups.Common(after.DistributionGroups); len(common) > 0 {
		settings.Enabled, settings.DistributionGroups = before.Enabled && after.Enabled, common
	} else {
		settings.Enabled = false
	}
	return before.With(settings)
}

func keepsRoute(before, after Resource) bool {
	return after.Enabled && before.Address == after.Address && before.Groups.Within(after.Groups)
}

func keepsRoutingPeers(before, after Router) bool {
	return after.Enabled && before.Peer == after.Peer && before.PeerGroups.Within(after.PeerGroups)
}

// keepsAnswer is false for another address too. So a name follows its resource at once, and does not wait behind grants.
func keepsAnswer(before, after Record) bool {
	return !after.IsDisabled() && strings.EqualFold(before.Content, after.Content)
}
