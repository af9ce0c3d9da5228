package drill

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
}

// Backup is a namespace's objects as a backup tool restores them: without UIDs, status, owner
// references or cluster IPs.
type Backup []unstructured.Unstructured

// Backup copies the namespace.
func (d *Drill) Backup() Backup {
	GinkgoHelper()
	backup := slices.Concat(d.builtInObjects(), d.Objects())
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
func (d *Drill) Restore(backup Backup) {
	GinkgoHelper()
	for _, object := range backup {
		Expect(d.Client.Create(d.Ctx, object.DeepCopy(), client.FieldOwner("backup"))).To(Succeed())
	}
}

// LoseCluster kills the operator and empties the namespace. NetBird sees only that the peers disconnect.
func (d *Drill) LoseCluster() {
	GinkgoHelper()
	d.Operator.Kill()
	Expect(d.Node.PowerOff(d.Ctx)).To(Succeed())
	Expect(d.Wipe(d.Namespace)).To(Succeed())
	for _, object := range d.builtInObjects() {
		Expect(client.IgnoreNotFound(d.Client.Delete(d.Ctx, &object))).To(Succeed())
	}
	Eventually(func(g Gomega) {
		pods := d.Pods()
		for _, pod := range pods {
			g.Expect(client.IgnoreNotFound(d.Client.Delete(d.Ctx, &pod, client.GracePeriodSeconds(0)))).To(Succeed())
		}
		g.Expect(pods).To(BeEmpty())
		g.Expect(d.list(schema.GroupVersionKind{Group: "apps", Version: "v1", Kind: "ReplicaSetList"})).To(BeEmpty())
	}).Should(Succeed())
	d.StartNode()
}

func (d *Drill) builtInObjects() (objects []unstructured.Unstructured) {
	GinkgoHelper()
	for _, kind := range builtInKinds {
		objects = append(objects, d.list(kind)...)
	}
	return objects
}

func (d *Drill) list(kind schema.GroupVersionKind) []unstructured.Unstructured {
	GinkgoHelper()
	var list unstructured.UnstructuredList
	list.SetGroupVersionKind(kind)
	Expect(d.Client.List(d.Ctx, &list, client.InNamespace(d.Namespace))).To(Succeed())
	return list.Items
}
