package legacy

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

const (
	fieldManager = "netbird-operator"
	// otherNamespace stands for the environment's last.
	otherNamespace = "other-namespace"
)

type loader struct {
	*testenv.Env
	// replacements are pairs of a value in the picture and the live one.
	replacements []string
	// keys are the live keys, by the five characters that the picture's begin with.
	keys map[string]string
}

// Load recreates the installation in an environment whose operator is stopped, and waits until its pods run.
func (i Installation) Load(env *testenv.Env) {
	GinkgoHelper()
	l := &loader{Env: env, keys: map[string]string{}, replacements: []string{
		`"default"`, `"` + env.Namespace + `"`, ".default.", "." + env.Namespace + ".", `/default"`, "/" + env.Namespace + `"`,
		`"default/`, `"` + env.Namespace + "/", otherNamespace, env.Namespaces[len(env.Namespaces)-1],
	}}
	// The account needs the Services' addresses, and the other objects need the account's ids.
	var rest []*unstructured.Unstructured
	for _, object := range testenv.Must(cluster.Decode(i.Manifest)) {
		if object.GetKind() == "Service" && len(object.GetOwnerReferences()) == 0 {
			l.loadService(object)
		} else {
			rest = append(rest, object)
		}
	}
	l.loadAccount(i.Account)
	for _, service := range i.ProxyServices {
		create(l, l.NetBird.ProxyServices(), service)
	}
	for _, object := range rest {
		l.loadObject(object)
	}
	for _, object := range rest {
		if object.GetKind() == "Deployment" {
			deployment := env.Deployment(object.GetName())
			Eventually(deployment.Fetch).Should(HaveField("Status.AvailableReplicas", *deployment.Get().Spec.Replicas))
		}
	}
}

func (l *loader) replace(pictured, live string) {
	l.replacements = append(l.replacements, pictured, live)
}

// live returns a copy with the live values in place of the picture's.
func live[T any](l *loader, pictured T) (copied T) {
	GinkgoHelper()
	text := strings.NewReplacer(l.replacements...).Replace(string(testenv.Must(json.Marshal(pictured))))
	Expect(json.Unmarshal([]byte(text), &copied)).To(Succeed())
	return copied
}

func create[T any](l *loader, collection netbirdserver.Collection[T], pictured T) T {
	GinkgoHelper()
	return testenv.Must(collection.Create(l.Ctx, live(l, pictured)))
}

func (l *loader) loadAccount(account netbirdserver.Account) {
	GinkgoHelper()
	networkOf := map[string]string{}
	for _, network := range account.Networks {
		id := create(l, l.NetBird.Networks(), netbirdserver.Network{Name: network.Name, Description: network.Description}).ID
		l.replace(network.ID, id)
		for _, child := range slices.Concat(network.Routers, network.Resources) {
			networkOf[child] = id
		}
	}
	for _, group := range account.Groups {
		l.replace(group.ID, l.loadGroup(group.Name))
	}
	for _, router := range account.Routers {
		l.replace(router.ID, create(l, l.NetBird.Routers(networkOf[router.ID]), router).ID)
	}
	for _, resource := range account.Resources {
		l.replace(resource.ID, create(l, l.NetBird.Resources(networkOf[resource.ID]), resource).ID)
	}
	for _, policy := range account.Policies {
		pictured := policy.ID
		policy.ID = ""
		l.replace(pictured, create(l, l.NetBird.Policies(), policy).ID)
	}
	for _, key := range account.SetupKeys {
		if !key.Expires.IsZero() {
			key.ExpiresIn = int((720 * time.Hour).Seconds())
		}
		created := create(l, l.NetBird.SetupKeys(), key)
		l.replace(key.ID, created.ID)
		l.keys[key.Key[:5]] = created.Key
	}
	for _, zone := range account.Zones {
		id := create(l, l.NetBird.Zones(), zone).ID
		l.replace(zone.ID, id)
		for _, record := range zone.Records {
			l.replace(record.ID, create(l, l.NetBird.Records(id), record).ID)
		}
	}
}

