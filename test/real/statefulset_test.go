//go:build real

package real_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/test/env/testbed"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var _ = Describe("A Redis Cluster behind a headless Service", Ordered, ContinueOnFailure, func() {
	const members = 3
	var (
		s   site
		dev *testbed.Laptop
	)
	// Each of these keys is in another member's third of the slots.
	keys := []string{"b", "c", "a"}
	inCluster := func(member int) string {
		return fmt.Sprintf("redis-%d.redis.%s.svc.cluster.local", member, s.Namespace)
	}
	podIP := func(member int) string {
		return testenv.Object[*corev1.Pod](s.Env, fmt.Sprint("redis-", member)).Get().Status.PodIP
	}
	redis := func(from *testbed.Host, args ...string) func() (string, error) {
		return func() (string, error) {
			return from.Try("timeout", append([]string{"5", testbed.RedisCLIPath()}, args...)...)
		}
	}

	BeforeAll(func() {
		s, dev = newSite(v1alpha1.RouterModePrivileged, 1), laptopIn("devs")
		s.declare("Service", "redis", "clusterIP: None, selector: {app: redis}, ports: [{port: 6379}]")
		s.Applyf(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: redis}, spec: {serviceName: redis, replicas: %d, podManagementPolicy: Parallel,
			selector: {matchLabels: {app: redis}}, template: {metadata: {labels: {app: redis}}, spec: {nodeSelector: {role: system}, terminationGracePeriodSeconds: 5,
			volumes: [{name: data, hostPath: {path: /run/redis, type: DirectoryOrCreate}}],
			containers: [{name: redis, image: %q, volumeMounts: [{name: data, mountPath: /data}], env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}],
			readinessProbe: {tcpSocket: {port: 6379}, periodSeconds: 1},
			args: [--dir, /data, --dbfilename, $(POD).rdb, --protected-mode, "no", --cluster-enabled, "yes", --cluster-config-file, $(POD).conf,
			--cluster-announce-hostname, $(POD).redis.%s.svc.cluster.local, --cluster-preferred-endpoint-type, hostname]}]}}}}`, members, bed.RedisImage(), s.Namespace)
		s.Kubectl("rollout", "status", "statefulset/redis", "--timeout=2m")
		s.inside.Run(testbed.RedisCLIPath(), "--cluster", "create", at(podIP(0), 6379), at(podIP(1), 6379), at(podIP(2), 6379), "--cluster-yes")
		s.route("redis", "serviceRef: {name: redis}, access: [{from: [{name: devs}]}]")
	})
	JustAfterEach(s.reportIfFailed)

	It("redirects a laptop to its members' own names, which lead to them", func() {
		Eventually(redis(dev.Host, "-h", "redis-0."+s.ServiceName("redis"), "get", keys[2])).Should(HavePrefix("MOVED 15495 " + at(inCluster(2), 6379)))
		for _, key := range keys {
			Eventually(redis(dev.Host, "-c", "-h", s.ServiceName("redis"), "set", key, "value of "+key)).Should(Equal("OK\n"))
		}
		for member, key := range keys {
			Eventually(redis(dev.Host, "-h", fmt.Sprintf("redis-%d.%s", member, s.ServiceName("redis")), "get", key)).Should(Equal("value of " + key + "\n"))
		}
		s.expectWhy(0, inCluster(1), "--group=devs", "--port=6379")
	})

	It("opens no other port, no other pod, and nothing to others", func() {
		const clusterBus = 16379
		Expect(testenv.Must(s.inside.Connect("tcp", at(podIP(0), clusterBus))).Close()).To(Succeed())
		expectShut(func() error {
			_, err := dev.Connect("tcp", at(inCluster(0), clusterBus))
			return err
		})

		// It asks for a name under the Service's, and is not among those that the Service selects.
		s.Applyf(`{apiVersion: v1, kind: Pod, metadata: {name: stray}, spec: {hostname: stray, subdomain: redis, nodeSelector: {role: system}, terminationGracePeriodSeconds: 1,
			containers: [{name: redis, image: %q, args: [--protected-mode, "no"]}]}}`, bed.RedisImage())
		s.Kubectl("wait", "--for=condition=Ready", "pod/stray", "--timeout=2m")
		strayIP := testenv.Object[*corev1.Pod](s.Env, "stray").Get().Status.PodIP
		Eventually(redis(s.inside.Host, "-h", strayIP, "ping")).Should(Equal("PONG\n"))
		guest := laptopIn("guests")
		for _, attempt := range []func() (string, error){
			redis(dev.Host, "-h", "stray.redis."+s.Namespace+".svc.cluster.local", "ping"), redis(dev.Host, "-h", strayIP, "ping"),
			redis(guest.Host, "-h", inCluster(0), "ping"), redis(guest.Host, "-h", podIP(0), "ping"),
		} {
			Expect(attempt()).Error().To(HaveOccurred())
		}
	})

	It("is followed to a member that was replaced", func() {
		before := podIP(2)
		s.Kubectl("delete", "pod", "redis-2")
		s.Kubectl("wait", "--for=create", "pod/redis-2", "--timeout=2m")
		s.Kubectl("wait", "--for=condition=Ready", "pod/redis-2", "--timeout=2m")
		readyAt := time.Now()
		Expect(podIP(2)).NotTo(Equal(before))
		Eventually(redis(dev.Host, "-c", "-h", "redis-0."+s.ServiceName("redis"), "get", keys[2])).Should(Equal("value of " + keys[2] + "\n"))
		AddReportEntry("a replaced member answered through a redirect after", time.Since(readyAt))
	})

	It("closes the address of a member that has left", func() {
		Eventually(redis(dev.Host, "-h", inCluster(1), "ping")).Should(Equal("PONG\n"))
		Expect(redis(dev.Host, "-h", podIP(1), "ping")()).To(Equal("PONG\n"))
		s.Kubectl("label", "pod", "redis-1", "app-")
		expectShut(func() error {
			_, err := dev.Connect("tcp", at(podIP(1), 6379))
			return err
		})
		Expect(redis(s.inside.Host, "-h", podIP(1), "ping")()).To(Equal("PONG\n"))
		Expect(redis(dev.Host, "-h", inCluster(0), "ping")()).To(Equal("PONG\n"))
	})
})
