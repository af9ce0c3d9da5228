// Package version tells which build this is.
package version

import "runtime/debug"

// Version is set by the linker in release builds.
var Version string

// String returns the release's version, else the module's, else "dev".
func String() string {
	if Version != "" {
		return Version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
