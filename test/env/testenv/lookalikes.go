package testenv

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// What people made in the dashboard, for manifests to refer to.
const (
	ForeignGroup        = "staff"
	ForeignPostureCheck = "managed"
	ForeignDomain       = "example.internal"
)

// addLookalikes adds foreign objects that resemble a router prod, a resource web, a key ci, a policy oncall,
// a group devs and a zone prod.example.internal, as the operator would make them for Namespace.
func (e *Env) addLookalikes() {
	GinkgoHelper()
	staff := netbirdserver.IDs{e.AddGroup(ForeignGroup).ID}
	e.AddGroup("Devs")
	e.AddPostureCheck(ForeignPostureCheck)

	parent := Must(e.NetBird.Zones().Create(e.Ctx, netbirdserver.Zone{Name: "company", Domain: ForeignDomain, Enabled: true, DistributionGroups: staff}))
	for _, name := range []string{"web." + e.Namespace + ".prod", "wiki.prod", "db.prod", "portal2"} {
		Must(e.NetBird.Records(parent.ID).Create(e.Ctx, netbirdserver.Record{Name: name + "." + ForeignDomain, Type: "A", Content: "192.0.2.1", TTL: 300}))
	}
	for i, miss := range nearMisses {
		e.addLookalikeSet(i, miss, staff)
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

func (e *Env) addLookalikeSet(serial int, miss string, staff netbirdserver.IDs) {
	GinkgoHelper()
	clusterName := e.Operator.Options.ClusterName
	marked := func(title, kind, name string) string {
		fields := strings.NewReplacer("CLUSTER", clusterName, "KIND", kind, "NAMESPACE", e.Namespace, "NAME", name)
		return strings.TrimSpace(title + " " + fields.Replace(miss))
	}
	group := netbirdserver.IDs{Must(e.NetBird.Groups().Create(e.Ctx, netbirdserver.Group{Name: marked("networkrouter-prod", "NetworkRouter", "prod")})).ID}
	key := Must(e.NetBird.SetupKeys().Create(e.Ctx, netbirdserver.SetupKey{Name: marked("ci", "SetupKey", "ci"), Type: netbirdserver.KeyReusable, Ephemeral: true, AutoGroups: group}))
	// Ephemeral, disconnected and named like a pod: only its group tells it from a stale routing peer.
	Expect(e.NetBird.Enroll(e.Ctx, key.Key, "networkrouter-prod-5d9c7b6f4d-bcdfg")).Error().NotTo(HaveOccurred())

	network := Must(e.NetBird.Networks().Create(e.Ctx, netbirdserver.Network{Name: "prod", Description: marked("", "NetworkRouter", "prod")}))
	Must(e.NetBird.Routers(network.ID).Create(e.Ctx, netbirdserver.Router{PeerGroups: group, Metric: 9999, Masquerade: true, Enabled: true}))
	resource := Must(e.NetBird.Resources(network.ID).Create(e.Ctx, netbirdserver.Resource{
		Name: fmt.Sprintf("%s/%s/web%d", clusterName, e.Namespace, serial), Description: marked("", "NetworkResource", "web"),
		Address: fmt.Sprintf("192.0.2.%d", 10+serial), Enabled: true,
	}))

	Must(e.NetBird.Policies().Create(e.Ctx, netbirdserver.Policy{
		Name: clusterName + "/" + e.Namespace + "/oncall", Description: marked("", "AccessPolicy", "oncall"), Enabled: true,
		Rules: []netbirdserver.Rule{{
			Name: "oncall", Enabled: true, Action: "accept", Protocol: "tcp", Ports: []string{"22"},
			Sources: staff, DestinationResource: &netbirdserver.ResourceRef{ID: resource.ID, Type: resource.Type},
		}},
	}))

	domain := fmt.Sprintf("prod.example.internal%d", serial)
	Must(e.NetBird.Zones().Create(e.Ctx, netbirdserver.Zone{Name: marked(domain, "DNSZone", "prod"), Domain: domain, Enabled: true, DistributionGroups: staff}))
}
