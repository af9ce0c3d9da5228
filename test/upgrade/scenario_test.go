package upgrade

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// runScenario has the operator make everything in testdata/scenario from nothing.
func (e *environment) runScenario() {
	e.prepareAccount()
	manifest, err := os.ReadFile("testdata/scenario/objects.yaml")
	e.Expect(err).NotTo(HaveOccurred())
	e.Expect(e.cluster.Apply(e.t.Context(), "", string(manifest))).Error().NotTo(HaveOccurred())
	certificate := simulate.TLSSecret(client.ObjectKey{Namespace: "vpn", Name: "apps-tls"}, time.Now().Add(-time.Hour), time.Now().AddDate(50, 0, 0), "*.apps.example.internal")
	e.Expect(e.cluster.Client.Create(e.t.Context(), certificate)).To(Succeed())
	e.Expect(e.operator.Start(e.t.Context())).To(Succeed())
	e.Eventually(e.proxyServices).ShouldNot(BeEmpty())
	e.awaitReady()

	e.renewKey()
	e.changeKeyGroups()
	e.settle()
}

// prepareAccount makes what the scenario refers to, borrows or adopts.
func (e *environment) prepareAccount() {
	ctx := e.t.Context()
	var groups netbirdserver.IDs
	for _, name := range []string{"devs", "support", "shop-admins", "servers", gatewayGroup} {
		group, err := e.netbird.Groups().Create(ctx, netbirdserver.Group{Name: name})
		e.Expect(err).NotTo(HaveOccurred())
		groups = append(groups, group.ID)
	}
	ada, err := e.netbird.AddPerson(ctx, "ada@example.com", groups[0])
	e.Expect(err).NotTo(HaveOccurred())
	e.Expect(e.netbird.SignIn(ctx, ada, "laptop")).Error().NotTo(HaveOccurred())
	e.personID = ada.ID
	e.connectGateway()
	e.Expect(e.netbird.PostureChecks().Create(ctx, netbirdserver.PostureCheck{
		Name: "managed-laptops", Checks: netbirdserver.Checks{NetBirdVersion: netbirdserver.VersionCheck{MinVersion: "0.60.0"}},
	})).Error().NotTo(HaveOccurred())
	zone, err := e.netbird.Zones().Create(ctx, netbirdserver.Zone{Name: "Office", Domain: "corp.example.internal", Enabled: true, DistributionGroups: groups[:1]})
	e.Expect(err).NotTo(HaveOccurred())
	e.Expect(e.netbird.Records(zone.ID).Create(ctx, netbirdserver.Record{
		Name: "printer.corp.example.internal", Type: "A", Content: "10.0.48.1", TTL: 300,
	})).Error().NotTo(HaveOccurred())
}

const gatewayGroup = "office-gateways"

// connectGateway gives the office a peer, if the account has its group. No peer is recorded.
func (e *environment) connectGateway() {
	for _, group := range e.account().Groups {
		if group.Name == gatewayGroup {
			key := create(e, e.netbird.SetupKeys(), netbirdserver.SetupKey{Name: "gateway", Type: "one-off", AutoGroups: netbirdserver.IDs{group.ID}})
			peer, err := e.netbird.Enroll(e.t.Context(), key.Key, "gateway")
			e.Expect(errors.Join(err, e.netbird.SetConnected(e.t.Context(), peer.ID, true), e.netbird.SetupKeys().Delete(e.t.Context(), key.ID))).To(Succeed())
		}
	}
}

var issueTime = regexp.MustCompile(` at=\d+`)

// renewKey back-dates a key's marker, since no test can wait for two thirds of a lifetime of decades.
func (e *environment) renewKey() {
	status := func() v1alpha1.SetupKeyStatus {
		var key v1alpha1.SetupKey
		e.Expect(e.cluster.Client.Get(e.t.Context(), client.ObjectKey{Namespace: "shop", Name: "renewed"}, &key)).To(Succeed())
		return key.Status
	}
	first, err := e.netbird.SetupKeys().Get(e.t.Context(), status().SetupKeyID)
	e.Expect(err).NotTo(HaveOccurred())
	e.translator.show(issueTime.ReplaceAllString(first.Name, fmt.Sprintf(" at=%d", time.Now().AddDate(-31, 0, 0).Unix())), first.Name)
	e.Eventually(status).Should(HaveField("PreviousSetupKeyID", first.ID))
}

// changeKeyGroups gives a key the groupsChangedAt in its status.
func (e *environment) changeKeyGroups() {
	key := &v1alpha1.SetupKey{}
	key.Namespace, key.Name = "shop", "limited"
	patch := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"autoGroups":[{"name":"shop-backends"}]}}`))
	e.Expect(e.cluster.Client.Patch(e.t.Context(), key, patch, client.FieldOwner("kubectl-patch"))).To(Succeed())
}

// settle returns when the operator has compared every object with NetBird, and has had polls in which to react to itself.
func (e *environment) settle() {
	e.t.Helper()
	e.awaitPolls(2)
	e.reconcileAll()
	e.awaitRollouts()
	e.awaitPolls(2)
	e.awaitReady()
}

// deleteEverything deletes what users wrote, and leaves the children to their owners.
func (e *environment) deleteEverything() {
	e.t.Helper()
	for _, object := range e.declarable() {
		if len(object.GetOwnerReferences()) == 0 {
			e.Expect(e.cluster.Client.Delete(e.t.Context(), &object)).To(Succeed())
		}
	}
	e.Eventually(func() (left []string) {
		for _, object := range e.objects() {
			if object.GetKind() != "Namespace" {
				left = append(left, describe(&object))
			}
		}
		return left
	}).Should(BeEmpty())
	e.Expect(e.proxyServices()).To(BeEmpty())
	e.Expect(rows(e, e.netbird.NameserverGroups())).To(BeEmpty())
	e.Expect(rows(e, e.netbird.ProxyTokens())).NotTo(ContainElement(HaveField("Revoked", false)))
}
