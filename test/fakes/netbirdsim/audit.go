package netbirdsim

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"time"
)

type auditEvent struct {
	ID             string    `json:"id"`
	Activity       string    `json:"activity"`
	Code           string    `json:"activity_code"`
	InitiatorEmail string    `json:"initiator_email"`
	InitiatorID    string    `json:"initiator_id"`
	InitiatorName  string    `json:"initiator_name"`
	TargetID       string    `json:"target_id"`
	Timestamp      time.Time `json:"timestamp"`
	Meta           named     `json:"meta"`
}

type named struct {
	Name string `json:"name"`
}

const maxAuditEvents = 10_000

// audited logs a write of a policy, unless it changes nothing. Those of other objects are not modelled.
func (a *account) audited(code, activity string, write endpoint) endpoint {
	return func(c *call) ([]byte, *refusal) {
		before, _ := plain(a.getPolicy)(c)
		after, refused := write(c)
		if refused != nil || bytes.Equal(before, after) {
			return after, refused
		}
		var target struct {
			ID string `json:"id"`
			named
		}
		// A create has only the second, and a deletion only the first.
		_, _ = json.Unmarshal(before, &target), json.Unmarshal(after, &target)
		a.auditLog = append(a.auditLog, auditEvent{
			ID: strconv.Itoa(len(a.auditLog) + 1), Activity: activity, Code: code, TargetID: target.ID, Timestamp: a.now, Meta: target.named,
			InitiatorEmail: c.user.email, InitiatorID: c.user.id, InitiatorName: c.user.name,
		})
		return after, nil
	}
}

func (a *account) listAuditEvents(*call) ([]auditEvent, *refusal) {
	events := append([]auditEvent{}, a.auditLog[max(0, len(a.auditLog)-maxAuditEvents):]...)
	slices.Reverse(events)
	return events, nil
}
