package e2e_test

import (
	"encoding/json"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("The schemas", Label("core"), Ordered, ContinueOnFailure, func() {
	var env *testenv.Env
	BeforeAll(func() { env = testenv.New(testenv.Options{OperatorStopped: true}) })

	It("refuse what cannot work, and say why", func() {
		for _, test := range []struct{ kind, spec, cause string }{
			{"NetworkRouter", `existingPeers: {}, mode: Rootless`, "runs no pods"},
			{"NetworkRouter", `existingPeers: {}, workloadOverride: {replicas: 2}`, "runs no pods"},
			{"NetworkRouter", `existingPeers: {}, addressRanges: [192.0.2.0/24]`, "outside the cluster"},
			{"NetworkResource", testenv.ViaProd + `, address: 192.0.2.1, hostnamesFrom: [{ingressClassName: a}]`, "needs a serviceRef"},
			{"NetworkResource", testenv.ViaProd + `, serviceRef: {name: a}, hostnamesFrom: [{}]`, "exactly one of ingressClassName and gatewayRef"},
			{"NetworkResource", testenv.ViaProd + `, serviceRef: {name: a}, hostAccess: PerHost`, "applies to hostnamesFrom only"},
			{"NameserverGroup", `domains: [a.test], servers: [], distributionGroups: [{name: a}]`, "spec.servers"},
			{"ReverseProxy", `domain: a.test, tlsSecretRef: {name: a}, public: {}`, "spec.public.type"},
			{"Group", ``, "spec.name"},
			{"Group", `name: ""`, "spec.name"},
			{"Group", `name: g, ownership: Mine`, `"Borrow"`},
			{"Group", `name: g, deletionPolicy: Retain`, `"Orphan"`},
			{"Group", `name: g, peers: []`, "peers"},
			{"SetupKey", `name: k, duration: 30d`, "spec.duration"},
			{"SetupKey", `name: k, duration: -1h`, "spec.duration"},
			{"SetupKey", `name: k, renewalOverlap: soon`, "spec.renewalOverlap"},
			{"SetupKey", `name: k, usageLimit: -1`, "spec.usageLimit"},
			{"SetupKey", `name: k, renewal: Sometimes`, `"Never"`},
			{"SetupKey", `name: k, autoGroups: [{}]`, "exactly one of name, id and localRef"},
			{"SetupKey", `name: k, autoGroups: [{name: a, id: b}]`, "exactly one of name, id and localRef"},
			{"NetworkRouter", `groups: [{name: a, localRef: {name: b}}]`, "exactly one of name, id and localRef"},
			{"NetworkRouter", `mode: rootless`, `"Rootless"`},
			{"NetworkRouter", `metric: 0`, "spec.metric"},
			{"NetworkRouter", `metric: 10000`, "spec.metric"},
			{"NetworkRouter", `logLevel: verbose`, "debug or trace"},
			{"NetworkRouter", `dnsZoneRef: {}`, "spec.dnsZoneRef.name"},
			{"NetworkRouter", `workloadOverride: {replicas: 0}`, "spec.workloadOverride.replicas"},
		} {
			Expect(env.TryApply(testenv.Manifest(test.kind, "refused", test.spec))).To(MatchError(ContainSubstring(test.cause)), "%+v", test)
		}
	})

	It("fill in the defaults, and put every kind in one category", func() {
		env.Apply(testenv.Manifest("Group", "g", "name: g") + testenv.Manifest("SetupKey", "k", "name: k") + testenv.Manifest("NetworkRouter", "r", ""))
		deleting := v1alpha1.Lifecycle{DeletionPolicy: v1alpha1.DeletionPolicyDelete}
		Expect(env.Group("g").Get().Spec).To(Equal(v1alpha1.GroupSpec{Lifecycle: deleting, Name: "g", Ownership: v1alpha1.OwnershipAuto}))
		Expect(env.SetupKey("k").Get().Spec).To(Equal(v1alpha1.SetupKeySpec{
			Lifecycle: deleting, Name: "k", Renewal: v1alpha1.RenewalAuto, RenewalOverlap: "10m",
		}))
		Expect(env.Router("r").Get().Spec).To(Equal(v1alpha1.NetworkRouterSpec{
			Lifecycle: deleting, Masquerade: new(true), Metric: 9999, WorkloadOverride: &v1alpha1.WorkloadOverride{Replicas: new(int32(3))},
		}))
		Expect([]cluster.Status{env.Group("g").Status(), env.SetupKey("k").Status(), env.Router("r").Status()}).
			To(HaveEach(HaveField("ObservedGeneration", int64(-1))))
		Expect(strings.Fields(env.Kubectl("api-resources", "--categories=netbird", "-o=name"))).To(HaveLen(13))
	})

	It("accept manifests written for NetBird's own operator", func() {
		const groups = `[{name: "Dev / Ops"}, {id: d1q2}, {localRef: {name: web}}]`
		for _, test := range [][2]string{
			{"Group", `name: ` + strings.Repeat("long", 75)},
			{"SetupKey", `name: k, ephemeral: true, allowExtraDnsLabels: true, duration: 1.5h30m, autoGroups: ` + groups},
			{"SetupKey", `name: k, ephemeral: false, duration: 0m, autoGroups: []`},
			{"NetworkRouter", `dnsZoneRef: {name: z}, image: "", logLevel: "", workloadOverride: {}`},
			{"NetworkRouter", `dnsZoneRef: {name: z}, image: example.com/netbird, logLevel: DEBUG, workloadOverride: {
				replicas: 2, labels: {a: b}, annotations: {c: d}, podTemplate: {spec: {containers: [{name: netbird}]}}}`},
			{"NetworkResource", `networkRouterRef: {name: r, namespace: vpn}, serviceRef: {name: web}, groups: ` + groups},
		} {
			Expect(env.TryApply(testenv.Manifest(test[0], "accepted", test[1]))).To(Succeed())
		}
	})

	It("accept the examples of NetBird's proxy, sidecar and egress, and know each of their fields", func() {
		path := testenv.Must(cluster.RepositoryPath("..", "shared", "compat", "other-kinds.yaml"))
		manifest, err := os.ReadFile(path)
		if err != nil {
			Skip("the examples of NetBird's operator are not at " + path)
		}
		var kinds []string
		for _, object := range testenv.Must(cluster.Decode(string(manifest))) {
			if object.GetAPIVersion() == v1alpha1.GroupVersion.String() {
				object.SetNamespace(env.Namespace)
				Expect(env.Client.Create(env.Ctx, object, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed())
				kinds = append(kinds, object.GetKind())
			}
		}
		Expect(kinds).To(ContainElements("ClusterProxy", "SidecarProfile", "NetworkEgress"))
	})

	It("have every field of NetBird's own schemas, and require no other", func() {
		path := testenv.Must(cluster.RepositoryPath("..", "shared", "compat", "schemas.yaml"))
		manifest, err := os.ReadFile(path)
		if err != nil {
			Skip("the schemas of NetBird's operator are not at " + path)
		}
		definitions := testenv.Must(cluster.Decode(string(manifest)))
		Expect(definitions).To(HaveLen(4))
		for _, theirs := range definitions {
			ours := env.Kubectl("get", "crd", theirs.GetName(), "-o=json")
			schemaOf([]byte(ours)).expectToCover(schemaOf(testenv.Must(theirs.MarshalJSON())), theirs.GetName())
		}
	})
})

// fieldSchema is the shape of a field in a CustomResourceDefinition.
type fieldSchema struct {
	Type       string
	Required   []string
	Properties map[string]fieldSchema
	Items      *fieldSchema
}

func schemaOf(definition []byte) fieldSchema {
	var parsed struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema fieldSchema }
			}
		}
	}
	Expect(json.Unmarshal(definition, &parsed)).To(Succeed())
	root := parsed.Spec.Versions[0].Schema.OpenAPIV3Schema
	Expect(root.Properties).To(HaveKey("spec"))
	return root
}

func (ours fieldSchema) expectToCover(theirs fieldSchema, path string) {
	Expect(ours.Type).To(Equal(theirs.Type), path)
	// A reference without a name was valid there, but never worked.
	if !strings.HasSuffix(path, ".localRef") && !strings.HasSuffix(path, ".serviceRef") {
		Expect(theirs.Required).To(ContainElements(ours.Required), path)
	}
	if theirs.Items != nil {
		ours.Items.expectToCover(*theirs.Items, path+"[]")
	}
	for name, field := range theirs.Properties {
		Expect(ours.Properties).To(HaveKey(name), path)
		ours.Properties[name].expectToCover(field, path+"."+name)
	}
}
