package remote

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

func List(ctx context.Context, api *netbird.Client, collections ...account.Collection) (contents account.Contents, _ error) {
	server := account.REST(api)
	for _, collection := range collections {
		if err := server.List(ctx, collection, &contents); isFailure(collection, err) {
			return contents, fmt.Errorf("reading NetBird's %s: %w", collection, err)
		}
	}
	return contents, nil
}

func Read(ctx context.Context, api *netbird.Client, options account.Options, collections ...account.Collection) (*account.Account, error) {
	view := account.New(account.REST(api), options)
	for _, collection := range collections {
		if err := view.Open(nil).Refresh(ctx, collection, time.Time{}); isFailure(collection, err) {
			return nil, err
		}
	}
	return view, nil
}

// isFailure is false for a server without a reverse proxy, which has none of its objects.
func isFailure(collection account.Collection, err error) bool {
	return err != nil && (!slices.Contains([]account.Collection{account.ProxyServices, account.ProxyDomains, account.ProxyTokens}, collection) || !netbird.IsUnknownRoute(err))
}
