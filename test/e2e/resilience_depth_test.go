package e2e_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

// The control plane has no admission policy, so it stores what a cluster may hold from before there was one.
// Serial, because the API server needs most of its time limit for such an object when other specs have the cores.
var _ = Describe("An object that is nested too deep to be decoded inside a list", Serial, func() {
	var env *testenv.Env
	BeforeEach(func() { env = testenv.New(testenv.Options{Operator: testenv.WithoutPolls}) })

	nested := func(opening, closing string, levels int) string {
		return strings.Repeat(opening, levels) + "{}" + strings.Repeat(closing, levels)
	}
	setPodTemplate := func(router, podTemplate string) error {
		patch := `{"spec":{"workloadOverride":{"podTemplate":` + podTemplate + `}}}`
		object := &v1alpha1.NetworkRouter{ObjectMeta: metav1.ObjectMeta{Name: router, Namespace: env.Namespace}}
		return client.IgnoreNotFound(env.Client.Patch(env.Ctx, object, client.RawPatch(types.MergePatchType, []byte(patch))))
	}

	// A busy API server gives up on a write that it would have taken.
	store := func(podTemplate string) {
		GinkgoHelper()
		Eventually(setPodTemplate, 3*testenv.Timeout).WithArguments("deep", podTemplate).Should(Succeed())
	}

	DescribeTable("stalls alone, keeps its spec, and can be repaired and deleted", func(podTemplate string) {
		const refusal = "spec.workloadOverride.podTemplate: is nested deeper than the limit of 32 levels"
		deep := env.Router("deep")
		env.RunRouter("deep", testenv.OnePod)
		// The teardown lists the namespace.
		DeferCleanup(store, "null")
		store(podTemplate)
		Expect(env.Client.List(env.Ctx, &v1alpha1.NetworkRouterList{}, client.InNamespace(env.Namespace))).To(MatchError(ContainSubstring("exceeded max depth")))
		Expect(deep.WaitStalled(v1alpha1.ReasonInvalidOverride)).To(Equal(refusal))
		env.RunRouter("before", testenv.OnePod)

		By("restarting the operator")
		env.StartOperator()
		env.RunRouter("after", testenv.OnePod)
		deep.Patch("spec: {logLevel: debug}")
		Expect(deep.WaitStalled(v1alpha1.ReasonInvalidOverride)).To(Equal(refusal))
		Expect(string(deep.Get().Spec.WorkloadOverride.PodTemplate.Raw)).To(Equal(podTemplate), "the stored podTemplate should be whole")
		Expect(env.PluginReader("reader", env.Namespace).Run("status").Stdout).To(And(ContainSubstring(refusal), ContainSubstring("/after: Ready")))

		By("repairing it, and deleting it while it is deep")
		store("null")
		deep.WaitReady()
		store(podTemplate)
		deep.DeleteAndWait()
		Expect(env.NetBird.Networks().List(env.Ctx)).To(HaveLen(2))
	},
		// Each is the deepest that the API server can read back. It mirrors objects, but not lists, in managedFields.
		Entry("with objects in its podTemplate", nested(`{"a":`, "}", 9992)),
		Entry("with lists in its podTemplate", nested("[", "]", 9996)),
	)

	It("is reconciled like any other if the depth is in its managedFields", func() {
		deep := &v1alpha1.Group{Spec: v1alpha1.GroupSpec{Name: "deep"}, ObjectMeta: metav1.ObjectMeta{
			Name: "deep", Namespace: env.Namespace,
			ManagedFields: []metav1.ManagedFieldsEntry{{
				Manager: "other", Operation: metav1.ManagedFieldsOperationUpdate, APIVersion: v1alpha1.GroupVersion.String(),
				FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(nested(`{"f:a":`, "}", 9995)),
			}},
		}}
		Expect(env.Client.Create(env.Ctx, deep)).To(Succeed())
		DeferCleanup(env.Group("deep").DeleteAndWait)
		Expect(env.Client.List(env.Ctx, &v1alpha1.GroupList{}, client.InNamespace(env.Namespace))).To(MatchError(ContainSubstring("exceeded max depth")))
		env.Group("deep").WaitReady()

		env.StartOperator()
		env.Declare("Group", "after", "name: after")
		env.Group("after").WaitReady()
	})
})
