// Command saboteur runs an MCP server, and damages its output at one byte.
//
//	saboteur cut|delay|drop|garble OFFSET BYTE COMMAND...
package main

import (
	"io"
	"log"
	"os"
	"os/exec"
	"strconv"
	"time"
)

func main() {
	offset, _ := strconv.ParseInt(os.Args[2], 10, 64)
	garbage, _ := strconv.Atoi(os.Args[3])
	server := exec.Command(os.Args[4], os.Args[5:]...)
	server.Stdin, server.Stderr = os.Stdin, os.Stderr
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		log.Fatal(err)
	}
	// A failed copy means that one side has left, which ends the relay.
	_, _ = io.CopyN(os.Stdout, output, offset)
	switch os.Args[1] {
	case "cut":
		return
	case "delay":
		time.Sleep(50 * time.Millisecond)
	case "garble":
		_, _ = os.Stdout.Write([]byte{byte(garbage)})
		fallthrough
	case "drop":
		_, _ = io.CopyN(io.Discard, output, 1)
	}
	_, _ = io.Copy(os.Stdout, output)
}
