package upgrade

import (
	"fmt"
	"go/types"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/tools/go/packages"
)

const module = "github.com/netbird-operator/netbird-operator/"

// goAPINames lists constants with their values, and so the condition types, the reasons and the annotations that users set.
func goAPINames(t *testing.T) (names []string) {
	g := NewWithT(t)
	loaded, err := packages.Load(&packages.Config{Context: t.Context(), Mode: packages.NeedName | packages.NeedTypes}, module+"api/...", module+"pkg/...")
	g.Expect(err).NotTo(HaveOccurred())
	for _, pkg := range loaded {
		g.Expect(pkg.Errors).To(BeEmpty())
		if strings.Contains(pkg.PkgPath+"/", "/internal/") {
			continue
		}
		scope := pkg.Types.Scope()
		for _, name := range scope.Names() {
			if object := scope.Lookup(name); object.Exported() {
				for _, line := range declarationNames(object) {
					names = append(names, shortPath(pkg.Types)+" "+line)
				}
			}
		}
	}
	return names
}

func declarationNames(object types.Object) []string {
	in := printer{object.Pkg()}
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("const %s %s = %s", object.Name(), in.typeOf(object.Type()), object.Val().ExactString())}
	case *types.Func:
		return []string{"func " + in.signature(object)}
	case *types.TypeName:
		return append(in.underlying(object), in.methods(object)...)
	default:
		return []string{"var " + object.Name() + " " + in.typeOf(object.Type())}
	}
}

func shortPath(pkg *types.Package) string { return strings.TrimPrefix(pkg.Path(), module) }

// printer writes types as seen from one package.
type printer struct{ pkg *types.Package }

func (p printer) typeOf(t types.Type) string {
	return types.TypeString(t, func(other *types.Package) string {
		if other == p.pkg {
			return ""
		}
		return shortPath(other)
	})
}

// signature leaves out the parameters' names, on which no caller depends.
func (p printer) signature(function *types.Func) string {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for variable := range tuple.Variables() {
			variables = append(variables, types.NewParam(0, nil, "", variable.Type()))
		}
		return types.NewTuple(variables...)
	}
	s := function.Signature()
	bare := types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	return function.Name() + strings.TrimPrefix(p.typeOf(bare), "func")
}

// underlying gives each field a line, so that a struct may gain more.
func (p printer) underlying(declared *types.TypeName) []string {
	prefix := "type " + declared.Name() + " "
	switch underlying := declared.Type().Underlying().(type) {
	case *types.Struct:
		names := []string{prefix + "struct"}
		for field := range underlying.Fields() {
			if field.Exported() {
				names = append(names, prefix+"field "+field.Name()+" "+p.typeOf(field.Type()))
			}
		}
		return names
	case *types.Interface:
		return []string{prefix + "interface"}
	default:
		return []string{prefix + p.typeOf(underlying)}
	}
}

// methods leaves out those that come from other modules' embedded types.
func (p printer) methods(declared *types.TypeName) (names []string) {
	receiver := declared.Type()
	if !types.IsInterface(receiver) {
		receiver = types.NewPointer(receiver)
	}
	for selection := range types.NewMethodSet(receiver).Methods() {
		if method := selection.Obj().(*types.Func); method.Exported() && method.Pkg() != nil && strings.HasPrefix(method.Pkg().Path(), module) {
			names = append(names, "type "+declared.Name()+" method "+p.signature(method))
		}
	}
	return names
}
