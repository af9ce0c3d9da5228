package apiproxy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/netbird-operator/netbird-operator/internal/agent/identity"
)

const (
	impersonatePrefix    = "Impersonate-"
	serviceAccountPrefix = "system:serviceaccount:"
	// Each name costs a request to the API server.
	maxImpersonated = 64
	maxReviewReply  = 1 << 20
)

var errImpersonation = errors.New("the request is not carried out as another")

// impersonation is whom a request is made as.
type impersonation struct {
	identity.Identity
	uid string
	// extra has the header's name in full, whose key is still escaped.
	extra http.Header
}

func (i impersonation) header() http.Header {
	header := http.Header{authenticationv1.ImpersonateUserHeader: {i.User}, authenticationv1.ImpersonateGroupHeader: i.Groups}
	if i.uid != "" {
		header.Set(authenticationv1.ImpersonateUIDHeader, i.uid)
	}
	maps.Copy(header, i.extra)
	return header
}

// parseImpersonation reads what kubectl --as sends. It returns the rights that the API server would ask of the caller, and none if nothing is asked.
func parseImpersonation(header http.Header) (asked impersonation, rights []authorizationv1.ResourceAttributes, err error) {
	asked.extra = http.Header{}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		values := header[name]
		right := authorizationv1.ResourceAttributes{Verb: "impersonate"}
		key, isExtra := strings.CutPrefix(name, authenticationv1.ImpersonateUserExtraHeaderPrefix)
		switch {
		case !strings.HasPrefix(name, impersonatePrefix):
			continue
		case slices.Contains(values, ""):
			return asked, nil, fmt.Errorf("%w: %s is empty", errImpersonation, name)
		case name == authenticationv1.ImpersonateUserHeader && len(values) == 1:
			asked.User, right.Resource = values[0], "users"
		case name == authenticationv1.ImpersonateGroupHeader:
			asked.Groups, right.Resource = values, "groups"
		case name == authenticationv1.ImpersonateUIDHeader && len(values) == 1:
			asked.uid, right.Group, right.Resource = values[0], authenticationv1.GroupName, "uids"
		case isExtra:
			asked.extra[name], right.Group, right.Resource = values, authenticationv1.GroupName, "userextras"
			if right.Subresource, err = url.PathUnescape(strings.ToLower(key)); err != nil {
				return asked, nil, fmt.Errorf("%w: %s is not escaped rightly", errImpersonation, name)
			}
		default:
			return asked, nil, fmt.Errorf("%w: %s is unknown or given twice", errImpersonation, name)
		}
		for _, right.Name = range values {
			rights = append(rights, asServiceAccount(right))
		}
	}
	switch {
	case len(rights) > 0 && asked.User == "":
		return asked, nil, fmt.Errorf("%w: it names no user, so add --as", errImpersonation)
	case len(rights) > maxImpersonated:
		return asked, nil, fmt.Errorf("%w: it has more than %d names", errImpersonation, maxImpersonated)
	}
	return asked, rights, nil
}

// asServiceAccount tells a ServiceAccount from a user as the API server does.
func asServiceAccount(right authorizationv1.ResourceAttributes) authorizationv1.ResourceAttributes {
	rest, hasPrefix := strings.CutPrefix(right.Name, serviceAccountPrefix)
	namespace, name, _ := strings.Cut(rest, ":")
	if right.Resource == "users" && hasPrefix && len(validation.IsDNS1123Label(namespace))+len(validation.IsDNS1123Subdomain(name)) == 0 {
		right.Resource, right.Namespace, right.Name = "serviceaccounts", namespace, name
	}
	return right
}

// impersonationFor returns the caller, or whom the caller asks to be if the API server allows that. It would itself check only the proxy's right.
func (u *Upstream) impersonationFor(ctx context.Context, caller identity.Identity, token string, header http.Header) (impersonation, error) {
	asked, rights, err := parseImpersonation(header)
	if err != nil || len(rights) == 0 {
		return impersonation{Identity: caller}, err
	}
	for _, right := range rights {
		allowed, err := u.allows(ctx, caller, token, right)
		if err != nil {
			return impersonation{}, fmt.Errorf("asking whether the caller may impersonate: %w", err)
		}
		if !allowed {
			return impersonation{}, fmt.Errorf("%w: user %q cannot impersonate %s %q", errImpersonation, caller.User, right.Resource, right.Name)
		}
	}
	return asked, nil
}

// allows asks as the caller, so the proxy needs no right of its own for it.
func (u *Upstream) allows(ctx context.Context, caller identity.Identity, token string, right authorizationv1.ResourceAttributes) (bool, error) {
	review := authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &right}}
	body, err := json.Marshal(review)
	if err != nil {
		return false, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, u.url.JoinPath("apis/authorization.k8s.io/v1/selfsubjectaccessreviews").String(), bytes.NewReader(body))
	if err != nil {
		return false, err
	}
	request.Header = upstreamHeader(http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json"}}, impersonation{Identity: caller}, token)
	reply, err := u.RoundTrip(request)
	if err != nil {
		return false, err
	}
	defer reply.Body.Close()
	switch reply.StatusCode {
	case http.StatusCreated:
		err = json.NewDecoder(io.LimitReader(reply.Body, maxReviewReply)).Decode(&review)
		return review.Status.Allowed, err
	case http.StatusForbidden:
		return false, nil
	default:
		return false, fmt.Errorf("the API server answered %d", reply.StatusCode)
	}
}
