package netbird_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

const openAPIPath = "../../../shared/netbird/openapi.yml"

// overruled lists where the description is wrong about the real server, each with the evidence.
var overruled = map[string]string{
	"GET /api/networks/resources: not described":                       "the server has had it since v0.50 at least",
	"POST /api/setup-keys: expires_in breaks minimum":                  "the setup-keys recording creates keys that last a second, and with 0 for ever",
	"POST /api/setup-keys: expires_in breaks maximum":                  "the setup-keys recording creates a key that lasts 100 years",
	"POST /api/policies: rules/0/destinationResource/type breaks enum": "no value fits both halves of ResourceType; the policies recording sends host",
	"PUT /api/groups/{id}: resources/0/type breaks enum":               "no value fits both halves of ResourceType; the groups recording sends host",
}

// everyCall has each method of the client, in each shape that the operator sends. The order is one that succeeds.
func everyCall(t *testing.T, c *netbird.Client, f furnished) map[string][]error {
	ctx := t.Context()
	ranged := netbird.Rule{
		Name: "rule", Action: netbird.ActionAccept, Protocol: netbird.ProtocolUDP, Bidirectional: true,
		PortRanges: []netbird.PortRange{{Start: 1, End: 65535}}, Sources: netbird.IDs{f.group}, Destinations: netbird.IDs{f.group},
	}
	sourceless := netbird.Rule{Name: "rule", Action: netbird.ActionAccept, Protocol: netbird.ProtocolAll, Destinations: netbird.IDs{f.group}}
	ping := sourceless
	ping.Protocol = netbird.ProtocolICMP
	published := must(c.SaveProxyService(ctx, "", serviceFor(f.resource)))
	private := published.Settings
	private.Private, private.AccessGroups, private.Auth.SSO = true, netbird.IDs{f.group}, netbird.SSO{}
	token, _, tokenErr := c.CreateProxyToken(ctx, "edge")
	lookups := netbird.NameserverSettings{
		Name: "corp", Enabled: true, Groups: netbird.IDs{f.group}, Domains: []string{"corp.example"}, Servers: []netbird.Nameserver{{IP: "192.0.2.53", Type: netbird.NameserverUDP, Port: 53}},
	}
	nameservers := must(c.SaveNameserverGroup(ctx, "", lookups))
	return map[string][]error{
		"Groups": {errorOf(c.Groups(ctx))}, "SetupKeys": {errorOf(c.SetupKeys(ctx))}, "Peers": {errorOf(c.Peers(ctx))}, "Users": {errorOf(c.Users(ctx))},
		"AuditLog": {errorOf(c.AuditLog(ctx))}, "TokenExpiry": {errorOf(c.TokenExpiry(ctx))},
		"Networks": {errorOf(c.Networks(ctx))}, "Routers": {errorOf(c.Routers(ctx))}, "Resources": {errorOf(c.Resources(ctx))},
		"Zones": {errorOf(c.Zones(ctx))}, "Policies": {errorOf(c.Policies(ctx))}, "PostureChecks": {errorOf(c.PostureChecks(ctx))},
		"GroupsInUse": {errorOf(c.GroupsInUse(ctx))}, "AccountSettings": {errorOf(c.AccountSettings(ctx))}, "ServerVersion": {errorOf(c.ServerVersion(ctx))},

		"CreateGroup":       {errorOf(c.CreateGroup(ctx, "ops"))},
		"RenameGroup":       {errorOf(c.RenameGroup(ctx, f.group, "engineers"))},
		"DropGroupResource": {errorOf(c.DropGroupResource(ctx, f.group, "gone"))},
		"EditGroupPeers":    {errorOf(c.EditGroupPeers(ctx, f.group, []string{f.peer}, nil))},
		"CreateSetupKey": {
			createKey(t, c, netbird.SetupKeyRequest{Name: "short", ExpiresIn: 60, UsageLimit: 1, Ephemeral: true}),
			createKey(t, c, netbird.SetupKeyRequest{Name: "long", ExpiresIn: 100 * 365 * 86400, AllowExtraDNSLabels: true}),
		},
		"SetSetupKeyGroups": {errorOf(c.SetSetupKeyGroups(ctx, netbird.SetupKey{ID: f.key}, nil))},
		"SaveNetwork":       {errorOf(c.SaveNetwork(ctx, f.network, netbird.NetworkSettings{Name: "prod", Description: "ours"}))},
		"SaveRouter":        {errorOf(c.SaveRouter(ctx, f.network, f.router, routerFor(f.group)))},
		"SaveResource":      {errorOf(c.SaveResource(ctx, f.network, f.resource, resourceNamed("web")))},
		"SaveZone":          {errorOf(c.SaveZone(ctx, f.zone, zoneAt("example.internal", f.group)))},
		"SaveRecord":        {errorOf(c.SaveRecord(ctx, f.zone, f.record, webRecord))},
		"SavePolicy": {
			errorOf(c.SavePolicy(ctx, f.policy, policyWith(ranged))),
			errorOf(c.SavePolicy(ctx, f.policy, policyWith(sourceless))),
			errorOf(c.SavePolicy(ctx, f.policy, policyWith(ping))),
		},

		"ProxyDomains":       {errorOf(c.ProxyDomains(ctx))},
		"SaveProxyService":   {errorOf(c.SaveProxyService(ctx, published.ID, private))},
		"ProxyServices":      {errorOf(c.ProxyServices(ctx))},
		"ProxyService":       {errorOf(c.ProxyService(ctx, published.ID))},
		"DeleteProxyService": {c.DeleteProxyService(ctx, published.ID)},
		"CreateProxyToken":   {tokenErr},
		"ProxyTokens":        {errorOf(c.ProxyTokens(ctx))},
		"RevokeProxyToken":   {c.RevokeProxyToken(ctx, token.ID)},

		"SaveNameserverGroup":   {errorOf(c.SaveNameserverGroup(ctx, nameservers.ID, lookups))},
		"NameserverGroups":      {errorOf(c.NameserverGroups(ctx))},
		"DeleteNameserverGroup": {c.DeleteNameserverGroup(ctx, nameservers.ID)},

		"DeletePolicy":   {c.DeletePolicy(ctx, f.policy)},
		"DeleteRecord":   {c.DeleteRecord(ctx, f.zone, f.record)},
		"DeleteZone":     {c.DeleteZone(ctx, f.zone)},
		"DeleteResource": {c.DeleteResource(ctx, f.network, f.resource)},
		"DeleteRouter":   {c.DeleteRouter(ctx, f.network, f.router)},
		"DeleteNetwork":  {c.DeleteNetwork(ctx, f.network)},
		"DeletePeer":     {c.DeletePeer(ctx, f.peer)},
		"DeleteSetupKey": {c.DeleteSetupKey(ctx, f.key)},
		"DeleteGroup":    {c.DeleteGroup(ctx, f.group)},
	}
}

