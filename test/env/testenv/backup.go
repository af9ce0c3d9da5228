package testenv

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var builtInKinds = []schema.GroupVersionKind{
	{Version: "v1", Kind: "SecretList"},
	{Version: "v1", Kind: "ServiceList"},
	{Group: "apps", Version: "v1", Kind: "DeploymentList"},
	{Group: "apps", Version: "v1", Kind: "StatefulSetList"},
}

// Backup is a namespace's objects as a backup tool restores them: without UIDs, status, owner
// references or cluster IPs.
type Backup []unstructured.Unstructured

// Backup copies the namespace.
func (e *Env) Backup() Backup {
	GinkgoHelper()
	backup := slices.Concat(e.builtInObjects(), e.Objects())
	for _, object := range backup {
		delete(object.Object, "status")
		for _, field := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "ownerReferences", "managedFields"} {
			unstructured.RemoveNestedField(object.Object, "metadata", field)
		}
		if address, _, _ := unstructured.NestedString(object.Object, "spec", "clusterIP"); address != "None" {
			unstructured.RemoveNestedField(object.Object, "spec", "clusterIP")
			unstructured.RemoveNestedField(object.Object, "spec", "clusterIPs")
		}
	}
	return backup
}

// Restore creates a backup's objects.
func (e *Env) Restore(backup Backup) {
	GinkgoHelper()
	for _, object := range backup {
		Expect(e.Client.Create(e.Ctx, object.DeepCopy(), client.FieldOwner("backup"))).To(Succeed())
	}
}

// LoseCluster kills the operator and empties the namespace. NetBird sees only that the peers disconnect.
func (e *Env) LoseCluster() {
	GinkgoHelper()
	e.Operator.Kill()
	Expect(e.Node.PowerOff(e.Ctx)).To(Succeed())
	Expect(e.Wipe(e.Namespace)).To(Succeed())
	for _, object := range e.builtInObjects() {
		Expect(client.IgnoreNotFound(e.Client.Delete(e.Ctx, &object))).To(Succeed())
	}
	Eventually(func(g Gomega) {
		pods := e.Pods()
		for _, pod := range pods {
			g.Expect(client.IgnoreNotFound(e.Client.Delete(e.Ctx, &pod, client.GracePeriodSeconds(0)))).To(Succeed())
		}
		g.Expect(pods).To(BeEmpty())
		g.Expect(e.list(schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "ReplicaSetList"})).To(BeEmpty())
	}).Should(Succeed())
	e.StartNode()
}

func (e *Env) builtInObjects() (objects []unstructured.Unstructured) {
	GinkgoHelper()
	for _, kind := range builtInKinds {
		objects = append(objects, e.list(kind)...)
	}
	return objects
}

func (e *Env) list(kind schema.GroupVersionKind) []unstructured.Unstructured {
	GinkgoHelper()
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind)
	Expect(e.Client.List(e.Ctx, &list, client.InNamespace(e.Namespace))).To(Succeed())
	return list.Items
}
