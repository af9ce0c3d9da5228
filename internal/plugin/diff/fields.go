package diff

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
	"github.com/netbird-operator/netbird-operator/internal/plugin/manifests"
)

// fields has the values of an object by their paths, such as spec.ports[0].port. Lists of them say what changed without quoting a secret.
type fields map[string]string

// flattener turns any JSON into fields.
type flattener struct {
	// skips leaves out a key with all below it.
	skips func(key string, value any) bool
	// unordered sorts lists, whose order then does not count.
	unordered bool
	// budget bounds the documents that stand in strings, as Helm values do.
	budget manifests.Budget
}

func (f *flattener) flatten(path string, encoded []byte, into fields) {
	var value any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	// It has been decoded before.
	_ = decoder.Decode(&value)
	f.add(path, value, into)
}

func (f *flattener) add(path string, value any, into fields) {
	switch value := value.(type) {
	case map[string]any:
		if len(value) == 0 && f.unordered {
			into[path] = "{}"
		}
		for key, inner := range value {
			if f.skips == nil || !f.skips(key, inner) {
				f.add(strings.TrimPrefix(path+"."+key, "."), inner, into)
			}
		}
	case []any:
		f.addItems(path, value, into)
	case string:
		f.addText(path, value, into)
	case nil:
	default:
		into[path] = fmt.Sprint(value)
	}
}

// addItems does not number those of which nothing is left.
func (f *flattener) addItems(path string, list []any, into fields) {
	var items []fields
	for _, value := range list {
		item := fields{}
		parameter, _ := value.(map[string]any)
		// Argo CD gives a chart's values as a list of names such as image.tag.
		if name, named := parameter["name"].(string); named && f.skips != nil && parameter["value"] != nil && f.skips(name[strings.LastIndex(name, ".")+1:], value) {
			continue
		}
		if f.add("item", value, item); len(item) > 0 {
			items = append(items, item)
		}
	}
	if f.unordered {
		slices.SortFunc(items, func(a, b fields) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	for i, item := range items {
		for inner, text := range item {
			into[fmt.Sprintf("%s[%d]%s", path, i, strings.TrimPrefix(inner, "item"))] = text
		}
	}
}

// generatedSuffix is the digest that kustomize gives a generated name. It has no vowels.
var generatedSuffix = regexp.MustCompile(`-[bcdfghkmt2456789]{10}$`)

func (f *flattener) addText(path, text string, into fields) {
	if strings.Contains(text, "\n") && f.skips != nil {
		if set, err := f.budget.Decode(manifests.File{Content: []byte(text)}); err == nil && len(set.Unread) == 0 {
			for i, object := range set.Objects {
				f.flatten(strings.TrimSuffix(fmt.Sprintf("%s[%d]", path, i), "[0]"), object.JSON, into)
			}
			return
		}
	}
	into[path] = generatedSuffix.ReplaceAllString(text, "")
}

// changedPaths returns those that have another value, or are on one side only.
func changedPaths(before, after fields) (paths []string) {
	both := maps.Clone(before)
	if both == nil {
		both = fields{}
	}
	maps.Copy(both, after)
	for _, path := range slices.Sorted(maps.Keys(both)) {
		was, had := before[path]
		if now, has := after[path]; had != has || was != now {
			paths = append(paths, path)
		}
	}
	return paths
}

// describeChange takes whether each side has the object.
func describeChange(had, has bool, paths []string) string {
	switch {
	case !had:
		return "it is new"
	case !has:
		return "it is gone"
	default:
		return problem.Summarize(paths, ", ") + " changed"
	}
}
