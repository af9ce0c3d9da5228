package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"net/http"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/fakes/faultproxy"
)

const (
	narrowedRoutes  = 100
	proxyDomain     = "proxy.example.test"
	gatewayManifest = `
{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass, metadata: {name: netbird-public}, spec: {controllerName: gateway.netbird.io/controller}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: Gateway, metadata: {name: internet}, spec: {gatewayClassName: netbird-public,
  listeners: [{name: router-0, protocol: gateway.netbird.io/NetworkRouter, port: 1}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}`
	routeManifest = `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: web-%[1]d, annotations: {netbird.io/access-from: "%[2]s"}},
  spec: {parentRefs: [{name: internet}], hostnames: [web-%[1]d.` + proxyDomain + `], rules: [{backendRefs: [{name: web, port: 80}]}]}}`
)

// runRoutes takes a group out of every route at once.
func runRoutes(ctx context.Context, o options) (table, error) {
	var requests faultproxy.Requests
	log.Print("routes: starting a cluster")
	err := withEnvironment(ctx, o, netbirdserver.Options{}, func(e *environment) error {
		e.turnOffRateLimit()
		e.operator.Options.ExtraArgs = []string{"--gateway-api-enabled"}
		_, groupErr := e.netbird.Groups().Create(ctx, netbirdserver.Group{Name: "contractors"})
		_, applyErr := e.cluster.Apply(ctx, routerNamespace, gatewayManifest)
		if err := cmp.Or(groupErr, applyErr, e.netbird.SetProxy(ctx, netbirdserver.Proxy{Address: proxyDomain, Connected: true}), e.operator.Start(ctx)); err != nil {
			return err
		}
		if err := e.cluster.Client.Create(ctx, newRouter(0, size{})); err != nil {
			return err
		}
		if err := e.publishTo(ctx, groupName, "contractors"); err != nil {
			return err
		}
		e.proxy.ResetRequests()
		err := e.publishTo(ctx, groupName)
		requests = e.proxy.Requests()
		return err
	})
	listings := len(requests.Matching(faultproxy.Match{Method: http.MethodGet, Path: "/api/reverse-proxies/services"}))
	return table{
		header: []string{fmt.Sprintf("Narrowing %d routes", narrowedRoutes), "Measured", "Target"},
		rows: [][]string{
			{"Listings of the services", cell(verdictOf(listings <= 5), "%d", listings), "at most 5"},
			{"Requests, and writes among them", fmt.Sprintf("%d, %d", len(requests), len(requests.Writes())), ""},
		},
	}, err
}

// publishTo returns once every route's service in NetBird has that many groups, and the operator is idle.
func (e *environment) publishTo(ctx context.Context, groups ...string) error {
	err := inParallel(ctx, narrowedRoutes, func(i int) error {
		_, err := e.cluster.Apply(ctx, routerNamespace, fmt.Sprintf(routeManifest, i, strings.Join(groups, ",")))
		return err
	})
	if err != nil {
		return err
	}
	return cmp.Or(waitFor(ctx, "the services", scrapePeriod, func(ctx context.Context) (bool, error) {
		services, err := e.netbird.ProxyServices().List(ctx)
		return len(services) == narrowedRoutes && !slices.ContainsFunc(services, func(service netbirdserver.ProxyService) bool {
			return len(service.Auth.SSO.Groups) != len(groups)
		}), err
	}), e.awaitIdle(ctx, 1))
}
