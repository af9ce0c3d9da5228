package plans_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/clustername"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func TestCheckClusterNameConflict(t *testing.T) {
	reinstalled := func(f *fixture) { f.settings.Installation = "second" }
	original := all(reinstalled, removing(ref{"Pod", firstPod}))
	hadConflict := func(f *fixture) {
		meta.SetStatusCondition(&get[*v1alpha1.NetworkResource](f, "db").Status.Conditions, metav1.Condition{Type: v1alpha1.SyncedCondition, Reason: v1alpha1.ReasonTwinCluster})
	}
	ourPod := func(edit func(*corev1.PodSpec)) func(*fixture) {
		return all(reinstalled, func(f *fixture) {
			f.remote.Peers[0].Hostname = "node-1.example.com"
			edit(&get[*corev1.Pod](f, firstPod).Spec)
		})
	}
	onItsNode := ourPod(func(pod *corev1.PodSpec) { pod.HostNetwork, pod.NodeName = true, "node-1" })
	namedBySecret := ourPod(func(pod *corev1.PodSpec) {
		pod.Containers[0].Env = append(pod.Containers[0].Env, corev1.EnvVar{Name: "NB_HOSTNAME", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{}}})
	})
	start := newFixture(t, withDB)
	for name, c := range map[string]struct {
		when func(*fixture)
		want clustername.Check
	}{
		"alone":                                     {nothing, clustername.Unique},
		"alone, without the peers":                  {unread(account.Peers), clustername.Unique},
		"rebuilt, and the peers are our pods":       {reinstalled, clustername.Unique},
		"rebuilt, and the old peers are gone":       {all(original, func(f *fixture) { f.remote.Peers[0].Connected = false }), clustername.Unique},
		"a connected peer that no pod enrolled":     {all(original, func(f *fixture) { f.remote.Peers[0].Ephemeral = false }), clustername.Unique},
		"a connected peer without a pod":            {original, clustername.Conflict},
		"two peers for one restored pod":            {all(reinstalled, func(f *fixture) { f.addPeer(firstPod, true) }), clustername.Conflict},
		"peers in a namespace that is not watched":  {all(reinstalled, func(f *fixture) { f.settings.WatchNamespaces = []string{"other"} }), clustername.Conflict},
		"rebuilt, and our pod has its node's name":  {onItsNode, clustername.Unique},
		"rebuilt, and a Secret names our pod":       {namedBySecret, clustername.Unique},
		"two peers for one pod that a Secret names": {all(namedBySecret, func(f *fixture) { f.addPeer("other", true) }), clustername.Conflict},
		"told to take over":                         {all(original, func(f *fixture) { f.settings.TakeOver = true }), clustername.Unique},
		"stale networks with no suspect":            {stale(account.Networks), clustername.LastSeenUnique},
		"networks that were never listed":           {unread(account.Networks), clustername.Unchecked},
		"a suspect and stale peers":                 {all(original, stale(account.Peers)), clustername.Unchecked},
		"a suspect and unread groups":               {all(original, unread(account.Groups)), clustername.Unchecked},
		"peers listed before our pod was ready":     {all(reinstalled, func(f *fixture) { f.listingAge = 2 * time.Hour }), clustername.Unchecked},
		"in conflict before, and not listed since":  {all(hadConflict, unread(account.Networks)), clustername.Conflict},
		"in conflict before, and now alone":         {hadConflict, clustername.Unique},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			c.when(f)
			check, err := clustername.CheckConflict(f.input(), get[*v1alpha1.NetworkResource](f, "db"), false)
			expect(f, "the check", check, c.want)
			expect(f, "reports another cluster", problem.Is(err, v1alpha1.ReasonTwinCluster), c.want == clustername.Conflict)
		})
	}
}
