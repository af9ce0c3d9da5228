package plans_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// enrolledAs changes both pods, and gives their peers these hostnames.
func enrolledAs(change func(*corev1.PodSpec), hostnames ...string) func(*fixture) {
	return func(f *fixture) {
		for i, name := range []string{firstPod, secondPod} {
			change(&get[*corev1.Pod](f, name).Spec)
			f.remote.Peers[i].Hostname = hostnames[i]
		}
		routerStatus(f).Peers = nil
		f.pass(prodRouter)
	}
}

var sharingHostname = enrolledAs(func(spec *corev1.PodSpec) { spec.Hostname = "gateway" }, "gateway", "gateway")

func TestPodsWithOtherHostnames(t *testing.T) {
	onHostNetwork := enrolledAs(func(spec *corev1.PodSpec) { spec.HostNetwork = true }, "node-1", "node-2.example.com")
	hidden := enrolledAs(func(spec *corev1.PodSpec) { spec.Containers[0].EnvFrom = []corev1.EnvFromSource{{}} }, "a", "b")
	disconnect := func(f *fixture) { f.remote.Peers[0].Connected = false }
	deadPeer := func(hostname string) func(*fixture) { return func(f *fixture) { f.addPeer(hostname, false) } }
	firstGoes, degraded := removing(ref{"Pod", firstPod}), []string{"Degraded: 1 of 2"}
	runCases(t, prodRouter, withTwoNodes, []planCase{
		{name: "a shared hostname counts for each pod", when: sharingHostname},
		{name: "and no peer counts twice", when: all(sharingHostname, disconnect), warnings: degraded},
		{name: "its dead peer goes", when: all(sharingHostname, deadPeer("gateway")), writes: []string{"delete peer-3"}},
		{name: "but not while it may be a pod's", when: all(sharingHostname, disconnect, deadPeer("gateway")), warnings: degraded},
		{name: "a pod on the host's network has its node's name", when: all(onHostNetwork, deadPeer("node-3"))},
		{
			name: "its peer is remembered until it has disconnected", when: all(onHostNetwork, firstGoes), warnings: degraded,
			then: func(f *fixture) {
				expect(f, "former peers", routerStatus(f).FormerPeerIDs, []string{"peer-1"})
				f.run(prodRouter, planCase{when: disconnect, writes: []string{"delete peer-1"}, warnings: degraded})
				expect(f, "former peers", routerStatus(f).FormerPeerIDs, nil)
			},
		},
		{name: "a hostname that cannot be read counts", when: hidden},
		{name: "and a peer that was only guessed is never deleted", when: all(hidden, firstGoes, disconnect), warnings: degraded},
		{
			name: "a dead peer that cannot be deleted keeps no other", writes: []string{"delete peer-3 fails", "delete peer-4"},
			when: all(deadPeer(routerChild+"-5d4f8b7c9d-ddddd"), deadPeer(routerChild+"-5d4f8b7c9d-fffff"), refusing("peer-3")),
		},
	})
}

func TestPeersThatAreTakenOutOfTheirGroups(t *testing.T) {
	takenOut := func(group string) func(*fixture) {
		return func(f *fixture) {
			peer := &f.remote.Peers[0]
			peer.Groups = slices.DeleteFunc(peer.Groups, func(id string) bool { return id == group })
		}
	}
	stranger := func(f *fixture) {
		f.remote.Peers = append(f.remote.Peers, netbird.Peer{ID: "stranger", Hostname: firstPod, Connected: true, Ephemeral: true})
	}
	withGuests := func(f *fixture) {
		settled(prodRouter, routerSpec+", groups: [{name: guests}]")(f)
		f.remove(ref{"Pod", firstPod})
		f.remote.Peers = nil
		f.rollOut(secondPod)
		f.settle()
	}
	comesBack := []string{"update group-1 (networkrouter-prod, with peer-1)"}
	runCases(t, prodRouter, withRouter, []planCase{
		{name: "come back", when: takenOut(peersGroup), writes: comesBack},
		{name: "without a stranger that has the hostname", when: all(stranger, takenOut(peersGroup)), writes: comesBack},
		{name: "nor in place of a deleted peer", when: all(func(f *fixture) { f.remote.Peers = nil }, stranger), problems: []string{"NoConnectedPeers"}},
		{
			name: "do not count meanwhile, and are not forgotten", when: all(takenOut(peersGroup), refusing("group-1")),
			writes: []string{comesBack[0] + " fails"}, problems: []string{"NoConnectedPeers"},
			then: func(f *fixture) { f.run(prodRouter, planCase{when: refusing("nothing"), writes: comesBack}) },
		},
		{name: "wait for a current listing", when: all(takenOut(peersGroup), func(f *fixture) { f.remote.Stale = []account.Collection{account.Peers} })},
		{name: "stay out while suspended", spec: "suspend: true", when: takenOut(peersGroup)},
		{
			name: "come back to a group of spec.groups that the key has always had", writes: []string{"update id-guests (guests, with peer-2)"},
			when: all(withGuests, takenOut(idOf("guests")), func(f *fixture) { get[*v1alpha1.SetupKey](f, routerChild).Status.GroupsChangedAt = nil }),
		},
	})
}
