package table

import "net/netip"

// The agent serves its report, its metrics and its probe on one port.
const (
	Port       = 9478
	ReportPath = "/report"
	ReachPath  = "/reachz"
)

// MaxReported bounds each list of a report.
const MaxReported = 256

// Report is what an agent tells the operator. Any pod can ask for it, so it names nobody.
type Report struct {
	// Table is the digest of the one in force, or empty.
	Table string `json:"table,omitempty"`
	// Unanswered are the ids of the resources whose connections get no answer.
	Unanswered []string `json:"unanswered,omitempty"`
	// Relayed are the addresses of the peers that are connected through a relay.
	Relayed []netip.Addr `json:"relayed,omitempty"`
	// Proxies are the addresses of the peers that are named like a reverse proxy.
	Proxies []netip.Addr `json:"proxies,omitempty"`
}
