package testbed

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/cookiejar"
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/cert"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// ReverseProxy is a host with NetBird's reverse proxy for testenv.ProxyDomain.
type ReverseProxy struct{ *Host }

// StartReverseProxy starts one that serves private services too. It goes when the spec or its container ends.
func (b *Testbed) StartReverseProxy() ReverseProxy {
	GinkgoHelper()
	proxy := ReverseProxy{b.startHost("reverse-proxy", "")}
	office.connect(proxy.Host, 250)
	certificate, key, err := cert.GenerateSelfSignedCertKey(testenv.ProxyDomain, nil, []string{"*." + testenv.ProxyDomain})
	Expect(err).NotTo(HaveOccurred())
	proxy.writeFile("/run/certs/tls.crt", string(certificate))
	proxy.writeFile("/run/certs/tls.key", string(key))
	token := testenv.Must(b.NetBird.ProxyTokens().Create(b.ctx, netbirdserver.ProxyToken{Name: "testbed"}))
	expectNoRouteOut()
	proxy.start("proxy", []string{
		"NB_PROXY_TOKEN=" + token.Plain, "NB_PROXY_MANAGEMENT_ADDRESS=" + managementURL, "NB_PROXY_ALLOW_INSECURE=true", "NB_PROXY_DOMAIN=" + testenv.ProxyDomain,
		"NB_PROXY_CERTIFICATE_DIRECTORY=/run/certs", "NB_PROXY_PRIVATE=true", "NB_PROXY_DISABLE_GEOLOCATION=true", "NB_DISABLE_NAT_MAPPER=true",
	}, os.Getenv(proxyVariable))
	return proxy
}

// Browser is a visitor from outside the VPN, who finds the proxy at every HTTPS address and keeps cookies.
func (p ReverseProxy) Browser() *http.Client {
	return browser(func(ctx context.Context, network, address string) (net.Conn, error) {
		if _, port, _ := net.SplitHostPort(address); port == "443" {
			address = net.JoinHostPort(p.IPv4, port)
		}
		return new(net.Dialer).DialContext(ctx, network, address)
	})
}

// Browser is a visitor at the host, with its names and routes.
func (h *Host) Browser() *http.Client { return browser(h.dial) }

func browser(dial func(ctx context.Context, network, address string) (net.Conn, error)) *http.Client {
	// The proxy's certificate is self-signed.
	transport := &http.Transport{DialContext: dial, DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	return &http.Client{Transport: transport, Jar: testenv.Must(cookiejar.New(nil)), Timeout: 5 * requestTimeout}
}
