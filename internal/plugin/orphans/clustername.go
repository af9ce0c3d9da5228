package orphans

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
)

// FindOperators returns the cluster's name, which it finds out unless it is given, and the operators that may have it.
func FindOperators(ctx context.Context, cluster client.Reader, namespace, name string) (string, []kube.Operator, error) {
	deployments, err := kube.ListVisible[*appsv1.Deployment](ctx, cluster, namespace)
	operators := kube.Operators(deployments.Items)
	if name = strings.TrimSpace(name); err == nil && name == "" {
		name, err = clusterName(ctx, cluster, namespace, operators)
	}
	return name, slices.DeleteFunc(operators, func(operator kube.Operator) bool {
		own, known := operator.Flag("cluster-name")
		return known && strings.TrimSpace(own) != name
	}), err
}

// clusterName finds the operator's --cluster-name. Tenants can write both of its sources, so all must agree:
// under another cluster's name, that cluster's live objects would be listed as orphans.
func clusterName(ctx context.Context, cluster client.Reader, namespace string, operators []kube.Operator) (string, error) {
	groups, err := kube.ListVisible[*v1alpha1.Group](ctx, cluster, namespace)
	if err != nil {
		return "", err
	}
	// The key is the name as markers spell it, in which a long one is shortened.
	found := map[string]string{}
	for _, group := range groups.Items {
		_, marker := account.SplitMarker(group.Spec.Name)
		name, err := url.QueryUnescape(marker.Cluster)
		if err == nil && marker.Kind == v1alpha1.NetworkRouterKind && marker.Namespace == group.Namespace && isRouterChild(group) {
			found[marker.Cluster] = name
		}
	}
	for _, operator := range operators {
		name, known := operator.Flag("cluster-name")
		if name = strings.TrimSpace(name); known && name != "" {
			found[account.NewOwner(name, "", "", "").Cluster] = name
		}
	}
	switch candidates := slices.Sorted(maps.Values(found)); len(candidates) {
	case 0:
		return "", errors.New("no router or operator that you may read shows the cluster's name: give the operator's --cluster-name")
	case 1:
		return candidates[0], nil
	default:
		return "", fmt.Errorf("the cluster shows several names, %q: give the operator's --cluster-name", candidates)
	}
}

func isRouterChild(group *v1alpha1.Group) bool {
	owner := metav1.GetControllerOf(group)
	return owner != nil && owner.Kind == v1alpha1.NetworkRouterKind && group.Name == names.Router(owner.Name).Child()
}