func recordEveryCall(t *testing.T) faultproxy.Requests {
	server, _ := startNetBird(t, netbirdserver.Options{})
	proxy := startProxy(t, server.URL, faultproxy.Options{})
	c := newClient(proxy.URL, server.Token, netbird.Options{})
	must(0, server.SetProxy(t.Context(), netbirdserver.Proxy{Address: "proxy.example.test", Connected: true, Private: true}))
	outcomes := everyCall(t, c, furnish(t, server, c))
	for method := range reflect.TypeOf(c).Methods() {
		if slices.Contains([]string{"SpareIn", "Guard", "AccountID"}, method.Name) {
			continue // These send nothing.
		}
		if errs := outcomes[method.Name]; len(errs) == 0 || slices.ContainsFunc(errs, func(err error) bool { return err != nil }) {
			t.Errorf("%s must be called and succeed, but gave %v", method.Name, errs)
		}
	}
	return proxy.Requests()
}

func TestTheServerAcceptsEveryCall(t *testing.T) {
	for _, request := range recordEveryCall(t) {
		if request.IsWrite() && request.Body != "" && request.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%s has the content type %q", request, request.Header.Get("Content-Type"))
		}
	}
}

func TestEveryRequestFitsTheAPIDescription(t *testing.T) {
	if _, err := os.Stat(openAPIPath); err != nil {
		t.Skipf("NetBird's API description is not at %s", openAPIPath)
	}
	description := must(openapi3.NewLoader().LoadFromFile(openAPIPath))
	found := map[string]bool{}
	for _, request := range recordEveryCall(t) {
		for _, departure := range departures(description, request) {
			found[departure] = true
		}
	}
	wantEqual(t, slices.Sorted(maps.Keys(found)), slices.Sorted(maps.Keys(overruled)))
}

// An id is told from a word, so that /networks/resources does not pass for /networks/{networkId}.
var idSegment = regexp.MustCompile(`/([0-9a-z]{20}|[0-9a-f-]{36})\b`)

func departures(description *openapi3.T, request faultproxy.Request) (found []string) {
	template := idSegment.ReplaceAllString(request.Path, "/{id}")
	call := request.Method + " " + template + ": "
	item := description.Paths.Find(template)
	if item == nil || item.GetOperation(request.Method) == nil {
		return []string{call + "not described"}
	}
	body := item.GetOperation(request.Method).RequestBody
	if (body == nil) != (request.Body == "") {
		return []string{call + "a body is missing or not expected"}
	}
	if body == nil {
		return nil
	}
	var value any
	must(0, json.Unmarshal([]byte(request.Body), &value))
	schema := body.Value.Content.Get("application/json").Schema.Value
	for _, problem := range violations(schema.VisitJSON(value, openapi3.MultiErrors(), openapi3.VisitAsRequest())) {
		found = append(found, call+problem)
	}
	for _, field := range unknownFields(schema, value, "") {
		found = append(found, call+field+" is not described")
	}
	return found
}

// violations names the keywords that are broken, looking through allOf.
func violations(err error) (found []string) {
	switch err := err.(type) { //nolint:errorlint // The library's tree is walked one level at a time.
	case nil:
	case *openapi3.SchemaError:
		if err.Origin != nil {
			return violations(err.Origin)
		}
		found = []string{fmt.Sprintf("%s breaks %s", strings.Join(err.JSONPointer(), "/"), err.SchemaField)}
	case openapi3.MultiError:
		for _, each := range err {
			found = append(found, violations(each)...)
		}
	case interface{ Unwrap() error }:
		found = violations(err.Unwrap())
	default:
		found = []string{err.Error()}
	}
	return found
}

// unknownFields finds misspellings, which the schemas allow and the server ignores.
func unknownFields(schema *openapi3.Schema, value any, at string) (unknown []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			unknown = append(unknown, unknownFields(schema.Items.Value, item, at)...)
		}
	case map[string]any:
		for name, item := range value {
			if described := property(schema, name); described != nil {
				unknown = append(unknown, unknownFields(described, item, path.Join(at, name))...)
			} else {
				unknown = append(unknown, path.Join(at, name))
			}
		}
	}
	return unknown
}

func property(schema *openapi3.Schema, name string) *openapi3.Schema {
	if own := schema.Properties[name]; own != nil {
		return own.Value
	}
	for _, part := range schema.AllOf {
		if inherited := property(part.Value, name); inherited != nil {
			return inherited
		}
	}
	return nil
}
