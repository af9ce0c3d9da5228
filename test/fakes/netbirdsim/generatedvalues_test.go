package netbirdsim_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"
)

// generatedValues maps what the recorded server made up to what the server under test made up.
type generatedValues map[string]string

const (
	idShape   = `[0-9a-v]{20}`
	uuidShape = `(?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})`
)

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(` + pattern + `)$`) }

// generatedShapes has, for each field whose value the server makes up, the shape that both the
// recorded and the actual value must have. Any other value is compared as it is.
var generatedShapes = map[string]*regexp.Regexp{
	"id":                  whole(idShape + "|(netbird-proxy-)?" + uuidShape + `|Ci[\w-]+Y2Fs`),
	"X-Request-Id":        whole(idShape),
	"ipv6_enabled_groups": whole(idShape),
	"user_id":             whole(uuidShape),
	"key":                 whole(uuidShape),
	"token":               whole(`recorded-token-\d+|nbp_\w{36}`),
	"plain_token":         whole(`recorded-token-\d+|nb[px]_\w{36}`),
	"wg_key":              whole(`[\w+/]{43}=`),
	"ip":                  whole(`100(\.\d+){3}`),
	"ipv6":                whole(`fd[0-9a-f:]+`),
	"network_range":       whole(`100\.\d+\.0\.0/16`),
	"network_range_v6":    whole(`fd[0-9a-f:]+/64`),
}

// learn walks a recorded and an actual reply side by side, and pairs the generated values that
// appear for the first time.
func (v generatedValues) learn(field string, recorded, actual any) {
	switch recorded := recorded.(type) {
	case map[string]any:
		actual, _ := actual.(map[string]any)
		for name, value := range recorded {
			v.learn(name, value, actual[name])
		}
		v.learnDNSLabel(recorded)
	case []any:
		actual, _ := actual.([]any)
		for i := range min(len(recorded), len(actual)) {
			v.learn(field, recorded[i], actual[i])
		}
	case string:
		actual, _ := actual.(string)
		v.pair(field, recorded, actual)
	}
}

// pair is one to one, so a server that reuses a value, or changes one, is caught.
func (v generatedValues) pair(field, recorded, actual string) {
	shape := generatedShapes[field]
	if shape == nil || !shape.MatchString(recorded) || !shape.MatchString(actual) {
		return
	}
	if _, known := v[recorded]; known || slices.Contains(slices.Collect(maps.Values(v)), actual) {
		return
	}
	v[recorded] = actual
	if field == "key" {
		v[recorded[:5]+"****"] = actual[:5] + "****"
	}
}

// learnDNSLabel derives the label that a peer must have, if the recorded one ends in its address.
func (v generatedValues) learnDNSLabel(recordedPeer map[string]any) {
	label, _ := recordedPeer["dns_label"].(string)
	ip, _ := recordedPeer["ip"].(string)
	if v[ip] == "" {
		return
	}
	suffix := func(ip string) string { return "-" + strings.Join(strings.Split(ip, ".")[2:], "-") }
	if name, suffixed := strings.CutSuffix(label, suffix(ip)); suffixed {
		v[label] = name + suffix(v[ip])
	}
}

func (v generatedValues) translate(text string) string {
	// Longest first, as one address can be the start of another.
	var pairs []string
	for _, recorded := range slices.SortedFunc(maps.Keys(v), func(a, b string) int { return len(b) - len(a) }) {
		if strings.Contains(text, recorded) {
			pairs = append(pairs, recorded, v[recorded])
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

var tokenHash = regexp.MustCompile(`pat: [a-z0-9+/]{43}=`)

// maskVolatile hides token hashes and times, except the zero time, which means "never".
func maskVolatile(text string) string {
	if at, err := time.Parse(time.RFC3339Nano, text); err == nil && !at.IsZero() {
		return "<time>"
	}
	return tokenHash.ReplaceAllString(text, "pat: <hash>")
}

// mapStrings converts, in place, every string of a decoded JSON value.
func mapStrings(value any, convert func(string) string) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			value[name] = mapStrings(member, convert)
		}
	case []any:
		for i, item := range value {
			value[i] = mapStrings(item, convert)
		}
	case string:
		return convert(value)
	}
	return value
}
