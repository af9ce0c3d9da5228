package netbirdsim

import (
	"net/http"
	"strings"
)

// proxyCluster is the reverse proxies with one address. It stays listed when they have stopped.
type proxyCluster struct {
	id, address     string
	online, private bool
}

type customDomain struct {
	Domain  string `json:"domain"`
	Cluster string `json:"target_cluster"`
	id      string
}

type proxyControl struct {
	Address   string `json:"address"`
	Connected bool   `json:"connected"`
	// Private has the proxy serve private services.
	Private bool `json:"private"`
	// Token, if it is given, must be valid.
	Token string `json:"token"`
}

func (a *account) setProxy(_ *call, control proxyControl) (struct{}, *refusal) {
	if control.Token != "" && !a.takesProxyToken(control.Token) {
		return struct{}{}, refuse(http.StatusUnauthorized, "invalid proxy token")
	}
	a.settleServices()
	cluster, found := a.proxyClusters.get(control.Address)
	if !found {
		cluster = &proxyCluster{id: "netbird-proxy-" + newUUID(), address: control.Address}
		a.proxyClusters.put(control.Address, cluster)
	}
	cluster.online, cluster.private = control.Connected, control.Private
	return struct{}{}, nil
}

// proxyFeatures are shown only while a proxy is online.
type proxyFeatures struct {
	CrowdSec    bool `json:"supports_crowdsec"`
	CustomPorts bool `json:"supports_custom_ports"`
}

type clusterView struct {
	ID               string `json:"id"`
	Address          string `json:"address"`
	Type             string `json:"type"`
	Online           bool   `json:"online"`
	Connected        int    `json:"connected_proxies"`
	Private          *bool  `json:"private,omitempty"`
	RequireSubdomain *bool  `json:"require_subdomain,omitempty"`
	*proxyFeatures
}

func (a *account) listProxyClusters(*call) ([]clusterView, *refusal) {
	return views(&a.proxyClusters, func(cluster *proxyCluster) clusterView {
		view := clusterView{ID: cluster.id, Address: cluster.address, Type: "account", Online: cluster.online}
		if cluster.online {
			view.Connected, view.Private, view.RequireSubdomain, view.proxyFeatures = 1, &cluster.private, new(false), &proxyFeatures{CustomPorts: true}
		}
		return view
	}), nil
}

type domainView struct {
	ID               string `json:"id"`
	Domain           string `json:"domain"`
	Type             string `json:"type"`
	Validated        bool   `json:"validated"`
	Cluster          string `json:"target_cluster,omitempty"`
	Private          *bool  `json:"supports_private,omitempty"`
	RequireSubdomain *bool  `json:"require_subdomain,omitempty"`
	*proxyFeatures
}

func (d *customDomain) view() domainView {
	return domainView{ID: d.id, Domain: d.Domain, Type: "custom", Cluster: d.Cluster}
}

func (a *account) listProxyDomains(*call) ([]domainView, *refusal) {
	listed := []domainView{}
	for cluster := range a.proxyClusters.all() {
		if cluster.online {
			listed = append(listed, domainView{
				Domain: cluster.address, Type: "free", Validated: true, Private: &cluster.private, RequireSubdomain: new(false), proxyFeatures: &proxyFeatures{CustomPorts: true},
			})
		}
	}
	for domain := range a.customDomains.all() {
		view := domain.view()
		if cluster := a.onlineCluster(domain.Cluster); cluster != nil {
			view.Private, view.proxyFeatures = &cluster.private, &proxyFeatures{CustomPorts: true}
		}
		listed = append(listed, view)
	}
	return listed, nil
}

func (a *account) onlineCluster(address string) *proxyCluster {
	if cluster, found := a.proxyClusters.get(address); found && cluster.online {
		return cluster
	}
	return nil
}

func (a *account) createProxyDomain(_ *call, domain customDomain) (domainView, *refusal) {
	if a.onlineCluster(domain.Cluster) == nil {
		return domainView{}, internalError()
	}
	for other := range a.customDomains.all() {
		if other.Domain == domain.Domain {
			return domainView{}, refuse(http.StatusInternalServerError, "create domain in store: failed to create reverse proxy custom domain to store")
		}
	}
	domain.id = newID()
	a.customDomains.put(domain.id, &domain)
	return domain.view(), nil
}

// validateProxyDomain never finds the CNAME record.
func validateProxyDomain(*call) ([]byte, *refusal) { return nil, withoutBody(http.StatusAccepted) }

func (a *account) deleteProxyDomain(c *call) ([]byte, *refusal) {
	if !a.customDomains.has(c.id()) {
		return nil, refuse(http.StatusNotFound, "get domain from store: custom domain %s not found", c.id())
	}
	a.customDomains.remove(c.id())
	return nil, withoutBody(http.StatusNoContent)
}

func isUnder(name, domain string) bool { return name == domain || strings.HasSuffix(name, "."+domain) }

// clusterFor returns the address of the proxies that a new service's domain is under.
func (a *account) clusterFor(domain string) (string, *refusal) {
	cause := "no proxy clusters available"
	for cluster := range a.proxyClusters.all() {
		if cluster.online && isUnder(domain, cluster.address) {
			return cluster.address, nil
		} else if cluster.online {
			cause = "domain " + domain + " does not match any available proxy cluster"
		}
	}
	for custom := range a.customDomains.all() {
		if isUnder(domain, custom.Domain) && a.onlineCluster(custom.Cluster) != nil {
			return custom.Cluster, nil
		}
	}
	return "", refuse(http.StatusPreconditionFailed, "could not derive cluster from domain %s: %s", domain, cause)
}
