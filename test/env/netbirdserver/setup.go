package netbirdserver

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
)

// SetUp makes the first account on a real server that is already running, and a service user whose
// token becomes Token. The dashboard acts as the account's owner.
func SetUp(ctx context.Context, url string) (*Server, error) {
	s := &Server{URL: url, Dashboard: NewDashboard(url)}
	owner := struct {
		Email     string `json:"email"`
		Password  string `json:"password"`
		Name      string `json:"name"`
		CreatePAT bool   `json:"create_pat"`
	}{"owner@example.com", rand.Text() + "a1!", "Owner", true}
	var account struct {
		Token string `json:"personal_access_token"`
	}
	if err := s.send(ctx, "", http.MethodPost, "/api/setup", owner, &account); err != nil {
		return nil, fmt.Errorf("making the account: %w", err)
	}
	s.token = account.Token

	user := struct {
		Name          string   `json:"name"`
		Role          Role     `json:"role"`
		IsServiceUser bool     `json:"is_service_user"`
		AutoGroups    []string `json:"auto_groups"`
	}{"operator", RoleAdmin, true, []string{}}
	var created struct {
		ID string `json:"id"`
	}
	if err := s.call(ctx, http.MethodPost, "/users", user, &created); err != nil {
		return nil, fmt.Errorf("making the service user: %w", err)
	}
	var err error
	if s.Token, err = s.AddToken(ctx, created.ID, 365); err != nil {
		return nil, fmt.Errorf("making the service user's token: %w", err)
	}
	return s, nil
}
