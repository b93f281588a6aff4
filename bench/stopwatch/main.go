//go:build linux

// Command stopwatch runs a program, and writes to descriptor 3 when it started
// and ended, its CPU time (all in nanoseconds) and its peak memory in KiB.
//
// It is a program of its own because Linux starts a child's ru_maxrss at the
// peak of the process that forked it, which must therefore be small.
package main

import (
	"fmt"
	"log"
	"os"
	"syscall"
	"time"
)

const reportDescriptor = 3

func main() {
	syscall.CloseOnExec(reportDescriptor)
	start := time.Now()
	pid, err := syscall.ForkExec(os.Args[1], os.Args[1:], &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}})
	if err != nil {
		log.Fatalf("%s: %v", os.Args[1], err)
	}
	var status syscall.WaitStatus
	var usage syscall.Rusage
	if _, err := syscall.Wait4(pid, &status, 0, &usage); err != nil {
		log.Fatal(err)
	}
	end := time.Now()
	fmt.Fprintln(os.NewFile(reportDescriptor, "report"), start.UnixNano(), end.UnixNano(), usage.Utime.Nano()+usage.Stime.Nano(), usage.Maxrss)
	os.Exit(status.ExitStatus())
}
