package mcpproc

import "syscall"

// dieWithParent has Linux end the server if we are killed, and so cannot do it ourselves.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
