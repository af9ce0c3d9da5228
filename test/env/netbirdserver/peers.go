package netbirdserver

import (
	"context"
	"net/http"
)

// Enrollment is what a NetBird client sends to join.
type Enrollment struct {
	SetupKey string `json:"setup_key"`
	Hostname string `json:"hostname"`
	// WireGuardKey, if it is an enrolled peer's, logs that peer in again.
	WireGuardKey   string   `json:"wg_key,omitempty"`
	ExtraDNSLabels []string `json:"extra_dns_labels,omitempty"`
}

// EnrolledPeer is what a NetBird client learns when it joins.
type EnrolledPeer struct {
	ID           string `json:"id"`
	Name         string `json:"name"`
	IP           string `json:"ip"`
	DNSLabel     string `json:"dns_label"`
	WireGuardKey string `json:"wg_key"`
}

// Enroll adds a disconnected peer. A key that is not valid gives an Error with status 404.
func (d *Dashboard) Enroll(ctx context.Context, setupKey, hostname string) (EnrolledPeer, error) {
	return d.EnrollWith(ctx, Enrollment{SetupKey: setupKey, Hostname: hostname})
}

// EnrollWith is Enroll with the optional fields.
func (d *Dashboard) EnrollWith(ctx context.Context, enrollment Enrollment) (peer EnrolledPeer, err error) {
	err = d.send(ctx, "", http.MethodPost, "/_test/enroll", enrollment, &peer)
	return peer, err
}

// SetConnected marks a peer as online or offline.
func (d *Dashboard) SetConnected(ctx context.Context, id string, connected bool) error {
	request := struct {
		ID        string `json:"id"`
		Connected bool   `json:"connected"`
	}{id, connected}
	return d.send(ctx, "", http.MethodPost, "/_test/connected", request, nil)
}

// DeletePeer removes a peer.
func (d *Dashboard) DeletePeer(ctx context.Context, id string) error {
	return d.Peers().Delete(ctx, id)
}
