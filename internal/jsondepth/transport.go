package jsondepth

import (
	"net/http"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/podpatch"
)

// responseLimit is so far above the limit of a podTemplate that what is truncated is always refused, and never acted on.
const responseLimit = 4 * podpatch.MaxDepth

// Truncate wraps a Kubernetes client's transport, and truncates what is nested too deep in the objects of our API group.
// Such a client must change them with patches: an update would store the truncated value.
func Truncate(next http.RoundTripper) http.RoundTripper { return transport{next} }

type transport struct{ next http.RoundTripper }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := t.next.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	// A proxy in front of the API server may put a prefix before the path.
	isOurs := strings.Contains(request.URL.Path, "/apis/"+v1alpha1.GroupVersion.Group+"/")
	if isOurs && strings.HasPrefix(response.Header.Get("Content-Type"), runtime.ContentTypeJSON) {
		response.Body = &truncatingReader{source: response.Body, limit: responseLimit}
		response.ContentLength = -1
		response.Header.Del("Content-Length")
	}
	return response, nil
}

// WrappedRoundTripper lets client-go reach the transport, to close its idle connections.
func (t transport) WrappedRoundTripper() http.RoundTripper { return t.next }
