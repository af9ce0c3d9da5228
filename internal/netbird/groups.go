package netbird

import (
	"context"
	"net/http"
	"slices"
)

const groupsRoute = "/groups"

// AllGroup is the name of the group that holds every peer.
const AllGroup = "All"

// Group is a group without its members, which can number tens of thousands.
type Group struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Issued string `json:"issued"`
}

// Identity returns the id.
func (g Group) Identity() string { return g.ID }

// groupContent is all that a PUT replaces.
type groupContent struct {
	Name      string              `json:"name"`
	Peers     IDs                 `json:"peers,omitempty"`
	Resources []ResourceReference `json:"resources,omitempty"`
}

type wholeGroup struct {
	ID string `json:"id"`
	groupContent
}

func (g wholeGroup) Identity() string { return g.ID }

// Groups lists the account's groups.
func (c *Client) Groups(ctx context.Context) ([]Group, error) {
	groups, err := list[Group](ctx, c, groupsRoute)
	if err == nil && !slices.ContainsFunc(groups, func(g Group) bool { return g.Name == AllGroup }) {
		return nil, c.unreadable(call{method: http.MethodGet, route: groupsRoute}, errOddReply)
	}
	return groups, err
}

// CreateGroup creates an empty group.
func (c *Client) CreateGroup(ctx context.Context, name string) (Group, error) {
	return save[Group](ctx, c, groupContent{Name: name}, "", groupsRoute)
}

// RenameGroup renames a group and keeps its members. NetBird has no conditional write, so a peer
// that joins between the read and the write is lost.
func (c *Client) RenameGroup(ctx context.Context, id, name string) (Group, error) {
	group, err := fetch[wholeGroup](ctx, c, call{method: http.MethodGet, route: groupsRoute + "/{id}", ids: []string{id}})
	if err != nil {
		return Group{}, err
	}
	group.Name = name
	// Urgent, to keep that gap short.
	return save[Group](WithPriority(ctx, Urgent), c, group.groupContent, id, groupsRoute)
}

// DeleteGroup deletes a group.
func (c *Client) DeleteGroup(ctx context.Context, id string) error {
	return c.remove(ctx, groupsRoute, id)
}
