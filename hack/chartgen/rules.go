package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

// chartRules are the operator's rights, split so that the chart can grant the namespaced ones per namespace.
type chartRules struct {
	ClusterScoped  []rbacv1.PolicyRule `json:"clusterScoped"`
	Namespaced     []rbacv1.PolicyRule `json:"namespaced"`
	LeaderElection []rbacv1.PolicyRule `json:"leaderElection"`
}

func isClusterScoped(resource string) bool {
	return slices.Contains([]string{"namespaces", "nodes", "customresourcedefinitions"}, resource)
}

func writeRules() error {
	source, err := os.Open(filepath.Join(configDir, "rbac", "role.yaml"))
	if err != nil {
		return err
	}
	defer source.Close()
	rules, err := splitRules(source)
	if err != nil {
		return fmt.Errorf("read %s: %w", source.Name(), err)
	}
	encoded, err := yaml.Marshal(rules)
	if err != nil {
		return fmt.Errorf("encode the rules: %w", err)
	}
	return writeChartFile("files/rules.yaml", append([]byte("# Generated from config/rbac/role.yaml by `make generate`. Do not edit.\n"), encoded...))
}

func splitRules(roles io.Reader) (rules chartRules, err error) {
	decoder := utilyaml.NewYAMLToJSONDecoder(roles)
	for {
		var role rbacv1.Role
		if err := decoder.Decode(&role); errors.Is(err, io.EOF) {
			return rules, nil
		} else if err != nil {
			return chartRules{}, err
		}
		if role.Kind == "Role" {
			rules.LeaderElection = append(rules.LeaderElection, role.Rules...)
			continue
		}
		rules.Namespaced = append(rules.Namespaced, without(role.Rules, isClusterScoped)...)
		rules.ClusterScoped = append(rules.ClusterScoped, without(role.Rules, func(resource string) bool { return !isClusterScoped(resource) })...)
	}
}

func without(rules []rbacv1.PolicyRule, dropped func(resource string) bool) (kept []rbacv1.PolicyRule) {
	for _, rule := range rules {
		if rule.Resources = slices.DeleteFunc(slices.Clone(rule.Resources), dropped); len(rule.Resources) > 0 {
			kept = append(kept, rule)
		}
	}
	return kept
}
