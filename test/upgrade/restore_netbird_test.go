package upgrade

import (
	"encoding/base64"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// restoreAccount creates each object after those that it refers to. Whole keys are known only from Secrets.
func (e *environment) restoreAccount(recorded netbirdserver.Account, wholeKeys []string) {
	fresh := e.account()
	for _, policy := range fresh.Policies {
		e.Expect(e.netbird.Policies().Delete(e.t.Context(), policy.ID)).To(Succeed())
	}
	for _, group := range recorded.Groups {
		if all := fresh.Groups[0]; group.Name == all.Name {
			e.translator.show(group.ID, all.ID)
		} else {
			e.translator.show(group.ID, create(e, e.netbird.Groups(), netbirdserver.Group{Name: group.Name}).ID)
		}
	}
	for _, check := range recorded.PostureChecks {
		e.translator.show(check.ID, create(e, e.netbird.PostureChecks(), check).ID)
	}
	for _, key := range recorded.SetupKeys {
		e.restoreKey(key, wholeKeys)
	}
	for _, network := range recorded.Networks {
		e.restoreNetwork(network, recorded)
	}
	for _, zone := range recorded.Zones {
		e.translator.show(zone.ID, create(e, e.netbird.Zones(), zone).ID)
		for _, record := range zone.Records {
			e.translator.show(record.ID, create(e, e.netbird.Records(zone.ID), record).ID)
		}
	}
	for _, policy := range recorded.Policies {
		id := policy.ID
		policy.ID = ""
		e.translator.show(id, create(e, e.netbird.Policies(), policy).ID)
	}
}

func (e *environment) restoreKey(key netbirdserver.SetupKey, wholeKeys []string) {
	if !key.Expires.IsZero() {
		key.ExpiresIn = int(time.Until(key.Expires).Seconds())
	}
	created := create(e, e.netbird.SetupKeys(), key)
	e.translator.show(key.ID, created.ID)
	visible := strings.TrimRight(key.Key, "*")
	e.translator.show(key.Key, created.Key[:len(visible)]+key.Key[len(visible):])
	for _, whole := range wholeKeys {
		if strings.HasPrefix(whole, visible) {
			e.translator.show(whole, created.Key)
		}
	}
}

func (e *environment) restoreNetwork(network netbirdserver.Network, recorded netbirdserver.Account) {
	e.translator.show(network.ID, create(e, e.netbird.Networks(), network).ID)
	for _, router := range recorded.Routers {
		if slices.Contains(network.Routers, router.ID) {
			e.translator.show(router.ID, create(e, e.netbird.Routers(network.ID), router).ID)
		}
	}
	for _, resource := range recorded.Resources {
		if slices.Contains(network.Resources, resource.ID) {
			e.translator.show(resource.ID, create(e, e.netbird.Resources(network.ID), resource).ID)
		}
	}
}

func (e *environment) restoreProxiesAndNameservers(recorded state) {
	for _, token := range recorded.ProxyTokens {
		created := create(e, e.netbird.ProxyTokens(), netbirdserver.ProxyToken{Name: token.Name})
		e.translator.show(token.ID, created.ID)
		for _, object := range recorded.Kubernetes {
			if encoded, _, _ := unstructured.NestedString(object.Object, "data", "token"); object.GetAnnotations()["netbird.io/proxy-token-id"] == token.ID {
				plain, err := base64.StdEncoding.DecodeString(encoded)
				e.Expect(err).NotTo(HaveOccurred())
				e.translator.show(string(plain), created.Plain)
			}
		}
		// NetBird takes a service only while its proxy is connected.
		domain, _, _ := strings.Cut(token.Name, " ")
		e.Expect(e.netbird.SetProxy(e.t.Context(), netbirdserver.Proxy{Address: domain, Connected: true, Private: true})).To(Succeed())
	}
	for _, service := range recorded.ProxyServices {
		e.translator.show(service.ID, create(e, e.netbird.ProxyServices(), service).ID)
	}
	for _, group := range recorded.NameserverGroups {
		e.translator.show(group.ID, create(e, e.netbird.NameserverGroups(), group).ID)
	}
}

// restorePerson keeps a route from ending the sessions of someone who seems to have gone.
func (e *environment) restorePerson(recorded state) {
	for _, group := range recorded.NetBird.Groups {
		if group.Name == "devs" && recorded.PersonID != "" {
			ada, err := e.netbird.AddPerson(e.t.Context(), "ada@example.com", group.ID)
			e.Expect(err).NotTo(HaveOccurred())
			e.translator.show(recorded.PersonID, ada.ID)
		}
	}
}

func create[T any](e *environment, collection netbirdserver.Collection[T], object T) T {
	e.t.Helper()
	created, err := collection.Create(e.t.Context(), object)
	e.Expect(err).NotTo(HaveOccurred())
	return created
}
