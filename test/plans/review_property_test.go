package plans_test

import (
	goflag "flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
	"github.com/netbird-operator/netbird-operator/internal/plugin/audit"
	"github.com/netbird-operator/netbird-operator/internal/plugin/diff"
	"github.com/netbird-operator/netbird-operator/internal/plugin/terminal"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
	"github.com/netbird-operator/netbird-operator/test/env/previewtest"
	"github.com/netbird-operator/netbird-operator/test/oracle/reach"
)

var reviewSeeds = goflag.Int("review-seeds", 300, "How many random pull requests the property of diff is tried on")

// reviewed has one object on each line, which may be absent if it begins with a question mark. Each <a|b> is a choice.
var reviewed = strings.Split(strings.NewReplacer(
	"WHO", "<devs|ops|guests|All>", "ROUTER", "networkRouterRef: {namespace: vpn, name: prod}", "CORE", "apiVersion: v1, kind:", "GATEWAY", "apiVersion: gateway.networking.k8s.io/v1, kind:",
).Replace(`CORE Namespace, metadata: {name: vpn}
CORE Namespace, metadata: {name: shop, labels: {tier: <a|b>}, annotations: {netbird.io/allowed-source-groups: '<*|*|devs|devs,ops>', netbird.io/allowed-member-groups: '<*|*|none>', netbird.io/allowed-addresses: '<*|192.0.2.1>'}}
kind: DNSZone, metadata: {namespace: vpn, name: prod}, spec: {domain: prod.internal, distributionGroups: [{name: All}]}
kind: NetworkRouter, metadata: {namespace: vpn, name: prod}, spec: {dnsZoneRef: {name: prod.internal}, workloadOverride: {replicas: 1}<||, allowedNamespaces: {matchLabels: {tier: a}}>}
?kind: Group, metadata: {name: team}, spec: {name: <devs|ops>}
?CORE Service, metadata: {name: web}, spec: {selector: {app: <web|admin>}, ports: [{name: a, port: <80|443>, targetPort: <8080|9090>}<|, {name: b, port: 22}>]}
?CORE Service, metadata: {name: api, annotations: {<|netbird.io/network-router: vpn/prod|netbird.io/network-router: vpn/prod, netbird.io/access-from: devs|netbird.io/network-router: vpn/prod, netbird.io/access-from: ops>}}, spec: {selector: {app: api}, ports: [{port: <80|443>}]}
?kind: NetworkResource, metadata: {name: web}, spec: {ROUTER, serviceRef: {name: <web|web|api>}<|, groups: [{name: data}]>, access: [{from: [{name: WHO}]<|, ports: [{port: 22}]>}]}
?kind: NetworkResource, metadata: {name: db}, spec: {ROUTER, address: <192.0.2.1|192.0.2.2|192.0.2.0/24><|, groups: [{name: data}]>}
?kind: NetworkResource, metadata: {namespace: vpn, name: lan}, spec: {ROUTER, address: 192.0.2.0/<25|31>, access: [{from: [{name: WHO}], ports: [{port: <22|443>}]}]}
?kind: AccessPolicy, metadata: {name: p}, spec: {<||expiresAt: '2020-01-01T00:00:00Z', >rules: [{from: [<{name: devs}|{name: guests}|{localRef: {name: team}}>], to: [{resourceRef: {name: <web|db|api>}}], ports: [{port: <22|443>}]<|, postureChecks: [{name: managed}]>}]}
?kind: AccessPolicy, metadata: {namespace: vpn, name: q}, spec: {rules: [{from: [{name: WHO}], to: [{group: {name: <data|ops>}}], ports: [{port: <22|80>}]<|, bidirectional: true>}]}
GATEWAY GatewayClass, metadata: {name: netbird-public}, spec: {controllerName: gateway.netbird.io/controller}
?GATEWAY Gateway, metadata: {namespace: vpn, name: g<|, annotations: {netbird.io/allow-unauthenticated: 'true'}>}, spec: {gatewayClassName: netbird-public, listeners: [{name: prod, protocol: gateway.netbird.io/NetworkRouter, port: 1, allowedRoutes: {namespaces: {from: <All|All|Same>}}}]}
CORE Service, metadata: {name: site}, spec: {selector: {app: site}, ports: [{port: 80}]}
?GATEWAY HTTPRoute, metadata: {name: site, annotations: {<netbird.io/access-from: devs|netbird.io/access-from: ops|netbird.io/authentication: None|>}}, spec: {parentRefs: [{namespace: vpn, name: g}], hostnames: [<site|www>.proxy.example], rules: [{backendRefs: [{name: site, port: 80}]}]}`), "\n")

