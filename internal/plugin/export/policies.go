package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plugin/draft"
)

const maxPostureChecks = 32

var protocols = []string{netbird.ProtocolAll, netbird.ProtocolTCP, netbird.ProtocolUDP, netbird.ProtocolICMP}

// reaches says whether one of the ids, of resources and groups, is a destination of the policy.
func reaches(policy account.Policy, ids []string) bool {
	return slices.ContainsFunc(policy.Rules, func(rule netbird.Rule) bool {
		return len(rule.Destinations.Common(ids)) > 0 || rule.DestinationResource != nil && slices.Contains(ids, rule.DestinationResource.ID)
	})
}

func (e *exporter) exportPolicy(policy account.Policy) {
	if obstacle := cmp.Or(checkShape(policy), e.checkPostureChecks(policy)); obstacle != "" {
		e.leaveOut("policy", policy.Name, policy.ID, "%s", obstacle)
		return
	}
	old := policy.Rules[0]
	rule := v1alpha1.AccessRule{Ports: access.PortsOf(old), Bidirectional: old.Bidirectional}
	for _, group := range e.references(old.Sources) {
		rule.From = append(rule.From, v1alpha1.Source{GroupReference: group})
	}
	for _, group := range e.references(old.Destinations) {
		rule.To = append(rule.To, v1alpha1.Destination{Group: &group})
	}
	for _, id := range policy.PostureChecks {
		check, _ := e.view.PostureChecks().Get(id)
		rule.PostureChecks = append(rule.PostureChecks, v1alpha1.PostureCheckReference{Name: check.Name})
	}
	opened := old.Destinations
	if old.Bidirectional {
		opened = slices.Concat(opened, old.Sources)
	}
	obstacle := e.reservedGroup(opened)
	if resource := old.DestinationResource; resource != nil {
		if rule.To = append(rule.To, v1alpha1.Destination{ResourceRef: &v1alpha1.LocalReference{Name: e.names[resource.ID]}}); !e.exported[resource.ID] {
			obstacle = "its destination is a single peer, or a resource that has no manifest here"
		}
	}
	rules := draft.Split(rule)
	if len(rules) == 0 || len(rules) > draft.MaxRules || slices.ContainsFunc(rule.Ports, isOutOfRange) {
		obstacle = cmp.Or(obstacle, "it has no source, destination or valid port, or too many")
	}
	if obstacle != "" {
		e.leaveOut("policy", policy.Name, policy.ID, "%s", obstacle)
		return
	}
	e.add(&v1alpha1.AccessPolicy{Spec: v1alpha1.AccessPolicySpec{Rules: rules}}, policy.ID, strings.TrimSuffix(policy.Name+": "+policy.Description, ": "))
}

func isOutOfRange(port v1alpha1.Port) bool {
	return (port.Protocol == v1alpha1.ProtocolTCP || port.Protocol == v1alpha1.ProtocolUDP) && (port.Port < 1 || port.EndPort > 65535)
}

// checkShape says why an AccessPolicy cannot stand for a policy, if it cannot.
func checkShape(policy account.Policy) string {
	if len(policy.Rules) != 1 {
		return "it does not have exactly one rule"
	}
	switch rule := policy.Rules[0]; {
	case !policy.Enabled || !rule.Enabled:
		return "it is disabled"
	case rule.Action != netbird.ActionAccept:
		return "it drops traffic"
	case rule.SourceResource != nil:
		return "its source is a single peer or resource"
	case !slices.Contains(protocols, rule.Protocol):
		return "its protocol is " + rule.Protocol
	case (rule.Protocol == netbird.ProtocolAll || rule.Protocol == netbird.ProtocolICMP) && len(rule.Spans()) > 0:
		return "it has ports, and a protocol that takes none"
	default:
		return ""
	}
}

func (e *exporter) checkPostureChecks(policy account.Policy) string {
	if len(policy.PostureChecks) > maxPostureChecks {
		return "it has too many posture checks"
	}
	for _, id := range policy.PostureChecks {
		if check, found := e.view.PostureChecks().Get(id); !found || len(e.view.PostureChecks().Find(account.Named(check.Name))) != 1 {
			return "its posture check " + id + " is missing, or shares its name"
		}
	}
	return ""
}
