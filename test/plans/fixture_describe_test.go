package plans_test

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

// describeChange gives one line with the fields that matter, such as
// "revoke: update policy-1 (ops > resource-1, tcp/22, if managed)".
func describeChange(change account.Change) string {
	text, _, _ := strings.Cut(change.String(), " ")
	text += " " + cmp.Or(change.ID(), nounOf(change.After))
	if change.Revokes() {
		text = "revoke: " + text
	}
	fields := append(fieldsOf(change.After), labelled("to", change.MoveTo), labelled("without", change.DropResource), labelled("with", listOf(change.AddPeers)), labelled("without", listOf(change.RemovePeers)))
	if fields = slices.DeleteFunc(fields, func(field string) bool { return field == "" }); len(fields) > 0 {
		text += " (" + strings.Join(fields, ", ") + ")"
	}
	if change.Basis != nil {
		text += " after reading it again"
	}
	return text + labelled(" after listing", string(change.Confirm))
}

func nounOf(row account.Row) string {
	switch row.(type) {
	case nil:
		return ""
	case account.NewSetupKey:
		return "key"
	case account.ProxyService:
		return "service"
	case account.Router:
		return "entry"
	case account.NameserverGroup:
		return "nameservers"
	case account.ProxyToken:
		return "token"
	default:
		return strings.ToLower(reflect.TypeOf(row).Name())
	}
}

func fieldsOf(after account.Row) []string {
	switch after := after.(type) {
	case account.Group:
		name, _ := account.SplitMarker(after.Name)
		return []string{name}
	case account.Network:
		return []string{after.Name}
	case account.Router:
		return []string{listOf(after.PeerGroups), fmt.Sprint("metric ", after.Metric), flag("disabled", !after.Enabled)}
	case account.Resource:
		var labels []string
		for _, claim := range after.Marker.DNSNames {
			labels = append(labels, strings.TrimSuffix(claim, "~prod.internal"))
		}
		return []string{after.Address, labelled("in", listOf(after.Groups)), labelled("named", listOf(labels)), flag("disabled", !after.Enabled)}
	case account.NewSetupKey:
		name, _ := account.SplitMarker(after.Name)
		return []string{
			name, labelled("in", listOf(after.AutoGroups)), flag("ephemeral", after.Ephemeral), flag("extra labels", after.AllowExtraDNSLabels),
			flag(fmt.Sprint(after.UsageLimit, " uses"), after.UsageLimit != 0), flag(fmt.Sprint(after.ExpiresIn, " s"), after.ExpiresIn != 0),
		}
	case account.SetupKey:
		return []string{"in " + cmp.Or(listOf(after.AutoGroups), "no group")}
	case account.Zone:
		return []string{after.Domain, "for " + listOf(after.DistributionGroups), flag("search", after.SearchDomain), flag("disabled", !after.Enabled)}
	case account.Record:
		return []string{after.Name + " " + after.Type + " " + after.Content, flag("tagged", after.HasTag()), flag(fmt.Sprint("ttl ", after.TTL), after.TTL != 300 && !after.HasTag())}
	case account.Policy:
		return append(ruleFields(after.Rules[0]), labelled("if", listOf(after.PostureChecks)), flag("disabled", !after.Enabled))
	case account.ProxyService:
		return serviceFields(after)
	case account.NameserverGroup:
		servers := plan.Each(after.Servers, func(server netbird.Nameserver) string { return fmt.Sprint(server.IP, ":", server.Port) })
		return []string{listOf(after.Domains) + " > " + listOf(servers), "for " + listOf(after.Groups), flag("search", after.SearchDomains), flag("disabled", !after.Enabled)}
	default:
		return nil
	}
}

func serviceFields(service account.ProxyService) []string {
	settings := service.Settings
	fields := []string{settings.Domain, flag("open", service.IsOpen()), flag("login", settings.Auth.SSO.Enabled), flag("private", settings.Private), labelled("for", listOf(service.Groups()))}
	for _, target := range settings.Targets {
		fields = append(fields, fmt.Sprintf("%s > %s://%s:%d", target.PathOrRoot(), target.Protocol, target.ID, target.Port), flag("any certificate", target.SkipsTLSVerify()))
	}
	return append(fields, flag("disabled", !settings.Enabled))
}

func ruleFields(rule netbird.Rule) []string {
	destination := listOf(rule.Destinations)
	if rule.DestinationResource != nil {
		destination += rule.DestinationResource.ID
	}
	ports := slices.Clone(rule.Ports)
	for _, span := range rule.PortRanges {
		ports = append(ports, fmt.Sprintf("%d-%d", span.Start, span.End))
	}
	return []string{
		cmp.Or(listOf(rule.Sources), "nobody") + " > " + destination,
		strings.TrimSuffix(rule.Protocol+"/"+strings.Join(ports, "+"), "/"), flag("both ways", rule.Bidirectional),
	}
}

func listOf(ids []string) string { return strings.ReplaceAll(strings.Join(ids, "+"), idOf(""), "") }

func labelled(label, value string) string { return flag(label+" "+value, value != "") }

func flag(text string, set bool) string {
	if set {
		return text
	}
	return ""
}

// describeProblems gives lines such as "stalled InvalidSpec: spec.address: it is empty".
func describeProblems(problems []*problem.Problem) (lines []string) {
	for _, p := range problems {
		lines = append(lines, flag("stalled ", p.Stalled)+p.Reason+": "+p.Message)
	}
	return lines
}

func describeChild(change plan.ChildChange) string {
	verb := "delete"
	switch {
	case change.Apply != nil:
		verb = "apply"
	case change.Patch != nil:
		verb = "patch"
	case change.Save != nil:
		verb = "save"
	case change.Status != nil:
		verb = "set the status of"
	}
	return verb + " " + change.Key.Kind + " " + change.Key.Name
}
