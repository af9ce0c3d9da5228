package netbirdsim

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
	"time"
)

func (s *proxyService) validate() *refusal {
	switch {
	case s.Name == "":
		return invalid("service name is required")
	case len(s.Name) > 255:
		return invalid("service name exceeds maximum length of 255 characters")
	case s.Domain == "":
		return invalid("service domain is required")
	case len(s.Targets) == 0:
		return invalid("at least one target is required")
	default:
		return cmp.Or(s.validateRestrictions(), s.validatePrivate(), s.validateMode(), s.validateTargets())
	}
}

func (s *proxyService) validateRestrictions() *refusal {
	if s.Restrictions == nil {
		return nil
	}
	for i, text := range s.Restrictions.AllowedCIDRs {
		if prefix, err := netip.ParsePrefix(text); err != nil {
			return invalid("allowed_cidrs[%d]: %v", i, err)
		} else if prefix != prefix.Masked() {
			return invalid("allowed_cidrs[%d]: %q has host bits set, use %s instead", i, text, prefix.Masked())
		}
	}
	return nil
}

func (s *proxyService) validatePrivate() *refusal {
	switch {
	case !s.Private:
		return nil
	case s.Mode != "http":
		return invalid("private services only support http mode, got %q", s.Mode)
	case len(s.AccessGroups) == 0:
		return invalid("private services require at least one access group")
	case s.Auth.SSO != nil && s.Auth.SSO.Enabled:
		return invalid("private services cannot enable bearer auth (sso): netbird-only access and sso are mutually exclusive")
	default:
		return nil
	}
}

func (s *proxyService) validateMode() *refusal {
	switch {
	case s.Mode == "http" && s.ListenPort != 0:
		return invalid("listen_port is not supported for http services")
	case s.Mode == "http":
		return nil
	case s.Mode == "tls" && s.ListenPort == 0:
		return invalid("listen_port is required for tls services")
	case s.Auth.SSO != nil, s.Auth.Password != nil, s.Auth.PIN != nil, len(s.Auth.Headers) > 0:
		return invalid("auth is not supported for tcp/udp services")
	case len(s.Targets) != 1:
		return invalid("tcp/udp services must have exactly one target")
	default:
		return nil
	}
}

func (s *proxyService) validateTargets() *refusal {
	for i, target := range s.Targets {
		switch _, setsHost := target.Options.CustomHeaders["Host"]; {
		case !slices.Contains([]string{"host", "domain", "subnet", "peer"}, target.Type):
			return invalid("target %d has invalid target_type %q", i, target.Type)
		case target.Type == "subnet" && target.Host == "":
			return invalid("target %d has empty host but target_type is %q", i, target.Type)
		case setsHost:
			return invalid("target %d: use pass_host_header instead of setting host as a custom header", i)
		}
	}
	return nil
}

// normalize makes a service as it is read back.
func (s *proxyService) normalize() {
	for i := range s.Targets {
		target := &s.Targets[i]
		target.Port = int(uint16(target.Port))
		if timeout, err := time.ParseDuration(target.Options.RequestTimeout); err == nil {
			target.Options.RequestTimeout = timeout.String()
		}
	}
	if s.Restrictions != nil {
		for _, countries := range [][]string{s.Restrictions.AllowedCountries, s.Restrictions.BlockedCountries} {
			for i, country := range countries {
				countries[i] = strings.ToUpper(country)
			}
		}
	}
	if s.Auth.Password != nil {
		s.Auth.Password.Secret = ""
	}
	if s.Auth.PIN != nil {
		s.Auth.PIN.Secret = ""
	}
	for i := range s.Auth.Headers {
		s.Auth.Headers[i].Value = ""
	}
}
