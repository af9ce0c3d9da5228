package netbirdsim

import (
	"net/netip"
	"slices"
)

type resourceSettings struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Address     string `json:"address"`
	Enabled     bool   `json:"enabled"`
}

// resource does not know its groups: they list it.
type resource struct {
	resourceSettings
	ID   string `json:"id"`
	Type string `json:"type"`

	network *network
}

type resourceRequest struct {
	resourceSettings
	Groups []string `json:"groups"`
}

type resourceView struct {
	resource
	Groups []groupSummary `json:"groups"`
}

// parse returns the resource that the request describes, without an id or a network.
// Whatever is no IP address or prefix is tried as a domain, 10.0.0.256 included.
func (request resourceRequest) parse() (resource, *refusal) {
	r := resource{resourceSettings: request.resourceSettings}
	prefix, err := netip.ParsePrefix(r.Address)
	if address, addressErr := netip.ParseAddr(r.Address); addressErr == nil {
		prefix, err = netip.PrefixFrom(address, address.BitLen()), nil
	}
	switch {
	case err == nil && (prefix.Bits() == 32 || prefix.Bits() == 128): // even an IPv6 /32
		r.Address, r.Type = prefix.String(), "host"
	case err == nil:
		r.Address, r.Type = prefix.String(), "subnet"
	case validUnicodeDomain(r.Address):
		r.Type = "domain"
	default:
		return r, internalError()
	}
	return r, nil
}

func (a *account) viewResource(r *resource) *resourceView {
	return &resourceView{resource: *r, Groups: a.groupSummaries(a.groupsByResource.ids(r.ID))}
}

func (a *account) loadResource(id string) (*resource, *refusal) {
	r, refused := a.resources.find("network resource", id)
	if refused != nil {
		return nil, refused.failedTo("get network resource")
	}
	return r, nil
}

func (a *account) listAllResources(*call) ([]*resourceView, *refusal) {
	return views(&a.resources, a.viewResource), nil
}

func (a *account) listResources(c *call) ([]*resourceView, *refusal) {
	if n, found := a.networks.get(c.PathValue("network")); found {
		return nullIfEmpty(views(&n.resources, a.viewResource)), nil
	}
	return nil, nil
}

func (a *account) getResource(c *call) (*resourceView, *refusal) {
	r, refused := a.loadResource(c.id())
	if refused != nil {
		return nil, refused
	}
	if r.network.id != c.PathValue("network") {
		return nil, internalError()
	}
	return a.viewResource(r), nil
}

func (a *account) createResource(c *call, request resourceRequest) (*resourceView, *refusal) {
	const action = "create network resource"
	r, refused := request.parse()
	if refused != nil {
		return nil, refused
	}
	if a.resourcesByName.has(r.Name) {
		return nil, invalid("resource with name %s already exists", r.Name).failedTo(action)
	}
	if r.network, refused = a.loadNetwork(c.PathValue("network")); refused != nil {
		return nil, refused.failedTo(action)
	}
	if refused := a.checkResourceGroups(request.Groups); refused != nil {
		return nil, refused.failedTo(action)
	}
	r.ID = newID()
	a.storeResource(&r, request.Groups)
	return a.viewResource(&r), nil
}

// updateResource moves the resource to the network in the path, whichever it was in.
func (a *account) updateResource(c *call, request resourceRequest) (*resourceView, *refusal) {
	const action = "update network resource"
	r, refused := request.parse()
	if refused != nil {
		return nil, refused
	}
	if r.network, refused = a.loadNetwork(c.PathValue("network")); refused != nil {
		return nil, refused.failedTo(action)
	}
	old, refused := a.loadResource(c.id())
	if refused != nil {
		return nil, refused.failedTo(action)
	}
	if a.resourcesByName.hasOther(r.Name, old.ID) {
		return nil, invalid("new resource name already exists").failedTo(action)
	}
	if refused := a.checkResourceGroups(request.Groups); refused != nil {
		return nil, refused.failedTo("update resource groups").failedTo(action)
	}
	r.ID = old.ID
	a.resourcesByName.remove(old.ID, old.Name)
	if old.network != r.network {
		old.network.resources.remove(old.ID)
	}
	a.storeResource(&r, request.Groups)
	return a.viewResource(&r), nil
}

func (a *account) deleteResource(c *call) (deleted, *refusal) {
	const action = "delete network resource"
	if refused := a.checkNotTargeted("resource", c.id()); refused != nil {
		return deleted{}, refused
	}
	r, refused := a.loadResource(c.id())
	if refused != nil {
		return deleted{}, refused.failedTo(action)
	}
	n, refused := a.loadNetwork(c.PathValue("network"))
	if refused != nil {
		return deleted{}, refused.failedTo("delete resource").failedTo(action)
	}
	if r.network != n {
		return deleted{}, internalError()
	}
	a.removeResource(r)
	return deleted{}, nil
}

func (a *account) checkResourceGroups(ids []string) *refusal {
	id, missing := a.missingGroup(ids)
	if !missing {
		return nil
	}
	return notFound("error adding resource to group: group", id).failedTo("add resource to group")
}

func (a *account) storeResource(r *resource, groupIDs []string) {
	a.resources.put(r.ID, r)
	r.network.resources.put(r.ID, r)
	a.resourcesByName.add(r.ID, r.Name)
	a.setResourceGroups(r, groupIDs)
}

func (a *account) removeResource(r *resource) {
	a.resources.remove(r.ID)
	r.network.resources.remove(r.ID)
	a.resourcesByName.remove(r.ID, r.Name)
	a.setResourceGroups(r, nil)
}

func (a *account) setResourceGroups(r *resource, groupIDs []string) {
	for _, id := range a.groupsByResource.ids(r.ID) {
		if !slices.Contains(groupIDs, id) {
			a.removeResourceFromGroup(id, r.ID)
		}
	}
	for _, id := range groupIDs {
		a.addResourceToGroup(id, resourceRef{ID: r.ID, Type: r.Type})
	}
}
