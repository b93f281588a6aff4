package mcpproc

import "syscall"

// dieWithParent has Linux end the server if we are killed, and so cannot do it ourselves.
// Linux goes by the starting thread, which Go ends only if a goroutine locks it and then exits.
func dieWithParent(attr *syscall.SysProcAttr) { attr.Pdeathsig = syscall.SIGKILL }