func (l *loader) loadGroup(name string) (id string) {
	GinkgoHelper()
	existing := testenv.Must(l.NetBird.Groups().List(l.Ctx))
	if i := slices.IndexFunc(existing, func(g netbirdserver.Group) bool { return g.Name == name }); i >= 0 {
		return existing[i].ID
	}
	return create(l, l.NetBird.Groups(), netbirdserver.Group{Name: name}).ID
}

func (l *loader) loadService(service *unstructured.Unstructured) {
	GinkgoHelper()
	address, _, _ := unstructured.NestedString(service.Object, "spec", "clusterIP")
	unstructured.RemoveNestedField(service.Object, "spec", "clusterIP")
	unstructured.RemoveNestedField(service.Object, "spec", "clusterIPs")
	l.loadObject(service)
	if address != "" {
		l.replace(address, l.Service(service.GetName()).Get().Spec.ClusterIP)
	}
}

// loadObject gives each field the manager that it had: that decides what a later apply removes.
func (l *loader) loadObject(pictured *unstructured.Unstructured) {
	GinkgoHelper()
	object := live(l, pictured)
	status, _ := object.Object["status"].(map[string]any)
	manager := "kubectl"
	if len(object.GetOwnerReferences()) > 0 {
		manager = fieldManager
	}
	for _, field := range []string{"uid", "generation", "managedFields"} {
		unstructured.RemoveNestedField(object.Object, "metadata", field)
	}
	delete(object.Object, "status")
	// The API server and the Deployment controller fill these in.
	unstructured.RemoveNestedField(object.Object, "spec", "template", "spec", "serviceAccount")
	unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "deployment.kubernetes.io/revision")
	if object.GetAPIVersion() == v1alpha1.GroupVersion.String() {
		object.SetFinalizers(nil)
	}
	object.SetNamespace(cmp.Or(object.GetNamespace(), l.Namespace))
	for _, entry := range []string{"setup-key", "setupKey"} {
		if encoded, found, _ := unstructured.NestedString(object.Object, "data", entry); found {
			key := l.keys[string(testenv.Must(base64.StdEncoding.DecodeString(encoded))[:5])]
			object.Object["data"] = map[string]any{entry: base64.StdEncoding.EncodeToString([]byte(key))}
		}
	}
	if object.GetAPIVersion() == "netbird.io/v1" && status != nil {
		object.Object["status"] = status
	}
	Expect(l.Client.Apply(l.Ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner(manager))).To(Succeed())
	if pictured.GetUID() != "" {
		l.replace(string(pictured.GetUID()), string(object.GetUID()))
	}
	if object.GetAPIVersion() == v1alpha1.GroupVersion.String() && status != nil {
		l.markReconciled(object, status)
	}
}

func (l *loader) markReconciled(object *unstructured.Unstructured, status map[string]any) {
	GinkgoHelper()
	mergePatch := func(content map[string]any) client.Patch {
		return client.RawPatch(types.MergePatchType, testenv.Must(json.Marshal(content)))
	}
	finalizers := map[string]any{"finalizers": []string{"finalizers.netbird.io/" + strings.ToLower(object.GetKind())}}
	Expect(l.Client.Patch(l.Ctx, object, mergePatch(map[string]any{"metadata": finalizers}), client.FieldOwner(fieldManager))).To(Succeed())

	status["observedGeneration"] = object.GetGeneration()
	status["conditions"] = []map[string]any{{
		"type": "Ready", "status": "True", "reason": "Reconciled", "message": "",
		"observedGeneration": object.GetGeneration(), "lastTransitionTime": time.Now().Format(time.RFC3339),
	}}
	Expect(l.Client.Status().Patch(l.Ctx, object, mergePatch(map[string]any{"status": status}), client.FieldOwner(fieldManager))).To(Succeed())
}
