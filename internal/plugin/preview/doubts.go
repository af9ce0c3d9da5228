package preview

import (
	"fmt"
	"slices"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
)

// DoubtOf says why files alone cannot show that an assertion holds, if they cannot.
func (p *Preview) DoubtOf(assertion *v1alpha1.AccessAssertion) string {
	if !p.offline {
		return ""
	}
	for i, expected := range assertion.Spec.Expect {
		var resource *v1alpha1.NetworkResource
		if ref := expected.To.ResourceRef; ref != nil {
			resource, _ = p.Get(v1alpha1.NetworkResourceKind, assertion.Namespace, ref.Name).(*v1alpha1.NetworkResource)
		}
		unknown, wide := p.firstUnknownGroup(), p.firstRange()
		switch forbids := len(expected.OnlyFrom)+len(expected.NotFrom) > 0; {
		case resource != nil && p.IsAssumed(resource):
			return fmt.Sprintf("spec.expect[%d]: its target is not in the input, and neither is its access", i)
		case forbids && unknown != "" && (len(expected.NotFrom) > 0 || expected.To.Group != nil):
			return fmt.Sprintf("spec.expect[%d]: only NetBird knows whether %q is one of the groups that it names", i, unknown)
		case forbids && wide != "" && resource != nil && resource.Spec.ServiceRef != nil:
			return fmt.Sprintf("spec.expect[%d]: the Service's address is not known, and the range %s may hold it", i, wide)
		}
	}
	return ""
}

func (p *Preview) firstUnknownGroup() string {
	groups := p.View().Groups().All()
	if i := slices.IndexFunc(groups, func(group account.Group) bool { return IsUnknownGroup(group.Name) }); i >= 0 {
		return groups[i].Name
	}
	return ""
}

// firstRange leaves out a default route, which is known to hold every address.
func (p *Preview) firstRange() string {
	for _, resource := range p.View().Resources().All() {
		if routed, _ := address.Parse(resource.Address); resource.Enabled && !routed.IsDomain() && !routed.IsHost() && !routed.IsDefaultRoute() {
			return routed.String()
		}
	}
	return ""
}
