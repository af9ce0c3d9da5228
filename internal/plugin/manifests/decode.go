// Package manifests reads and writes Kubernetes objects in files.
package manifests

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/netbird-operator/netbird-operator/internal/digest"
	"github.com/netbird-operator/netbird-operator/internal/jsondepth"
)

type File struct {
	Name string
	// Path is that of its objects.
	Path    string
	Content []byte
}

// Set is what an input holds.
type Set struct {
	Objects []Object
	Unread  []Unread
	Notes   []string
}

func (s *Set) Add(more Set) {
	s.Objects, s.Unread, s.Notes = append(s.Objects, more.Objects...), append(s.Unread, more.Unread...), append(s.Notes, more.Notes...)
}

// Remarks is for a command that needs every object of NetBird's. What is broken and may have one is an error, and any other such part a note.
func (s Set) Remarks() (notes []string, broken error) {
	notes = slices.Clone(s.Notes)
	said := map[string]bool{}
	for _, unread := range s.Unread {
		switch {
		case said[unread.Error()]:
		case unread.Broken && (unread.Named || unread.Mentions):
			said[unread.Error()], broken = true, errors.Join(broken, unread)
		case unread.Mentions:
			said[unread.Error()], notes = true, append(notes, unread.Place+" has to do with netbird.io, and is left out: "+unread.Cause.Error())
		}
	}
	return notes, broken
}

// Unread is a part of the input whose objects are not known.
type Unread struct {
	File, Place, Path string
	Line              int
	Cause             error
	// Broken says that it is at fault. Any other only needs something that the plugin does not run.
	Broken bool
	// Unlisted says that it can be read, and that nothing in the input deploys it.
	Unlisted bool
	// Named says that the user gave the file by itself.
	Named bool
	// Mentions says that it has netbird.io in it, and Shapes that something which has depends on it.
	Mentions, Shapes bool
	// Makes are the names of the Services that it may make, or of its chart.
	Makes []string
	// Digest changes with its content.
	Digest string
}

func (u Unread) Error() string { return u.Place + ": " + u.Cause.Error() }

// Unread describes a whole file.
func (f File) Unread(cause error) Unread {
	return Unread{File: f.Name, Place: f.Name, Path: f.Path, Line: 1, Cause: cause, Mentions: Mentions(f.Content), Digest: digest.Of(f.Content)}
}

// Mentions finds netbird.io in any case, and in UTF-16 too.
func Mentions(content []byte) bool {
	return bytes.Contains(bytes.ToLower(bytes.ReplaceAll(content, []byte{0}, nil)), []byte("netbird.io"))
}

// Decode returns all that can be read of a file. Its error is a LimitError.
func (b *Budget) Decode(file File) (set Set, _ error) {
	if err := b.Spend(file.Name, len(file.Content), 0); err != nil {
		return set, err
	}
	var broken Unread
	addBroken := func(at Object, cause error) {
		if broken.File == "" {
			broken = file.Unread(nil)
		}
		broken.Place, broken.Line, broken.Cause, broken.Broken = at.Place, at.LineOf(cause), cause, true
		set.Unread = append(set.Unread, broken)
	}
	text, err := Text(file.Content)
	if err != nil {
		addBroken(Object{Place: file.Name}, err)
	}
	number := 0
	for document := range split(text) {
		number++
		whole := Object{File: file.Name, Path: file.Path, Place: fmt.Sprintf("%s: document %d", file.Name, number), document: document}
		objects, err := b.decodeDocument(whole)
		if _, isLimit := errors.AsType[LimitError](err); isLimit {
			return Set{}, err
		} else if err != nil {
			addBroken(whole, err)
		}
		set.Objects = append(set.Objects, objects...)
	}
	return set, nil
}

// Parse takes files that the user has named.
func Parse(files ...File) (all Set, _ error) {
	var budget Budget
	for _, file := range files {
		set, err := budget.Decode(file)
		if err != nil {
			return Set{}, err
		}
		all.Add(set.Named())
	}
	return all, nil
}

