package netbirdsim

import (
	"net/http"
	"slices"
	"strconv"
	"time"
)

// user is a person, or without an e-mail address a service user.
type user struct {
	id         string
	name       string
	email      string
	role       role
	autoGroups []string
	blocked    bool
	tokens     table[*token]
}

type userView struct {
	ID              string    `json:"id"`
	Name            string    `json:"name"`
	Email           string    `json:"email"`
	IDPID           string    `json:"idp_id,omitempty"`
	Password        string    `json:"password,omitempty"`
	Role            role      `json:"role"`
	Status          string    `json:"status"`
	Issued          string    `json:"issued"`
	AutoGroups      []string  `json:"auto_groups"`
	IsBlocked       bool      `json:"is_blocked"`
	IsCurrent       bool      `json:"is_current"`
	IsServiceUser   bool      `json:"is_service_user"`
	PendingApproval bool      `json:"pending_approval"`
	LastLogin       time.Time `json:"last_login"`
}

func (u *user) viewFor(caller *user) userView {
	view := userView{
		ID: u.id, Name: u.name, Email: u.email, Role: u.role, Status: "active", Issued: issuedByAPI,
		AutoGroups: u.autoGroups, IsBlocked: u.blocked, IsCurrent: u == caller, IsServiceUser: u.email == "",
	}
	if u.email != "" {
		view.IDPID = localIDP
	}
	if u.blocked {
		view.Status = "blocked"
	}
	return view
}

type credentials struct {
	UserID string `json:"user_id"`
	Token  string `json:"token"`
}

func (a *account) addServiceUser(name string, granted role) credentials {
	u := &user{id: newUUID(), name: name, role: granted, autoGroups: []string{}}
	a.users.put(u.id, u)
	return credentials{UserID: u.id, Token: a.addToken(u, name, maxTokenDays, ownerID).PlainToken}
}

type testTokenRequest struct {
	Role role `json:"role"`
}

func (a *account) issueTestToken(_ *call, request testTokenRequest) (*credentials, *refusal) {
	if _, known := accessOfRole[request.Role]; !known {
		return nil, invalid("invalid user role")
	}
	return new(a.addServiceUser("test-"+string(request.Role), request.Role)), nil
}

func (a *account) findUser(c *call) (*user, *refusal) {
	u, found := a.users.get(c.PathValue("user"))
	if !found {
		return nil, refuse(http.StatusNotFound, "user not found: %s", c.PathValue("user"))
	}
	return u, nil
}

func (a *account) listUsers(c *call) ([]userView, *refusal) {
	all, wanted := views(&a.users, func(u *user) userView { return u.viewFor(c.user) }), c.URL.Query().Get("service_user")
	return slices.DeleteFunc(all, func(u userView) bool { return wanted == strconv.FormatBool(!u.IsServiceUser) }), nil
}

// currentUser is for humans only: NetBird refuses every service user, admins too.
func currentUser(*call) (*userView, *refusal) { return nil, permissionDenied() }

type userRequest struct {
	Role       role     `json:"role"`
	AutoGroups []string `json:"auto_groups"`
	IsBlocked  bool     `json:"is_blocked"`
}

func (a *account) updateUser(c *call, request userRequest) (*userView, *refusal) {
	u, refused := a.findUser(c)
	if refused != nil {
		return nil, refused
	}
	if request.AutoGroups == nil {
		return nil, badRequest("auto_groups field can't be absent")
	}
	if _, known := accessOfRole[request.Role]; !known {
		return nil, invalid("invalid user role")
	}
	u.role, u.autoGroups, u.blocked = request.Role, request.AutoGroups, request.IsBlocked
	if u.blocked {
		a.expireLogins(u)
	}
	return new(u.viewFor(c.user)), nil
}

func (a *account) deleteUser(c *call) (deleted, *refusal) {
	u, refused := a.findUser(c)
	if refused != nil {
		return deleted{}, refused
	}
	for t := range u.tokens.all() {
		a.removeToken(t)
	}
	a.users.remove(u.id)
	return deleted{}, nil
}
