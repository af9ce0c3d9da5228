package testenv

import (
	"net/netip"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
)

// ClusterProxy names a ClusterProxy in Namespace.
func (e *Env) ClusterProxy(name string) Handle[*v1alpha1.ClusterProxy] {
	return Object[*v1alpha1.ClusterProxy](e, name)
}

// IdentityAt asks who a proxy's Secret has at an address each time that it is called, which suits Eventually. Nobody is nil.
func (e *Env) IdentityAt(proxy, address string) func() (*identity.Identity, error) {
	return func() (*identity.Identity, error) {
		secret, err := e.Secret("clusterproxy-" + proxy).Fetch()
		if err != nil {
			return nil, err
		}
		directory, err := identity.Decode(secret.Data)
		return directory.ByAddress[netip.MustParseAddr(address)], err
	}
}
