package orphans

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/test/fakes/kubetest"
)

func TestClusterName(t *testing.T) {
	const owned = ", ownerReferences: [{apiVersion: netbird.io/v1alpha1, kind: NetworkRouter, name: prod, uid: u, controller: true}]"
	group := func(cluster, metadata string) string {
		marker := account.Marker{Owner: account.NewOwner(cluster, "NetworkRouter", "vpn", "prod"), Part: "peers"}
		return fmt.Sprintf("kind: Group, metadata: {name: networkrouter-prod, namespace: vpn%s}, spec: {name: %q}\n", metadata, marker.After("networkrouter-prod"))
	}
	deployment := func(container string) string {
		return "apiVersion: apps/v1, kind: Deployment, metadata: {name: d, namespace: sys}, spec: {template: {spec: {containers: [{" + container + "}]}}}\n"
	}
	const image = "image: 'registry.example/netbird-operator:1', "
	long := strings.Repeat("long", 30)
	for name, test := range map[string]struct{ cluster, want, refusal string }{
		"a router's group":          {cluster: group("eu west/1", owned), want: "eu west/1"},
		"a group of no router":      {cluster: group("eu", ""), refusal: "--cluster-name"},
		"the operator's flag":       {cluster: deployment(image + "args: [--cluster-name=a$$b]"), want: "a$b"},
		"a flag from a variable":    {cluster: deployment(image + "args: [-cluster-name, '$(NAME)'], env: [{name: NAME, value: eu}]"), want: "eu"},
		"a variable from elsewhere": {cluster: deployment(image + "args: ['--cluster-name=$(NAME)'], env: [{name: NAME, valueFrom: {}}]"), refusal: "--cluster-name"},
		"another program's flag":    {cluster: deployment("image: autoscaler, args: [--cluster-name=x]") + group("eu", owned), want: "eu"},
		"a shortened name":          {cluster: deployment(image+"args: [--cluster-name="+long+"]") + group(long, owned), want: long},
		"sources that disagree":     {cluster: deployment(image+"args: [--cluster-name=us]") + group("eu", owned), refusal: `["eu" "us"]`},
	} {
		t.Run(name, func(t *testing.T) {
			got, _, err := FindOperators(t.Context(), kubetest.Cluster(t, test.cluster), "default", "")
			if got != test.want || !strings.Contains(fmt.Sprint(err), test.refusal) {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}
