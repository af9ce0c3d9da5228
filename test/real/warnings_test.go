//go:build real

package real_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("What breaks traffic while all is Ready:", Ordered, ContinueOnFailure, func() {
	var (
		s   site
		dev *testbed.Laptop
	)
	BeforeAll(func() { s, dev = newSite(v1alpha1.RouterModePrivileged, 1), laptopIn("devs") })
	JustAfterEach(s.reportIfFailed)

	// set changes the account until the spec ends, and asks the operator to look now.
	set := func(object string, change, undo func(netbirdserver.Settings)) {
		GinkgoHelper()
		edit := func(edit func(netbirdserver.Settings)) {
			Expect(s.NetBird.EditSettings(s.Ctx, edit)).To(Succeed())
			s.Kubectl("annotate", "--overwrite", object, "reconcile.fluxcd.io/requestedAt="+time.Now().String())
		}
		edit(change)
		DeferCleanup(edit, undo)
	}
	resolving := func(name string) func() error {
		return func() error {
			_, err := dev.Lookup(name + "." + testenv.ZoneDomain)
			return err
		}
	}

	It("IPv6 that is off in the account gives a warning", func() {
		s.declare("Service", "six", "ipFamilies: [IPv6], selector: {app: web}, "+webPorts)
		s.route("six", "serviceRef: {name: six}, "+webAccess)
		address := at(s.Service("six").Get().Spec.ClusterIP, 80)
		expectPage(dev.Host, address)

		set("networkresource/six", func(a netbirdserver.Settings) { a.SetIPv6Groups() }, func(a netbirdserver.Settings) { a.SetIPv6Groups(s.GroupID("All")) })
		s.Resource("six").WaitWarning(v1alpha1.ReasonIPv6Disabled)
		expectShut(fetching(dev.Host, address))
	})

	It("DNS resolution on routing peers that is off gives a warning", func() {
		s.declare("Service", "wiki", "selector: {app: web}, "+webPorts)
		domain := "wiki." + s.Namespace + ".corp.test"
		s.route("wiki", "address: %s, %s", domain, webAccess)
		expectPage(dev.Host, at(domain, 80))

		set("networkresource/wiki", func(a netbirdserver.Settings) { a.SetRoutingPeerDNS(false) }, func(a netbirdserver.Settings) { a.SetRoutingPeerDNS(true) })
		s.Resource("wiki").WaitWarning(v1alpha1.ReasonRoutingPeerDNSDisabled)
		expectShut(fetching(dev.Host, at(domain, 80)))
	})

	// Only NetBird Cloud holds peers back, so there is no traffic to watch.
	It("peer approval gives a warning", func() {
		set("networkrouter/prod", func(a netbirdserver.Settings) { a.SetPeerApproval(true) }, func(a netbirdserver.Settings) { a.SetPeerApproval(false) })
		s.Router("prod").WaitWarning(v1alpha1.ReasonPeerApprovalRequired)
	})

	It("a CNAME to a name that a NetBird zone hides gives a warning", func() {
		ip := s.expose("web", "dnsAliases: [www], "+webAccess)
		s.Zone("prod").Patch("spec: {records: [{name: works, type: CNAME, content: www." + testenv.ZoneDomain + "}]}")
		DeferCleanup(func() { s.Zone("prod").Patch("spec: {records: null}") })
		Eventually(dev.Lookup).WithArguments("works." + testenv.ZoneDomain).Should(ConsistOf(ip))
		Expect(s.Zone("prod").WaitReady().Status.Conditions).NotTo(ContainElement(HaveField("Type", v1alpha1.WarningCondition)))

		s.declare("Service", "wiki", "selector: {app: web}, "+webPorts)
		domain := "wiki." + s.Namespace + ".corp.test"
		s.route("wiki", "address: %s, dnsAliases: [wiki], %s", domain, webAccess)
		Eventually(resolving("wiki")).Should(Succeed())
		s.declare("DNSZone", "corp", "domain: corp.test, distributionGroups: [{name: All}], records: [{name: other, type: A, content: %s}]", ip)
		Expect(s.Resource("wiki").WaitWarning(v1alpha1.ReasonUnresolvableCNAME)).To(ContainSubstring(domain))
		expectShut(resolving("wiki"))
	})

	It("a wildcard record stands for one label only", func() {
		s.expose("web", "dnsAliases: ['*.apps."+testenv.ZoneDomain+"'], "+webAccess)
		expectPage(dev.Host, at("shop.apps."+testenv.ZoneDomain, 80))
		expectShut(resolving("eu.shop.apps"))
	})

	It("a wildcard resource, unlike a record, stands for any number of labels", func() {
		s.declare("Service", "wiki", "selector: {app: web}, "+webPorts)
		domain := "wiki." + s.Namespace + ".corp.test"
		expectShut(fetching(dev.Host, at(domain, 80)))
		s.route("wild", "address: '*.test', "+webAccess)
		expectPage(dev.Host, at(domain, 80))
	})
})
