// Package version names the build.
package version

import (
	"runtime/debug"
	"strings"
)

// release is set by the linker in release archives.
var release string

// String returns the release, or else the module version that the Go toolchain recorded.
func String() string {
	if release != "" {
		return release
	}
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" {
		return "devel"
	}
	return strings.Trim(info.Main.Version, "()") // The toolchain calls a local build "(devel)".
}
