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

func newRouter(i int, of size) *v1alpha1.NetworkRouter {
	router := &v1alpha1.NetworkRouter{
		ObjectMeta: metav1.ObjectMeta{Namespace: routerNamespace, Name: routerName(i)},
		Spec:       v1alpha1.NetworkRouterSpec{DNSZoneRef: &v1alpha1.ZoneReference{Name: zoneDomain}},
	}
	if router.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.NetworkRouterKind)); of.virtual {
		router.Spec.AddressRanges = []string{fmt.Sprintf("198.18.%d.0/24", i)}
	}
	return router
}

func newService(i int) *corev1.Service {
	return &corev1.Service{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: inTeam("web", i), Spec: corev1.ServiceSpec{
		Selector: map[string]string{"app": "web"},
		Ports:    []corev1.ServicePort{{Port: 443}},
	}}
}

func newResource(i int, of size) *v1alpha1.NetworkResource {
	resource := &v1alpha1.NetworkResource{ObjectMeta: inTeam("web", i), Spec: v1alpha1.NetworkResourceSpec{
		NetworkRouterRef: v1alpha1.RouterReference{Namespace: routerNamespace, Name: routerName(i % of.routers)},
		ServiceRef:       &v1alpha1.LocalReference{Name: inTeam("web", i).Name},
		Groups:           []v1alpha1.GroupReference{{Name: groupName}},
	}}
	if resource.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.NetworkResourceKind)); i < of.aliases {
		resource.Spec.DNSAliases = []string{fmt.Sprintf("alias-%d", i)}
	}
	return resource
}

// applyAndAwait applies everything at once, as a first sync from Git would, and waits until all of it is Ready.
func (e *environment) applyAndAwait(ctx context.Context, wanted size) error {
	if err := inParallel(ctx, wanted.routers, func(i int) error { return e.cluster.Client.Create(ctx, newRouter(i, wanted)) }); err != nil {
		return err
	}
	if err := inParallel(ctx, wanted.services, func(i int) error { return e.expose(ctx, i, wanted) }); err != nil {
		return err
	}
	if wanted.access {
		return e.readiness.await(ctx, wanted.routers+2*wanted.services)
	}
	return e.readiness.await(ctx, wanted.routers+wanted.services)
}

// expose creates the ith Service, with annotations if it has access, and else with a NetworkResource.
func (e *environment) expose(ctx context.Context, i int, of size) error {
	service := newService(i)
	if of.access {
		service.Annotations = map[string]string{v1alpha1.NetworkRouterAnnotation: routerNamespace + "/" + routerName(i%of.routers), v1alpha1.AccessFromAnnotation: groupName}
	}
	if err := e.cluster.Client.Create(ctx, service); err != nil || of.access {
		return err
	}
	return e.cluster.Client.Create(ctx, newResource(i, of))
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
