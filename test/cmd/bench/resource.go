package main

import (
	"context"
	"fmt"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// remoteResource is a Service's resource as the dashboard shows it.
type remoteResource struct {
	network netbirdserver.Collection[netbirdserver.Resource]
	id      string
}

// resourceOf finds the resource of the ith Service.
func (e *environment) resourceOf(ctx context.Context, i int) (remoteResource, error) {
	object := &v1alpha1.NetworkResource{ObjectMeta: inTeam("web", i)}
	err := e.cluster.Client.Get(ctx, client.ObjectKeyFromObject(object), object)
	return remoteResource{network: e.netbird.Resources(object.Status.NetworkID), id: object.Status.ResourceID}, err
}

func (r remoteResource) disable(ctx context.Context) error {
	_, err := r.network.Edit(ctx, r.id, func(resource *netbirdserver.Resource) { resource.Enabled = false })
	return err
}

func (r remoteResource) awaitEnabled(ctx context.Context, enabled bool) error {
	return waitFor(ctx, fmt.Sprintf("resource %s to have enabled: %t", r.id, enabled), accountPeriod, func(ctx context.Context) (bool, error) {
		resource, err := r.network.Get(ctx, r.id)
		return resource.Enabled == enabled, err
	})
}
