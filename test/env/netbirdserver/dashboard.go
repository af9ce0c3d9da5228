package netbirdserver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"
)

// Dashboard is an administrator who is not the operator: it has a token of its own and is never
// held up by the rate limit. It is safe for concurrent use.
type Dashboard struct {
	url    string
	client *http.Client

	mu    sync.Mutex
	token string
}

// NewDashboard returns a dashboard for the test server at url.
func NewDashboard(url string) *Dashboard {
	return &Dashboard{url: url, client: &http.Client{
		Timeout:       time.Minute,
		Transport:     &http.Transport{MaxIdleConnsPerHost: 16},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

// Error is a reply with a status other than 200.
type Error struct {
	Method  string
	Path    string
	Status  int
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s %s: %d %s", e.Method, e.Path, e.Status, e.Message)
}

// HasStatus reports whether err is a reply with the given status.
func HasStatus(err error, status int) bool {
	var reply *Error
	return errors.As(err, &reply) && reply.Status == status
}

// call makes an authenticated request. The rate limit is per token and a refused write leaves
// nothing behind, so a 429 is answered by trying again with a new token.
func (d *Dashboard) call(ctx context.Context, method, path string, request, reply any) error {
	spent := ""
	for {
		token, err := d.tokenOtherThan(ctx, spent)
		if err != nil {
			return err
		}
		err = d.send(ctx, token, method, "/api"+path, request, reply)
		if !HasStatus(err, http.StatusTooManyRequests) {
			return err
		}
		spent = token
	}
}

func (d *Dashboard) tokenOtherThan(ctx context.Context, spent string) (string, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.token == "" || d.token == spent {
		user, err := d.NewToken(ctx, RoleAdmin)
		if err != nil {
			return "", err
		}
		d.token = user.Token
	}
	return d.token, nil
}

func (d *Dashboard) send(ctx context.Context, token, method, path string, request, reply any) error {
	var body bytes.Buffer
	if request != nil {
		if err := json.NewEncoder(&body).Encode(request); err != nil {
			return fmt.Errorf("encoding %s %s: %w", method, path, err)
		}
	}
	outgoing, err := http.NewRequestWithContext(ctx, method, d.url+path, &body)
	if err != nil {
		return err
	}
	outgoing.Header.Set("Content-Type", "application/json")
	if token != "" {
		outgoing.Header.Set("Authorization", "Token "+token)
	}
	response, err := d.client.Do(outgoing)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	content, err := io.ReadAll(response.Body)
	if err != nil {
		return fmt.Errorf("reading the reply to %s %s: %w", method, path, err)
	}
	if response.StatusCode != http.StatusOK {
		return &Error{Method: method, Path: path, Status: response.StatusCode, Message: errorMessage(content)}
	}
	if reply == nil {
		return nil
	}
	if err := json.Unmarshal(content, reply); err != nil {
		return fmt.Errorf("decoding the reply to %s %s: %w", method, path, err)
	}
	return nil
}

func errorMessage(content []byte) string {
	var body struct{ Message string }
	if json.Unmarshal(content, &body) != nil {
		return string(content)
	}
	return body.Message
}