// Named marks what could not be read as part of a file that the user gave by itself.
func (s Set) Named() Set {
	s.Unread = slices.Clone(s.Unread)
	for i := range s.Unread {
		s.Unread[i].Named = true
	}
	return s
}

func (b *Budget) decodeDocument(whole Object) (objects []Object, err error) {
	if err := b.admit(whole.File, whole.document); err != nil {
		return nil, err
	}
	switch whole.JSON, whole.Repeated, err = whole.document.toJSON(); {
	case err != nil && strings.Contains(err.Error(), "exceeded max depth"), jsondepth.Exceeds(whole.JSON, maxDepth):
		return nil, tooDeep(whole.File)
	case err != nil:
		return nil, err
	case whole.Repeated != nil && strings.Contains(whole.Repeated.Error(), `"kind"`):
		// A --- is missing, and the object that was overwritten may be one of ours.
		return nil, whole.Repeated
	}
	var items []json.RawMessage
	if json.Unmarshal(whole.JSON, &items) != nil {
		return b.unpack(whole)
	}
	for i := 0; err == nil && i < len(items); i++ {
		var found []Object
		if err = b.Spend(whole.File, 0, 1); err == nil {
			found, err = b.unpack(whole.item(items[i], i))
		}
		objects = append(objects, found...)
	}
	return objects, err
}

func (o Object) item(encoded []byte, i int, within ...string) Object {
	o.JSON, o.Place, o.path = encoded, fmt.Sprintf("%s, item %d", o.Place, i+1), slices.Concat(o.path, within, []string{strconv.Itoa(i)})
	return o
}

// header is loose, since files that are no manifests may use these keys for anything.
type header struct {
	APIVersion json.RawMessage `json:"apiVersion"`
	Kind       json.RawMessage `json:"kind"`
	Metadata   json.RawMessage `json:"metadata"`
	Items      json.RawMessage `json:"items"`
}

// withHeader also says whether the object has items.
func (o Object) withHeader() (_ Object, hasItems bool, _ error) {
	var fields header
	if utiljson.Unmarshal(o.JSON, &fields) != nil {
		return o, false, errors.New("it is not a Kubernetes object")
	}
	var metadata struct {
		Name      string `json:"name"`
		Namespace string `json:"namespace"`
	}
	o.APIVersion, o.Kind = "", ""
	_, _, _ = json.Unmarshal(fields.APIVersion, &o.APIVersion), json.Unmarshal(fields.Kind, &o.Kind), utiljson.Unmarshal(fields.Metadata, &metadata)
	o.Namespace, o.Name = metadata.Namespace, metadata.Name
	return o, fields.Items != nil && o.Kind != "", nil
}

// unpack has kubectl's decoder say what is a list. That is any object with items, and they take the kind of a typed one.
func (b *Budget) unpack(o Object) ([]Object, error) {
	o, hasItems, err := o.withHeader()
	if err != nil {
		return nil, err
	} else if !hasItems {
		return []Object{o}, nil
	}
	list, err := runtime.Decode(unstructured.UnstructuredJSONScheme, o.JSON)
	if err != nil {
		return nil, errors.New("items: must be a list of objects")
	}
	return b.flatten(o, list.(runtime.Unstructured))
}

func (b *Budget) flatten(o Object, decoded runtime.Unstructured) (objects []Object, err error) {
	if !decoded.IsList() {
		if o.JSON, err = json.Marshal(decoded.UnstructuredContent()); err == nil {
			o, _, err = o.withHeader()
		}
		return []Object{o}, err
	}
	count := 0
	err = decoded.EachListItem(func(item runtime.Object) error {
		if err := b.Spend(o.File, 0, 1); err != nil {
			return err
		}
		found, err := b.flatten(o.item(nil, count, "items"), item.(runtime.Unstructured))
		objects, count = append(objects, found...), count+1
		return err
	})
	return objects, err
}
