package upgrade

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
)

// translator is a proxy that swaps texts between a NetBird server and its clients. A server makes up its own ids
// and keys, and stored digests depend on them, so a restored account must appear to have the recorded ones.
type translator struct {
	*httptest.Server

	mu                  sync.Mutex
	toServer, toClients []string
}

func startTranslator(serverURL string) (*translator, error) {
	server, err := url.Parse(serverURL)
	if err != nil {
		return nil, err
	}
	t := &translator{}
	proxy := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(server)
			// Without the client's header, the transport hands over the reply uncompressed.
			r.Out.Header.Del("Accept-Encoding")
		},
		Transport: t,
	}
	t.Server = httptest.NewServer(proxy)
	return t, nil
}

// show makes clients see, and say, shown where the server has actual.
func (t *translator) show(shown, actual string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.toServer, t.toClients = append(t.toServer, shown, actual), append(t.toClients, actual, shown)
}

func (t *translator) RoundTrip(request *http.Request) (response *http.Response, err error) {
	t.mu.Lock()
	toServer, toClients := strings.NewReplacer(t.toServer...), strings.NewReplacer(t.toClients...)
	t.mu.Unlock()

	request = request.Clone(request.Context())
	request.URL.Path = toServer.Replace(request.URL.Path)
	if request.Body != nil {
		if request.Body, request.ContentLength, err = replaceIn(request.Body, toServer); err != nil {
			return nil, err
		}
	}
	if response, err = http.DefaultTransport.RoundTrip(request); err != nil {
		return nil, err
	}
	response.Header.Del("Content-Length")
	if response.Body, response.ContentLength, err = replaceIn(response.Body, toClients); err != nil {
		return nil, err
	}
	return response, nil
}

func replaceIn(body io.ReadCloser, replacer *strings.Replacer) (replaced io.ReadCloser, length int64, err error) {
	defer body.Close()
	content, err := io.ReadAll(body)
	text := replacer.Replace(string(content))
	return io.NopCloser(strings.NewReader(text)), int64(len(text)), err
}
