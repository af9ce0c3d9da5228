package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// OperatorServiceAccount is the name of the ServiceAccount that AuthorizeOperator creates.
const OperatorServiceAccount = "netbird-operator"

// AuthorizeOperator creates the operator's ServiceAccount in an existing namespace, binds it to the
// roles in config/rbac/role.yaml and nothing else, and returns the path of its kubeconfig.
func (c *Cluster) AuthorizeOperator(ctx context.Context, namespace string) (string, error) {
	roles, err := generatedRoles()
	if err != nil {
		return "", fmt.Errorf("read the operator's roles: %w", err)
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: OperatorServiceAccount}}
	if err := c.Client.Create(ctx, account); client.IgnoreAlreadyExists(err) != nil {
		return "", fmt.Errorf("create the operator's ServiceAccount: %w", err)
	}
	for _, role := range roles {
		if err := c.grant(ctx, role, account); err != nil {
			return "", fmt.Errorf("grant %s %s: %w", role.GetKind(), role.GetName(), err)
		}
	}
	return c.ServiceAccountKubeconfig(ctx, namespace, account.Name)
}

func generatedRoles() ([]*unstructured.Unstructured, error) {
	path, err := RepositoryPath("config", "rbac", "role.yaml")
	if err != nil {
		return nil, err
	}
	manifest, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Decode(string(manifest))
}

// grant applies a ClusterRole, or a Role in the account's namespace, and binds the account to it.
func (c *Cluster) grant(ctx context.Context, role *unstructured.Unstructured, account *corev1.ServiceAccount) error {
	role.SetNamespace("")
	if err := c.ApplyObject(ctx, account.Namespace, role); err != nil {
		return err
	}
	meta := metav1.ObjectMeta{Namespace: role.GetNamespace(), Name: role.GetName() + ":" + account.Namespace}
	ref := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: role.GetKind(), Name: role.GetName()}
	subjects := []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: account.Namespace, Name: account.Name}}
	var binding client.Object = &rbacv1.RoleBinding{ObjectMeta: meta, RoleRef: ref, Subjects: subjects}
	if meta.Namespace == "" {
		binding = &rbacv1.ClusterRoleBinding{ObjectMeta: meta, RoleRef: ref, Subjects: subjects}
	}
	if err := c.Client.Create(ctx, binding); client.IgnoreAlreadyExists(err) != nil {
		return err
	}

	var granted rbacv1.Role
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(role.Object, &granted); err != nil {
		return err
	}
	return c.waitUntilAllowed(ctx, account, granted.Rules[0])
}

// waitUntilAllowed covers the moment in which the authorizer's cache lacks a new binding.
func (c *Cluster) waitUntilAllowed(ctx context.Context, account *corev1.ServiceAccount, rule rbacv1.PolicyRule) error {
	request := &authorizationv1.ResourceAttributes{
		Namespace: account.Namespace, Group: rule.APIGroups[0], Resource: rule.Resources[0], Verb: rule.Verbs[0],
	}
	if len(rule.ResourceNames) > 0 {
		request.Name = rule.ResourceNames[0]
	}
	return waitFor(ctx, "the binding to take effect", func(ctx context.Context) (bool, error) {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User:               "system:serviceaccount:" + account.Namespace + ":" + account.Name,
			ResourceAttributes: request,
		}}
		err := c.Client.Create(ctx, review)
		return review.Status.Allowed, err
	})
}

// ServiceAccountKubeconfig writes a kubeconfig with a token of an existing ServiceAccount, and returns its path.
func (c *Cluster) ServiceAccountKubeconfig(ctx context.Context, namespace, name string) (string, error) {
	const lifetime = 30 * 24 * time.Hour
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(lifetime.Seconds()))}}
	request, err := c.Clientset.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, name, request, metav1.CreateOptions{})
	if err != nil {
		return "", fmt.Errorf("request a token for ServiceAccount %s/%s: %w", namespace, name, err)
	}
	path := filepath.Join(c.Dir, namespace+"_"+name+".kubeconfig")
	err = clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"local": {Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: request.Status.Token}},
		Contexts:       map[string]*clientcmdapi.Context{"local": {Cluster: "local", AuthInfo: name, Namespace: namespace}},
		CurrentContext: "local",
	}, path)
	if err != nil {
		return "", fmt.Errorf("write the kubeconfig of ServiceAccount %s/%s: %w", namespace, name, err)
	}
	return path, nil
}
