package operator

import (
	"bytes"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// KubeProxy stands between the operator and the API server. It records the operator's writes, other
// than to leases, and fails chosen ones. It adds no credentials, so RBAC applies as without it.
type KubeProxy struct {
	// Kubeconfig is the path of a copy of the given kubeconfig that leads through the proxy.
	Kubeconfig string

	server   *httptest.Server
	upstream *httputil.ReverseProxy

	mu     sync.Mutex
	writes []Write
	faults []*KubeFault
	// watched has the resource of each watch.
	watched []string
}

// KubeFault answers matching writes with 500, without passing them on.
type KubeFault struct {
	proxy       *KubeProxy
	matches     func(Write) bool
	limit, hits int
}

// Always makes a fault last until it is cleared.
const Always = -1

// StartKubeProxy listens on loopback, in front of the server that the kubeconfig names.
func StartKubeProxy(kubeconfig string) (*KubeProxy, error) {
	upstream, err := reverseProxyTo(kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("proxy the API server of %s: %w", kubeconfig, err)
	}
	p := &KubeProxy{upstream: upstream}
	p.server = httptest.NewUnstartedServer(http.HandlerFunc(p.serve))
	p.server.EnableHTTP2 = true
	p.server.Config.ErrorLog = upstream.ErrorLog
	// Clients send their token only over TLS.
	p.server.StartTLS()
	if err := p.writeKubeconfig(kubeconfig); err != nil {
		p.Close()
		return nil, fmt.Errorf("write the proxy's kubeconfig: %w", err)
	}
	return p, nil
}

func reverseProxyTo(kubeconfig string) (*httputil.ReverseProxy, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	target, err := url.Parse(config.Host)
	if err != nil {
		return nil, err
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	// Watches must stream.
	proxy.FlushInterval = -1
	// Every killed operator would log its broken watches.
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	proxy.Transport, err = rest.TransportFor(rest.AnonymousClientConfig(config))
	return proxy, err
}

func (p *KubeProxy) writeKubeconfig(original string) error {
	config, err := clientcmd.LoadFromFile(original)
	if err != nil {
		return err
	}
	for _, cluster := range config.Clusters {
		cluster.Server = p.server.URL
		cluster.CertificateAuthorityData = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.server.Certificate().Raw})
	}
	p.Kubeconfig = fmt.Sprintf("%s.via-%s", original, p.server.Listener.Addr())
	return clientcmd.WriteToFile(*config, p.Kubeconfig)
}

// Close cuts open watches and stops the proxy.
func (p *KubeProxy) Close() {
	_ = p.server.Config.Close()
	p.server.Close()
	_ = os.Remove(p.Kubeconfig)
}

// Writes returns the writes attempted since the start or the last ResetWrites, in order of arrival.
func (p *KubeProxy) Writes() []Write {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.writes)
}

// Watched returns the resources that have been watched.
func (p *KubeProxy) Watched() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.watched)
}

// ResetWrites forgets the recorded writes.
func (p *KubeProxy) ResetWrites() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.writes = nil
}

// Fail fails the next writes that match, that many times or Always. matches must not call the proxy.
func (p *KubeProxy) Fail(times int, matches func(Write) bool) *KubeFault {
	p.mu.Lock()
	defer p.mu.Unlock()
	fault := &KubeFault{proxy: p, matches: matches, limit: times}
	p.faults = append(p.faults, fault)
	return fault
}

// Hits counts the writes that the fault has failed.
func (f *KubeFault) Hits() int {
	f.proxy.mu.Lock()
	defer f.proxy.mu.Unlock()
	return f.hits
}

// Clear ends the fault.
func (f *KubeFault) Clear() {
	f.proxy.mu.Lock()
	defer f.proxy.mu.Unlock()
	f.limit = f.hits
}

func (p *KubeProxy) serve(w http.ResponseWriter, r *http.Request) {
	write := describe(r)
	if r.URL.Query().Has("watch") {
		p.mu.Lock()
		p.watched = append(p.watched, write.Resource)
		p.mu.Unlock()
	}
	if r.Method == http.MethodGet || write.Resource == "leases" {
		p.upstream.ServeHTTP(w, r)
		return
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	write.Body, r.Body = string(body), io.NopCloser(bytes.NewReader(body))
	if failed := p.record(write); !failed {
		p.upstream.ServeHTTP(w, r)
		return
	}
	status := apierrors.NewInternalError(errors.New("injected fault")).Status()
	status.APIVersion, status.Kind = "v1", "Status"
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusInternalServerError)
	_ = json.NewEncoder(w).Encode(status)
}

func (p *KubeProxy) record(write Write) (failed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, fault := range p.faults {
		if fault.hits != fault.limit && fault.matches(write) {
			fault.hits++
			write.Failed = true
			break
		}
	}
	p.writes = append(p.writes, write)
	return write.Failed
}
