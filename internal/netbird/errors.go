package netbird

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
)

// Class says what an error means for the caller.
type Class int

// The classes of error. Only after Unavailable may a failed write have been applied.
const (
	// Unclassified is any error that did not come from NetBird, and nil.
	Unclassified Class = iota
	// Unavailable is no reply, a 5xx, or a reply that is not NetBird's.
	Unavailable
	// RateLimited is a 429 that outlasted the retries.
	RateLimited
	// Deferred is a Background request for which the limiter had no spare token.
	Deferred
	// TokenInvalid is a malformed, expired or deleted token.
	TokenInvalid
	// TokenBlocked is the token of a blocked user.
	TokenBlocked
	// OtherAccount is a token that the AccountGuard refuses. The request was not sent.
	OtherAccount
	// Forbidden is a role that does not allow the call.
	Forbidden
	// NotFound is NetBird's own word that the very object of the call does not exist.
	NotFound
	// MissingReference says that a parent or a group that the call names does not exist.
	MissingReference
	// Conflict says that a name, a domain or a record is taken.
	Conflict
	// InUse says that something else still uses the object.
	InUse
	// Rejected is any other refusal.
	Rejected
)

// Error is a failed call. Its text holds no token, time or port, so it can go in a status.
type Error struct {
	Class Class
	// Call is the method and the route, without ids.
	Call string
	// Status is the HTTP status, or 0 without a whole reply.
	Status  int
	Message string
	// Cause is the transport's or the decoder's error, if there is one.
	Cause error
}

func (e *Error) Unwrap() error { return e.Cause }

func (e *Error) Error() string {
	if e.Call == "" {
		return e.Message
	}
	return e.Call + ": " + e.Message
}

func ClassOf(err error) Class {
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Class
	}
	return Unclassified
}

const (
	maxErrorReply   = 16 << 10
	maxErrorMessage = 500
	quoteOpening    = "NetBird said: "
)

func classify(op call, response *http.Response, token string) *Error {
	var body struct {
		Message string `json:"message"`
		Code    int    `json:"code"`
	}
	decodeErr := json.NewDecoder(io.LimitReader(response.Body, maxErrorReply)).Decode(&body)
	failure := &Error{Call: op.String(), Status: response.StatusCode}
	lower := strings.ToLower(body.Message)

	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests:
		failure.Class, failure.Message = RateLimited, "NetBird answered 429, too many requests for this token"
	case status >= http.StatusInternalServerError:
		failure.Class, failure.Message = Unavailable, fmt.Sprintf("the server answered %d", status)
	case status < http.StatusBadRequest, decodeErr != nil, body.Code != status, body.Message == "":
		failure.Class = Unavailable
		failure.Message = fmt.Sprintf("the server answered %d, but not as NetBird's API does; check the management URL and any proxy", status)
	case status == http.StatusUnauthorized, strings.HasPrefix(lower, "invalid token"):
		// A deleted token is a 404, whose message holds the token's hash.
		failure.Class, failure.Message = TokenInvalid, "NetBird does not accept the token: it is deleted, expired or malformed"
	default:
		failure.Class, failure.Message = classOfRefusal(op, status, lower), quoteOpening+sanitize(body.Message, token)
	}
	return failure
}

func classOfRefusal(op call, status int, message string) Class {
	subject := strings.ToLower(op.subject())
	switch {
	case status == http.StatusForbidden && strings.Contains(message, "blocked"):
		return TokenBlocked
	case status == http.StatusForbidden && strings.HasPrefix(op.route, proxyServicesRoute) && strings.Contains(message, "terminated"):
		// The token has its role, and NetBird has closed this one service.
		return Rejected
	case status == http.StatusForbidden:
		return Forbidden
	case op.method == http.MethodGet && subject == "":
		return Unavailable
	// These come before "not found", because they quote names that users chose.
	case status == http.StatusPreconditionFailed && op.route == proxyServicesRoute:
		// No proxy is connected for the domain.
		return MissingReference
	case status == http.StatusPreconditionFailed, strings.HasPrefix(message, "group has been linked to"):
		return InUse
	case status == http.StatusConflict, strings.HasSuffix(message, "already exists"):
		return Conflict
	case subject != "" && (strings.HasSuffix(message, " "+subject+" not found") || strings.HasSuffix(message, " "+subject+" account not found")):
		return NotFound
	case strings.Contains(message, "not found"), strings.Contains(message, "is not part of the network"):
		return MissingReference
	default:
		return Rejected
	}
}

// sanitize guards against a server that echoes the token, which NetBird would lower-case.
func sanitize(message, token string) string {
	message = strings.NewReplacer(token, "[token]", strings.ToLower(token), "[token]").Replace(message)
	if len(message) > maxErrorMessage {
		message = strings.ToValidUTF8(message[:maxErrorMessage], "") + "..."
	}
	return message
}

// unavailable words a transport error without the ports and times that differ on each attempt.
func (c *Client) unavailable(op call, err error) error {
	if errors.Is(err, context.Canceled) {
		return &Error{Class: Unavailable, Call: op.String(), Message: "the request was cancelled", Cause: err}
	}
	cause := "the connection failed"
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		cause = "cannot resolve " + dns.Name
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		cause = "its certificate is expired, for another name, or from an unknown CA (see --netbird-ca-file)"
	} else if errors.Is(err, http.ErrSchemeMismatch) {
		cause = "it speaks HTTP, not HTTPS"
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		cause = "connection refused"
	} else if timedOut(err) {
		cause = fmt.Sprintf("no reply within %s", c.options.Timeout)
	}
	return &Error{Class: Unavailable, Call: op.String(), Message: fmt.Sprintf("cannot reach %s: %s", c.base.Host, cause), Cause: err}
}

func (c *Client) unreadable(op call, err error) error {
	if timedOut(err) {
		return c.unavailable(op, err)
	}
	message := "the reply is cut short, or is not what NetBird's API sends; check the management URL and any proxy"
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		message = fmt.Sprintf("the reply is larger than %d MiB", tooLarge.Limit>>20)
	}
	return &Error{Class: Unavailable, Call: op.String(), Status: http.StatusOK, Message: message, Cause: err}
}

func timedOut(err error) bool {
	network, ok := errors.AsType[net.Error](err)
	return ok && network.Timeout()
}
