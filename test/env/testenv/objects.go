package testenv

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

// Objects lists the objects of the operator's kinds, children included.
func (e *Env) Objects() []unstructured.Unstructured {
	GinkgoHelper()
	return Must(e.Cluster.OperatorObjects(e.Ctx, e.Namespace))
}

// Statuses returns each object's status, by <kind>/<name>.
func (e *Env) Statuses() map[string]cluster.Status {
	GinkgoHelper()
	statuses := map[string]cluster.Status{}
	for _, object := range e.Objects() {
		statuses[object.GetKind()+"/"+object.GetName()] = Must(cluster.ReadStatus(&object))
	}
	return statuses
}

// WaitAllReady waits until every one of the operator's objects in Namespaces is Ready at its generation.
func (e *Env) WaitAllReady() {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		objects := e.operatorObjects()
		g.Expect(objects).NotTo(BeEmpty())
		for _, object := range objects {
			status := Must(cluster.ReadStatus(&object))
			g.Expect(status.Ready()).To(BeTrue(), "%s %s is not Ready: %s", object.GetKind(), object.GetName(), status)
		}
	}).Should(Succeed())
}

// WaitAllGone waits until Namespaces hold none of the operator's objects.
func (e *Env) WaitAllGone() {
	GinkgoHelper()
	Eventually(func() (left []string) {
		for _, object := range e.operatorObjects() {
			left = append(left, object.GetKind()+" "+object.GetName())
		}
		return left
	}).Should(BeEmpty())
}

// WaitUnsynced waits until the objects, given as <kind>/<name>, have Synced=False for that reason. Without any, all must.
func (e *Env) WaitUnsynced(reason string, objects ...string) {
	GinkgoHelper()
	e.WaitNoProblems(func() (problems []string) {
		statuses := e.Statuses()
		for name, status := range statuses {
			synced := status.Condition("Synced")
			if (len(objects) == 0 || slices.Contains(objects, name)) && (synced.Status != "False" || synced.Reason != reason) {
				problems = append(problems, fmt.Sprintf("%s should have Synced=False %s: %s", name, reason, status))
			}
		}
		for _, name := range objects {
			Expect(statuses).To(HaveKey(name), "the object should still exist")
		}
		return problems
	})
}

func (e *Env) operatorObjects() (objects []unstructured.Unstructured) {
	GinkgoHelper()
	for _, namespace := range e.Namespaces {
		objects = append(objects, Must(e.Cluster.OperatorObjects(e.Ctx, namespace))...)
	}
	return objects
}
