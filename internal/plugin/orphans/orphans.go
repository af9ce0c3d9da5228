// Package orphans finds the NetBird objects that carry this cluster's marker and have no Kubernetes object.
package orphans

import (
	"cmp"
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/plugin/remote"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
)

type Report struct {
	Cluster string `json:"cluster"`
	// Marked is how many objects carry the marker. None at all may mean that the name is wrong.
	Marked  int      `json:"marked"`
	Orphans []Orphan `json:"orphans"`
}

type Orphan struct {
	Collection account.Collection `json:"collection"`
	ID         string             `json:"id"`
	Name       string             `json:"name"`
	Owner      Owner              `json:"owner"`
}

type Owner struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func (o Owner) String() string { return o.Kind + " " + o.Namespace + "/" + o.Name }

// Find looks at the objects of one namespace, or of all if it is empty. What cannot be read is an error, never an orphan.
func Find(ctx context.Context, cluster client.Reader, api *netbird.Client, clusterName, namespace string) (Report, error) {
	// NetBird first: an object is in Kubernetes before it is in NetBird.
	view, err := remote.Read(ctx, api, account.Options{ClusterName: clusterName}, account.MarkedCollections...)
	if err != nil {
		return Report{}, err
	}
	// A kind that a later release added cannot be looked up.
	marked := slices.DeleteFunc(view.Marked(), func(object account.Marked) bool {
		return !kube.Scheme.Recognizes(v1alpha1.GroupVersion.WithKind(object.Owner.Kind)) || cmp.Or(namespace, object.Owner.Namespace) != object.Owner.Namespace
	})

	report := Report{Cluster: clusterName, Marked: len(marked), Orphans: []Orphan{}}
	listed, declared := map[string]bool{}, map[account.Owner]bool{}
	for _, object := range marked {
		if kind := object.Owner.Kind; !listed[kind] {
			owners, err := kube.ListKind(ctx, cluster, v1alpha1.GroupVersion.WithKind(kind), client.InNamespace(namespace))
			if err != nil {
				return Report{}, err
			}
			listed[kind] = true
			for _, owner := range owners {
				declared[view.Owner(kind, owner.GetNamespace(), owner.GetName())] = true
			}
		}
		if owner := object.Owner; !declared[owner] {
			report.Orphans = append(report.Orphans, Orphan{object.Collection, object.ID, object.Name, Owner{owner.Kind, owner.Namespace, owner.Name}})
		}
	}
	slices.SortStableFunc(report.Orphans, func(a, b Orphan) int { return cmp.Compare(a.Owner.String(), b.Owner.String()) })
	return report, nil
}

func (r Report) Print(page *terminal.Page) {
	if r.Marked == 0 {
		page.Linef("No NetBird object has the marker of cluster %q. If some should, check the cluster's name, the namespace and the account.", r.Cluster)
		return
	}
	page.Linef("%d of the %d NetBird objects of cluster %q have no Kubernetes object.", len(r.Orphans), r.Marked, r.Cluster)
	if len(r.Orphans) == 0 {
		return
	}
	for i, orphan := range r.Orphans {
		if i == 0 || orphan.Owner != r.Orphans[i-1].Owner {
			page.Linef("")
			page.Linef("%s", orphan.Owner)
		}
		page.Linef("  %-10s  %s  %s", orphan.Collection, orphan.ID, orphan.Name)
	}
	page.Linef("")
	page.Linef("Nothing was deleted. Apply an object again to adopt what it left, or delete that in the dashboard.")
}
