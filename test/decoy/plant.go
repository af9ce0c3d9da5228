// Package decoy fills a NetBird account with objects that look like the operator's and are not, and
// tells whether they have come through untouched. Its functions fail the spec instead of returning errors.
package decoy

import (
	"context"
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	nb "github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
)

// What people made in the dashboard, for manifests to refer to.
const (
	Group        = "staff"
	PostureCheck = "managed"
	Domain       = "example.internal"
)

type planter struct {
	ctx                context.Context
	dashboard          *nb.Dashboard
	cluster, namespace string
	staff              string
}

// Plant adds look-alikes of a router prod, a resource web, a key ci, a policy oncall, a group devs
// and a zone prod.example.internal, as that cluster would make them for that namespace.
func Plant(ctx context.Context, dashboard *nb.Dashboard, cluster, namespace string) {
	GinkgoHelper()
	p := planter{ctx: ctx, dashboard: dashboard, cluster: cluster, namespace: namespace}
	p.staff = create(ctx, dashboard.Groups(), nb.Group{Name: Group}).ID
	create(ctx, dashboard.Groups(), nb.Group{Name: "Devs"})
	create(ctx, dashboard.PostureChecks(), nb.PostureCheck{Name: PostureCheck, Checks: nb.Checks{NetBirdVersion: nb.VersionCheck{MinVersion: "0.60.0"}}})

	parent := create(ctx, dashboard.Zones(), nb.Zone{Name: "company", Domain: Domain, Enabled: true, DistributionGroups: nb.IDs{p.staff}})
	for _, name := range []string{"web." + namespace + ".prod", "wiki.prod", "db.prod", "portal2"} {
		create(ctx, dashboard.Records(parent.ID), nb.Record{Name: name + "." + Domain, Type: "A", Content: "192.0.2.1", TTL: 300})
	}
	for i, miss := range nearMisses {
		p.plantSet(i, miss)
	}
}

// nearMisses are markers that differ from an object's own in one respect.
var nearMisses = []string{
	"",
	"[netbird-operator/v1 CLUSTER2/KIND/NAMESPACE/NAME/]",
	"[netbird-operator/v1 CLUSTER/KIND/NAMESPACE2/NAME/]",
	"[netbird-operator/v1 CLUSTER/KIND/NAMESPACE/NAME0/]",
	"[netbird-operator/v9 CLUSTER/KIND/NAMESPACE/NAME/]",
	"[netbird-operator/v1 CLUSTER/KIND/NAMESPACE/NAME/] (copy)",
}

func (p planter) plantSet(serial int, miss string) {
	GinkgoHelper()
	marked := func(title, kind, name string) string {
		fields := strings.NewReplacer("CLUSTER", p.cluster, "KIND", kind, "NAMESPACE", p.namespace, "NAME", name)
		return strings.TrimSpace(title + " " + fields.Replace(miss))
	}
	ctx, d := p.ctx, p.dashboard
	group := nb.IDs{create(ctx, d.Groups(), nb.Group{Name: marked("networkrouter-prod", "NetworkRouter", "prod")}).ID}
	key := create(ctx, d.SetupKeys(), nb.SetupKey{Name: marked("ci", "SetupKey", "ci"), Type: nb.KeyReusable, Ephemeral: true, AutoGroups: group})
	// Ephemeral, disconnected and named like a pod: only its group tells it from a stale routing peer.
	Expect(d.Enroll(ctx, key.Key, "networkrouter-prod-5d9c7b6f4d-bcdfg")).Error().NotTo(HaveOccurred())

	network := create(ctx, d.Networks(), nb.Network{Name: "prod", Description: marked("", "NetworkRouter", "prod")})
	create(ctx, d.Routers(network.ID), nb.Router{PeerGroups: group, Metric: 9999, Masquerade: true, Enabled: true})
	resource := create(ctx, d.Resources(network.ID), nb.Resource{
		Name: fmt.Sprintf("%s/%s/web%d", p.cluster, p.namespace, serial), Description: marked("", "NetworkResource", "web"),
		Address: fmt.Sprintf("192.0.2.%d", 10+serial), Enabled: true,
	})
	create(ctx, d.Policies(), nb.Policy{
		Name: p.cluster + "/" + p.namespace + "/oncall", Description: marked("", "AccessPolicy", "oncall"), Enabled: true,
		Rules: []nb.Rule{{
			Name: "oncall", Enabled: true, Action: "accept", Protocol: "tcp", Ports: []string{"22"},
			Sources: nb.IDs{p.staff}, DestinationResource: &nb.ResourceRef{ID: resource.ID, Type: resource.Type},
		}},
	})
	domain := fmt.Sprintf("prod.example.internal%d", serial)
	create(ctx, d.Zones(), nb.Zone{Name: marked(domain, "DNSZone", "prod"), Domain: domain, Enabled: true, DistributionGroups: nb.IDs{p.staff}})
}

func create[T any](ctx context.Context, collection nb.Collection[T], object T) T {
	GinkgoHelper()
	created, err := collection.Create(ctx, object)
	Expect(err).NotTo(HaveOccurred())
	return created
}
