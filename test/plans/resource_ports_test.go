package plans_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
)

const (
	headlessWeb    = "clusterIP: None, selector: {app: web}, ports: [{name: site, port: 80, targetPort: http}]"
	headlessDomain = "web.shop.svc.east.local"
)

// serving sets one of the web Service's slices. Its pods lack the port if the number is 0.
func serving(slice string, pods int, number int32) func(*fixture) {
	return func(f *fixture) {
		object := &discoveryv1.EndpointSlice{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: slice, Labels: map[string]string{discoveryv1.LabelServiceName: "web"}},
			Endpoints:  make([]discoveryv1.Endpoint, pods),
		}
		if number != 0 {
			object.Ports = []discoveryv1.EndpointPort{{Name: new("site"), Port: &number}}
		}
		f.put(object)
		f.settle()
	}
}

func TestAHeadlessServicesNamedTargetPort(t *testing.T) {
	open := func(ports string) func(*fixture) { return expectOpen("devs", headlessDomain, ports) }
	unresolved := []string{`PortsLeftOut: no pod has a port named "http"`}
	runCases(t, webResource, settled(webResource, "serviceRef: {name: web}, access: [{from: [{name: devs}]}]", withRouter, declaring(webService, headlessWeb)), []planCase{
		{name: "waits for a pod", problems: unresolved, then: open("")},
		{name: "is resolved", when: serving("a", 1, 8080), then: open("tcp/8080")},
		{name: "has both numbers during a rollout", when: all(serving("a", 1, 8080), serving("b", 1, 9090)), then: open("tcp/8080 tcp/9090")},
		{name: "loses the old number after it", when: all(serving("a", 1, 8080), serving("b", 1, 9090), serving("a", 0, 8080)), then: open("tcp/9090")},
		{name: "stays while there is no pod", when: all(serving("a", 1, 8080), serving("a", 0, 0)), then: open("tcp/8080")},
		{name: "closes when the pods drop the name", when: all(serving("a", 1, 8080), serving("a", 1, 0)), problems: unresolved, then: open("")},
		{name: "ignores a number that is no port", when: serving("a", 1, 70000), problems: unresolved},
	})
}

func annotatingWith(annotation, value string) func(*fixture) {
	return func(f *fixture) {
		metav1.SetMetaDataAnnotation(&get[*corev1.Service](f, "web").ObjectMeta, annotation, value)
		f.settle()
	}
}

func TestTheAccessPortsAnnotation(t *testing.T) {
	const ports = "ports: [{name: http, port: 80}, {name: dns, port: 53, protocol: UDP}, {name: 81-8080, port: 81}, {name: sig, port: 3868, protocol: SCTP}]"
	var many []string
	for port := 1; port <= 257; port++ {
		many = append(many, fmt.Sprint(port))
	}
	var cases []planCase
	for _, c := range []struct{ value, open, mistake string }{
		{"443, 53/udp, http", "tcp/80 tcp/443 udp/53", ""},
		{"dns,\n 53 / UDP ,", "udp/53", ""},
		{"8000-8100/tcp, icmp", "tcp/8000-8100 icmp", ""},
		{"81-8080", "tcp/81", ""},
		{"http, htps", "tcp/80", `"htps" opens nothing`},
		{"htps", "", "htps"},
		{"0", "", "from 1 to 65535"},
		{"4294967376", "", "from 1 to 65535"},
		{"90-80", "", "90-80"},
		{"80/sctp", "", "80/sctp"},
		{"sig", "", "SCTP"},
		{strings.Join(many, ","), "tcp/1-256", "first 256"},
	} {
		next := planCase{name: c.value[:min(len(c.value), 20)], when: annotatingWith(v1alpha1.AccessPortsAnnotation, c.value), then: expectOpen("devs", webIP, c.open)}
		if c.mistake != "" {
			next.notices = []string{"InvalidAnnotation: access-ports ... " + c.mistake}
		}
		cases = append(cases, next)
	}
	cases = append(cases, planCase{
		name: "the name of a headless Service's port", then: expectOpen("devs", headlessDomain, "tcp/8080"),
		when: all(declaring(webService, headlessWeb), annotating("prod", "devs", ""), annotatingWith(v1alpha1.AccessPortsAnnotation, "site"), serving("a", 1, 8080)),
	}, planCase{
		name: "without groups", when: all(annotating("prod", "", ""), annotatingWith(v1alpha1.AccessPortsAnnotation, "80")), notices: []string{"InvalidAnnotation: without netbird.io/access-from"},
	})
	runCases(t, webService, all(withRouter, declaring(webService, "selector: {app: web}, clusterIPs: [10.0.0.1], "+ports), annotating("prod", "devs", ""), settling), cases)
}
