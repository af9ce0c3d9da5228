package why

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/access"
	"github.com/netbird-operator/netbird-operator/internal/plan/address"
	"github.com/netbird-operator/netbird-operator/internal/plan/nameservergroup"
	"github.com/netbird-operator/netbird-operator/internal/plugin/health"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// lookupTarget is the lookups of a domain, which a nameserver group sends to its servers.
type lookupTarget struct {
	*survey
	// object is nil for one of the dashboard's. Stored is blank unless NetBird has it and was read.
	object *v1alpha1.NameserverGroup
	stored account.NameserverGroup
	// name is what was asked about, if it was not the object.
	name    string
	servers []lookupServer
}

type lookupServer struct {
	netbird.Nameserver
	// way is how peers get to it.
	way destination
}

// lookingUp returns the nameserver group with the longest domain that holds a name, or nil.
func (s *survey) lookingUp(ctx context.Context, name string) (destination, error) {
	objects, err := kube.ListVisible[*v1alpha1.NameserverGroup](ctx, s.cluster, s.namespaces...)
	if err = cmp.Or(err, s.readAlso(ctx, account.NameserverGroups)); err != nil {
		return nil, err
	}
	var best *lookupTarget
	var longest int
	consider := func(candidate *lookupTarget, domains []string) {
		for _, domain := range domains {
			length := len(domain)
			// Of two for one domain, a peer uses the one that it is given.
			if address.InZone(name, address.Canonical(domain)) && (length > longest || length == longest && candidate.goesToAsked()) {
				best, longest = candidate, length
			}
		}
	}
	for _, object := range objects.Items {
		consider(s.lookupOf(object), object.Spec.Domains)
	}
	if s.account != nil {
		for _, row := range s.account.NameserverGroups().All() {
			if row.Enabled && !slices.ContainsFunc(objects.Items, func(object *v1alpha1.NameserverGroup) bool { return object.Status.NameserverGroupID == row.ID }) {
				consider(&lookupTarget{survey: s, stored: row}, row.Domains)
			}
		}
	}
	if best == nil {
		return nil, nil
	}
	best.name = name
	return best, best.readServers(ctx)
}

func (s *survey) lookupOf(object *v1alpha1.NameserverGroup) *lookupTarget {
	t := &lookupTarget{survey: s, object: object}
	if s.account != nil {
		t.stored, _ = s.account.NameserverGroups().Get(object.Status.NameserverGroupID)
	}
	return t
}

func (t *lookupTarget) goesToAsked() bool {
	return slices.ContainsFunc(t.audience(), func(group access.Group) bool {
		return slices.Contains(t.Groups, group.Name) || slices.Contains(t.Groups, group.ID)
	})
}

func (t *lookupTarget) audience() []access.Group {
	if t.account != nil {
		return access.GroupsWith(t.judge().Names, t.stored.Groups)
	}
	return plan.Each(t.object.Status.Groups, func(group v1alpha1.NamedGroup) access.Group { return access.Group{ID: group.ID, Name: group.Name} })
}

func (t *lookupTarget) readServers(ctx context.Context) error {
	servers := t.stored.Servers
	if t.account == nil {
		servers, _ = nameservergroup.ParseServers(t.object.Spec.Servers)
	}
	asked := t.Port
	defer func() { t.Port = asked }()
	for _, server := range servers {
		t.Port = portOf(server)
		way, err := t.atHost(ctx, access.Addresses(server.IP)[0])
		if err != nil {
			return err
		}
		t.servers = append(t.servers, lookupServer{server, way})
	}
	return nil
}

func portOf(server netbird.Nameserver) Port {
	return Port{Number: server.Port, Protocol: corev1.ProtocolUDP}
}

// chain has a path for each server, since one that answers is enough.
func (t *lookupTarget) chain() (shared []Link, paths []Path) {
	shared = []Link{t.nameserverLink()}
	if shared[0].State.rank() >= Suspect.rank() {
		return shared, []Path{{}}
	}
	fix := "add the group to its distribution groups in the dashboard"
	if t.object != nil {
		fix = "add the group to spec.distributionGroups of NameserverGroup " + kube.Key(t.object)
	}
	distribution := t.judgeDistribution("it", t.audience(), t.asker.groups, fix)
	asked, asker := t.Port, t.asker
	defer func() { t.Port, t.asker = asked, asker }()
	if len(asker.groups) == 0 {
		// Only those who are given the servers ask them.
		t.asker.groups = t.audience()
	}
	for _, server := range t.servers {
		t.Port = portOf(server.Nameserver)
		path := t.pathTo(server)
		if t.name != "" {
			path.Links = append(path.Links, Answer.is(Unchecked, "what %s answers for %s is not known", server.IP, t.name).noting("ask about that address too"))
		}
		paths = append(paths, path)
	}
	return append(shared, distribution), paths
}

func (t *lookupTarget) pathTo(server lookupServer) Path {
	if routed, isRouted := server.way.(*evidence); isRouted && len(routed.resources.value) == 0 && !nameservergroup.IsPrivate(server.Nameserver) {
		return Path{Links: []Link{Resource.is(Skipped, "%s is a public address, which peers ask directly", server.IP)}}
	}
	shared, ways := server.way.chain()
	best := slices.MinFunc(ways, comparePaths)
	return Path{best.Resource, slices.DeleteFunc(append(shared, best.Links...), func(link Link) bool { return link.State == Skipped })}
}

func (t *lookupTarget) nameserverLink() Link {
	title := fmt.Sprintf("NetBird's nameserver group %q", t.stored.Name)
	if t.object != nil {
		title = "NameserverGroup " + kube.Key(t.object)
	}
	servers := strings.Join(plan.Each(t.servers, func(server lookupServer) string { return server.IP }), ", ")
	link := Nameserver.is(OK, "%s sends %s to %s", title, cmp.Or(t.name, "its domains"), servers)
	if t.object == nil {
		return link
	}
	inForce := t.object.Status.NameserverGroupID != "" && len(t.servers) > 0
	switch {
	case t.account != nil:
		inForce = t.stored.Enabled && (t.name == "" || slices.ContainsFunc(t.stored.Domains, func(domain string) bool { return address.InZone(t.name, domain) }))
	case inForce && !health.Ready(t.object):
		link.State = Unchecked
	}
	if !inForce {
		link = Nameserver.is(Broken, "%s is not in force for %s", title, cmp.Or(t.name, "any domain")).fixedBy("%s", cmp.Or(health.Failure(t.object), awaitRepair))
	}
	return t.byStatus(link.noting(health.Failure(t.object)), t.object)
}
