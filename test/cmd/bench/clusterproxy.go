package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/cluster/child"
	"github.com/netbird-operator/netbird-operator/test/env/loopback"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/proxypod"
)

const (
	proxyRequests = 3000
	proxyManifest = `---
{apiVersion: netbird.io/v1alpha1, kind: ClusterProxy, metadata: {name: bench}, spec: {clusterName: bench, serviceAccountName: api-proxy, workloadOverride: {replicas: 1}}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: ada},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}, subjects: [{kind: User, name: ada}]}`
)

var proxyKey = client.ObjectKey{Namespace: runtimeNamespace, Name: "clusterproxy-bench"}

// runProxy gives each peer a person of its own, which is the most that the Secret can be asked to hold.
func runProxy(ctx context.Context, o options) (table, error) {
	result := table{header: []string{fmt.Sprintf("A ClusterProxy with %d people", o.peers), "Measured", "Target"}}
	log.Print("proxy: starting a cluster")
	err := withEnvironment(ctx, o, netbirdserver.Options{}, func(e *environment) error {
		secret, err := e.publishPeople(ctx, o)
		if err != nil {
			return err
		}
		return e.measureProxy(ctx, secret, &result)
	})
	return result, err
}

func (e *environment) publishPeople(ctx context.Context, o options) (*corev1.Secret, error) {
	const teams = 50
	var groups []string
	for i := range teams {
		group, err := e.netbird.Groups().Create(ctx, netbirdserver.Group{Name: fmt.Sprint("team-", i)})
		if err != nil {
			return nil, err
		}
		groups = append(groups, group.ID)
	}
	err := inParallel(ctx, o.peers, func(i int) error {
		person, err := e.netbird.AddPerson(ctx, fmt.Sprintf("person-%d@example.com", i), groups[i%teams], groups[i/teams%teams])
		if err == nil {
			_, err = e.netbird.SignIn(ctx, person, fmt.Sprint("laptop-", i))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	e.operator.Options.SyncInterval = o.shortInterval
	if err := e.operator.Start(ctx); err != nil {
		return nil, err
	}
	if _, err := e.cluster.Apply(ctx, runtimeNamespace, fmt.Sprintf(proxypod.Rights, runtimeNamespace)+proxyManifest); err != nil {
		return nil, err
	}
	if _, err := e.cluster.Kubectl(ctx, "wait", "--namespace", runtimeNamespace, "--for=condition=Ready", "clusterproxy/bench", "--timeout=5m"); err != nil {
		return nil, err
	}
	// The peers are read more often for a while after the pods change.
	if err := e.awaitPolls(ctx, 1); err != nil {
		return nil, err
	}
	secret := &corev1.Secret{}
	return secret, e.cluster.Client.Get(ctx, proxyKey, secret)
}

func (e *environment) measureProxy(ctx context.Context, secret *corev1.Secret, result *table) error {
	directory, err := identity.Decode(secret.Data)
	if err != nil {
		return err
	}
	e.proxy.ResetRequests()
	if err := e.awaitPolls(ctx, restPolls); err != nil {
		return err
	}
	requests, after := len(e.proxy.Requests()), &corev1.Secret{}
	if err := errors.Join(e.stopOperator(), e.cluster.Client.Get(ctx, proxyKey, after)); err != nil {
		return err
	}
	ours, theirs, peak, err := e.compareWithKubectl(ctx, after.DeepCopy(), directory)
	ratio := ours.Seconds() / theirs.Seconds()
	result.rows = [][]string{
		{"Addresses in the Secret", fmt.Sprint(len(directory.ByAddress)), ""},
		{"Size of the Secret", fmt.Sprintf("%d KiB", len(secret.Data[identity.PeersKey])>>10), "1024 KiB"},
		{"Secret rewritten at rest", fmt.Sprint(after.ResourceVersion != secret.ResourceVersion), ""},
		{"Requests to NetBird in a poll", fmt.Sprintf("%.1f", float64(requests)/restPolls), ""},
		{"Peak memory of the operator", e.peak.String(), ""},
		{"Peak memory of the proxy", peak.String(), ""},
		{"Median latency through kubectl proxy", theirs.String(), ""},
		{"Median latency through the proxy", cell(verdictOf(ratio <= 1.2), "%s, %.2f times", ours, ratio), "1.2 times"},
	}
	result.notes = []string{fmt.Sprintf("Each latency is over %d GETs of one object, taken in turns on loopback. Both proxies impersonate the same user with the same token.", proxyRequests)}
	return err
}

// compareWithKubectl adds a caller on loopback to the Secret, so the operator must be stopped.
func (e *environment) compareWithKubectl(ctx context.Context, secret *corev1.Secret, directory identity.Directory) (ours, theirs time.Duration, peak mebibytes, err error) {
	addresses := map[*identity.Identity][]netip.Addr{{User: "ada", Groups: []string{"All"}}: {proxypod.Caller}}
	for address, who := range directory.ByAddress {
		addresses[who] = append(addresses[who], address)
	}
	var peers []identity.Peer
	for who, own := range addresses {
		peers = append(peers, identity.Peer{Addresses: own, Identity: *who})
	}
	secret.Data[identity.PeersKey] = identity.Encode(peers)
	deployment := &appsv1.Deployment{}
	if err := errors.Join(e.cluster.Client.Update(ctx, secret), e.cluster.Client.Get(ctx, proxyKey, deployment)); err != nil {
		return 0, 0, 0, err
	}
	dir, err := os.MkdirTemp(e.cluster.Dir, "proxy-")
	if err != nil {
		return 0, 0, 0, err
	}
	pod, err := proxypod.Start(ctx, e.cluster, deployment, dir, io.Discard)
	if err != nil {
		return 0, 0, 0, err
	}
	defer pod.Kill()
	kubectlURL, err := e.startKubectlProxy(ctx)
	if err != nil {
		return 0, 0, 0, err
	}
	medians, err := medianLatencies(ctx, pod.Client, pod.URL, kubectlURL)
	if err != nil {
		return 0, 0, 0, err
	}
	peak, err = peakMemory(pod.PID())
	return medians[0], medians[1], peak, err
}

func (e *environment) startKubectlProxy(ctx context.Context) (url string, err error) {
	kubectl, toolErr := cluster.Tool("kubectl")
	kubeconfig, configErr := e.cluster.ServiceAccountKubeconfig(ctx, runtimeNamespace, "api-proxy")
	address, addressErr := loopback.FreeAddress()
	if err := errors.Join(toolErr, configErr, addressErr); err != nil {
		return "", err
	}
	host, port, _ := strings.Cut(address, ":")
	args := []string{"proxy", "--kubeconfig=" + kubeconfig, "--as=ada", "--as-group=All", "--address=" + host, "--port=" + port, "--accept-hosts=^" + regexp.QuoteMeta(host) + "$"}
	process, err := child.Start(kubectl, args, nil, io.Discard)
	if err == nil {
		e.atEnd(process.Kill)
	}
	return "http://" + address, err
}

// medianLatencies takes the servers in turns, so that the machine's load weighs on each alike.
func medianLatencies(ctx context.Context, via *http.Client, servers ...string) (medians []time.Duration, err error) {
	const path = "/api/v1/namespaces/" + runtimeNamespace + "/serviceaccounts/api-proxy"
	for _, server := range servers {
		if wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
			_, err = proxypod.Fetch(via, server+path)
			return err == nil, nil
		}) != nil {
			return nil, err
		}
	}
	samples := make([][]time.Duration, len(servers))
	for range proxyRequests {
		for i, server := range servers {
			startedAt := time.Now()
			if _, err := proxypod.Fetch(via, server+path); err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], time.Since(startedAt))
		}
	}
	for _, sample := range samples {
		slices.Sort(sample)
		medians = append(medians, sample[len(sample)/2].Round(time.Microsecond))
	}
	return medians, nil
}
