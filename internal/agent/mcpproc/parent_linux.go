package mcpproc

import "syscall"

// dieWithParent covers the one exit that we cannot handle: our own SIGKILL.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
