package netbird

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const groupsRoute = "/groups"

// AllGroup is the name of the group that holds every peer.
const AllGroup = "All"

// Group is a group without its members, which can number tens of thousands.
type Group struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Issued string `json:"issued"`
	// HasPeers is no count, so that a laptop that enrols does not wake all that name the group.
	HasPeers NonZero `json:"peers_count"`
}

// NonZero is read from a number.
type NonZero bool

// MarshalJSON writes what UnmarshalJSON reads.
func (n NonZero) MarshalJSON() ([]byte, error) {
	if n {
		return []byte("1"), nil
	}
	return []byte("0"), nil
}

func (n *NonZero) UnmarshalJSON(encoded []byte) error {
	var count int
	err := json.Unmarshal(encoded, &count)
	*n = count != 0
	return err
}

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

func (c *Client) Groups(ctx context.Context) ([]Group, error) {
	groups, err := list[Group](ctx, c, groupsRoute)
	if err == nil && !slices.ContainsFunc(groups, func(g Group) bool { return g.Name == AllGroup }) {
		return nil, c.unreadable(call{method: http.MethodGet, route: groupsRoute}, errOddReply)
	}
	return groups, err
}

// groupUser is a policy, a resource or a peer, of which only the groups are read.
type groupUser struct {
	ID     string  `json:"id"`
	Groups []Group `json:"groups"`
	Rules  []struct {
		Sources      []Group `json:"sources"`
		Destinations []Group `json:"destinations"`
	} `json:"rules"`
}

func (u groupUser) Identity() string { return u.ID }

// GroupsInUse returns the groups that policies, resources and peers name, without listing the groups.
func (c *Client) GroupsInUse(ctx context.Context) ([]Group, error) {
	byID := map[string]Group{}
	for _, route := range []string{policiesRoute, allResourcesRoute, peersRoute} {
		users, err := list[groupUser](ctx, c, route)
		// Only the API proxy needs those of the peers, and it notices when some are missing.
		if err != nil && route != peersRoute {
			return nil, err
		}
		for _, user := range users {
			for _, rule := range user.Rules {
				user.Groups = append(append(user.Groups, rule.Sources...), rule.Destinations...)
			}
			for _, group := range user.Groups {
				byID[group.ID] = group
			}
		}
	}
	return slices.Collect(maps.Values(byID)), nil
}

// CreateGroup creates an empty group.
func (c *Client) CreateGroup(ctx context.Context, name string) (Group, error) {
	return save[Group](ctx, c, groupContent{Name: name}, "", groupsRoute)
}

// RenameGroup renames a group and keeps its members.
func (c *Client) RenameGroup(ctx context.Context, id, name string) (Group, error) {
	return c.editGroup(ctx, id, func(content *groupContent) { content.Name = name })
}

// DropGroupResource takes a resource's id out of a group, and keeps the other members.
func (c *Client) DropGroupResource(ctx context.Context, id, resourceID string) (Group, error) {
	return c.editGroup(ctx, id, func(content *groupContent) {
		content.Resources = slices.DeleteFunc(content.Resources, func(member ResourceReference) bool { return member.ID == resourceID })
	})
}

// EditGroupPeers puts peers in a group and takes others out, and keeps the other members.
func (c *Client) EditGroupPeers(ctx context.Context, id string, added, removed []string) (Group, error) {
	return c.editGroup(ctx, id, func(content *groupContent) {
		content.Peers = slices.DeleteFunc(append(content.Peers, added...).Sorted(), func(peer string) bool { return slices.Contains(removed, peer) })
	})
}

// editGroup undoes any change of members between its read and its write: NetBird has no conditional write.
func (c *Client) editGroup(ctx context.Context, id string, edit func(*groupContent)) (Group, error) {
	group, err := fetch[wholeGroup](ctx, c, call{method: http.MethodGet, route: groupsRoute + "/{id}", ids: []string{id}})
	if err != nil {
		return Group{}, err
	}
	edit(&group.groupContent)
	// Urgent, to keep that gap short.
	return save[Group](WithPriority(ctx, Urgent), c, group.groupContent, id, groupsRoute)
}

// BlockingResource returns the id of the resource that a refusal to delete a group names, if it names one.
func BlockingResource(err error) (id string, named bool) {
	if refusal, ok := errors.AsType[*Error](err); ok && refusal.Class == InUse {
		return strings.CutPrefix(refusal.Message, quoteOpening+"group has been linked to network resource: ")
	}
	return "", false
}

func (c *Client) DeleteGroup(ctx context.Context, id string) error {
	return c.remove(ctx, groupsRoute, id)
}
