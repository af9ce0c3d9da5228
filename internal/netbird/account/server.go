package account

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

type Server interface {
	// List fills in one collection.
	List(ctx context.Context, collection Collection, into *Contents) error
	// Write makes a change. Its outcome has the row as it was stored, and a new key's plain text.
	Write(ctx context.Context, change Change) (Outcome, error)

	// AccountID is empty while it is not known.
	AccountID() string
	AccountSettings(context.Context) (netbird.AccountSettings, error)
	ServerVersion(context.Context) (netbird.ServerVersion, error)
	TokenExpiry(context.Context) (time.Time, error)
}

type Contents struct {
	Groups           []netbird.Group
	Networks         []netbird.Network
	Routers          []netbird.Router
	Resources        []netbird.Resource
	SetupKeys        []netbird.SetupKey
	Zones            []netbird.Zone
	Policies         []netbird.Policy
	PostureChecks    []netbird.PostureCheck
	Peers            []netbird.Peer
	Users            []netbird.User
	ProxyServices    []netbird.ProxyService
	ProxyDomains     []netbird.ProxyDomain
	ProxyTokens      []netbird.ProxyToken
	NameserverGroups []netbird.NameserverGroup
}

type restServer struct {
	*netbird.Client
	// hasNoPeers says that the groups have confirmed an empty listing of the peers.
	hasNoPeers atomic.Bool
}

func REST(client *netbird.Client) Server { return &restServer{Client: client} }

func (s *restServer) List(ctx context.Context, collection Collection, into *Contents) (err error) {
	switch collection {
	case Groups:
		into.Groups, err = s.Groups(ctx)
	case GroupsInUse:
		into.Groups, err = s.GroupsInUse(ctx)
	case Networks:
		into.Networks, err = s.Networks(ctx)
	case Routers:
		into.Routers, err = s.Routers(ctx)
	case Resources:
		into.Resources, err = s.Resources(ctx)
	case SetupKeys:
		into.SetupKeys, err = s.SetupKeys(ctx)
	case Zones:
		into.Zones, err = s.Zones(ctx)
	case Policies:
		into.Policies, err = s.Policies(ctx)
	case PostureChecks:
		into.PostureChecks, err = s.PostureChecks(ctx)
	case Peers:
		into.Peers, err = s.listPeers(ctx)
	case Users:
		into.Users, err = s.Users(ctx)
	case ProxyServices:
		into.ProxyServices, err = s.ProxyServices(ctx)
	case ProxyDomains:
		into.ProxyDomains, err = s.ProxyDomains(ctx)
	case ProxyTokens:
		into.ProxyTokens, err = s.ProxyTokens(ctx)
	case NameserverGroups:
		into.NameserverGroups, err = s.NameserverGroups(ctx)
	}
	return err
}

// listPeers believes an empty listing only if the groups agree: NetBird answers 200 with no peers when it fails to read their groups.
func (s *restServer) listPeers(ctx context.Context) ([]netbird.Peer, error) {
	peers, err := s.Peers(ctx)
	if err != nil || len(peers) > 0 {
		s.hasNoPeers.Store(false)
		return peers, err
	}
	if s.hasNoPeers.Load() {
		return nil, nil
	}
	groups, err := s.Groups(ctx)
	if err != nil {
		return nil, fmt.Errorf("checking an empty listing against the groups: %w", err)
	}
	if !slices.ContainsFunc(groups, func(group netbird.Group) bool { return bool(group.HasPeers) }) {
		s.hasNoPeers.Store(true)
		return nil, nil
	}
	// The first may have enrolled between the two requests.
	if peers, err = s.Peers(ctx); err == nil && len(peers) == 0 {
		err = &netbird.Error{Class: netbird.Unavailable, Message: "it lists no peers, though its groups have some"}
	}
	return peers, err
}

