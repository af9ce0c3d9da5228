package netbird

import (
	"context"
	"net/http"
	"slices"
)

const proxyTokensRoute = "/reverse-proxies/proxy-tokens"

// ProxyToken is what a reverse proxy signs in with, without its secret.
type ProxyToken struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Revoked bool   `json:"revoked"`
}

func (t ProxyToken) Identity() string { return t.ID }

// ProxyTokens leaves out the revoked ones, which NetBird lists for ever.
func (c *Client) ProxyTokens(ctx context.Context) ([]ProxyToken, error) {
	tokens, err := list[ProxyToken](ctx, c, proxyTokensRoute)
	return slices.DeleteFunc(tokens, func(token ProxyToken) bool { return token.Revoked }), err
}

// CreateProxyToken returns a token that does not expire, and its secret, which NetBird never shows again.
func (c *Client) CreateProxyToken(ctx context.Context, name string) (ProxyToken, []byte, error) {
	type request struct {
		Name string `json:"name"`
	}
	type reply struct {
		ProxyToken
		Secret string `json:"plain_token"`
	}
	created, err := save[reply](ctx, c, request{name}, "", proxyTokensRoute)
	if err == nil && created.Secret == "" {
		err = c.unreadable(call{method: http.MethodPost, route: proxyTokensRoute}, errOddReply)
	}
	return created.ProxyToken, []byte(created.Secret), err
}

// RevokeProxyToken does not end a proxy's open stream from the server.
func (c *Client) RevokeProxyToken(ctx context.Context, id string) error {
	return c.remove(ctx, proxyTokensRoute, id)
}
