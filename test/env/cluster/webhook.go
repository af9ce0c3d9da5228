package cluster

import (
	"context"
	"fmt"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/internal/operator/webhook"
)

// AuthorizeWebhook gives the account of AuthorizeOperator the rights in config/webhook, for a
// webhook configuration of the given name. It returns the manifest that it applied.
func (c *Cluster) AuthorizeWebhook(ctx context.Context, namespace, configuration string) (string, error) {
	path, err := RepositoryPath("config", "webhook", "rbac.yaml")
	if err != nil {
		return "", err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	manifest := strings.NewReplacer(webhook.DefaultConfiguration, configuration, "namespace: netbird", "namespace: "+namespace).Replace(string(content))
	if _, err := c.Apply(ctx, namespace, manifest); err != nil {
		return "", fmt.Errorf("grant the webhook's rights: %w", err)
	}
	return manifest, c.waitUntilAllowed(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: OperatorServiceAccount}},
		rbacv1.PolicyRule{APIGroups: []string{rbacv1.GroupName}, Resources: []string{"clusterroles"}, ResourceNames: []string{configuration}, Verbs: []string{"get"}})
}
