// Package remote opens the NetBird account for reading, at a server that the user chose.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/kube"
	"github.com/netbird-operator/netbird-operator/internal/version"
)

// The environment variables that stand in for flags.
const (
	TokenVariable = "NB_API_KEY"
	URLVariable   = "NB_MANAGEMENT_URL"
)

const askForURL = "give --netbird-management-url or " + URLVariable + ", so that the token goes only to its own server"

type Options struct {
	URL, Token, TokenFile, CAFile, Account string
}

func (o Options) HasToken() bool { return o.Token != "" || o.TokenFile != "" }

// Connect returns a client, and sends nothing to NetBird. Cluster is not read if the URL was given.
// Namespace is where to look for routers if the whole cluster may not be listed.
func (o Options) Connect(ctx context.Context, cluster client.Reader, namespace string) (*netbird.Client, error) {
	token, err := o.token()
	if err != nil {
		return nil, err
	}
	ca, err := netbird.ReadCA(o.CAFile)
	if err != nil {
		return nil, err
	}
	url, err := o.managementURL(ctx, cluster, namespace)
	if err != nil {
		return nil, err
	}
	return netbird.New(netbird.Options{URL: url, Token: token, Account: o.Account, CA: ca, UserAgent: "kubectl-netbird/" + version.String()})
}

func (o Options) token() (*netbird.Token, error) {
	switch {
	case o.TokenFile != "":
		token, err := netbird.TokenFromFile(o.TokenFile)
		// The path is left out, as it could be the token, given by mistake.
		if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
			return nil, fmt.Errorf("--netbird-api-key-file: %w", unreadable.Err)
		}
		return token, err
	case o.Token != "":
		return netbird.NewToken(o.Token)
	default:
		return nil, errors.New("this command needs a NetBird token: set " + TokenVariable + " or give --netbird-api-key-file")
	}
}

// managementURL lets the cluster veto the default but never name the server: tenants can write its Deployments.
func (o Options) managementURL(ctx context.Context, cluster client.Reader, namespace string) (string, error) {
	if o.URL != "" {
		return o.URL, nil
	}
	deployments, err := kube.ListVisible[*appsv1.Deployment](ctx, cluster, namespace)
	if err != nil {
		return "", err
	}
	servers := serversOf(deployments.Items)
	if i := slices.IndexFunc(servers, func(s server) bool { return !isDefault(s.url) }); i >= 0 {
		return "", fmt.Errorf("the Deployment %s does not use %s: %s", servers[i].deployment, netbird.DefaultURL, askForURL)
	}
	if len(servers) == 0 && !deployments.Everywhere {
		return "", errors.New("you may not list the Deployments that show which NetBird server this cluster uses: " + askForURL)
	}
	return netbird.DefaultURL, nil
}

type server struct{ deployment, url string }

func serversOf(deployments []*appsv1.Deployment) (servers []server) {
	for _, operator := range kube.Operators(deployments) {
		url, _ := operator.Flag("netbird-management-url")
		servers = append(servers, server{kube.Key(operator.Deployment), cmp.Or(url, netbird.DefaultURL)})
	}
	for _, deployment := range deployments {
		pod := deployment.Spec.Template
		if pod.Labels[names.NameLabel] != names.RouterApp {
			continue
		}
		for _, container := range pod.Spec.Containers {
			if i := slices.IndexFunc(container.Env, func(variable corev1.EnvVar) bool { return variable.Name == URLVariable }); i >= 0 {
				servers = append(servers, server{kube.Key(deployment), container.Env[i].Value})
			}
		}
	}
	return servers
}

func isDefault(url string) bool {
	base, err := netbird.ParseURL(url)
	return err == nil && strings.EqualFold(strings.TrimSuffix(base.String(), ":443"), netbird.DefaultURL)
}
