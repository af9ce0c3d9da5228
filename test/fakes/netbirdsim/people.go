package netbirdsim

import (
	"encoding/base64"
	"net/http"
)

const localIDP = "local"

type personRequest struct {
	userRequest
	Email string `json:"email"`
	Name  string `json:"name"`
}

// createPerson is as with the embedded identity provider, whose ids wrap a UUID and its own name.
func (a *account) createPerson(c *call, request personRequest) (*userView, *refusal) {
	if _, known := accessOfRole[request.Role]; !known {
		return nil, invalid("invalid user role")
	}
	if request.Email == "" {
		return nil, refuse(http.StatusNotImplemented, "the simulator makes service users only through /_test/token")
	}
	id := base64.RawURLEncoding.EncodeToString([]byte("\n$" + newUUID() + "\x12\x05" + localIDP))
	u := &user{id: id, name: request.Name, email: request.Email, role: request.Role, autoGroups: request.AutoGroups}
	a.users.put(u.id, u)
	view := u.viewFor(c.user)
	view.IDPID, view.Password = "", newID()
	return &view, nil
}

type signIn struct {
	UserID   string `json:"user_id"`
	Hostname string `json:"hostname"`
}

// signIn adds a person's laptop, which joins their groups.
func (a *account) signIn(_ *call, request signIn) (*enrolledPeer, *refusal) {
	u, found := a.users.get(request.UserID)
	switch {
	case !found || u.blocked:
		return nil, permissionDenied()
	case a.addresses.exhausted():
		return nil, internalError()
	}
	p := a.addPeer(enrollment{Hostname: request.Hostname}, u.autoGroups, false)
	p.userID, p.lastLogin = u.id, a.now
	return p.enrolled(), nil
}

func (a *account) expireLogins(u *user) {
	for p := range a.peers.all() {
		if p.userID == u.id {
			p.loginExpired = true
			a.markConnected(p, false)
		}
	}
}
