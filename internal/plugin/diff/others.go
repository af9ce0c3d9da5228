package diff

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/plan/names"
	"github.com/netbird-operator/netbird-operator/internal/plugin/input"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
	"github.com/netbird-operator/netbird-operator/internal/simulate"
)

// concern is why an object of a kind that no plan reads may bear on access.
type concern struct {
	why string
	// scope says how much of it may.
	scope scope
}

type scope int

const (
	// mentionsOnly is the fields that have netbird.io in them.
	mentionsOnly scope = iota
	// allButInert leaves out what only says how pods run.
	allButInert
	whole
)

// inert are the keys of charts and GitOps objects that cannot change a Service, a route or an object of ours.
var inert = regexp.MustCompile(`(?i)^(.*(image|images|imagetag|pullpolicy|pullsecrets|probes?|securitycontext|env|envfrom|envvars|volumes|volumemounts)|` +
	`tag|digest|sha|resources|replicas|replicacount|persistence|tolerations|affinity|nodeselector|priorityclassname|topologyspreadconstraints|` +
	`interval|retryinterval|timeout|wait|dependson|install|upgrade|rollback|uninstall|test|maxhistory|driftdetection|healthchecks|healthcheckexprs|` +
	`syncpolicy|ignoredifferences|revisionhistorylimit|appversion|description)$`)

// followed are the keys of a GitOps object that have been applied to what it deploys, which is then judged by itself.
var followed = []string{"path", "patches", "components", "targetNamespace", "namePrefix", "nameSuffix", "substitute", "commonMetadata", "kustomize", "namespace"}

func idOf(object manifests.Object) string {
	return generatedSuffix.ReplaceAllString(object.String(), "")
}

// concerns finds them by the id of their object.
func (c comparison) concerns() map[string]concern {
	found, others := map[string]concern{}, slices.Concat(c.before.Others, c.after.Others)
	for _, object := range others {
		if next := c.ownConcern(object); next.why != "" {
			found[idOf(object)] = next
		}
	}
	releases := slices.Concat(c.before.Releases(), c.after.Releases())
	lacking := c.lackingServices()
	slices.SortFunc(lacking, func(a, b types.NamespacedName) int { return cmp.Compare(b.String(), a.String()) })
	for _, service := range lacking {
		makers, _ := input.MakersOf(service, releases)
		for _, id := range makers {
			found[id] = concern{"it may make the exposed Service " + service.String(), allButInert}
		}
	}
	for _, s := range []side{c.before, c.after} {
		for each := range bindingsOf(s, c.identitiesOf(s)) {
			role := manifests.Object{Kind: each.role.Kind, Namespace: each.role.Namespace, Name: each.role.Name}
			found[role.String()] = concern{fmt.Sprintf("%q has this role through the API proxy", each.subject), whole}
		}
	}
	hasVariables := slices.ContainsFunc(slices.Concat(c.after.Objects, c.after.Refused), func(object input.Object) bool {
		return bytes.Contains(object.Source.JSON, []byte("${")) && (input.IsMeantForUs(object.Object) || c.after.bearing[simulate.KeyOf(object.Object)])
	}) || slices.ContainsFunc(others, func(object manifests.Object) bool {
		return input.IsRelease(object) && found[idOf(object)].why != "" && bytes.Contains(object.JSON, []byte("${"))
	})
	for _, object := range others {
		if found[idOf(object)].why != "" {
			addSources(found, object, hasVariables)
		}
	}
	return found
}

func (c comparison) ownConcern(object manifests.Object) concern {
	mentions := input.Addresses(object.JSON)
	switch {
	case object.Kind == "CustomResourceDefinition", isBinding(object):
		return concern{}
	case object.Followed && object.Shapes:
		return concern{"it deploys objects that mention netbird.io", allButInert}
	case object.Followed:
		return concern{}
	case object.Shapes:
		return concern{"a chart that mentions netbird.io depends on it", allButInert}
	case bytes.Contains(object.JSON, []byte(names.Operator)) && (input.IsRelease(object) || object.Kind == "Deployment"):
		return concern{"it may set the operator's flags", allButInert}
	case mentions && (input.IsRelease(object) || object.Kind == "ConfigMap" || object.Kind == "Secret" || bytes.Contains(object.JSON, []byte(v1alpha1.GroupVersion.String()))),
		object.Kind == "" && manifests.Mentions(object.JSON):
		return concern{"it mentions netbird.io, and is not rendered", allButInert}
	case mentions:
		return concern{"it mentions netbird.io", mentionsOnly}
	case input.IsRelease(object):
		return c.routeConcern(object)
	case c.after.bearing[simulate.NewKey("Service", cmp.Or(object.Namespace, c.after.Namespace), endpointsFor(object))]:
		return concern{"it says where an exposed Service leads", whole}
	default:
		return concern{}
	}
}

func (c comparison) routeConcern(release manifests.Object) concern {
	switch {
	case c.namesOurGateway(release):
		return concern{"it may make a route of one of NetBird's Gateways", allButInert}
	case c.mayMakeSelectedRoute(release):
		return concern{"it may make a route that a resource takes its hostnames from", allButInert}
	default:
		return concern{}
	}
}

