package netbirdsim

import (
	"reflect"
	"slices"
)

type policySettings struct {
	Name                string   `json:"name"`
	Description         string   `json:"description"`
	Enabled             bool     `json:"enabled"`
	SourcePostureChecks []string `json:"source_posture_checks"`
}

// policy has one rule: NetBird gives every rule the policy's id, so only the first is stored.
type policy struct {
	policySettings
	id   string
	rule rule
}

type policyRequest struct {
	policySettings
	Rules []rule `json:"rules"`
}

type policyView struct {
	policySettings
	ID    string     `json:"id"`
	Rules []ruleView `json:"rules"`
}

func defaultPolicy(allGroupID string) *policy {
	const name, description = "Default", "This is a default rule that allows connections between all the resources"
	id, everyone := newID(), []string{allGroupID}
	return &policy{
		policySettings: policySettings{Name: name, Description: description, Enabled: true},
		id:             id,
		rule: rule{Sources: everyone, Destinations: everyone, ruleSettings: ruleSettings{
			ID: id, Name: name, Description: description,
			Enabled: true, Action: "accept", Bidirectional: true, Protocol: "all",
		}},
	}
}

func (p *policy) references() []string { return append(p.rule.references(), p.SourcePostureChecks...) }

// reaches reports whether the policy is in force with the group or resource as its destination.
func (p *policy) reaches(id string) bool {
	direct := p.rule.DestinationResource != nil && p.rule.DestinationResource.ID == id
	return p.Enabled && p.rule.Enabled && (direct || slices.Contains(p.rule.Destinations, id))
}

func (p *policy) equalButForPortOrder(other *policy) bool {
	return reflect.DeepEqual(p.policySettings, other.policySettings) &&
		reflect.DeepEqual(p.rule.withSortedPorts(), other.rule.withSortedPorts())
}

func (request policyRequest) check() *refusal {
	if request.Name == "" {
		return invalid("policy name shouldn't be empty")
	}
	if len(request.Rules) == 0 {
		return invalid("policy rules shouldn't be empty")
	}
	for _, r := range request.Rules {
		if refused := r.check(); refused != nil {
			return refused
		}
	}
	return nil
}

func (a *account) viewPolicy(p *policy) *policyView {
	return &policyView{p.policySettings, p.id, a.viewRules([]rule{p.rule})}
}

// policiesNaming returns the policies that refer to a group, resource, peer or posture check.
func (a *account) policiesNaming(id string) []*policy {
	var naming []*policy
	for _, policyID := range a.policiesByReference.ids(id) {
		p, _ := a.policies.get(policyID)
		naming = append(naming, p)
	}
	return naming
}

func (a *account) listPolicies(*call) ([]*policyView, *refusal) {
	return views(&a.policies, a.viewPolicy), nil
}

func (a *account) getPolicy(c *call) (*policyView, *refusal) {
	p, refused := a.policies.find("policy", c.id())
	if refused != nil {
		return nil, refused
	}
	return a.viewPolicy(p), nil
}

func (a *account) createPolicy(_ *call, request policyRequest) (*policyView, *refusal) {
	if refused := request.check(); refused != nil {
		return nil, refused
	}
	p, echo := a.resolvePolicy(newID(), request)
	a.storePolicy(p)
	return echo, nil
}

func (a *account) updatePolicy(c *call, request policyRequest) (*policyView, *refusal) {
	old, refused := a.policies.find("policy", c.id())
	if refused == nil {
		refused = request.check()
	}
	if refused != nil {
		return nil, refused
	}
	for _, r := range request.Rules {
		if r.ID != "" && r.ID != old.id {
			return nil, invalid("invalid rule ID: %s", r.ID)
		}
	}
	p, echo := a.resolvePolicy(old.id, request)
	if !p.equalButForPortOrder(old) {
		a.policiesByReference.remove(old.id, old.references()...)
		a.storePolicy(p)
	}
	return echo, nil
}

// resolvePolicy drops unknown groups and posture checks without a word. It returns what is to be
// stored, and the reply, which echoes every rule.
func (a *account) resolvePolicy(id string, request policyRequest) (*policy, *policyView) {
	request.SourcePostureChecks = keepKnown(request.SourcePostureChecks, a.postureChecks.has)
	for i := range request.Rules {
		r := &request.Rules[i]
		r.ID, r.Sources, r.Destinations = id, keepKnown(r.Sources, a.groups.has), keepKnown(r.Destinations, a.groups.has)
	}
	return &policy{request.policySettings, id, request.Rules[0]},
		&policyView{request.policySettings, id, a.viewRules(request.Rules)}
}

// keepKnown keeps the difference between null and an empty list.
func keepKnown(ids []string, known func(string) bool) []string {
	return slices.DeleteFunc(ids, func(id string) bool { return !known(id) })
}

func (a *account) deletePolicy(c *call) (deleted, *refusal) {
	p, refused := a.policies.find("policy", c.id())
	if refused == nil {
		a.removePolicy(p)
	}
	return deleted{}, refused
}

func (a *account) storePolicy(p *policy) {
	a.policies.put(p.id, p)
	a.policiesByReference.add(p.id, p.references()...)
}

func (a *account) removePolicy(p *policy) {
	a.policies.remove(p.id)
	a.policiesByReference.remove(p.id, p.references()...)
}
