package plans_test

import (
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

const (
	applyDeployment = "apply Deployment " + routerChild
	// peersGroup is the id of the router's group, which is the first that a plan makes.
	peersGroup = "group-1"
)

var (
	routerDeployment = ref{"Deployment", routerChild}
	routerKey        = ref{v1alpha1.SetupKeyKind, routerChild}
	routerGroup      = ref{v1alpha1.GroupKind, routerChild}
)

func TestANewNetworkRouterIsBuiltInStages(t *testing.T) {
	f := newFixture(t)
	for _, stage := range []planCase{
		{
			spec: "workloadOverride: {replicas: 2}", writes: []string{"create network (prod)", "apply Group " + routerChild},
			problems: []string{"WaitingForChild: Group", "WaitingForChild: setup key"},
		},
		{
			when: passOf(routerGroup), writes: []string{"apply SetupKey " + routerChild, "create entry (group-1, metric 9999)"},
			problems: []string{"WaitingForChild: SetupKey", "WaitingForChild: setup key"},
		},
		{when: passOf(routerKey), writes: []string{applyDeployment, "apply PodDisruptionBudget " + routerChild}, problems: []string{"RollingOut"}},
		{when: func(f *fixture) { f.rollOut(firstPod, secondPod) }},
	} {
		f.run(prodRouter, stage)
	}
	status := get[*v1alpha1.NetworkRouter](f, "prod").Status
	expect(f, "ids", []string{status.NetworkID, status.GroupID, status.RoutingPeerID}, []string{"network-1", peersGroup, "entry-1"})
	expect(f, "peers", status.Peers, []v1alpha1.RoutingPeer{{Pod: firstPod, ID: "peer-1", Connected: true}, {Pod: secondPod, ID: "peer-2", Connected: true}})
}

func TestAnExistingNetworkRouter(t *testing.T) {
	rolling := []string{"RollingOut"}
	withGuests := all(settled(prodRouter, routerSpec+", groups: [{name: guests}]"), func(f *fixture) { f.rollOut() })
	runCases(t, prodRouter, withRouter, []planCase{
		{name: "writes nothing at rest", then: func(f *fixture) {
			expect(f, "dnsDomain", get[*v1alpha1.NetworkRouter](f, "prod").Status.DNSDomain, "prod.internal")
		}},
		{name: "is found by its markers after a rebuild", when: all(removing(prodRouter), declaring(prodRouter, routerSpec))},
		{name: "follows its name and metric", spec: routerSpec + ", networkName: Shop, metric: 5", writes: []string{"update network-1 (Shop)", "update entry-1 (group-1, metric 5)"}},
		{name: "rolls its pods for a new image", spec: routerSpec + ", image: example.com/netbird:2", writes: []string{applyDeployment}, problems: rolling},
		{
			name: "rolls its pods once the key has a new group", spec: routerSpec + ", groups: [{name: guests}]",
			when: all(passOf(prodRouter), passOf(routerKey)), writes: []string{applyDeployment}, problems: rolling,
		},
		{
			name: "rolls a pod that enrolled while the key had other groups", writes: []string{applyDeployment}, problems: rolling,
			when: func(f *fixture) {
				f.remote.Peers[0].Groups = append(f.remote.Peers[0].Groups, idOf("guests"))
				get[*v1alpha1.SetupKey](f, routerChild).Status.GroupsChangedAt = &metav1.Time{Time: f.now}
			},
			then: func(f *fixture) { f.run(prodRouter, planCase{problems: rolling}) },
		},
		{
			name: "takes other groups out of its entry", writes: []string{"revoke: update entry-1 (group-1, metric 9999)"},
			when: func(f *fixture) { f.remote.Routers[0].PeerGroups = []string{peersGroup, idOf("guests")} },
		},
		{name: "deletes an empty second network", writes: []string{"delete late after listing networks"}, when: func(f *fixture) {
			f.remote.Networks = append(f.remote.Networks, netbird.Network{ID: "late", NetworkSettings: f.remote.Networks[0].NetworkSettings})
		}},
		{
			name:   "takes over an unmarked network and its group",
			writes: []string{"apply Group " + routerChild, "update network-1 (prod)"},
			when: func(f *fixture) {
				f.remote.Networks[0].Description, row(f.remote.Groups, peersGroup).Name = "", routerChild+"-old"
				get[*v1alpha1.Group](f, routerChild).Spec.Name = routerChild + "-old"
			},
			then: func(f *fixture) {
				_, marker := account.SplitMarker(f.remote.Networks[0].Description)
				expect(f, "the group in the marker", marker.GroupID, peersGroup)
			},
		},
		{
			name: "leaves alone a network that has another's marker", spec: routerSpec + ", metric: 5", problems: []string{"stalled OwnedByAnother: west"},
			when: func(f *fixture) { f.remote.Networks[0].Description = markerOf("west", prodRouter, "network").String() },
		},
		{name: "leaves alone someone else's Deployment", when: declaring(routerDeployment, "replicas: 1"), problems: []string{"stalled ChildConflict"}},
		{
			name: "stalls on a Deployment that the API server refuses", spec: routerSpec + ", image: example.com/netbird:2", problems: []string{"stalled InvalidOverride"},
			when: func(f *fixture) {
				f.childErrors = map[plan.ChildKey]error{{Kind: "Deployment", Name: routerChild}: apierrors.NewInvalid(schema.GroupKind{Kind: "Deployment"}, routerChild, nil)}
			},
		},
		{name: "only warns of a missing zone", when: func(f *fixture) { f.remote.Zones = nil }, warnings: []string{"ZoneNotFound"}},
		{name: "warns of a disabled zone", when: func(f *fixture) { f.remote.Zones[0].Enabled = false }, warnings: []string{"ZoneDisabled: prod.internal"}},
		{name: "names a typo in its zone", spec: "dnsZoneRef: {name: prod.intrenal}, workloadOverride: {replicas: 1}", warnings: []string{"ZoneNotFound: prod.intrenal"}},
		{name: "ignores an edit while suspended", spec: "suspend: true, metric: 5"},
		{
			name: "rolls its pods out of a forbidden group while suspended", writes: []string{"patch Deployment " + routerChild}, problems: []string{"stalled NotPermitted: guests"},
			when: all(withGuests, declaring(prodRouter, "suspend: true"), limiting(v1alpha1.AllowedMemberGroupsAnnotation, ""), passOf(routerKey)),
		},
	})
}

func TestARoutersKey(t *testing.T) {
	runCases(t, routerKey, withRouter, []planCase{
		{name: "keeps the peers' group while the Group is missing", when: removing(routerGroup), problems: []string{"GroupNotFound"}},
		{name: "needs no permission for that group", when: func(f *fixture) { f.settings.RestrictNamespaces = true }},
	})
}

func TestANetworkRouterIsDeletedInStages(t *testing.T) {
	f := newFixture(t, withDB)
	for _, stage := range []planCase{
		{when: deleting(prodRouter), problems: []string{"Deleting: NetworkResources"}},
		{when: passOf(dbResource), writes: []string{"delete Deployment " + routerChild}, problems: []string{"Deleting: 1 pods"}},
		{
			when:   removing(ref{"Pod", firstPod}),
			writes: []string{"revoke: delete peer-1", "revoke: delete entry-1", "delete SetupKey " + routerChild}, problems: []string{"Deleting: SetupKey"},
		},
		{when: passOf(routerKey), writes: []string{"delete Group " + routerChild}, problems: []string{"Deleting: Group"}},
		{when: passOf(routerGroup), writes: []string{"delete network-1 after listing networks"}},
	} {
		f.run(prodRouter, stage)
	}
	expect(f, "the router exists", f.exists(prodRouter), false)
}

func TestDeletingANetworkRouter(t *testing.T) {
	runCases(t, prodRouter, withRouter, []planCase{
		{name: "keeps its pods for a resource that no object declares", when: all(settled(dbResource, "address: "+dbAddress), removing(dbResource), deleting(prodRouter)), problems: []string{"DeletionBlocked: east/shop/db"}},
		{
			name: "needs neither status nor children",
			when: all(removing(prodRouter), removing(routerDeployment), removing(ref{"Pod", firstPod}), removing(routerKey), removing(routerGroup),
				declaring(prodRouter, routerSpec), deleting(prodRouter)),
			writes: []string{"revoke: delete peer-1", "revoke: delete entry-1", "revoke: delete key-1", "delete group-1", "delete network-1 after listing networks"},
		},
	})
}