func (c comparison) namesOurGateway(release manifests.Object) bool {
	return slices.ContainsFunc(c.after.keys["Gateway"], func(key simulate.Key) bool {
		return c.after.bearing[key] && bytes.Contains(release.JSON, []byte("parentRefs")) && bytes.Contains(release.JSON, []byte(key.Name))
	})
}

// endpointsFor returns the name of the Service whose endpoints an object lists, or nothing.
func endpointsFor(object manifests.Object) string {
	var header metav1.PartialObjectMetadata
	switch {
	case object.Kind == "Endpoints":
		return object.Name
	case object.Kind == "EndpointSlice" && json.Unmarshal(object.JSON, &header) == nil:
		return header.Labels[discoveryv1.LabelServiceName]
	default:
		return ""
	}
}

// addSources adds the objects that a HelmRelease or a Kustomization takes its values, its chart or its variables from.
func addSources(found map[string]concern, object manifests.Object, withVariables bool) {
	type reference struct{ Kind, Namespace, Name string }
	var decoded struct {
		Spec struct {
			ValuesFrom []reference
			ChartRef   reference
			PostBuild  struct{ SubstituteFrom []reference }
		}
	}
	// What is of another type stays blank.
	_ = json.Unmarshal(object.JSON, &decoded)
	add := func(part scope, references ...reference) {
		for _, each := range references {
			if source := (manifests.Object{Kind: each.Kind, Namespace: cmp.Or(each.Namespace, object.Namespace), Name: each.Name}); each.Kind != "" {
				found[idOf(source)] = concern{object.String() + " depends on it", part}
			}
		}
	}
	add(allButInert, decoded.Spec.ValuesFrom...)
	if add(whole, decoded.Spec.ChartRef); withVariables {
		add(whole, decoded.Spec.PostBuild.SubstituteFrom...)
	}
}

// fieldsIn leaves out metadata, but for what mentions netbird.io.
func fieldsIn(object manifests.Object, part scope) fields {
	found := fields{}
	(&flattener{skips: func(key string, value any) bool {
		if object.Followed && slices.Contains(followed, key) {
			return true
		}
		if isInert := part == allButInert && inert.MatchString(key) || key == "interval"; !isInert {
			return false
		}
		// It has been decoded from JSON.
		encoded, _ := json.Marshal(value)
		return !input.Addresses(encoded)
	}}).flatten("", object.JSON, found)
	maps.DeleteFunc(found, func(path, value string) bool {
		top, _, _ := strings.Cut(path, ".")
		mentions := input.Addresses([]byte(strings.ReplaceAll(path, ".netbird.io", " netbird.io") + " " + value))
		return object.Kind != "" && (top == "status" || top == "apiVersion" || strings.Contains(path, "last-applied-configuration") || top == "metadata" && !mentions) ||
			part == mentionsOnly && !mentions
	})
	return found
}

// listOthers lists the changes to releases, to the roles of bound groups, and to all else that mentions netbird.io.
func (c comparison) listOthers() {
	concerns := c.concerns()
	versionsIn := func(s side) map[string][]manifests.Object {
		versions := map[string][]manifests.Object{}
		for _, object := range s.Others {
			id := idOf(object)
			if named := object; object.Kind == "Role" && object.Namespace == "" {
				named.Namespace = s.Namespace
				id = idOf(named)
			}
			if concerns[id].why != "" {
				versions[id] = append(versions[id], object)
			}
		}
		return versions
	}
	before, after := versionsIn(c.before), versionsIn(c.after)
	for _, id := range slices.Sorted(maps.Keys(concerns)) {
		was, now := before[id], after[id]
		if object, change := c.firstChange(was, now, concerns[id].scope); change != "" {
			name := ""
			if object.Kind != "" {
				name = object.String()
			}
			c.notJudged(object, name, "%s, and %s", change, concerns[id].why)
		}
	}
}

// firstChange takes an object's versions, of which each cluster's folder may have one.
func (c comparison) firstChange(was, now []manifests.Object, part scope) (manifests.Object, string) {
	for i := range max(len(was), len(now)) {
		var before, after fields
		var object manifests.Object
		if i < len(was) {
			object, before = was[i], fieldsIn(was[i], part)
		}
		if i < len(now) {
			object, after = now[i], fieldsIn(now[i], part)
		}
		if c.HasAccount() {
			// The cluster has defaults that no manifest needs.
			maps.DeleteFunc(before, func(path, _ string) bool {
				_, written := after[path]
				return !written && !strings.Contains(path, ".values") && !strings.HasPrefix(path, "rules") && !strings.Contains(path, "netbird.io")
			})
		}
		switch paths := changedPaths(before, after); {
		case object.Followed && (before == nil || after == nil), strings.HasSuffix(object.Kind, "Role") && (before == nil || after == nil):
			// What it deploys, or its binding, has the line.
		case len(paths) > 0:
			return object, describeChange(before != nil, after != nil, paths)
		case before != nil && after != nil && !c.HasAccount() && !object.Followed && len(was[i].DeployedBy) != len(now[i].DeployedBy):
			return object, "it now comes by way of " + strings.Join(now[i].DeployedBy, ", ")
		}
	}
	return manifests.Object{}, ""
}
