package account

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

// FieldChange is a field that an update changes, with its values as people read them.
type FieldChange struct {
	Field string `json:"field"`
	From  string `json:"from"`
	To    string `json:"to"`
}

func (f FieldChange) String() string { return fmt.Sprintf("%s from %s to %s", f.Field, f.From, f.To) }

// Subject returns the kind of NetBird object that the change is to, and its name without a marker.
func (c Change) Subject() (noun, name string) {
	noun, name = describeRow(c.row())
	name, _ = SplitMarker(name)
	return noun, name
}

// Fields lists what an update changes. Name gives the name for an id, or nothing. No field holds a secret.
func (c Change) Fields(name func(id string) string) (changes []FieldChange) {
	if c.Before == nil || c.After == nil {
		return nil
	}
	names := func(ids []string) string {
		texts := make([]string, len(ids))
		for i, id := range ids {
			texts[i], _ = SplitMarker(cmp.Or(name(id), id))
		}
		return listed(texts)
	}
	after := fieldsOf(c.After, names)
	var ofMarkers []FieldChange
	for i, before := range fieldsOf(c.Before, names) {
		change := FieldChange{before.name, before.value, after[i].value}
		if change.From != change.To && differsInMarkerOnly(change) {
			ofMarkers = append(ofMarkers, change)
		} else if change.From != change.To {
			changes = append(changes, change)
		}
	}
	// A marker changes along with the fields that it sums up.
	if len(changes) == 0 {
		changes = ofMarkers
	}
	if c.MoveTo != "" && c.MoveTo != c.NetworkID {
		changes = append(changes, FieldChange{"network", names([]string{c.NetworkID}), names([]string{c.MoveTo})})
	}
	if len(c.AddPeers) > 0 {
		changes = append(changes, FieldChange{"peers", "without " + names(c.AddPeers), "with them"})
	}
	if len(c.RemovePeers) > 0 {
		changes = append(changes, FieldChange{"peers", "with " + names(c.RemovePeers), "without them"})
	}
	return changes
}

func differsInMarkerOnly(change FieldChange) bool {
	from, _ := strconv.Unquote(change.From)
	to, _ := strconv.Unquote(change.To)
	from, fromMarker := SplitMarker(from)
	to, toMarker := SplitMarker(to)
	return from == to && !fromMarker.IsZero() && fromMarker.Owner == toMarker.Owner
}

// NameOf returns the name of the group, resource, network, peer or posture check with an id. It does not make anything be listed.
func (a *Account) NameOf(id string) string {
	a.mu.RLock()
	defer a.mu.RUnlock()
	return cmp.Or(rowOrBlank(a.groups, id).Name, rowOrBlank(a.resources, id).Name, rowOrBlank(a.networks, id).Name,
		rowOrBlank(a.peers, id).Name, rowOrBlank(a.postureChecks, id).Name)
}

func rowOrBlank[T Row](from *table[T], id string) (row T) {
	if found := from.rows[id]; found != nil {
		return *found
	}
	return row
}

type field struct{ name, value string }

func listed(texts []string) string {
	return "[" + strings.Join(slices.Compact(slices.Sorted(slices.Values(texts))), ", ") + "]"
}

// fieldsOf returns the same fields for any two rows of a type.
func fieldsOf(row Row, names func([]string) string) []field {
	quote, flag := strconv.Quote, strconv.FormatBool
	switch row := row.(type) {
	case Group:
		return []field{{"name", quote(row.Name)}}
	case Network:
		return []field{{"name", quote(row.Name)}, {"description", quote(row.Description)}}
	case Router:
		peers := slices.DeleteFunc(append([]string{row.Peer}, row.PeerGroups...), func(id string) bool { return id == "" })
		return []field{{"enabled", flag(row.Enabled)}, {"routing peers", names(peers)}, {"metric", strconv.Itoa(row.Metric)}, {"masquerade", flag(row.Masquerade)}}
	case Resource:
		return []field{{"enabled", flag(row.Enabled)}, {"address", row.Address}, {"groups", names(row.Groups)}, {"name", quote(row.Name)}, {"description", quote(row.Description)}}
	case SetupKey:
		return []field{{"revoked", flag(row.Revoked)}, {"groups", names(row.AutoGroups)}}
	case Zone:
		return []field{{"enabled", flag(row.Enabled)}, {"distribution groups", names(row.DistributionGroups)}, {"search domain", flag(row.SearchDomain)}, {"name", quote(row.Name)}}
	case Record:
		return []field{{"name", row.Name}, {"type", row.Type}, {"content", row.Content}, {"TTL", strconv.FormatInt(row.TTL, 10)}}
	case Policy:
		return policyFields(row, names)
	case NameserverGroup:
		return nameserverFields(row, names)
	case ProxyService:
		return proxyServiceFields(row, names)
	default:
		return nil
	}
}

func policyFields(policy Policy, names func([]string) string) []field {
	var rule netbird.Rule
	if len(policy.Rules) > 0 {
		rule = policy.Rules[0]
	}
	ends := func(groups []string, single *netbird.ResourceReference) string {
		if single != nil {
			groups = append(slices.Clip(groups), single.ID)
		}
		return names(groups)
	}
	var ports []string
	for _, span := range rule.Spans() {
		ports = append(ports, strings.TrimSuffix(fmt.Sprintf("%d-%d", span.Start, span.End), fmt.Sprintf("-%d", span.Start)))
	}
	return []field{
		{"enabled", strconv.FormatBool(policy.Enabled)}, {"rule enabled", strconv.FormatBool(rule.Enabled)}, {"action", rule.Action},
		{"sources", ends(rule.Sources, rule.SourceResource)}, {"destinations", ends(rule.Destinations, rule.DestinationResource)},
		{"protocol", rule.Protocol}, {"ports", listed(ports)}, {"bidirectional", strconv.FormatBool(rule.Bidirectional)},
		{"posture checks", names(policy.PostureChecks)}, {"rules", strconv.Itoa(len(policy.Rules))},
		{"name", strconv.Quote(policy.Name)}, {"description", strconv.Quote(policy.Description)},
	}
}

func proxyServiceFields(service ProxyService, names func([]string) string) []field {
	settings := service.Settings
	var targets, unverified []string
	for _, target := range settings.Targets {
		if target.SkipsTLSVerify() {
			unverified = append(unverified, target.PathOrRoot())
		}
		targets = append(targets, fmt.Sprintf("%s to %s://%s:%d (enabled: %t)", cmp.Or(target.Path, "/"), target.Protocol, strings.Trim(names([]string{target.ID}), "[]"), target.Port, target.Enabled))
	}
	return []field{
		{"enabled", strconv.FormatBool(settings.Enabled)}, {"domain", settings.Domain}, {"private", strconv.FormatBool(settings.Private)},
		{"SSO", strconv.FormatBool(settings.Auth.SSO.Enabled)}, {"groups", names(service.Groups())}, {"targets", listed(targets)},
		{"paths that take any certificate", listed(unverified)}, {"name", strconv.Quote(settings.Name)},
	}
}
