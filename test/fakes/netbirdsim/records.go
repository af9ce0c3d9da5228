package netbirdsim

import (
	"net"
	"net/http"
	"strings"
)

const typeCNAME = "CNAME"

// record is stored as sent: no part of it is normalised.
type record struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Type    string `json:"type"`
	Content string `json:"content"`
	TTL     int64  `json:"ttl"`
}

func (r record) value() string { return r.Name + " " + r.Type + " " + r.Content }

func (r record) check() *refusal {
	switch {
	case r.Name == "":
		return invalid("record name is required")
	case !validWildcardDomain(r.Name):
		return invalid("invalid record name format")
	case r.Type != "A" && r.Type != "AAAA" && r.Type != typeCNAME:
		return invalid("invalid record type, must be A, AAAA, or CNAME")
	case r.TTL < 0:
		return invalid("TTL cannot be negative")
	}
	return r.checkContent()
}

func (r record) checkContent() *refusal {
	ip := net.ParseIP(r.Content)
	switch {
	case r.Type == typeCNAME && !validDomain(r.Content):
		return invalid("invalid CNAME target format")
	case r.Content == "":
		return invalid("%s record is required", r.Type)
	case r.Type == "A" && ip.To4() == nil:
		return invalid("A record must be a valid IPv4 address")
	case r.Type == "AAAA" && (ip == nil || ip.To4() != nil):
		return invalid("AAAA record must be a valid IPv6 address")
	}
	return nil
}

// checkFit compares a record with the zone's domain and with its other records.
func (z *zone) checkFit(r record) *refusal {
	if r.Name != z.Domain && !strings.HasSuffix(r.Name, "."+z.Domain) {
		return invalid("record name does not belong to zone")
	}
	if z.recordsByValue.hasOther(r.value(), r.ID) {
		return refuse(http.StatusConflict, "identical record already exists")
	}
	// A CNAME is always alone under its name, so any one namesake tells.
	for id := range z.recordsByName[r.Name] {
		if id == r.ID {
			continue
		}
		if namesake, _ := z.records.get(id); r.Type == typeCNAME || namesake.Type == typeCNAME {
			return invalid("an A, AAAA, or CNAME record with name %s already exists", r.Name)
		}
		break
	}
	return nil
}

func (z *zone) store(r record) *refusal {
	if refused := z.checkFit(r); refused != nil {
		return refused
	}
	z.unindex(r.ID)
	z.records.put(r.ID, r)
	z.recordsByName.add(r.ID, r.Name)
	z.recordsByValue.add(r.ID, r.value())
	return nil
}

func (z *zone) unindex(id string) {
	if r, found := z.records.get(id); found {
		z.recordsByName.remove(id, r.Name)
		z.recordsByValue.remove(id, r.value())
	}
}

// loadZoneOfRecord returns the zone in the path, if it holds the record in the path.
func (a *account) loadZoneOfRecord(c *call) (*zone, *refusal) {
	z, refused := a.loadZone(c.PathValue("zone"))
	if refused == nil && !z.records.has(c.id()) {
		return nil, notFound("dns record", c.id()).failedTo("get record")
	}
	return z, refused
}

func (a *account) listRecords(c *call) ([]record, *refusal) {
	if z, found := a.zones.get(c.PathValue("zone")); found {
		return z.records.rows(), nil
	}
	return []record{}, nil
}

func (a *account) getRecord(c *call) (record, *refusal) {
	if z, found := a.zones.get(c.PathValue("zone")); found {
		return z.records.find("dns record", c.id())
	}
	return record{}, notFound("dns record", c.id())
}

func (a *account) createRecord(c *call, r record) (record, *refusal) {
	if refused := r.check(); refused != nil {
		return r, refused
	}
	z, refused := a.loadZone(c.PathValue("zone"))
	if refused != nil {
		return r, refused
	}
	r.ID = newID()
	return r, z.store(r)
}

func (a *account) updateRecord(c *call, r record) (record, *refusal) {
	if refused := r.check(); refused != nil {
		return r, refused
	}
	z, refused := a.loadZoneOfRecord(c)
	if refused != nil {
		return r, refused
	}
	r.ID = c.id()
	return r, z.store(r)
}

func (a *account) deleteRecord(c *call) (deleted, *refusal) {
	z, refused := a.loadZoneOfRecord(c)
	if refused == nil {
		z.unindex(c.id())
		z.records.remove(c.id())
	}
	return deleted{}, refused
}
