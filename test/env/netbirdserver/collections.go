package netbirdserver

import (
	"context"
	"net/http"
)

// Collection is one kind of object in the account. What List or Get returns can be edited and
// passed to Update.
type Collection[T any] struct {
	dashboard *Dashboard
	path      string
}

// List returns the whole collection.
func (c Collection[T]) List(ctx context.Context) (objects []T, err error) {
	err = c.dashboard.call(ctx, http.MethodGet, c.path, nil, &objects)
	return objects, err
}

// Get returns one object.
func (c Collection[T]) Get(ctx context.Context, id string) (object T, err error) {
	err = c.dashboard.call(ctx, http.MethodGet, c.path+"/"+id, nil, &object)
	return object, err
}

// Create returns the server's reply, which has the new id.
func (c Collection[T]) Create(ctx context.Context, object T) (created T, err error) {
	err = c.dashboard.call(ctx, http.MethodPost, c.path, object, &created)
	return created, err
}

// Update replaces an object: the server clears what is left empty.
func (c Collection[T]) Update(ctx context.Context, id string, object T) (updated T, err error) {
	err = c.dashboard.call(ctx, http.MethodPut, c.path+"/"+id, object, &updated)
	return updated, err
}

// Edit reads an object, applies change and writes it back.
func (c Collection[T]) Edit(ctx context.Context, id string, change func(*T)) (T, error) {
	object, err := c.Get(ctx, id)
	if err != nil {
		return object, err
	}
	change(&object)
	return c.Update(ctx, id, object)
}

// Delete removes an object.
func (c Collection[T]) Delete(ctx context.Context, id string) error {
	return c.dashboard.call(ctx, http.MethodDelete, c.path+"/"+id, nil, nil)
}

// Groups returns the account's groups.
func (d *Dashboard) Groups() Collection[Group] { return Collection[Group]{d, "/groups"} }

// SetupKeys returns the account's setup keys.
func (d *Dashboard) SetupKeys() Collection[SetupKey] { return Collection[SetupKey]{d, "/setup-keys"} }

// Networks returns the account's networks.
func (d *Dashboard) Networks() Collection[Network] { return Collection[Network]{d, "/networks"} }

// Routers returns one network's routers.
func (d *Dashboard) Routers(networkID string) Collection[Router] {
	return Collection[Router]{d, "/networks/" + networkID + "/routers"}
}

// Resources returns one network's resources.
func (d *Dashboard) Resources(networkID string) Collection[Resource] {
	return Collection[Resource]{d, "/networks/" + networkID + "/resources"}
}

// Zones returns the account's DNS zones.
func (d *Dashboard) Zones() Collection[Zone] { return Collection[Zone]{d, "/dns/zones"} }

// Records returns one zone's records.
func (d *Dashboard) Records(zoneID string) Collection[Record] {
	return Collection[Record]{d, "/dns/zones/" + zoneID + "/records"}
}

// NameserverGroups returns the account's nameserver groups.
func (d *Dashboard) NameserverGroups() Collection[NameserverGroup] {
	return Collection[NameserverGroup]{d, "/dns/nameservers"}
}

// Policies returns the account's policies.
func (d *Dashboard) Policies() Collection[Policy] { return Collection[Policy]{d, "/policies"} }

// PostureChecks returns the account's posture checks.
func (d *Dashboard) PostureChecks() Collection[PostureCheck] {
	return Collection[PostureCheck]{d, "/posture-checks"}
}

// Peers returns the account's peers. They are made by Enroll, not by Create.
func (d *Dashboard) Peers() Collection[Peer] { return Collection[Peer]{d, "/peers"} }
