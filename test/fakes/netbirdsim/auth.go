package netbirdsim

import (
	"net/http"
	"strings"
)

// access says who may use a route. Each level is stricter than the one before.
type access int

const (
	unauthenticated access = iota
	anyRole
	networkAdmins
	admins
)

type role string

const roleAdmin role = "admin"

var accessOfRole = map[role]access{
	roleAdmin:       admins,
	"network_admin": networkAdmins,
	"auditor":       anyRole,
	"user":          anyRole,
}

// admit authenticates a call, charges it to its token's bucket and checks its user's role.
func (s *Simulator) admit(c *call, needed access) *refusal {
	scheme, secret, _ := strings.Cut(c.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "token") && !strings.EqualFold(scheme, "bearer") {
		return refuse(http.StatusUnauthorized, "no valid authentication provided")
	}
	if !wellFormedToken(secret) {
		return refuse(http.StatusUnauthorized, "token invalid")
	}
	now, hash := s.account.now, hashToken(secret)
	if !s.limiter.allow(hash, now) {
		return refuse(http.StatusTooManyRequests, "too many requests")
	}
	token := s.account.tokensByHash[hash]
	switch {
	case token == nil:
		return refuse(http.StatusNotFound, "invalid token: pat: %s not found", hash)
	case now.After(token.ExpirationDate):
		return refuse(http.StatusUnauthorized, "token invalid")
	}
	token.LastUsed = now
	c.user = token.user
	switch {
	case c.user.blocked:
		return refuse(http.StatusForbidden, "user is blocked").failedTo("validate user permissions")
	case accessOfRole[c.user.role] < needed:
		return permissionDenied()
	}
	return nil
}
