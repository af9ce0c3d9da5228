package packaging

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// as returns a client that impersonates a user.
func (s site) as(user string) client.Client {
	config := rest.CopyConfig(s.Config)
	config.Impersonate.UserName = user
	impersonating, err := client.New(config, client.Options{Scheme: s.Client.Scheme(), Mapper: s.Client.RESTMapper()})
	s.Expect(err).NotTo(HaveOccurred())
	return impersonating
}

// allowedTo returns the resources, with their subresources, on which the API server lets a user use all the verbs.
func (s site) allowedTo(user, namespace, verbs string, resources []string) []string {
	asker := s.as(user)
	return slices.DeleteFunc(slices.Clone(resources), func(path string) bool {
		resource, subresource, _ := strings.Cut(path, "/")
		return slices.ContainsFunc(strings.Fields(verbs), func(verb string) bool {
			review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &authorizationv1.ResourceAttributes{
				Namespace: namespace, Verb: verb, Group: "netbird.io", Resource: resource, Subresource: subresource,
			}}}
			s.Expect(asker.Create(s.t.Context(), review)).To(Succeed())
			return !review.Status.Allowed
		})
	})
}

func TestUserRoles(t *testing.T) {
	s := newSite(t, "roles")
	s.Expect(s.helm("install", chart, "--set=cluster.name=prod,operator.replicaCount=0")).To(Succeed())
	s.awaitKinds()
	kinds := strings.Fields(s.kubectl("get", "crd", "-o=jsonpath={.items[*].spec.names.plural}"))
	everything := append(slices.Clone(kinds), "clusterproxies/scale", "networkrouters/scale")
	for _, kind := range kinds {
		everything = append(everything, kind+"/status")
	}
	ofTenants := []string{"accessassertions", "accesspolicies", "groups", "networkegresses", "networkresources", "setupkeys", "sidecarprofiles"}
	expectRights := func(user string, writes, scales []string) {
		t.Helper()
		s.Eventually(s.allowedTo).WithArguments(user, s.namespace, "get list watch", kinds).Should(ConsistOf(kinds), user)
		for _, verb := range []string{"update", "patch"} {
			s.Eventually(s.allowedTo).WithArguments(user, s.namespace, verb, everything).Should(ConsistOf(slices.Concat(writes, scales)), "%s: %s", user, verb)
		}
		for _, verb := range []string{"create", "delete"} {
			s.Expect(s.allowedTo(user, s.namespace, verb, everything)).To(ConsistOf(writes), "%s: %s", user, verb)
		}
		s.Expect(s.allowedTo(user, "default", "get", everything)).To(BeEmpty(), user)
	}
	expectRoles := func(viewer, tenant, admin string) {
		t.Helper()
		expectRights(viewer, nil, nil)
		expectRights(tenant, ofTenants, nil)
		expectRights(admin, kinds, []string{"clusterproxies/scale", "networkrouters/scale"})
	}
	for user, role := range map[string]string{
		"viewer": release + "-viewer:roles", "tenant": release + "-tenant:roles", "administrator": release + "-admin:roles", "view": "view", "edit": "edit", "admin": "admin",
	} {
		s.kubectl("create", "rolebinding", user, "--namespace="+s.namespace, "--clusterrole="+role, "--user="+user)
	}
	expectRoles("viewer", "tenant", "administrator")

	t.Log("Kubernetes' own roles get nothing until they are asked to")
	s.Expect(s.allowedTo("admin", s.namespace, "get", everything)).To(BeEmpty())
	s.Expect(s.helm("upgrade", chart, "--reuse-values", "--set=userRoles.aggregate=true")).To(Succeed())
	expectRoles("view", "edit", "admin")
}
