package netbird

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
)

// Token holds the API token. It has no method that gives the token away.
type Token struct {
	path  string
	value atomic.Pointer[string]
}

func NewToken(value string) (*Token, error) {
	token := &Token{}
	if _, err := token.set(value); err != nil {
		return nil, err
	}
	return token, nil
}

// TokenFromFile returns the token in a file, which Reload reads again.
func TokenFromFile(path string) (*Token, error) {
	token := &Token{path: path}
	if _, err := token.Reload(); err != nil {
		return nil, err
	}
	return token, nil
}

// Reload reads the file again and says whether the token changed. On an error the old token stays.
func (t *Token) Reload() (changed bool, err error) {
	if t.path == "" {
		return false, nil
	}
	content, err := os.ReadFile(t.path)
	if err != nil {
		return false, fmt.Errorf("reading the token: %w", err)
	}
	if changed, err = t.set(string(content)); err != nil {
		return false, fmt.Errorf("reading %s: %w", t.path, err)
	}
	return changed, nil
}

func (t *Token) set(value string) (changed bool, err error) {
	value = strings.TrimSpace(strings.TrimPrefix(value, "\ufeff"))
	if value == "" {
		return false, errors.New("the token is empty")
	}
	if strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return false, errors.New("the token holds a space, a line break or a character that is not ASCII; give the token alone")
	}
	old := t.value.Swap(&value)
	return old == nil || *old != value, nil
}

func (t *Token) current() string { return *t.value.Load() }
