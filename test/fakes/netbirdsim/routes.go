package netbirdsim

import (
	"bytes"
	"encoding/json"
	"net/http"
)

type route struct {
	pattern  string
	access   access
	endpoint endpoint
}

func (a *account) routes() []route {
	return []route{
		{"POST /_test/enroll", unauthenticated, withBody(a.enroll)},
		{"POST /_test/sign-in", unauthenticated, withBody(a.signIn)},
		{"POST /_test/connected", unauthenticated, withBody(a.setConnected)},
		{"POST /_test/proxy", unauthenticated, withBody(a.setProxy)},
		{"POST /_test/token", unauthenticated, withBody(a.issueTestToken)},

		{"GET /api/accounts", anyRole, plain(a.listAccounts)},
		{"PUT /api/accounts/{id}", admins, withBody(a.updateAccount)},
		{"GET /api/events/audit", anyRole, plain(a.listAuditEvents)},
		{"GET /api/instance/version", anyRole, plain(serverVersion)},

		{"GET /api/users", anyRole, plain(a.listUsers)},
		{"POST /api/users", admins, withBody(a.createPerson)},
		{"GET /api/users/current", anyRole, plain(currentUser)},
		{"PUT /api/users/{user}", admins, withBody(a.updateUser)},
		{"DELETE /api/users/{user}", admins, plain(a.deleteUser)},
		{"GET /api/users/{user}/tokens", anyRole, plain(a.listTokens)},
		{"POST /api/users/{user}/tokens", admins, withBody(a.createToken)},
		{"DELETE /api/users/{user}/tokens/{id}", admins, plain(a.deleteToken)},

		{"GET /api/groups", anyRole, plain(a.listGroups)},
		{"POST /api/groups", networkAdmins, withBody(a.createGroup)},
		{"GET /api/groups/{id}", anyRole, plain(a.getGroup)},
		{"PUT /api/groups/{id}", networkAdmins, withBody(a.updateGroup)},
		{"DELETE /api/groups/{id}", networkAdmins, plain(a.deleteGroup)},

		{"GET /api/setup-keys", anyRole, plain(a.listSetupKeys)},
		{"POST /api/setup-keys", admins, withBody(a.createSetupKey)},
		{"GET /api/setup-keys/{id}", anyRole, plain(a.getSetupKey)},
		{"PUT /api/setup-keys/{id}", admins, withBody(a.updateSetupKey)},
		{"DELETE /api/setup-keys/{id}", admins, plain(a.deleteSetupKey)},

		{"GET /api/peers", anyRole, plain(a.listPeers)},
		{"GET /api/peers/{id}", anyRole, plain(a.getPeer)},
		{"PUT /api/peers/{id}", admins, withBody(a.updatePeer)},
		{"DELETE /api/peers/{id}", admins, plain(a.deletePeer)},

		{"GET /api/networks", anyRole, plain(a.listNetworks)},
		{"POST /api/networks", networkAdmins, withBody(a.createNetwork)},
		{"GET /api/networks/{id}", anyRole, plain(a.getNetwork)},
		{"PUT /api/networks/{id}", networkAdmins, withBody(a.updateNetwork)},
		{"DELETE /api/networks/{id}", networkAdmins, plain(a.deleteNetwork)},

		{"GET /api/networks/routers", anyRole, plain(a.listAllRouters)},
		{"GET /api/networks/{network}/routers", anyRole, plain(a.listRouters)},
		{"POST /api/networks/{network}/routers", networkAdmins, withBody(a.createRouter)},
		{"GET /api/networks/{network}/routers/{id}", anyRole, plain(a.getRouter)},
		{"PUT /api/networks/{network}/routers/{id}", networkAdmins, withBody(a.updateRouter)},
		{"DELETE /api/networks/{network}/routers/{id}", networkAdmins, plain(a.deleteRouter)},

		{"GET /api/networks/resources", anyRole, plain(a.listAllResources)},
		{"GET /api/networks/{network}/resources", anyRole, plain(a.listResources)},
		{"POST /api/networks/{network}/resources", networkAdmins, withBody(a.createResource)},
		{"GET /api/networks/{network}/resources/{id}", anyRole, plain(a.getResource)},
		{"PUT /api/networks/{network}/resources/{id}", networkAdmins, withBody(a.updateResource)},
		{"DELETE /api/networks/{network}/resources/{id}", networkAdmins, plain(a.deleteResource)},

		{"GET /api/dns/zones", anyRole, plain(a.listZones)},
		{"POST /api/dns/zones", networkAdmins, withBody(a.createZone)},
		{"GET /api/dns/zones/{id}", anyRole, plain(a.getZone)},
		{"PUT /api/dns/zones/{id}", networkAdmins, withBody(a.updateZone)},
		{"DELETE /api/dns/zones/{id}", networkAdmins, plain(a.deleteZone)},

		{"GET /api/dns/zones/{zone}/records", anyRole, plain(a.listRecords)},
		{"POST /api/dns/zones/{zone}/records", networkAdmins, withBody(a.createRecord)},
		{"GET /api/dns/zones/{zone}/records/{id}", anyRole, plain(a.getRecord)},
		{"PUT /api/dns/zones/{zone}/records/{id}", networkAdmins, withBody(a.updateRecord)},
		{"DELETE /api/dns/zones/{zone}/records/{id}", networkAdmins, plain(a.deleteRecord)},

		{"GET /api/dns/nameservers", anyRole, plain(a.listNameserverGroups)},
		{"POST /api/dns/nameservers", networkAdmins, withBody(a.createNameserverGroup)},
		{"GET /api/dns/nameservers/{id}", anyRole, plain(a.getNameserverGroup)},
		{"PUT /api/dns/nameservers/{id}", networkAdmins, withBody(a.updateNameserverGroup)},
		{"DELETE /api/dns/nameservers/{id}", networkAdmins, plain(a.deleteNameserverGroup)},

		{"GET /api/policies", anyRole, plain(a.listPolicies)},
		{"POST /api/policies", networkAdmins, a.audited("policy.add", "Policy added", withBody(a.createPolicy))},
		{"GET /api/policies/{id}", anyRole, plain(a.getPolicy)},
		{"PUT /api/policies/{id}", networkAdmins, a.audited("policy.update", "Policy updated", withBody(a.updatePolicy))},
		{"DELETE /api/policies/{id}", networkAdmins, a.audited("policy.delete", "Policy deleted", plain(a.deletePolicy))},

		{"GET /api/posture-checks", anyRole, plain(a.listPostureChecks)},
		{"POST /api/posture-checks", networkAdmins, withBody(a.createPostureCheck)},
		{"GET /api/posture-checks/{id}", anyRole, plain(a.getPostureCheck)},
		{"PUT /api/posture-checks/{id}", networkAdmins, withBody(a.updatePostureCheck)},
		{"DELETE /api/posture-checks/{id}", networkAdmins, plain(a.deletePostureCheck)},

		{"GET /api/reverse-proxies/clusters", anyRole, plain(a.listProxyClusters)},
		{"GET /api/reverse-proxies/domains", anyRole, plain(a.listProxyDomains)},
		{"POST /api/reverse-proxies/domains", admins, withBody(a.createProxyDomain)},
		{"GET /api/reverse-proxies/domains/{id}/validate", admins, validateProxyDomain},
		{"DELETE /api/reverse-proxies/domains/{id}", admins, a.deleteProxyDomain},

		{"GET /api/reverse-proxies/proxy-tokens", anyRole, plain(a.listProxyTokens)},
		{"POST /api/reverse-proxies/proxy-tokens", admins, withBody(a.createProxyToken)},
		{"DELETE /api/reverse-proxies/proxy-tokens/{id}", admins, plain(a.revokeProxyToken)},
		{"GET /api/reverse-proxies/services", anyRole, plain(a.listServices)},
		{"POST /api/reverse-proxies/services", admins, withBody(a.createService)},
		{"GET /api/reverse-proxies/services/{id}", anyRole, plain(a.getService)},
		{"PUT /api/reverse-proxies/services/{id}", admins, withBody(a.updateService)},
		{"DELETE /api/reverse-proxies/services/{id}", admins, plain(a.deleteService)},
	}
}

// call is a request with its body read and, under /api, its user known.
type call struct {
	*http.Request
	body []byte
	user *user
}

func (c *call) id() string { return c.PathValue("id") }

// endpoint returns an encoded reply. It encodes while the account is locked, because replies
// share memory with it.
type endpoint func(*call) ([]byte, *refusal)

// deleted is the reply to every successful DELETE.
type deleted struct{}

func plain[Reply any](handle func(*call) (Reply, *refusal)) endpoint {
	return func(c *call) ([]byte, *refusal) {
		reply, refused := handle(c)
		if refused != nil {
			return nil, refused
		}
		encoded, err := json.Marshal(reply)
		if err != nil {
			return nil, internalError()
		}
		return encoded, nil
	}
}

func withBody[Body, Reply any](handle func(*call, Body) (Reply, *refusal)) endpoint {
	return func(c *call) ([]byte, *refusal) {
		var body Body
		if json.NewDecoder(bytes.NewReader(c.body)).Decode(&body) != nil {
			return nil, badRequest("couldn't parse JSON request")
		}
		return plain(func(c *call) (Reply, *refusal) { return handle(c, body) })(c)
	}
}
