// Package accessassertion judges what an AccessAssertion expects by NetBird's policies. It writes nothing but status.
package accessassertion

import (
	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/wake"
)

// Authors says who made a policy, in words that can follow its name. It is empty until that is known, and does not wait.
type Authors func(netbird.Policy) string

// AuthorsTopic changes when more authors are known.
var AuthorsTopic = wake.Topic{Source: "authors"}

// publishing finds the PublishedRoutes that have a service in NetBird. Only with one are those services polled.
var publishing = plan.ValueIndex("publishing", &v1alpha1.PublishedRoute{}, func(route *v1alpha1.PublishedRoute) []string {
	if len(route.Status.Services) == 0 {
		return nil
	}
	return []string{plan.AllNamespaces}
})

// publishingHosts does the same for resources under PerHost.
var publishingHosts = plan.ValueIndex("publishingHosts", &v1alpha1.NetworkResource{}, func(resource *v1alpha1.NetworkResource) []string {
	if resource.Spec.HostAccess != v1alpha1.HostAccessPerHost && len(resource.Status.HostnameGroups) == 0 {
		return nil
	}
	return []string{plan.AllNamespaces}
})

func Kind(authors Authors) *plan.Kind {
	return plan.NewKind(plan.Descriptor[*v1alpha1.AccessAssertion]{
		Info: plan.Info{OptionalResource: "accessassertions", Indexes: []*plan.Index{publishing, publishingHosts}},
		Observe: func(o *plan.Observer, assertion *v1alpha1.AccessAssertion) plan.Steps {
			o.Reader.Watch(AuthorsTopic)
			return plan.Steps{Plan: func(p *plan.Planner) { planAssertion(p, assertion, authors) }}
		},
		HasIDs: func(*v1alpha1.AccessAssertion) bool { return false },
		Uses: func(u *plan.Usage, assertion *v1alpha1.AccessAssertion) {
			for _, expected := range assertion.Spec.Expect {
				if expected.To.Group != nil {
					u.AddGroups(assertion, []v1alpha1.GroupReference{*expected.To.Group})
				}
			}
		},
	})
}