var (
	choice = regexp.MustCompile(`<[^<>]*>`)
	// outsideTheInput is all that can be said of a Service whose resource or policy is hidden.
	outsideTheInput = regexp.MustCompile(`no NetBird object in the input uses them|a policy outside the input that opens them is not counted`)
)

// version is one commit. It has a number for each choice of each object, and the first says whether that is there.
type version [][]int

func randomVersion(random *rand.Rand) (v version) {
	for _, line := range reviewed {
		v = append(v, random.Perm(12)[:1+len(choice.FindAllString(line, -1))])
	}
	return v
}

func (v version) object(i int) string {
	line, optional := strings.CutPrefix(reviewed[i], "?")
	if optional && v[i][0]%6 == 0 {
		return ""
	}
	made := 0
	return choice.ReplaceAllStringFunc(line, func(text string) string {
		options := strings.Split(text[1:len(text)-1], "|")
		made++
		return options[v[i][made]%len(options)]
	})
}

func (v version) edited(random *rand.Rand) (next version) {
	for _, numbers := range v {
		next = append(next, slices.Clone(numbers))
	}
	for range 2 + random.IntN(4) {
		numbers := next[random.IntN(len(next))]
		numbers[random.IntN(len(numbers))] = random.IntN(12)
	}
	return next
}

func (v version) without(hidden []int) string {
	var text strings.Builder
	for i := range v {
		if !slices.Contains(hidden, i) {
			text.WriteString(v.object(i) + "\n")
		}
	}
	return text.String()
}

// changes has the lines of both, with a sign before those that differ.
func (v version) changes(next version) (text string) {
	for i := range v {
		if v.object(i) == next.object(i) {
			text += fmt.Sprintln(i, v.object(i))
		} else {
			text += fmt.Sprintf("- %s\n+ %s\n", v.object(i), next.object(i))
		}
	}
	return text
}

// opening is what the judge sees. Its target is a word that a line about it has.
type opening struct{ who, target, detail string }

// openings asks the judge, which shares no code with the plans or the plugin. A Service counts by the pods and the port that it leads to.
func (s *simulation) openings() map[opening]bool {
	found, whole := map[opening]bool{}, (&fixture{remote: remote{Contents: s.NetBird.Contents}}).reachAccount()
	for _, group := range []string{"devs", "guests", "ops"} {
		laptop := reach.LaptopIn(whole, group).Passing("managed")
		for _, port := range []int{22, 80, 443} {
			for _, address := range []string{"192.0.2.1", "192.0.2.2", "192.0.2.200"} {
				found[opening{group, "192.0.2.", fmt.Sprint(address, ":", port)}] = laptop.MayReach(address, reach.TCP(port))
			}
			found[opening{group, "peers", fmt.Sprint("ops:", port)}] = laptop.ReachesPeersOf("ops", reach.TCP(port))
		}
		for _, service := range objectsOf[*corev1.Service](s) {
			for _, port := range service.Spec.Ports {
				found[opening{group, "shop/", fmt.Sprint(service.Name, " ", service.Spec.Selector, port.TargetPort.IntVal)}] = laptop.MayReach(service.Spec.ClusterIP, reach.TCP(int(port.Port)))
			}
		}
		for _, published := range s.NetBird.ProxyServices {
			settings := published.Settings
			admitted := slices.Concat(settings.AccessGroups, settings.Auth.SSO.Groups)
			found[opening{group, settings.Domain, ""}] = settings.Enabled && (len(admitted) == 0 || slices.Contains(admitted, idOf(group)))
		}
	}
	return found
}

