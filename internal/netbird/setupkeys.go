package netbird

import (
	"context"
	"net/http"
	"strings"
	"time"
)

const setupKeysRoute = "/setup-keys"

type KeyState string

// The key states. Expired wins over the others.
const (
	KeyValid    KeyState = "valid"
	KeyExpired  KeyState = "expired"
	KeyRevoked  KeyState = "revoked"
	KeyOverused KeyState = "overused"
)

// SetupKey is a key as NetBird lists it, without its secret.
type SetupKey struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Masked is the first five characters and four asterisks.
	Masked              string    `json:"key"`
	State               KeyState  `json:"state"`
	Revoked             bool      `json:"revoked"`
	Expires             time.Time `json:"expires"`
	AutoGroups          IDs       `json:"auto_groups"`
	UsageLimit          int       `json:"usage_limit"`
	UsedTimes           int       `json:"used_times"`
	Ephemeral           bool      `json:"ephemeral"`
	AllowExtraDNSLabels bool      `json:"allow_extra_dns_labels"`
}

func (k SetupKey) Identity() string { return k.ID }

// Matches says whether secret is this key, as far as its visible characters can tell.
func (k SetupKey) Matches(secret []byte) bool {
	visible := strings.TrimRight(k.Masked, "*")
	return visible != "" && strings.HasPrefix(string(secret), visible)
}

type SetupKeyRequest struct {
	Name string `json:"name"`
	// ExpiresIn is in seconds; 0 is never.
	ExpiresIn           int64 `json:"expires_in"`
	AutoGroups          IDs   `json:"auto_groups"`
	UsageLimit          int   `json:"usage_limit"`
	Ephemeral           bool  `json:"ephemeral"`
	AllowExtraDNSLabels bool  `json:"allow_extra_dns_labels"`
}

func (c *Client) SetupKeys(ctx context.Context) ([]SetupKey, error) {
	return list[SetupKey](ctx, c, setupKeysRoute)
}

// CreateSetupKey returns the new key and its secret, which NetBird never shows again.
func (c *Client) CreateSetupKey(ctx context.Context, request SetupKeyRequest) (SetupKey, []byte, error) {
	const visible = 5
	body := struct {
		SetupKeyRequest
		Type string `json:"type"`
	}{request, "reusable"}
	key, err := save[SetupKey](ctx, c, body, "", setupKeysRoute)
	if err != nil {
		return SetupKey{}, nil, err
	}
	secret := key.Masked
	if len(secret) <= visible || strings.Contains(secret, "*") {
		return SetupKey{}, nil, c.unreadable(call{method: http.MethodPost, route: setupKeysRoute}, errOddReply)
	}
	key.Masked = secret[:visible] + "****"
	return key, []byte(secret), nil
}

// SetSetupKeyGroups changes the groups that the key gives to new peers.
func (c *Client) SetSetupKeyGroups(ctx context.Context, key SetupKey, groups IDs) (SetupKey, error) {
	body := struct {
		Revoked    bool `json:"revoked"`
		AutoGroups IDs  `json:"auto_groups"`
	}{key.Revoked, groups}
	return save[SetupKey](ctx, c, body, key.ID, setupKeysRoute)
}

// DeleteSetupKey deletes a key. Its peers stay.
func (c *Client) DeleteSetupKey(ctx context.Context, id string) error {
	return c.remove(ctx, setupKeysRoute, id)
}
