package account

import (
	"strconv"
	"strings"
)

// A record has no room for a marker, and a resource's marker has none for a thousand names. So a resource tags
// such records with a TTL from this range, and its marker names that TTL. These bounds are stored data.
const (
	FirstTagTTL = 240
	LastTagTTL  = 299
)

// Tagged finds the records with a TTL from that range which point to an address, or to a name one label under it.
func Tagged(ttl int64, content string) Query {
	return Query{"tag", strconv.FormatInt(ttl, 10) + " " + strings.ToLower(content)}
}

func (r Record) HasTag() bool { return r.TTL >= FirstTagTTL && r.TTL <= LastTagTTL }

func (r Record) tagQueries() []Query {
	if !r.HasTag() {
		return nil
	}
	queries := []Query{Tagged(r.TTL, r.Content)}
	if _, parent, found := strings.Cut(r.Content, "."); found && r.Type == "CNAME" {
		queries = append(queries, Tagged(r.TTL, parent))
	}
	return queries
}
