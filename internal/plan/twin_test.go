package plan_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func TestCheckTwin(t *testing.T) {
	reinstalled := func(f *fixture) { f.settings.Installation = "second" }
	twin := all(reinstalled, removing(ref{"Pod", firstPod}))
	wasContested := func(f *fixture) {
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
		want plan.Standing
	}{
		"alone":                                     {nothing, plan.Sole},
		"alone, without the peers":                  {unread(account.Peers), plan.Sole},
		"rebuilt, and the peers are our pods":       {reinstalled, plan.Sole},
		"rebuilt, and the old peers are gone":       {all(twin, func(f *fixture) { f.remote.Peers[0].Connected = false }), plan.Sole},
		"a connected peer that no pod enrolled":     {all(twin, func(f *fixture) { f.remote.Peers[0].Ephemeral = false }), plan.Sole},
		"a connected peer without a pod":            {twin, plan.Contested},
		"two peers for one restored pod":            {all(reinstalled, func(f *fixture) { f.addPeer(firstPod, true) }), plan.Contested},
		"peers in a namespace that is not watched":  {all(reinstalled, func(f *fixture) { f.settings.WatchNamespaces = []string{"other"} }), plan.Contested},
		"rebuilt, and our pod has its node's name":  {onItsNode, plan.Sole},
		"rebuilt, and a Secret names our pod":       {namedBySecret, plan.Sole},
		"two peers for one pod that a Secret names": {all(namedBySecret, func(f *fixture) { f.addPeer("other", true) }), plan.Contested},
		"told to take over":                         {all(twin, func(f *fixture) { f.settings.TakeOver = true }), plan.Sole},
		"stale networks with no suspect":            {stale(account.Networks), plan.Presumed},
		"networks that were never listed":           {unread(account.Networks), plan.Unknown},
		"a suspect and stale peers":                 {all(twin, stale(account.Peers)), plan.Unknown},
		"a suspect and unread groups":               {all(twin, unread(account.Groups)), plan.Unknown},
		"peers listed before our pod was ready":     {all(reinstalled, func(f *fixture) { f.listingAge = 2 * time.Hour }), plan.Unknown},
		"contested before, and not listed since":    {all(wasContested, unread(account.Networks)), plan.Contested},
		"contested before, and now alone":           {wasContested, plan.Sole},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.copyFor(t)
			c.when(f)
			standing, err := plan.CheckTwin(f.input(), get[*v1alpha1.NetworkResource](f, "db"))
			expect(f, "standing", standing, c.want)
			expect(f, "reports a twin", problem.Is(err, v1alpha1.ReasonTwinCluster), c.want == plan.Contested)
		})
	}
}
