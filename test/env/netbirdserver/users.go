package netbirdserver

import (
	"context"
	"fmt"
	"net/http"
)

// Role decides what a user may do.
type Role string

// The roles of a service user. Only an admin can do all that the operator needs.
const (
	RoleAdmin        Role = "admin"
	RoleNetworkAdmin Role = "network_admin"
	RoleAuditor      Role = "auditor"
	RoleUser         Role = "user"
)

// ServiceUser is a user and its token.
type ServiceUser struct {
	UserID string `json:"user_id"`
	Token  string `json:"token"`
}

// NewToken makes a service user with the given role.
func (d *Dashboard) NewToken(ctx context.Context, role Role) (user ServiceUser, err error) {
	request := struct {
		Role Role `json:"role"`
	}{role}
	err = d.send(ctx, "", http.MethodPost, "/_test/token", request, &user)
	return user, err
}

// DeleteUser removes a user, whose token is answered with 404 from then on.
func (d *Dashboard) DeleteUser(ctx context.Context, userID string) error {
	return d.call(ctx, http.MethodDelete, "/users/"+userID, nil, nil)
}

// BlockUser blocks a user. Their token is answered with 403 from then on, and their peers' logins expire.
func (d *Dashboard) BlockUser(ctx context.Context, userID string) error {
	return d.setBlocked(ctx, userID, true)
}

// UnblockUser undoes BlockUser.
func (d *Dashboard) UnblockUser(ctx context.Context, userID string) error {
	return d.setBlocked(ctx, userID, false)
}

type userSettings struct {
	ID         string `json:"id"`
	Role       Role   `json:"role"`
	AutoGroups IDs    `json:"auto_groups"`
	IsBlocked  bool   `json:"is_blocked"`
}

// setBlocked lists the users first, because an update must repeat the role.
func (d *Dashboard) setBlocked(ctx context.Context, userID string, blocked bool) error {
	var users []userSettings
	if err := d.call(ctx, http.MethodGet, "/users", nil, &users); err != nil {
		return err
	}
	for _, user := range users {
		if user.ID == userID {
			user.IsBlocked = blocked
			return d.call(ctx, http.MethodPut, "/users/"+userID, user, nil)
		}
	}
	return fmt.Errorf("no user has the id %q", userID)
}

// Person is a user who signs in with an e-mail address and a password.
type Person struct {
	ID       string `json:"id"`
	Email    string `json:"email"`
	Password string `json:"password"`
}

// AddPerson makes a user whose peers join the groups.
func (d *Dashboard) AddPerson(ctx context.Context, email string, groupIDs ...string) (person Person, err error) {
	request := struct {
		Email         string `json:"email"`
		Name          string `json:"name"`
		Role          Role   `json:"role"`
		AutoGroups    IDs    `json:"auto_groups"`
		IsServiceUser bool   `json:"is_service_user"`
	}{Email: email, Name: email, Role: RoleUser, AutoGroups: append(IDs{}, groupIDs...)}
	err = d.call(ctx, http.MethodPost, "/users", request, &person)
	return person, err
}

// SignIn adds a person's peer. Only the simulator can do that without a client.
func (d *Dashboard) SignIn(ctx context.Context, person Person, hostname string) (peer EnrolledPeer, err error) {
	err = d.send(ctx, "", http.MethodPost, "/_test/sign-in", map[string]string{"user_id": person.ID, "hostname": hostname}, &peer)
	return peer, err
}

// AddToken gives a user another token, which lasts for that many days.
func (d *Dashboard) AddToken(ctx context.Context, userID string, days int) (string, error) {
	request := struct {
		Name string `json:"name"`
		Days int    `json:"expires_in"`
	}{"operator", days}
	var created struct {
		Token string `json:"plain_token"`
	}
	err := d.call(ctx, http.MethodPost, "/users/"+userID+"/tokens", request, &created)
	return created.Token, err
}
