//go:build unix && !linux

package mcpproc

import "syscall"

// dieWithParent has no counterpart here: if we are killed, the server sees its stdin close.
func dieWithParent(*syscall.SysProcAttr) {}
