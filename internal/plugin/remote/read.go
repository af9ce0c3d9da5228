package remote

import (
	"context"
	"time"

	"github.com/netbird-operator/netbird-operator/internal/netbird"
	"github.com/netbird-operator/netbird-operator/internal/netbird/account"
)

// Read lists the collections once. A server without a reverse proxy has none of its objects.
func Read(ctx context.Context, api *netbird.Client, options account.Options, collections ...account.Collection) (*account.Account, error) {
	view := account.New(api, options)
	session := view.Open(nil, nil)
	for _, collection := range collections {
		ofProxy := collection == account.ProxyServices || collection == account.ProxyDomains
		if err := session.Refresh(ctx, collection, time.Time{}); err != nil && (!ofProxy || !netbird.IsUnknownRoute(err)) {
			return nil, err
		}
	}
	return view, nil
}
