package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

const (
	routerNamespace = "vpn"
	teamNamespaces  = 10
	zoneDomain      = "bench.example.internal"
	groupName       = "services"
	secretBytes     = 20_000
)

// createFixtures makes what is there before the operator: the zone, the group, the namespaces and others' Secrets.
func (e *environment) createFixtures(ctx context.Context, secrets int) error {
	group, err := e.netbird.Groups().Create(ctx, netbirdserver.Group{Name: groupName})
	if err != nil {
		return err
	}
	zone := netbirdserver.Zone{Name: zoneDomain, Domain: zoneDomain, Enabled: true, DistributionGroups: netbirdserver.IDs{group.ID}}
	if _, err := e.netbird.Zones().Create(ctx, zone); err != nil {
		return err
	}
	if err := e.cluster.CreateNamespace(ctx, routerNamespace); err != nil {
		return err
	}
	if err := inParallel(ctx, teamNamespaces, func(i int) error { return e.cluster.CreateNamespace(ctx, inTeam("", i).Namespace) }); err != nil {
		return err
	}
	return inParallel(ctx, secrets, func(i int) error {
		content := make([]byte, secretBytes)
		_, _ = rand.Read(content) // It never fails.
		return e.cluster.Client.Create(ctx, &corev1.Secret{ObjectMeta: inTeam("unrelated", i), Data: map[string][]byte{"content": content}})
	})
}

// inTeam names the ith object of a series, which is spread over the teams' namespaces.
func inTeam(series string, i int) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: fmt.Sprintf("team-%d", i%teamNamespaces), Name: fmt.Sprintf("%s-%d", series, i)}
}

func routerName(i int) string { return fmt.Sprintf("router-%d", i) }

// applyAndAwait applies everything at once, as a first sync from Git would, and waits until all of it is Ready.
func (e *environment) applyAndAwait(ctx context.Context, wanted size) error {
	err := inParallel(ctx, wanted.routers, func(i int) error {
		return e.cluster.Client.Create(ctx, &v1alpha1.NetworkRouter{
			ObjectMeta: metav1.ObjectMeta{Namespace: routerNamespace, Name: routerName(i)},
			Spec:       v1alpha1.NetworkRouterSpec{DNSZoneRef: &v1alpha1.ZoneReference{Name: zoneDomain}},
		})
	})
	if err != nil {
		return err
	}
	if err := inParallel(ctx, wanted.services, func(i int) error { return e.expose(ctx, i, wanted) }); err != nil {
		return err
	}
	return e.readiness.await(ctx, wanted.routers+wanted.services)
}

// expose creates the ith Service and its NetworkResource.
func (e *environment) expose(ctx context.Context, i int, of size) error {
	service := &corev1.Service{ObjectMeta: inTeam("web", i), Spec: corev1.ServiceSpec{
		Selector: map[string]string{"app": "web"},
		Ports:    []corev1.ServicePort{{Port: 443}},
	}}
	if err := e.cluster.Client.Create(ctx, service); err != nil {
		return err
	}
	var aliases []string
	if i < of.aliases {
		aliases = []string{fmt.Sprintf("alias-%d", i)}
	}
	return e.cluster.Client.Create(ctx, &v1alpha1.NetworkResource{ObjectMeta: inTeam("web", i), Spec: v1alpha1.NetworkResourceSpec{
		NetworkRouterRef: v1alpha1.RouterReference{Namespace: routerNamespace, Name: routerName(i % of.routers)},
		ServiceRef:       &v1alpha1.LocalReference{Name: service.Name},
		Groups:           []v1alpha1.GroupReference{{Name: groupName}},
		DNSAliases:       aliases,
	}})
}

func (e *environment) deleteService(ctx context.Context, i int) error {
	return e.cluster.Client.Delete(ctx, &corev1.Service{ObjectMeta: inTeam("web", i)})
}

// unexpose undoes expose.
func (e *environment) unexpose(ctx context.Context, i int) error {
	return errors.Join(e.cluster.Client.Delete(ctx, &v1alpha1.NetworkResource{ObjectMeta: inTeam("web", i)}), e.deleteService(ctx, i))
}

// inParallel stops at the first error.
func inParallel(ctx context.Context, count int, do func(i int) error) error {
	const workers = 4
	running, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	workqueue.ParallelizeUntil(running, workers, count, func(i int) {
		if err := do(i); err != nil {
			fail(err)
		}
	})
	return context.Cause(running)
}
