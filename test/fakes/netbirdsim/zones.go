package netbirdsim

import "net/http"

const maxZoneNameLength = 255

type zoneSettings struct {
	Name               string   `json:"name"`
	Domain             string   `json:"domain"`
	EnableSearchDomain bool     `json:"enable_search_domain"`
	DistributionGroups []string `json:"distribution_groups"`
}

type zone struct {
	zoneSettings
	id            string
	enabled       bool
	records       table[record]
	recordsByName index
	// recordsByValue has the key that must be unique: name, type and content.
	recordsByValue index
}

type zoneRequest struct {
	zoneSettings
	Enabled *bool `json:"enabled"`
}

func (r zoneRequest) check() *refusal {
	switch {
	case r.Name == "":
		return invalid("zone name is required")
	case len(r.Name) > maxZoneNameLength:
		return invalid("zone name exceeds maximum length of %d characters", maxZoneNameLength)
	case !validDomain(r.Domain):
		return invalid("invalid zone domain format")
	case len(r.DistributionGroups) == 0:
		return invalid("at least one distribution group is required")
	}
	return nil
}

type zoneView struct {
	zoneSettings
	ID      string   `json:"id"`
	Enabled bool     `json:"enabled"`
	Records []record `json:"records"`
}

func (z *zone) view() *zoneView {
	return &zoneView{zoneSettings: z.zoneSettings, ID: z.id, Enabled: z.enabled, Records: z.records.rows()}
}

// loadZone is the look-up that precedes a write, which has a message of its own.
func (a *account) loadZone(id string) (*zone, *refusal) {
	z, refused := a.zones.find("zone", id)
	if refused != nil {
		return nil, refused.failedTo("get zone")
	}
	return z, nil
}

func (a *account) listZones(*call) ([]*zoneView, *refusal) { return views(&a.zones, (*zone).view), nil }

func (a *account) getZone(c *call) (*zoneView, *refusal) {
	z, refused := a.zones.find("zone", c.id())
	if refused != nil {
		return nil, refused
	}
	return z.view(), nil
}

func (a *account) createZone(_ *call, request zoneRequest) (*zoneView, *refusal) {
	switch refused := request.check(); {
	case refused != nil:
		return nil, refused
	case request.Domain == peerDNSDomain:
		return nil, invalid("zone domain %s conflicts with peer DNS domain", request.Domain)
	case a.zonesByDomain.has(request.Domain):
		return nil, refuse(http.StatusConflict, "zone with domain %s already exists", request.Domain)
	}
	return a.storeZone(&zone{id: newID(), recordsByName: index{}, recordsByValue: index{}}, request)
}

func (a *account) updateZone(c *call, request zoneRequest) (*zoneView, *refusal) {
	if refused := request.check(); refused != nil {
		return nil, refused
	}
	z, refused := a.loadZone(c.id())
	if refused != nil {
		return nil, refused
	}
	if request.Domain != z.Domain {
		return nil, invalid("zone domain cannot be updated")
	}
	return a.storeZone(z, request)
}

func (a *account) storeZone(z *zone, request zoneRequest) (*zoneView, *refusal) {
	if id, missing := a.missingGroup(request.DistributionGroups); missing {
		return nil, invalid("group: %s not found", id)
	}
	z.zoneSettings, z.enabled = request.zoneSettings, request.Enabled == nil || *request.Enabled
	a.zones.put(z.id, z)
	a.zonesByDomain.add(z.id, z.Domain)
	return z.view(), nil
}

func (a *account) deleteZone(c *call) (deleted, *refusal) {
	z, refused := a.loadZone(c.id())
	if refused == nil {
		a.zones.remove(z.id)
		a.zonesByDomain.remove(z.id, z.Domain)
	}
	return deleted{}, refused
}
