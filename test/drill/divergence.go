package drill

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/decoy"
	"github.com/netbird-operator/netbird-operator/test/oracle"
	"github.com/netbird-operator/netbird-operator/test/testenv/cluster"
	"github.com/netbird-operator/netbird-operator/test/testenv/netbirdserver"
)

// Divergence lists all that keeps the operator from having converged.
func (d *Drill) Divergence() (problems []string) {
	GinkgoHelper()
	objects, account := d.Objects(), d.Account()
	specs := oracle.Specs{Cluster: d.Operator.Options.ClusterName, Namespace: d.Namespace, ForeignDomains: []string{decoy.Domain}}
	Expect(specs.Load(d.Ctx, d.Client, objects)).To(Succeed())
	expected := specs.Expect()
	problems = expected.Differences(account, d.Bystanders.IDs())
	for _, object := range objects {
		owner := oracle.OwnerOf(object.GetKind(), object.GetName())
		if problem := d.statusProblem(&object, expected.Waiting[owner], account); problem != "" {
			problems = append(problems, fmt.Sprintf("%s %s", owner, problem))
		}
	}
	return problems
}

func (d *Drill) statusProblem(object *unstructured.Unstructured, waiting bool, account netbirdserver.Account) string {
	GinkgoHelper()
	status := must(cluster.ReadStatus(object))
	switch {
	case object.GetDeletionTimestamp() != nil:
		return "is not gone: " + status.String()
	case !status.Current(), status.Condition(v1alpha1.SyncedCondition).Status == "False":
		return "is not in sync: " + status.String()
	case !waiting && !status.Ready():
		return "is not Ready: " + status.String()
	case object.GetKind() == "SetupKey" && !d.secretHoldsKey(object, account):
		return "has no Secret with the key that its status names"
	}
	return ""
}

func (d *Drill) secretHoldsKey(object *unstructured.Unstructured, account netbirdserver.Account) bool {
	id, _, _ := unstructured.NestedString(object.Object, "status", "setupKeyID")
	secret, err := d.Secret("setup-key-" + object.GetName()).Fetch()
	return err == nil && slices.ContainsFunc(account.SetupKeys, func(key netbirdserver.SetupKey) bool {
		return key.ID == id && strings.HasPrefix(string(secret.Data[v1alpha1.SetupKeySecretKey]), strings.TrimRight(key.Key, "*"))
	})
}
