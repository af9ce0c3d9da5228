package diff

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

type PodChange struct {
	Of string `json:"of"`
	// Effect is start, roll, scale or stop, or recreate for the pods that get a sidecar only when they are next created.
	Effect   string `json:"effect"`
	Replicas int32  `json:"replicas"`

	origin simulate.Key
}

func (c comparison) podChanges() []PodChange {
	changes := []PodChange{}
	pairs(c, func(key simulate.Key, was, now *appsv1.Deployment) {
		change := PodChange{Of: key.String(), Replicas: ptr.Deref(cmp.Or(now, was).Spec.Replicas, 1), origin: cmp.Or(c.after.origins[key], c.before.origins[key])}
		switch {
		case was == nil:
			change.Effect = "start"
		case now == nil:
			change.Effect = "stop"
		case !equality.Semantic.DeepEqual(was.Spec.Template, now.Spec.Template):
			change.Effect = "roll"
		case ptr.Deref(was.Spec.Replicas, 1) != change.Replicas:
			change.Effect = "scale"
		default:
			return
		}
		changes = append(changes, change)
	})
	pairs(c, func(key simulate.Key, was, now *v1alpha1.SidecarProfile) {
		if was == nil || now == nil || was.Generation != now.Generation {
			changes = append(changes, PodChange{Of: key.String(), Effect: "recreate", origin: key})
		}
	})
	return changes
}
