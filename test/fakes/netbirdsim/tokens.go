package netbirdsim

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"hash/crc32"
	"math/big"
	"strings"
	"time"
)

const (
	maxTokenDays        = 365
	tokenPrefix         = "nbp_"
	tokenSecretLength   = 30
	tokenChecksumLength = 6
)

// token is a personal access token.
type token struct {
	ID             string    `json:"id"`
	Name           string    `json:"name"`
	CreatedAt      time.Time `json:"created_at"`
	CreatedBy      string    `json:"created_by"`
	ExpirationDate time.Time `json:"expiration_date"`
	LastUsed       time.Time `json:"last_used,omitzero"`

	hash string
	user *user
}

type createdToken struct {
	PersonalAccessToken *token `json:"personal_access_token"`
	PlainToken          string `json:"plain_token"`
}

// sealToken adds the prefix and the checksum by which a malformed token (401) is told from a
// deleted one (404).
func sealToken(secret string) string {
	checksum := big.NewInt(int64(crc32.ChecksumIEEE([]byte(secret)))).Text(62)
	return fmt.Sprintf("%s%s%0*s", tokenPrefix, secret, tokenChecksumLength, checksum)
}

func wellFormedToken(plain string) bool {
	rest := strings.TrimPrefix(plain, tokenPrefix)
	return len(rest) == tokenSecretLength+tokenChecksumLength && plain == sealToken(rest[:tokenSecretLength])
}

func hashToken(plain string) string {
	sum := sha256.Sum256([]byte(plain))
	return base64.StdEncoding.EncodeToString(sum[:])
}

func (a *account) addToken(u *user, name string, days int, creatorID string) *createdToken {
	plain := sealToken((rand.Text() + rand.Text())[:tokenSecretLength])
	t := &token{
		ID: newID(), Name: name, CreatedAt: a.now, CreatedBy: creatorID,
		ExpirationDate: a.now.AddDate(0, 0, days), hash: hashToken(plain), user: u,
	}
	u.tokens.put(t.ID, t)
	a.tokensByHash[t.hash] = t
	return &createdToken{PersonalAccessToken: t, PlainToken: plain}
}

func (a *account) removeToken(t *token) {
	t.user.tokens.remove(t.ID)
	delete(a.tokensByHash, t.hash)
}

func (a *account) listTokens(c *call) ([]*token, *refusal) {
	u, refused := a.findUser(c)
	if refused != nil {
		return nil, refused
	}
	return u.tokens.rows(), nil
}

type tokenRequest struct {
	Name          string `json:"name"`
	ExpiresInDays int    `json:"expires_in"`
}

func (a *account) createToken(c *call, request tokenRequest) (*createdToken, *refusal) {
	if request.Name == "" {
		return nil, invalid("token name can't be empty")
	}
	if request.ExpiresInDays < 1 || request.ExpiresInDays > maxTokenDays {
		return nil, invalid("expiration has to be between 1 and %d", maxTokenDays)
	}
	u, refused := a.findUser(c)
	if refused != nil {
		return nil, refused
	}
	return a.addToken(u, request.Name, request.ExpiresInDays, c.user.id), nil
}

func (a *account) deleteToken(c *call) (deleted, *refusal) {
	u, refused := a.findUser(c)
	if refused != nil {
		return deleted{}, refused
	}
	t, refused := u.tokens.find("pat", c.id())
	if refused == nil {
		a.removeToken(t)
	}
	return deleted{}, refused
}
