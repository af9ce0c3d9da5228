package testenv

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

// Write tells one NetBird write of the scenario from the others, and is the same in every run.
type Write struct {
	Method string
	// Collection is one of Collections, or else the route itself.
	Collection string
	Subject    string
}

func (w Write) makesSecret() bool {
	return w.Method == http.MethodPost && (w.Collection == "/api/setup-keys" || w.Collection == "/api/reverse-proxies/proxy-tokens")
}

// WriteInjector injects a fault into each distinct write once, after NetBird has carried it out. It remembers them across runs.
type WriteInjector struct {
	mu       sync.Mutex
	injected []Write
}

// Injected lists the writes that have had their fault.
func (i *WriteInjector) Injected() []Write {
	i.mu.Lock()
	defer i.mu.Unlock()
	return slices.Clone(i.injected)
}

// During calls inject for at most limit new writes while action runs.
func (i *WriteInjector) During(e *Env, inject Injection, limit int, action func()) {
	GinkgoHelper()
	names := namesByID(e.Account())
	limit += len(i.Injected())
	rule := e.Proxy.Add(faultproxy.Rule{Match: faultproxy.Match{Writes: true}, After: func(request faultproxy.Request) {
		if write := e.identify(request, names); request.ServerStatus == http.StatusOK && i.claim(write, limit) {
			inject(write, request)
		}
	}})
	defer rule.Remove()
	action()
}

func (i *WriteInjector) claim(write Write, limit int) bool {
	i.mu.Lock()
	defer i.mu.Unlock()
	if len(i.injected) >= limit || slices.Contains(i.injected, write) {
		return false
	}
	i.injected = append(i.injected, write)
	return true
}

func (e *Env) identify(request faultproxy.Request, names map[string]string) Write {
	write, collection := Write{Method: request.Method}, request.Path
	if request.Method != http.MethodPost {
		collection = path.Dir(collection)
	}
	for _, pattern := range Collections {
		if matches, _ := path.Match(pattern, collection); matches {
			write.Collection = pattern
		}
	}
	subject := names[path.Base(request.Path)]
	if write.Collection == "" {
		// Outside the scenario, a write need not be known again in another run.
		write.Collection, subject = collection, strings.TrimPrefix(request.Path, collection)
	}
	var body struct {
		Name, Description string
		Enabled           bool
		Metric            int
	}
	if json.Unmarshal([]byte(request.Body), &body) == nil {
		// A policy can be written twice in a row: disabled, and then enabled.
		write.Subject = fmt.Sprint(body.Name, " ", body.Description, " enabled=", body.Enabled, " metric=", body.Metric)
	}
	write.Subject = e.generalize(strings.TrimSpace(subject + " " + write.Subject))
	return write
}

func namesByID(account netbirdserver.Account) map[string]string {
	names := map[string]string{}
	for _, group := range account.Groups {
		names[group.ID] = group.Name
	}
	for _, key := range account.SetupKeys {
		names[key.ID] = key.Name
	}
	for _, resource := range account.Resources {
		names[resource.ID] = resource.Name
	}
	for _, policy := range account.Policies {
		names[policy.ID] = policy.Description
	}
	for _, zone := range account.Zones {
		for _, record := range zone.Records {
			names[record.ID] = record.Name
		}
	}
	return names
}

// RepeatedCreates lists the creates that reached NetBird although it had carried out the same one before.
// Keys and tokens are exempt, since one whose secret was lost has to be made again.
func (e *Env) RepeatedCreates() (repeated []Write) {
	done := map[Write]bool{}
	for _, request := range e.Proxy.Requests().Matching(faultproxy.Match{Method: http.MethodPost}) {
		write := e.identify(request, nil)
		if done[write] && !write.makesSecret() {
			repeated = append(repeated, write)
		}
		done[write] = done[write] || request.ServerStatus == http.StatusOK
	}
	return repeated
}
