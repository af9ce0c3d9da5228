package testbed

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/netbird-operator/netbird-operator/test/env/cluster"
	"github.com/netbird-operator/netbird-operator/test/env/netbirdserver"
	"github.com/netbird-operator/netbird-operator/test/env/testenv"
)

var (
	signInURL  = regexp.MustCompile(`http://\S+user_code=\S+`)
	formAction = regexp.MustCompile(`<form[^>]* action="([^"]*)"`)
)

// StartLaptopOf signs a person in on a new laptop, which goes when the spec or its container ends.
func (b *Testbed) StartLaptopOf(person netbirdserver.Person) *Laptop {
	GinkgoHelper()
	b.laptops++
	l := &Laptop{Host: b.startHost(fmt.Sprint("laptop-", b.laptops), ""), env: []string{
		"NB_MANAGEMENT_URL=" + managementURL, "NB_LOG_FILE=console", "NB_DISABLE_SSH_CONFIG=true", "NB_DISABLE_NAT_MAPPER=true", "NB_METRICS_PUSH_ENABLED=false",
	}}
	office.connect(l.Host, 1+b.laptops)
	expectNoRouteOut()
	l.start("netbird", l.env, os.Getenv(clientVariable), "service", "run")
	// Without a daemon, the client would turn to NetBird's public server.
	Eventually(l.NetBird).WithArguments("status", "--check", "live").Should(BeEmpty())

	up := l.Spawn(os.Getenv(clientVariable), "up", "--no-browser")
	Eventually(up.Output.Contents).Should(MatchRegexp(signInURL.String() + `\s`))
	signIn(testenv.Must(url.Parse(string(signInURL.Find(up.Output.Contents())))), person)
	Eventually(up.Exited).Should(Receive(BeNil()), "%s", up.Output.Contents())
	DeferCleanup(func() { _, _ = l.NetBird("deregister") })
	return l
}

// signIn does what the person does in a browser: confirm the code, and give their password.
func signIn(start *url.URL, person netbirdserver.Person) {
	GinkgoHelper()
	Expect(start.String()).To(HavePrefix(managementURL + "/"))
	browser := &http.Client{Jar: testenv.Must(cookiejar.New(nil))}
	form, err := browser.Get(start.String())
	Expect(err).NotTo(HaveOccurred())
	defer form.Body.Close()
	page := submit(browser, form, url.Values{"user_code": {start.Query().Get("user_code")}})
	page = SignIn(browser, page, person)
	Expect(page.Body.Close()).To(Succeed())
	Expect(page).To(HaveHTTPStatus(http.StatusOK))
}

// SignIn fills in NetBird's login page, and returns where that leads.
func SignIn(browser *http.Client, page *http.Response, person netbirdserver.Person) *http.Response {
	GinkgoHelper()
	return submit(browser, page, url.Values{"login": {person.Email}, "password": {person.Password}})
}

func submit(browser *http.Client, page *http.Response, form url.Values) *http.Response {
	GinkgoHelper()
	text := string(testenv.Must(io.ReadAll(page.Body)))
	Expect(page.Body.Close()).To(Succeed())
	action := formAction.FindStringSubmatch(text)
	Expect(action).NotTo(BeNil(), "no form in %s", text)
	return testenv.Must(browser.PostForm(testenv.Must(page.Request.URL.Parse(html.UnescapeString(action[1]))).String(), form))
}

// Job is a program that runs beside the spec, until it exits or its host goes.
type Job struct {
	Output *gbytes.Buffer
	Exited chan error
}

// Spawn starts a program on the laptop.
func (l *Laptop) Spawn(program string, args ...string) Job {
	GinkgoHelper()
	job, command := Job{Output: gbytes.NewBuffer(), Exited: make(chan error, 1)}, l.command(l.env, program, args...)
	command.Stdout, command.Stderr = job.Output, job.Output
	Expect(command.Start()).To(Succeed())
	go func() { job.Exited <- command.Wait() }()
	return job
}

// KubectlPath is a kubectl that laptops can run.
func KubectlPath() string { return testenv.Must(cluster.Tool("kubectl")) }

// Kubectl runs kubectl with the laptop's own kubeconfig.
func (l *Laptop) Kubectl(args ...string) (string, error) {
	return l.Try(KubectlPath(), append([]string{"--request-timeout=20s"}, args...)...)
}
