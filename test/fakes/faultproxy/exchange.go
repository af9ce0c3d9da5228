package faultproxy

import (
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
)

// exchange is one request under /api on its way through the proxy.
type exchange struct {
	proxy      *Proxy
	client     http.ResponseWriter
	clientGone <-chan struct{}
	// record is shared with the proxy's log, and guarded by its lock.
	record *Request

	rules        []*ActiveRule
	fault        Fault
	faultRemoved <-chan struct{}
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

func (x *exchange) request() Request {
	x.proxy.mu.Lock()
	defer x.proxy.mu.Unlock()
	return *x.record
}

func (x *exchange) note(change func(*Request)) {
	x.proxy.mu.Lock()
	defer x.proxy.mu.Unlock()
	change(x.record)
}

// forward has the server carry out the request, and then calls the rules' After functions. Like
// a request that is already on the wire, it goes on if the client has given up.
func (x *exchange) forward() (reply, error) { return x.forwardAs(x.request()) }

// forwardAs is forward with another request in place of the one that is recorded.
func (x *exchange) forwardAs(request Request) (reply, error) {
	answer, err := x.proxy.ask(request)
	if err != nil {
		return reply{}, err
	}
	x.note(func(r *Request) { r.ServerStatus = answer.status })
	for _, rule := range x.rules {
		if rule.spec.After != nil {
			rule.spec.After(x.request())
		}
	}
	return answer, nil
}

// ask sends a request to the server, past the rules and the log.
func (p *Proxy) ask(request Request) (reply, error) {
	target := *p.upstream
	target.Path, target.RawQuery = strings.TrimSuffix(target.Path, "/")+request.Path, request.Query
	outgoing, err := http.NewRequestWithContext(p.lifetime, request.Method, target.String(), strings.NewReader(request.Body))
	if err != nil {
		return reply{}, err
	}
	outgoing.Header = request.Header
	response, err := p.transport.RoundTrip(outgoing)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return reply{}, err
	}
	return reply{status: response.StatusCode, header: response.Header, body: body}, nil
}

// mustForward passes a server's failure to reply on to the client.
func (x *exchange) mustForward() reply {
	answer, err := x.forward()
	if err != nil {
		cutConnection()
	}
	return answer
}

func (x *exchange) deliver(answer reply) { x.deliverFirst(len(answer.body), answer) }

// deliverFirst announces the whole body and sends count bytes of it.
func (x *exchange) deliverFirst(count int, answer reply) {
	x.note(func(r *Request) { r.Status = answer.status })
	maps.Copy(x.client.Header(), answer.header)
	x.client.Header().Set("Content-Length", strconv.Itoa(len(answer.body)))
	x.client.WriteHeader(answer.status)
	_, _ = x.client.Write(answer.body[:count])
	_ = http.NewResponseController(x.client).Flush()
}

// cutConnection ends the handler, and has net/http close the connection without another byte.
func cutConnection() { panic(http.ErrAbortHandler) }
