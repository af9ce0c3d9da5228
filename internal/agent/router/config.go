// Package router is the agent in a routing pod. It ends and refuses what its table shows to be over, and says who connected.
// Packets stay in the kernel, so traffic goes on without it.
package router

import (
	"io"
	"log/slog"
	"net/netip"
)

type Config struct {
	TableFile string
	// StateDir outlasts a restart of the agent, as NetBird's client does.
	StateDir string
	// StatusFile has the output of netbird status --json.
	StatusFile string
	// Device is NetBird's tunnel.
	Device string
	// Address is where the report, the metrics and the probe are served.
	Address string
	// NameServer is asked for ClusterName, and APIServer is connected to, to see whether the cluster can be reached. Either may be unset.
	NameServer, APIServer netip.AddrPort
	ClusterName           string

	Log *slog.Logger
	// Connections gets the connection log.
	Connections io.Writer
}
