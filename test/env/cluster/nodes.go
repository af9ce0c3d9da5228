package cluster

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strconv"

	"k8s.io/client-go/util/cert"
)

// servingCertificate is the name under which envtest looks for one, before it makes its own.
const servingCertificate = "apiserver.crt"

// serveNodes makes the API server reachable by kubelets at an address, and by pods through its Service.
func (c *Cluster) serveNodes(address string) error {
	service := netip.MustParsePrefix(ServiceRangeIPv4).Addr().Next()
	certificate, key, err := cert.GenerateSelfSignedCertKey(address, []net.IP{service.AsSlice()}, []string{"kubernetes.default.svc"})
	if err != nil {
		return err
	}
	certificatePath, keyPath := filepath.Join(c.Dir, servingCertificate), filepath.Join(c.Dir, "apiserver.key")
	// Two control planes can share the address.
	free, err := net.Listen("tcp", net.JoinHostPort(address, "0"))
	if err != nil {
		return err
	}
	server := c.environment.ControlPlane.APIServer
	server.CertDir, server.CA = c.Dir, certificate
	server.Address, server.Port = address, strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	server.Configure().
		Set("advertise-address", address).
		Set("endpoint-reconciler-type", "lease").
		Set("kubelet-preferred-address-types", "InternalIP").
		Set("service-account-key-file", keyPath).
		Set("service-account-signing-key-file", keyPath)
	return errors.Join(free.Close(), os.WriteFile(certificatePath, certificate, 0o600), os.WriteFile(keyPath, key, 0o600))
}
