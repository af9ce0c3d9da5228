package netbirdsim

import (
	"crypto/rand"
	"net/http"
	"slices"
	"time"
)

const maxProxyTokenName = 255

// proxyToken stays listed when it is revoked.
type proxyToken struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Revoked   bool      `json:"revoked"`
	hash      string
}

type createdProxyToken struct {
	*proxyToken
	Plain string `json:"plain_token"`
}

func (a *account) listProxyTokens(*call) ([]*proxyToken, *refusal) { return a.proxyTokens.rows(), nil }

type proxyTokenRequest struct {
	Name    string `json:"name"`
	Seconds int    `json:"expires_in"`
}

func (a *account) createProxyToken(_ *call, request proxyTokenRequest) (*createdProxyToken, *refusal) {
	switch {
	case request.Name == "" || len(request.Name) > maxProxyTokenName:
		return nil, badRequest("name is required and must be at most 255 characters")
	case request.Seconds < 0:
		return nil, badRequest("expires_in must be non-negative")
	}
	plain := "nbx_" + (rand.Text() + rand.Text())[:tokenSecretLength+tokenChecksumLength]
	token := &proxyToken{ID: newID(), Name: request.Name, CreatedAt: a.now, hash: hashToken(plain)}
	if request.Seconds > 0 {
		token.ExpiresAt = a.now.Add(time.Duration(request.Seconds) * time.Second)
	}
	a.proxyTokens.put(token.ID, token)
	return &createdProxyToken{token, plain}, nil
}

func (a *account) revokeProxyToken(c *call) (deleted, *refusal) {
	token, found := a.proxyTokens.get(c.id())
	if !found {
		return deleted{}, refuse(http.StatusNotFound, "token not found")
	}
	token.Revoked = true
	return deleted{}, nil
}

func (a *account) takesProxyToken(plain string) bool {
	return slices.ContainsFunc(a.proxyTokens.rows(), func(token *proxyToken) bool {
		return token.hash == hashToken(plain) && !token.Revoked && (token.ExpiresAt.IsZero() || a.now.Before(token.ExpiresAt))
	})
}
