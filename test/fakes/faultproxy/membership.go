package faultproxy

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"sync"
	"time"
)

// MembershipRace is a Fault that treats overlapping resource writes as NetBird does on MySQL and
// PostgreSQL. A create or an update that shares a group with a write in progress loses its change to
// that group's members, and is answered with 200 and the resource as it was stored. A delete takes
// part in the race but never loses. Other requests pass. The zero value is ready for use.
type MembershipRace struct {
	// Latency is how long each write takes. The simulator is so fast that without it few would overlap.
	Latency time.Duration

	mu sync.Mutex
	// writing counts the writes in progress, by group id.
	writing map[string]int
	lost    int
}

// Lost returns how many changes of membership were lost.
func (m *MembershipRace) Lost() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.lost
}

func (m *MembershipRace) inject(x *exchange) {
	request := x.request()
	if !isResourceWrite(request) {
		x.deliver(x.mustForward())
		return
	}
	answer, err := m.write(x, request)
	if err != nil {
		cutConnection()
	}
	x.deliver(answer)
}

func isResourceWrite(request Request) bool {
	return Match{Method: http.MethodPost, Path: "/api/networks/*/resources"}.describes(request) ||
		Match{Writes: true, Path: "/api/networks/*/resources/*"}.describes(request)
}

// write is over before the client hears, so that writes that follow each other never overlap.
func (m *MembershipRace) write(x *exchange, request Request) (reply, error) {
	before, err := storedGroups(x.proxy, request)
	if err != nil {
		return reply{}, err
	}
	var wanted struct{ Groups []string }
	if request.Method != http.MethodDelete && json.Unmarshal([]byte(request.Body), &wanted) != nil {
		return x.forward()
	}
	touched := slices.Compact(slices.Sorted(slices.Values(slices.Concat(before, wanted.Groups))))
	contested := m.begin(touched)
	defer m.end(touched)
	if request.Method != http.MethodDelete && len(contested) > 0 {
		if request.Body, err = withGroups(request.Body, m.undo(before, wanted.Groups, contested)); err != nil {
			return reply{}, err
		}
	}
	time.Sleep(m.Latency)
	return x.forwardAs(request)
}

// begin returns the groups that another write is at.
func (m *MembershipRace) begin(groups []string) (contested []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.writing == nil {
		m.writing = map[string]int{}
	}
	for _, group := range groups {
		if m.writing[group]++; m.writing[group] > 1 {
			contested = append(contested, group)
		}
	}
	return contested
}

func (m *MembershipRace) end(groups []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, group := range groups {
		m.writing[group]--
	}
}

// undo returns the wanted groups, with each contested one in or out as it was before.
func (m *MembershipRace) undo(before, wanted, contested []string) []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	kept := slices.DeleteFunc(slices.Clone(wanted), func(group string) bool { return slices.Contains(contested, group) })
	for _, group := range contested {
		wasMember := slices.Contains(before, group)
		if wasMember {
			kept = append(kept, group)
		}
		if wasMember != slices.Contains(wanted, group) {
			m.lost++
		}
	}
	return kept
}

// storedGroups reads the account-wide listing, because an update may name another network than the resource's.
func storedGroups(proxy *Proxy, write Request) (ids []string, err error) {
	if write.Method == http.MethodPost {
		return nil, nil
	}
	answer, err := proxy.ask(Request{Method: http.MethodGet, Path: "/api/networks/resources", Query: write.Query, Header: write.Header})
	if err != nil {
		return nil, err
	}
	var resources []struct {
		ID     string
		Groups []struct{ ID string }
	}
	if err := json.Unmarshal(answer.body, &resources); err != nil {
		return nil, fmt.Errorf("listing the resources: %w", err)
	}
	for _, resource := range resources {
		if resource.ID == path.Base(write.Path) {
			for _, group := range resource.Groups {
				ids = append(ids, group.ID)
			}
		}
	}
	return ids, nil
}

func withGroups(body string, groups []string) (string, error) {
	var fields map[string]json.RawMessage
	err := json.Unmarshal([]byte(body), &fields)
	if err != nil {
		return "", err
	}
	if fields["groups"], err = json.Marshal(groups); err != nil {
		return "", err
	}
	encoded, err := json.Marshal(fields)
	return string(encoded), err
}
