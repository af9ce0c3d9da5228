package account_test

import (
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

type serviceEdit func(*netbird.ProxyServiceSettings)

// published is open to anyone, with the paths / and /api, before the edits.
func published(edits ...serviceEdit) account.ProxyService {
	settings := netbird.ProxyServiceSettings{Domain: "web.example", Enabled: true}
	for _, edit := range append([]serviceEdit{atPaths("/", "/api")}, edits...) {
		edit(&settings)
	}
	return account.ProxyService{ID: "s1"}.With(settings)
}

func atPaths(paths ...string) serviceEdit {
	return func(s *netbird.ProxyServiceSettings) {
		s.Targets = nil
		for _, path := range paths {
			s.Targets = append(s.Targets, netbird.ProxyTarget{ID: "r1", Path: path, Port: 80, Enabled: true})
		}
	}
}

func withLogin(groups ...string) serviceEdit {
	return func(s *netbird.ProxyServiceSettings) { s.Auth.SSO = netbird.SSO{Enabled: true, Groups: groups} }
}

func privateTo(groups ...string) serviceEdit {
	return func(s *netbird.ProxyServiceSettings) { s.Private, s.AccessGroups = true, groups }
}

func TestRevokingAProxyService(t *testing.T) {
	off := func(s *netbird.ProxyServiceSettings) { s.Enabled = false }
	moved := func(s *netbird.ProxyServiceSettings) { s.Domain = "other.example" }
	wantRevocations(t, []revocationCase{
		{"created", nil, published(), false, nil},
		{"enabled", published(off), published(), false, nil},
		{"disabled", published(), published(off), true, published(off)},
		{"moved to another hostname", published(), published(moved), true, published(off)},
		{"a path added", published(), published(atPaths("/", "/api", "/new")), false, nil},
		{"a path replaced", published(), published(atPaths("/", "/new")), true, published(atPaths("/"))},
		{"every path replaced", published(), published(atPaths("/new")), true, published(off)},
		{"a login added", published(), published(withLogin("a")), true, published(withLogin("a"))},
		{"the login removed", published(withLogin("a")), published(), false, nil},
		{"a group added", published(withLogin("a")), published(withLogin("a", "b")), false, nil},
		{"opened to every user", published(withLogin("a")), published(withLogin()), false, nil},
		{"kept to a group", published(withLogin()), published(withLogin("a")), true, published(withLogin("a"))},
		{"a group replaced", published(withLogin("a", "b")), published(withLogin("b", "c")), true, published(withLogin("b"))},
		{"every group replaced, where none would mean every user", published(withLogin("a")), published(withLogin("b")), true, published(withLogin("a"), off)},
		{"made private", published(withLogin("a")), published(privateTo("a")), true, published(withLogin("a"), off)},
		{"a private group removed", published(privateTo("a", "b")), published(privateTo("b")), true, published(privateTo("b"))},
	})
}
