package testenv

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/oracle"
)

// WaitConverged waits until the account is what the specs say and status agrees. No foreign object may have
// been touched. It needs an environment whose Foreign is set.
func (e *Env) WaitConverged() {
	GinkgoHelper()
	e.WaitNoProblems(e.Divergence)
	e.ExpectForeignUntouched()
}

// WaitNoProblems waits until check lists no problem.
func (e *Env) WaitNoProblems(check func() []string) {
	GinkgoHelper()
	Eventually(func() error {
		if problems := check(); len(problems) > 0 {
			return errors.New(strings.Join(problems, "\n"))
		}
		return nil
	}, e.ConvergeTimeout, 250*time.Millisecond).Should(Succeed())
}

// Divergence lists all that keeps the operator from having converged.
func (e *Env) Divergence() (problems []string) {
	GinkgoHelper()
	objects, account := e.Objects(), e.Account()
	specs := oracle.Specs{Cluster: e.Operator.Options.ClusterName, Namespace: e.Namespace, ForeignDomains: []string{ForeignDomain}}
	Expect(specs.Load(e.Ctx, e.Client, objects)).To(Succeed())
	expected := specs.Expect()
	problems = expected.Differences(account, e.Foreign.IDs())
	for _, object := range objects {
		owner := oracle.OwnerOf(object.GetKind(), object.GetName())
		if problem := e.statusProblem(&object, expected.Waiting[owner], account); problem != "" {
			problems = append(problems, fmt.Sprintf("%s %s", owner, problem))
		}
	}
	return problems
}

func (e *Env) statusProblem(object *unstructured.Unstructured, waiting bool, account netbirdserver.Account) string {
	GinkgoHelper()
	status := Must(cluster.ReadStatus(object))
	switch {
	case object.GetDeletionTimestamp() != nil:
		return "is not gone: " + status.String()
	case !status.Current(), status.Condition(v1alpha1.SyncedCondition).Status == "False":
		return "is not in sync: " + status.String()
	case !waiting && !status.Ready():
		return "is not Ready: " + status.String()
	case object.GetKind() == "SetupKey" && !e.secretHoldsKey(object, account):
		return "has no Secret with the key that its status names"
	}
	return ""
}

func (e *Env) secretHoldsKey(object *unstructured.Unstructured, account netbirdserver.Account) bool {
	id, _, _ := unstructured.NestedString(object.Object, "status", "setupKeyID")
	secret, err := e.Secret("setup-key-" + object.GetName()).Fetch()
	return err == nil && slices.ContainsFunc(account.SetupKeys, func(key netbirdserver.SetupKey) bool {
		return key.ID == id && strings.HasPrefix(string(secret.Data[v1alpha1.SetupKeySecretKey]), strings.TrimRight(key.Key, "*"))
	})
}
