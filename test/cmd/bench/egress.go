package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
)

// egressCounts differ tenfold.
var egressCounts = [2]int{40, 400}

// egressEdits are averaged, since the kernel counts CPU time in steps of 10 ms.
const egressEdits = 5

func newEgress(i int, port int32) *v1alpha1.NetworkEgress {
	egress := &v1alpha1.NetworkEgress{ObjectMeta: inTeam("db", i), Spec: v1alpha1.NetworkEgressSpec{
		NetworkRouterRef: v1alpha1.RouterReference{Namespace: routerNamespace, Name: routerName(0)},
		Ports:            []v1alpha1.EgressPort{{Name: "sql", Port: port}},
	}}
	egress.Spec.Target.FQDN = &v1alpha1.EgressFQDN{Hostname: egress.Name + ".netbird.cloud"}
	egress.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.NetworkEgressKind))
	return egress
}

// runEgress shows whether an edit costs more where the router has many egresses.
func runEgress(ctx context.Context, o options) (table, error) {
	var costs [2]time.Duration
	for i, count := range egressCounts {
		log.Printf("%d egresses: starting a cluster", count)
		if err := withEnvironment(ctx, o, netbirdserver.Options{}, func(e *environment) (err error) {
			costs[i], err = e.costOfEgressEdit(ctx, count)
			return err
		}); err != nil {
			return table{}, err
		}
	}
	growth := costs[1].Seconds() / costs[0].Seconds()
	return table{
		header: []string{"Egresses of one router", fmt.Sprint(egressCounts[0]), fmt.Sprint(egressCounts[1]), "Target"},
		rows: [][]string{{
			"CPU for the edit of one port", fmt.Sprintf("%.2f s", costs[0].Seconds()),
			cell(verdictOf(growth <= 10 && costs[1] < 500*time.Millisecond), "%.2f s, %.1f times", costs[1].Seconds(), growth), "at most 10 times as much, and under 0.5 s",
		}},
		notes: []string{fmt.Sprintf("The mean of %d edits, each until the operator is idle again. It includes the scrapes that show this.", egressEdits)},
	}, nil
}

func (e *environment) costOfEgressEdit(ctx context.Context, count int) (time.Duration, error) {
	// An egress through another namespace's router needs a permission for its target.
	_, err := e.cluster.Kubectl(ctx, "annotate", "namespaces", "--all", v1alpha1.AllowedAddressesAnnotation+"=*")
	if err := cmp.Or(err, e.operator.Start(ctx)); err != nil {
		return 0, err
	}
	if err := e.applyAndAwait(ctx, size{routers: 1}); err != nil {
		return 0, err
	}
	settle := func() error { return cmp.Or(e.readiness.await(ctx, 1+count), e.awaitIdle(ctx, 0)) }
	if err := cmp.Or(inParallel(ctx, count, func(i int) error { return e.cluster.Client.Create(ctx, newEgress(i, 5432)) }), settle()); err != nil {
		return 0, err
	}
	before, err := e.cpuTime(ctx)
	for i := 0; i < egressEdits && err == nil; i++ {
		err = cmp.Or(e.cluster.Client.Patch(ctx, newEgress(i, 5433), client.MergeFrom(newEgress(i, 5432))), e.awaitIdle(ctx, 0), settle())
	}
	after, afterErr := e.cpuTime(ctx)
	return (after - before) / egressEdits, cmp.Or(err, afterErr)
}
