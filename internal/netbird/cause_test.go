package netbird_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"syscall"
	"testing"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
)

func TestAnErrorKeepsItsCause(t *testing.T) {
	closed := httptest.NewServer(answering(200, "[]"))
	closed.Close()
	_, err := newClient(closed.URL, stubToken, netbird.Options{}).Networks(t.Context())
	if wantClass(t, err, netbird.Unavailable); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("%v lost the refused connection", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	_, err = stubClient(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}).Networks(ctx)
	if wantClass(t, err, netbird.Unavailable); !errors.Is(err, context.Canceled) {
		t.Errorf("%v lost the cancellation", err)
	}

	_, err = stubClient(t, answering(200, "<html>")).Networks(t.Context())
	wantClass(t, err, netbird.Unavailable)
	if _, kept := errors.AsType[*json.SyntaxError](err); !kept {
		t.Errorf("%v lost the decoder's error", err)
	}
}
