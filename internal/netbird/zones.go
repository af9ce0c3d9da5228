package netbird

import "context"

const (
	zonesRoute   = "/dns/zones"
	recordsRoute = "/dns/zones/{id}/records"
)

// MaxZoneName is the longest name that NetBird takes for a zone.
const MaxZoneName = 255

// ZoneSettings is what can be written of a zone. The domain cannot change.
type ZoneSettings struct {
	Name               string `json:"name"`
	Domain             string `json:"domain"`
	Enabled            bool   `json:"enabled"`
	SearchDomain       bool   `json:"enable_search_domain"`
	DistributionGroups IDs    `json:"distribution_groups"`
}

type Zone struct {
	ID string `json:"id"`
	ZoneSettings
	Records []Record `json:"records"`
}

func (z Zone) Identity() string { return z.ID }

type RecordSettings struct {
	Name    string `json:"name"`
	Type    string `json:"type"`
	Content string `json:"content"`
	TTL     int64  `json:"ttl"`
}

type Record struct {
	ID string `json:"id"`
	RecordSettings
}

func (r Record) Identity() string { return r.ID }

func (c *Client) Zones(ctx context.Context) ([]Zone, error) {
	return list[Zone](ctx, c, zonesRoute)
}

// SaveZone replaces the settings of the zone with the given id, or creates one if it is empty.
func (c *Client) SaveZone(ctx context.Context, id string, settings ZoneSettings) (Zone, error) {
	return save[Zone](ctx, c, settings, id, zonesRoute)
}

// DeleteZone deletes a zone with all its records.
func (c *Client) DeleteZone(ctx context.Context, id string) error {
	return c.remove(ctx, zonesRoute, id)
}

// SaveRecord replaces the record with the given id, or creates one if it is empty.
func (c *Client) SaveRecord(ctx context.Context, zoneID, id string, settings RecordSettings) (Record, error) {
	return save[Record](ctx, c, settings, id, recordsRoute, zoneID)
}

func (c *Client) DeleteRecord(ctx context.Context, zoneID, id string) error {
	return c.remove(ctx, recordsRoute, zoneID, id)
}