// become applies a version whole, and prunes.
func (s *simulation) become(was, now version) {
	for i := range was {
		if gone := previewtest.Lines(was.object(i)).Objects; now.object(i) == "" && len(gone) > 0 {
			s.Cluster.Delete(simulate.KeyOf(gone[0].Object))
		}
	}
	s.apply(previewtest.File(now.without(nil)))
	s.settle()
}

// namesGain is exact about the target only if nothing is hidden. Otherwise a line may know it only by its group.
func namesGain(report diff.Report, gain opening, isWhole bool) bool {
	return slices.ContainsFunc(report.Access, func(change audit.Change) bool {
		switch change.Effect {
		case audit.Gains:
			isWho := change.Source == gain.who || change.Everyone || !isWhole && strings.HasPrefix(change.Source, "Group ")
			return isWho && (!isWhole || strings.Contains(change.Text, gain.target))
		case audit.Redirects:
			return gain.target == "shop/" && (!isWhole || strings.Contains(change.Text, gain.who) || strings.Contains(change.Text, "All"))
		default:
			return !isWhole && (change.Effect == audit.Widens || change.Effect == audit.Joins)
		}
	})
}

func TestDiffNamesEveryGainOrSaysThatItCannotJudge(t *testing.T) {
	t.Parallel()
	var contents account.Contents
	if err := yaml.UnmarshalStrict([]byte(readIfThere(t, goldenCases, "account.yaml")), &contents); err != nil {
		t.Fatal(err)
	}
	contents.Groups = append(contents.Groups, netbird.Group{ID: idOf("data"), Name: "data", Issued: "api"})
	answers := map[string]int{}
	for seed := range *reviewSeeds {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		from := randomVersion(random)
		to, s := from.edited(random), newSimulation(t, contents)
		s.Engine.Settings.TrustedNamespaces = nil
		s.become(nil, from)
		before := s.openings()
		s.become(from, to)
		gains := s.openings()
		if maps.DeleteFunc(gains, func(each opening, open bool) bool { return !open || before[each] }); len(gains) == 0 {
			continue
		}
		for _, share := range []int{0, 20, 50, 90} {
			// A pull request has the objects that it changes.
			hidden := slices.DeleteFunc(random.Perm(len(from)), func(i int) bool { return from.object(i) != to.object(i) || random.IntN(100) >= share })
			report, err := diff.Files(previewtest.New, previewtest.Lines(from.without(hidden)), previewtest.Lines(to.without(hidden)))
			s.must(err)
			for gain := range gains {
				switch {
				case namesGain(report, gain, len(hidden) == 0):
					answers["named"]++
				case len(report.NotJudged) > 0:
					answers["not judged"]++
				case len(hidden) > 0 && gain.target == "shop/" && slices.ContainsFunc(report.Notes, func(note string) bool {
					service, _, _ := strings.Cut(gain.detail, " ")
					return outsideTheInput.MatchString(note) && strings.Contains(note, "shop/"+service)
				}):
					answers["noted"]++
				default:
					var page terminal.Page
					report.Print(&page)
					t.Fatalf("seed %d: %v is new, with the objects %v hidden, after\n%s\nand diff says:\n%s", seed, gain, hidden, from.changes(to), &page)
				}
			}
		}
	}
	if t.Log(answers); answers["named"] < *reviewSeeds || answers["not judged"] == 0 || answers["not judged"]+answers["noted"] > answers["named"]/3 {
		t.Errorf("the answers should mostly name the gain, and not all: %v", answers)
	}
}
