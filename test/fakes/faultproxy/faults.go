package faultproxy

import (
	"fmt"
	"net/http"
	"strings"
)

// Fault is a way for a request to go wrong.
type Fault interface {
	inject(*exchange)
}

type faultFunc func(*exchange)

func (f faultFunc) inject(x *exchange) { f(x) }

// Reply answers in the server's place.
func Reply(status int, contentType, body string) Fault {
	return faultFunc(func(x *exchange) {
		x.deliver(reply{status: status, header: http.Header{"Content-Type": {contentType}}, body: []byte(body)})
	})
}

// Status answers in the server's place, with an error in NetBird's format.
func Status(status int) Fault { return Refuse(status, strings.ToLower(http.StatusText(status))) }

// Refuse is Status with a message of the caller's.
func Refuse(status int, message string) Fault {
	return Reply(status, "application/json; charset=UTF-8", fmt.Sprintf(`{"message":%q,"code":%d}`+"\n", message, status))
}

// TooManyRequests answers as NetBird's rate limiter does, which sends no Retry-After.
func TooManyRequests() Fault { return Status(http.StatusTooManyRequests) }

// HTMLPage answers as a captive portal or a misrouted ingress would.
func HTMLPage(status int) Fault {
	return Reply(status, "text/html; charset=utf-8", "<!DOCTYPE html><html><body><h1>Please sign in</h1></body></html>\n")
}

// Disconnect cuts the connection; the server never sees the request.
func Disconnect() Fault { return faultFunc(func(*exchange) { cutConnection() }) }

// DropReply lets the server carry out the request, and then cuts the connection. Go's HTTP client
// repeats a GET by itself when a reused connection is cut, so it can hide a single such fault.
func DropReply() Fault {
	return faultFunc(func(x *exchange) {
		x.mustForward()
		cutConnection()
	})
}

// TruncateBody lets the server carry out the request, and cuts the connection halfway through
// the reply's body.
func TruncateBody() Fault {
	return faultFunc(func(x *exchange) {
		answer := x.mustForward()
		x.deliverFirst(len(answer.body)/2, answer)
		cutConnection()
	})
}

// Hang says nothing until the client gives up or the rule is removed; the server never sees the
// request.
func Hang() Fault { return faultFunc((*exchange).hang) }

func (x *exchange) hang() {
	select {
	case <-x.clientGone:
	case <-x.faultRemoved:
	case <-x.proxy.lifetime.Done():
	}
	cutConnection()
}
