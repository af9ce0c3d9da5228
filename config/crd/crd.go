// Package crd has the CRDs, for the plugin to check manifests as the API server would.
package crd

import "embed"

// Files holds bases/netbird.io_<plural>.yaml for each kind.
//
//go:embed bases/*.yaml
var Files embed.FS
