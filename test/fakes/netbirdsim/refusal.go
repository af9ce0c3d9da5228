package netbirdsim

import (
	"fmt"
	"net/http"
	"strings"
)

// refusal is NetBird's error reply.
type refusal struct {
	Message string `json:"message"`
	Code    int    `json:"code"`
}

// refuse lower-cases the message, names included, as NetBird does for all but its 400s.
func refuse(code int, format string, args ...any) *refusal {
	return &refusal{Message: strings.ToLower(fmt.Sprintf(format, args...)), Code: code}
}

func badRequest(format string, args ...any) *refusal {
	return &refusal{Message: fmt.Sprintf(format, args...), Code: http.StatusBadRequest}
}

func invalid(format string, args ...any) *refusal {
	return refuse(http.StatusUnprocessableEntity, format, args...)
}

func notFound(kind, id string) *refusal {
	return refuse(http.StatusNotFound, "%s: %s not found", kind, id)
}

func permissionDenied() *refusal { return refuse(http.StatusForbidden, "permission denied") }

func internalError() *refusal {
	return refuse(http.StatusInternalServerError, "internal server error")
}

// failedTo prefixes the message as NetBird's layers do when they pass an error up.
func (r *refusal) failedTo(action string) *refusal {
	return &refusal{Message: "failed to " + action + ": " + r.Message, Code: r.Code}
}

// withoutBody ends a call with a status alone.
func withoutBody(code int) *refusal { return &refusal{Code: code} }
