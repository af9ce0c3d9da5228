package netbirdsim

import (
	"strings"
	"time"
)

const (
	keyReusable = "reusable"
	keyOneOff   = "one-off"
	keyValid    = "valid"
)

// setupKeySettings is what a create sets and a read returns.
type setupKeySettings struct {
	Name                string   `json:"name"`
	Type                string   `json:"type"`
	AutoGroups          []string `json:"auto_groups"`
	UsageLimit          int      `json:"usage_limit"`
	Ephemeral           bool     `json:"ephemeral"`
	AllowExtraDNSLabels bool     `json:"allow_extra_dns_labels"`
}

type setupKey struct {
	setupKeySettings
	ID        string    `json:"id"`
	Revoked   bool      `json:"revoked"`
	UsedTimes int       `json:"used_times"`
	Expires   time.Time `json:"expires"`
	LastUsed  time.Time `json:"last_used"`
	UpdatedAt time.Time `json:"updated_at"`

	secret string
}

type setupKeyView struct {
	setupKey
	Key   string `json:"key"`
	State string `json:"state"`
	Valid bool   `json:"valid"`
}

func (k *setupKey) state(now time.Time) string {
	switch {
	case !k.Expires.IsZero() && now.After(k.Expires):
		return "expired"
	case k.Revoked:
		return "revoked"
	case k.UsageLimit > 0 && k.UsedTimes >= k.UsageLimit:
		return "overused"
	}
	return keyValid
}

func (a *account) viewSetupKey(k *setupKey) *setupKeyView {
	state := k.state(a.now)
	return &setupKeyView{setupKey: *k, Key: k.secret[:5] + "****", State: state, Valid: state == keyValid}
}

func (a *account) listSetupKeys(*call) ([]*setupKeyView, *refusal) {
	return views(&a.setupKeys, a.viewSetupKey), nil
}

func (a *account) getSetupKey(c *call) (*setupKeyView, *refusal) {
	k, refused := a.setupKeys.find("setup key", c.id())
	if refused != nil {
		return nil, refused
	}
	return a.viewSetupKey(k), nil
}

type setupKeyRequest struct {
	setupKeySettings
	ExpiresInSeconds int64 `json:"expires_in"`
}

// lifetime overflows just as NetBird's does.
func (r setupKeyRequest) lifetime() time.Duration {
	return time.Duration(r.ExpiresInSeconds) * time.Second
}

func (r setupKeyRequest) check() *refusal {
	switch {
	case r.Name == "":
		return invalid("setup key name shouldn't be empty")
	case r.Type != keyReusable && r.Type != keyOneOff:
		return invalid("unknown setup key type %s", r.Type)
	case r.lifetime() < 0:
		return invalid("expiresIn can not be in the past")
	case r.Type == keyOneOff && r.UsageLimit > 1:
		return invalid("usage_limit %d is not valid for a one-off setup key, which can be used once; "+
			"use type reusable for a key that can be used more than once", r.UsageLimit)
	}
	return nil
}

func (a *account) createSetupKey(_ *call, request setupKeyRequest) (*setupKeyView, *refusal) {
	if refused := request.check(); refused != nil {
		return nil, refused
	}
	if refused := a.checkAutoGroups(request.AutoGroups); refused != nil {
		return nil, refused
	}
	k := &setupKey{setupKeySettings: request.setupKeySettings, ID: newID(), UpdatedAt: a.now, secret: strings.ToUpper(newUUID())}
	if k.Type == keyOneOff {
		k.UsageLimit = 1
	}
	if request.lifetime() > 0 {
		k.Expires = a.now.Add(request.lifetime())
	}
	a.setAutoGroups(k, request.AutoGroups)
	a.setupKeys.put(k.ID, k)
	a.setupKeysBySecret[k.secret] = k

	view := a.viewSetupKey(k)
	view.Key = k.secret
	return view, nil
}

type setupKeyUpdate struct {
	Revoked    bool     `json:"revoked"`
	AutoGroups []string `json:"auto_groups"`
}

func (a *account) updateSetupKey(c *call, update setupKeyUpdate) (*setupKeyView, *refusal) {
	if update.AutoGroups == nil {
		return nil, invalid("setup key AutoGroups field is invalid")
	}
	if refused := a.checkAutoGroups(update.AutoGroups); refused != nil {
		return nil, refused
	}
	k, refused := a.setupKeys.find("setup key", c.id())
	if refused != nil {
		return nil, refused
	}
	if k.Revoked && !update.Revoked {
		return nil, invalid("can't un-revoke a revoked setup key")
	}
	k.Revoked, k.UpdatedAt = update.Revoked, a.now
	a.setAutoGroups(k, update.AutoGroups)
	return a.viewSetupKey(k), nil
}

func (a *account) deleteSetupKey(c *call) (deleted, *refusal) {
	k, refused := a.setupKeys.find("setup key", c.id())
	if refused == nil {
		a.setAutoGroups(k, nil)
		a.setupKeys.remove(k.ID)
		delete(a.setupKeysBySecret, k.secret)
	}
	return deleted{}, refused
}

func (a *account) checkAutoGroups(ids []string) *refusal {
	for _, id := range ids {
		g, found := a.groups.get(id)
		if !found {
			return invalid("invalid auto groups: group not found: %s", id)
		}
		if g.name == allGroupName {
			return invalid("invalid auto groups: can't add 'All' group to the setup key")
		}
	}
	return nil
}

func (a *account) setAutoGroups(k *setupKey, ids []string) {
	a.setupKeysByGroup.remove(k.ID, k.AutoGroups...)
	k.AutoGroups = append([]string{}, ids...)
	a.setupKeysByGroup.add(k.ID, ids...)
}
