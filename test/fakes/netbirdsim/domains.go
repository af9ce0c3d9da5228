package netbirdsim

import (
	"regexp"
	"strings"
	"unicode"
)

const maxLabelLength = 63

var domainLabel = regexp.MustCompile(`^[a-zA-Z0-9_]([a-zA-Z0-9_-]*[a-zA-Z0-9])?$`)

// validDomain allows underscores, upper case and all-digit labels, but no trailing dot.
func validDomain(domain string) bool {
	for label := range strings.SplitSeq(domain, ".") {
		if len(label) > maxLabelLength || !domainLabel.MatchString(label) {
			return false
		}
	}
	return true
}

func validWildcardDomain(domain string) bool { return validDomain(strings.TrimPrefix(domain, "*.")) }

// validUnicodeDomain also allows the letters that punycode would encode.
func validUnicodeDomain(domain string) bool {
	return validWildcardDomain(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return 'x'
		}
		return r
	}, domain))
}
