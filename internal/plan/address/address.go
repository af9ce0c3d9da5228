// Package address reads IPs, CIDRs and domains as people type them.
package address

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"golang.org/x/net/idna"
)

const (
	maxDomain = 253
	maxLabel  = 63
)

// Address is an IP, a CIDR, a domain or a wildcard domain, in its one clean form.
type Address struct {
	prefix netip.Prefix
	domain string
}

// Parse accepts spaces around the text, upper case, a trailing dot, host bits and any spelling of
// IPv6. It refuses what NetBird would answer with a 500 or mistake for a domain.
func Parse(text string) (Address, error) {
	text = strings.TrimSpace(text)
	if ip, err := netip.ParseAddr(text); err == nil {
		if ip.Zone() != "" {
			return Address{}, fmt.Errorf("%q has an interface zone, which cannot be routed", text)
		}
		ip = ip.Unmap()
		return Address{prefix: netip.PrefixFrom(ip, ip.BitLen())}, nil
	}
	_, portErr := netip.ParseAddrPort(text)
	switch {
	case strings.Contains(text, "://"):
		return Address{}, fmt.Errorf("%q is a URL; give its host alone", text)
	case strings.Contains(text, "/"):
		return parsePrefix(text)
	case portErr == nil, strings.Count(text, ":") == 1:
		return Address{}, fmt.Errorf("%q has a port; ports belong in access or an AccessPolicy", text)
	case strings.Contains(text, ":"):
		return Address{}, fmt.Errorf("%q is not a valid IPv6 address", text)
	}
	domain, err := ParseDomain(text)
	switch {
	case domain == "none":
		return Address{}, fmt.Errorf("%q is a headless Service's placeholder, not an address; use serviceRef", text)
	case err == nil && endsInNumber(domain):
		return Address{}, fmt.Errorf("%q is not a valid IPv4 address: it needs four numbers from 0 to 255, without leading zeros", text)
	case err == nil && !isPunycode(domain):
		return Address{}, fmt.Errorf("%q is not a valid domain: a label begins with xn-- and is not punycode; write it in its own letters", text)
	}
	return Address{domain: domain}, err
}

func parsePrefix(text string) (Address, error) {
	const mappedBits = 96
	prefix, err := netip.ParsePrefix(text)
	if err != nil {
		return Address{}, fmt.Errorf("%q is not a valid CIDR: it needs an IP and a prefix length up to 32, or 128 for IPv6", text)
	}
	if prefix.Addr().Is4In6() && prefix.Bits() >= mappedBits {
		prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappedBits)
	}
	return Address{prefix: prefix.Masked()}, nil
}

// endsInNumber finds mistyped IPs and ranges, such as 10.0.0.256 and 10.0.0.1-9. No top-level domain is a number.
func endsInNumber(domain string) bool {
	return strings.Trim(domain[strings.LastIndex(domain, ".")+1:], "0123456789-") == ""
}

func isPunycode(domain string) bool {
	_, err := idna.Punycode.ToASCII(domain)
	return err == nil
}

var punycode = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// ParseDomain returns a DNS name in lower-case ASCII without a trailing dot. It may begin with "*.".
func ParseDomain(text string) (string, error) {
	name, err := parseLabels(text)
	if strings.HasPrefix(name[strings.LastIndex(name, ".")+1:], "_") {
		return "", fmt.Errorf("%q is not a valid domain: NetBird refuses a last label that begins with _", strings.TrimSpace(text))
	}
	return name, err
}

// ParseAlias is ParseDomain for a name that gets a zone's domain appended if it is one label.
func ParseAlias(text string) (string, error) {
	if name, err := parseLabels(text); !strings.Contains(name, ".") {
		return name, err
	}
	return ParseDomain(text)
}

func parseLabels(text string) (string, error) {
	text = strings.TrimSpace(text)
	name, wildcard := strings.CutPrefix(strings.TrimSuffix(text, "."), "*.")
	if name == "" {
		return "", errors.New("the name is empty")
	}
	if strings.ContainsFunc(name, func(r rune) bool { return r > '~' }) {
		var err error
		if name, err = punycode.ToASCII(name); err != nil {
			return "", fmt.Errorf("%q is not a valid international domain name", text)
		}
	}
	name = strings.ToLower(name)
	for label := range strings.SplitSeq(name, ".") {
		if problem := labelProblem(label); problem != "" {
			return "", fmt.Errorf("%q is not a valid domain: %s", text, problem)
		}
	}
	if wildcard {
		name = "*." + name
	}
	if len(name) > maxDomain {
		return "", fmt.Errorf("%q is longer than %d characters", text, maxDomain)
	}
	return name, nil
}

func labelProblem(label string) string {
	switch {
	case label == "":
		return "it has an empty label"
	case strings.Contains(label, "*"):
		return "a wildcard must be the whole first label, as in *.example.com"
	case len(label) > maxLabel:
		return fmt.Sprintf("a label is longer than %d characters", maxLabel)
	case strings.Trim(label, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "":
		return "only letters, digits, - and _ are allowed"
	case label[0] == '-' || label[len(label)-1] == '-':
		return "a label begins or ends with -"
	case label != "_" && strings.HasSuffix(label, "_"):
		return "NetBird refuses a label that ends with _"
	default:
		return ""
	}
}

// String returns the clean form. A single IP has no prefix length.
func (a Address) String() string {
	if a.prefix.IsSingleIP() {
		return a.prefix.Addr().String()
	}
	return a.Stored()
}

func (a Address) Stored() string {
	if a.IsDomain() {
		return a.domain
	}
	return a.prefix.String()
}

func (a Address) IsDomain() bool { return a.domain != "" }

func (a Address) IsIPv6() bool { return a.prefix.Addr().Is6() }

// IsHost says whether it is one IP or one name, which a DNS record can point to.
func (a Address) IsHost() bool {
	return a.prefix.IsSingleIP() || (a.IsDomain() && !strings.HasPrefix(a.domain, "*."))
}

// Covers says whether a CIDR holds all of another IP or CIDR.
func (a Address) Covers(other Address) bool {
	return a.prefix.Contains(other.prefix.Addr()) && a.prefix.Bits() <= other.prefix.Bits()
}

func InZone(name, domain string) bool { return name == domain || strings.HasSuffix(name, "."+domain) }

// ServiceSuffix reads what follows <service>.<namespace> in a Service's DNS name. In Kubernetes that starts with svc,
// so anything else is the cluster's domain, unless the text is verbatim: a DNS server can be told to rewrite names.
func ServiceSuffix(text string, verbatim bool) (string, error) {
	suffix, err := ParseDomain(strings.TrimPrefix(text, "."))
	if err != nil || strings.Contains(suffix, "*") {
		return "", errors.New("must be a domain, such as svc.cluster.local")
	}
	if first, _, _ := strings.Cut(suffix, "."); first != "svc" && !verbatim {
		suffix = "svc." + suffix
	}
	return suffix, nil
}

// Canonical returns a text that is no address as it is.
func Canonical(text string) string {
	if parsed, err := Parse(text); err == nil {
		return parsed.String()
	}
	return text
}

// WildcardOver is the name in a zone that answers for another which has no record.
func WildcardOver(name string) string {
	_, parent, _ := strings.Cut(name, ".")
	return "*." + parent
}
