// Package identity is what the operator tells the API proxy about the peers: who is behind each VPN
// address, by the names that RBAC sees.
package identity

import (
	"net/netip"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxAge is how long after the operator's last listing the proxy still serves.
	MaxAge = time.Hour
	// MachinePrefix goes before the id of a peer that belongs to no person.
	MachinePrefix = "netbird:peer:"

	reservedPrefix = "system:"
)

type Identity struct {
	User   string
	Groups []string
}

type Peer struct {
	Addresses []netip.Addr
	Identity
	// Refusal is set, and Identity is not, for a peer that is turned away.
	Refusal Refusal
}

// Refusal is why a peer is turned away. The values are stored in the Secret.
type Refusal string

const (
	LoginExpired Refusal = "login-expired"
	Blocked      Refusal = "blocked"
	NotApproved  Refusal = "not-approved"
	NoAccess     Refusal = "no-access"
	Machine      Refusal = "machine"
	NoName       Refusal = "no-name"
	SharedEmail  Refusal = "shared-email"
)

// Includes says whether the identity is the other one, with no group fewer.
func (i Identity) Includes(other Identity) bool {
	return i.User == other.User && !slices.ContainsFunc(other.Groups, func(group string) bool { return !slices.Contains(i.Groups, group) })
}

// IsSafeName says whether a user or group may be impersonated: it is none of Kubernetes' own, and
// reaches the API server unchanged. HTTP trims a header's value, which would turn one name into another.
func IsSafeName(name string) bool {
	if name == "" || !utf8.ValidString(name) || strings.TrimSpace(name) != name || strings.ContainsFunc(name, unicode.IsControl) {
		return false
	}
	visible := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	return !strings.HasPrefix(visible, reservedPrefix)
}