func (s *restServer) Write(ctx context.Context, change Change) (Outcome, error) {
	if basis, conditional := change.Basis.(ProxyService); conditional {
		if err := s.checkUnchanged(ctx, basis, change.Revokes()); err != nil {
			return Outcome{}, err
		}
		// To keep the gap short.
		ctx = netbird.WithPriority(ctx, netbird.Urgent)
	}
	if change.After == nil {
		return Outcome{}, s.delete(ctx, change)
	}
	if key, issuing := change.After.(NewSetupKey); issuing {
		created, secret, err := s.CreateSetupKey(ctx, key.SetupKeyRequest)
		return Outcome{Row: SetupKey{SetupKey: created}, Secret: secret}, err
	}
	if token, issuing := change.After.(ProxyToken); issuing {
		created, secret, err := s.CreateProxyToken(ctx, token.Name)
		return Outcome{Row: ProxyToken{ProxyToken: created}, Secret: secret}, err
	}
	row, err := s.save(ctx, change)
	return Outcome{Row: row}, err
}

// checkUnchanged stands in for a conditional write, which NetBird lacks. A read that fails holds up no revocation.
func (s *restServer) checkUnchanged(ctx context.Context, basis ProxyService, revoking bool) error {
	switch current, err := s.ProxyService(ctx, basis.ID); {
	case err == nil && (current.Terminated || !reflect.DeepEqual(current.Settings, basis.Settings)):
		return &netbird.Error{Class: netbird.Conflict, Message: "it has changed since it was listed"}
	case revoking && netbird.ClassOf(err) != netbird.NotFound:
		return nil
	default:
		return err
	}
}

func (s *restServer) save(ctx context.Context, change Change) (_ Row, err error) {
	switch id := change.ID(); row := change.After.(type) {
	case Group:
		row.Group, err = s.saveGroup(ctx, change, row.Name)
		return row, err
	case Network:
		saved, err := s.SaveNetwork(ctx, id, row.NetworkSettings)
		return networkOf(saved), err
	case Router:
		row.Router, err = s.SaveRouter(ctx, change.NetworkID, id, row.RouterSettings)
		return row, err
	case Resource:
		row.Resource, err = s.SaveResource(ctx, cmp.Or(change.MoveTo, change.NetworkID), id, row.ResourceSettings)
		return row, err
	case SetupKey:
		row.SetupKey, err = s.SetSetupKeyGroups(ctx, row.SetupKey, row.AutoGroups)
		return row, err
	case Zone:
		saved, err := s.SaveZone(ctx, id, row.ZoneSettings)
		return newZone(saved), err
	case Record:
		row.Record, err = s.SaveRecord(ctx, row.ZoneID, id, row.RecordSettings)
		return row, err
	case Policy:
		row.Policy, err = s.SavePolicy(ctx, id, row.PolicySettings)
		return row, err
	case ProxyService:
		saved, err := s.SaveProxyService(ctx, id, row.Settings)
		return newProxyService(saved), err
	case NameserverGroup:
		row.NameserverGroup, err = s.SaveNameserverGroup(ctx, id, row.NameserverSettings)
		return row, err
	default:
		return nil, fmt.Errorf("the operator cannot %s", change)
	}
}

func (s *restServer) saveGroup(ctx context.Context, change Change, name string) (netbird.Group, error) {
	switch id := change.ID(); {
	case id == "":
		return s.CreateGroup(ctx, name)
	case change.DropResource != "":
		return s.DropGroupResource(ctx, id, change.DropResource)
	case change.editsPeers():
		return s.EditGroupPeers(ctx, id, change.AddPeers, change.RemovePeers)
	default:
		return s.RenameGroup(ctx, id, name)
	}
}

// delete takes with a network or a zone all that is in it.
func (s *restServer) delete(ctx context.Context, change Change) error {
	switch id := change.ID(); row := change.Before.(type) {
	case Group:
		return s.DeleteGroup(ctx, id)
	case Network:
		return s.DeleteNetwork(ctx, id)
	case Router:
		return s.DeleteRouter(ctx, change.NetworkID, id)
	case Resource:
		return s.DeleteResource(ctx, change.NetworkID, id)
	case SetupKey:
		return s.DeleteSetupKey(ctx, id)
	case Zone:
		return s.DeleteZone(ctx, id)
	case Record:
		return s.DeleteRecord(ctx, row.ZoneID, id)
	case Policy:
		return s.DeletePolicy(ctx, id)
	case Peer:
		return s.DeletePeer(ctx, id)
	case ProxyService:
		return s.DeleteProxyService(ctx, id)
	case ProxyToken:
		return s.RevokeProxyToken(ctx, id)
	case NameserverGroup:
		return s.DeleteNameserverGroup(ctx, id)
	default:
		return fmt.Errorf("the operator cannot %s", change)
	}
}
