package plans_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
)

func redisService(fields string) string {
	return "apiVersion: v1, kind: Service, metadata: {namespace: other, name: redis, annotations: {netbird.io/network-router: vpn/prod, netbird.io/access-from: devs}}, spec: {ports: [{port: 6379}], " + fields + "}"
}

const headless = "clusterIP: None, selector: {app: redis}"

func (s *simulation) setMembers(hostnames ...string) (writes []string) {
	slice := &discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{Namespace: "other", Name: "redis-x", Labels: map[string]string{discoveryv1.LabelServiceName: "redis"}}}
	for _, hostname := range hostnames {
		slice.Endpoints = append(slice.Endpoints, discoveryv1.Endpoint{Hostname: &hostname})
	}
	s.Cluster.Put(slice)
	return s.change()
}

// The namespace is not trusted, and may route no address.
func withRedis(t *testing.T, fields string) *simulation {
	s := startFrom(t, goldenCases)
	s.change("apiVersion: v1, kind: Namespace, metadata: {name: other, annotations: {netbird.io/allowed-addresses: ''}}", redisService(fields))
	return s
}

func TestAStatefulSetsMembers(t *testing.T) {
	t.Parallel()
	member := func(n string) string {
		return "create record (redis-" + n + ".redis.other.prod.internal CNAME redis-" + n + ".redis.other.svc.cluster.local, tagged)"
	}
	s := withRedis(t, headless)
	same(t, "resources before any", len(s.NetBird.Resources), 1)
	same(t, "the first two", plan.Sorted(s.setMembers("redis-0", "redis-1")), []string{
		"create policy (devs > resource-2, tcp/6379)", member("0"), member("1"), "create resource (*.redis.other.svc.cluster.local)", "update resource-1 (redis.other.svc.cluster.local, named redis.other)",
	})
	same(t, "a third", s.setMembers("redis-0", "redis-1", "redis-2"), []string{member("2")})
	same(t, "one is being replaced", slices.Concat(s.setMembers("redis-0", "redis-2"), s.setMembers("redis-0", "redis-1", "redis-2")), nil)

	same(t, "all leave", s.setMembers(), nil)
	s = s.restarted(t)
	s.Now = s.Now.Add(time.Minute)
	same(t, "a minute later", s.change(), []string{"revoke: delete record-2", "revoke: delete record-3", "revoke: delete record-4"})

	s.setMembers("redis-0")
	s = s.rebuilt(t, redisService(headless))
	s.setMembers("redis-1")
	same(t, "after a rebuild", s.hosts(), []string{"redis-1.redis.other.prod.internal > redis-1.redis.other.svc.cluster.local", "redis.other.prod.internal > redis.other.svc.cluster.local"})

	s.delete("Service other/redis")
	s.settle()
	same(t, "after deletion", len(s.hosts())+len(s.NetBird.Resources)+len(s.NetBird.Policies), 0)
}

func TestNoOtherServiceGetsItsPodsNamesRouted(t *testing.T) {
	t.Parallel()
	s := withRedis(t, "selector: {app: redis}")
	same(t, "one with a cluster IP", s.setMembers("redis-0"), nil)

	s = withRedis(t, headless)
	s.setMembers("redis-0")
	s.change(redisService("clusterIP: None"))
	same(t, "one that loses its selector", slices.ContainsFunc(s.NetBird.Resources, func(resource netbird.Resource) bool { return resource.Enabled }), false)
	same(t, "its names", s.hosts(), nil)
}

func TestMembersJoinTheResourcesGroupsAndLeaveThemWithIt(t *testing.T) {
	t.Parallel()
	s := withRedis(t, headless)
	s.setMembers("redis-0")
	for annotation, want := range map[string]string{"netbird.io/groups: guests, ": "guests", "": ""} {
		s.change(strings.Replace(redisService(headless), "annotations: {", "annotations: {"+annotation, 1))
		same(t, "groups", plan.Each(s.NetBird.Resources, func(resource netbird.Resource) string { return listOf(resource.Groups) }), []string{want, want})
	}
}
