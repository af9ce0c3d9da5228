package expose

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/api/v1alpha1"
	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/plan"
	"github.com/netbird-operator/netbird-operator/internal/plan/problem"
)

func exposureFrom(annotations map[string]string) Request {
	return Parse(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Annotations: annotations}}, &plan.Settings{}, &v1alpha1.NetworkResource{})
}

func exposureOf(router, groups, aliases string) Request {
	return exposureFrom(map[string]string{
		v1alpha1.NetworkRouterAnnotation: router, v1alpha1.AccessFromAnnotation: groups, v1alpha1.DNSAliasesAnnotation: aliases,
	})
}

func TestParseExposure(t *testing.T) {
	prod := v1alpha1.RouterReference{Namespace: "vpn", Name: "prod"}
	for _, c := range []struct {
		router, groups, aliases string
		want                    Request
		mistakeIn               string
	}{
		{router: " vpn / prod ", want: Request{Router: prod}},
		{router: "prod", want: Request{Router: v1alpha1.RouterReference{Name: "prod"}}},
		{router: "vpn/prod", groups: "ops, Site Admins,,ops\r\ndevs", want: Request{Router: prod, Groups: []string{"Site Admins", "devs", "ops"}}},
		{router: "vpn/prod", aliases: "Wiki., wiki", want: Request{Router: prod, Aliases: []string{"wiki"}}},
		{router: "vpn/prod", aliases: "a..b, wiki", want: Request{Router: prod, Aliases: []string{"wiki"}}, mistakeIn: "a..b"},
		{router: "", groups: "ops", want: Request{Groups: []string{"ops"}}, mistakeIn: v1alpha1.NetworkRouterAnnotation},
		{router: "a/b/c", mistakeIn: "a/b/c"},
		{router: "/prod", mistakeIn: "/prod"},
		{router: "vpn/", mistakeIn: "vpn/"},
		{router: "vpn/Prod", mistakeIn: "vpn/Prod"},
	} {
		got := exposureOf(c.router, c.groups, c.aliases)
		mistakes := problem.Messages(got.Mistakes)
		if (mistakes == "") != (c.mistakeIn == "") || !strings.Contains(mistakes, c.mistakeIn) {
			t.Errorf("%q, %q, %q: mistakes %q, want one about %q", c.router, c.groups, c.aliases, mistakes, c.mistakeIn)
		}
		if got.Mistakes, c.want.Wanted = nil, true; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%q, %q, %q: got %+v, want %+v", c.router, c.groups, c.aliases, got, c.want)
		}
	}
}

func TestParseExposureWithoutARouter(t *testing.T) {
	if got := exposureFrom(nil); got.Wanted || got.Mistakes != nil {
		t.Errorf("no annotations: got %+v", got)
	}
	if got := exposureFrom(map[string]string{v1alpha1.AccessFromAnnotation: "devs"}); got.Wanted || len(got.Mistakes) != 1 {
		t.Errorf("access alone: got %+v, want one mistake", got)
	}
}

// FuzzParseExposure checks that the result fits the schema, since a refused child would keep its old
// access, and that it grants nothing that was not written.
func FuzzParseExposure(f *testing.F) {
	var many strings.Builder
	for i := range MaxAnnotationEntries + 1 {
		fmt.Fprintf(&many, "n%d,", i)
	}
	f.Add("vpn/prod", "devs,ops", "wiki,*.apps.example.internal")
	f.Add("prod", many.String(), many.String())
	f.Add("a/b/c", ", ,\n", "*,..,Bücher.example.")
	f.Add(" /\t", "\xff", strings.Repeat("a.", 200))
	f.Fuzz(func(t *testing.T, router, groups, aliases string) {
		got := exposureOf(router, groups, aliases)
		if got.Router.Name == "" && len(got.Mistakes) == 0 {
			t.Error("there is no router, and no word of why")
		}
		if len(got.Router.Name) > validation.DNS1123SubdomainMaxLength || len(got.Router.Namespace) > validation.DNS1123LabelMaxLength {
			t.Errorf("the schema refuses router %+v", got.Router)
		}
		if len(got.Groups) > MaxAnnotationEntries || len(got.Aliases) > MaxAnnotationEntries {
			t.Errorf("the schema refuses %d groups and %d aliases", len(got.Groups), len(got.Aliases))
		}
		for _, group := range got.Groups {
			if group == "" || strings.Contains(group, ",") || !strings.Contains(groups, group) {
				t.Errorf("group %q was not asked for", group)
			}
		}
		again := exposureOf("prod", strings.Join(got.Groups, ","), strings.Join(got.Aliases, ","))
		if again.Mistakes != nil || !slices.Equal(again.Groups, got.Groups) || !netbird.IDs(again.Aliases).Equal(got.Aliases) {
			t.Errorf("%+v reads back as %+v", got, again)
		}
	})
}
