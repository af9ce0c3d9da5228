package manifests

import (
	"cmp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Line returns the line of a field, such as spec.rules[0].from or metadata.annotations[a.io/b], or else that of its nearest parent.
func (o Object) Line(path string) int {
	if o.document == nil {
		return 1
	}
	node, line := o.node()
	for _, step := range splitPath(path) {
		next, at := child(node, step)
		if next == nil {
			break
		}
		node, line = next, at
	}
	return o.document.linesBefore + line
}

// LineOfValue returns the line of the longest value in the spec or the annotations for which quoted holds, or 0.
func (o Object) LineOfValue(quoted func(value string) bool) int {
	if o.document == nil {
		return 0
	}
	var best yaml.Node
	var visit func(*yaml.Node)
	visit = func(node *yaml.Node) {
		if node == nil {
			return
		}
		if node.Kind == yaml.ScalarNode && len(node.Value) > len(best.Value) && quoted(node.Value) {
			best = *node
		}
		for i, inner := range node.Content {
			if node.Kind != yaml.MappingNode || i%2 == 1 {
				visit(inner)
			}
		}
	}
	root, _ := o.node()
	spec, _ := child(root, "spec")
	metadata, _ := child(root, "metadata")
	annotations, _ := child(metadata, "annotations")
	visit(annotations)
	if visit(spec); best.Line == 0 {
		return 0
	}
	return o.document.linesBefore + best.Line
}

// parse leaves aliases as they are. It returns nil for what is no YAML.
func parse(text string) *yaml.Node {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

func (o Object) node() (node *yaml.Node, line int) {
	if o.document.root == nil {
		o.document.root = cmp.Or(parse(o.document.text), &yaml.Node{Line: 1})
	}
	node = o.document.root
	for _, step := range o.path {
		if inner, _ := child(node, step); inner != nil {
			node = inner
		}
	}
	return node, node.Line
}

// child also returns the line of its key.
func child(node *yaml.Node, step string) (*yaml.Node, int) {
	if node == nil {
		return nil, 0
	}
	if i, err := strconv.Atoi(step); node.Kind == yaml.SequenceNode && err == nil && i >= 0 && i < len(node.Content) {
		return node.Content[i], node.Content[i].Line
	}
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == step {
			return node.Content[i+1], node.Content[i].Line
		}
	}
	return nil, 0
}

func splitPath(path string) (steps []string) {
	for path != "" {
		var fields, key string
		fields, path, _ = strings.Cut(path, "[")
		steps = append(steps, strings.FieldsFunc(fields, func(r rune) bool { return r == '.' })...)
		if key, path, _ = strings.Cut(path, "]"); key != "" {
			steps = append(steps, key)
		}
	}
	return steps
}
