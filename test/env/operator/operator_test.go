package operator

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
)

func TestIsLoopback(t *testing.T) {
	for url, want := range map[string]bool{
		"http://127.0.0.1:8080/prefix/":    true,
		"https://[::1]:8443":               true,
		"http://localhost":                 true,
		"":                                 false,
		"https://netbird.invalid":          false,
		"http://127.0.0.1.netbird.invalid": false,
		"http://127.0.0.1@netbird.invalid": false,
	} {
		if got := isLoopback(url); got != want {
			t.Errorf("isLoopback(%q) = %t, want %t", url, got, want)
		}
	}
}

func TestMetricsSum(t *testing.T) {
	g := NewWithT(t)
	metrics, err := parseMetrics("requests{method=\"GET\",code=\"200\"} 3\nrequests{method=\"PUT\",code=\"200\"} 4\nother 9\n")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(metrics.Sum("requests", nil)).To(Equal(7.0))
	g.Expect(metrics.Sum("requests", model.LabelSet{"method": "PUT"})).To(Equal(4.0))
}

func TestAgainstAControlPlane(t *testing.T) {
	g := NewWithT(t)
	c, err := cluster.Start(t.Context(), cluster.Options{SkipCRDs: true})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { g.Expect(c.Stop()).To(Succeed()) })
	kubeconfig, err := c.AuthorizeOperator(t.Context(), "default")
	g.Expect(err).NotTo(HaveOccurred())
	options := Options{Kubeconfig: kubeconfig, ManagementURL: c.Config.Host}

	t.Run("unsafe options are refused", func(t *testing.T) {
		g := NewWithT(t)
		asAdmin, withoutURL, overridden := options, options, options
		asAdmin.Kubeconfig = c.Kubeconfig
		withoutURL.ManagementURL = ""
		overridden.ExtraArgs = []string{"--netbird-management-url", c.Config.Host}
		g.Expect(asAdmin.validate()).To(MatchError(ContainSubstring("ServiceAccount")))
		g.Expect(withoutURL.validate()).To(MatchError(ContainSubstring("loopback")))
		g.Expect(overridden.validate()).To(MatchError(ContainSubstring("its own option")))
	})
	t.Run("a crash and a data race are reported", func(t *testing.T) { testCrash(t, options) })
	t.Run("the proxy records, fails and streams", func(t *testing.T) { testKubeProxy(t, kubeconfig) })
}

func testCrash(t *testing.T, options Options) {
	g := NewWithT(t)
	script := filepath.Join(t.TempDir(), "racy")
	g.Expect(os.WriteFile(script, []byte("#!/bin/sh\necho 'WARNING: DATA RACE' >&2\nexit 66\n"), 0o700)).To(Succeed())
	t.Setenv(BinaryVariable, script)

	racy := New(options)
	g.Expect(racy.Launch()).To(Succeed())
	g.Eventually(racy.Running, time.Minute).Should(BeFalse())
	g.Expect(racy.Stop()).To(MatchError(And(ContainSubstring("exit status 66"), ContainSubstring("data race"))))
}

func testKubeProxy(t *testing.T, kubeconfig string) {
	g, ctx := NewWithT(t), t.Context()
	proxy, err := StartKubeProxy(kubeconfig)
	g.Expect(err).NotTo(HaveOccurred())
	defer proxy.Close()
	config, err := clientcmd.BuildConfigFromFlags("", proxy.Kubeconfig)
	g.Expect(err).NotTo(HaveOccurred())
	core := kubernetes.NewForConfigOrDie(config).CoreV1()
	secrets := core.Secrets("default")
	watch, err := secrets.Watch(ctx, metav1.ListOptions{ResourceVersion: "0"})
	g.Expect(err).NotTo(HaveOccurred())
	defer watch.Stop()

	fault := proxy.Fail(1, func(w Write) bool { return w.Resource == "secrets" })
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "key"}}
	_, err = secrets.Create(ctx, secret, metav1.CreateOptions{})
	g.Expect(err).To(MatchError(apierrors.IsInternalError, "IsInternalError"))
	g.Expect(secrets.Create(ctx, secret, metav1.CreateOptions{})).To(HaveField("Name", "key"))
	g.Eventually(watch.ResultChan(), time.Minute).Should(Receive(HaveField("Object", HaveField("Name", "key"))))
	g.Expect(core.Nodes().Delete(ctx, "any", metav1.DeleteOptions{})).To(MatchError(apierrors.IsForbidden, "IsForbidden"))

	g.Expect(fault.Hits()).To(Equal(1))
	g.Expect(proxy.Writes()).To(HaveExactElements(
		And(HaveField("String()", "POST default/secrets"), HaveField("Failed", true)),
		And(HaveField("String()", "POST default/secrets"), HaveField("Failed", false)),
		HaveField("String()", "DELETE nodes/any"),
	))
}
