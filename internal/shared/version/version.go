// Package version names the build.
package version

import "runtime/debug"

// release is set by the linker in release archives.
var release string

// String is the release, else the module version that the Go toolchain recorded.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
