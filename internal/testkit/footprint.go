package testkit

import (
	"os"
	"runtime"
)

// Footprint is what this process holds.
type Footprint struct{ Goroutines, Descriptors, HeapKiB int }

// Measure collects the garbage first.
func Measure() Footprint {
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	descriptors, _ := os.ReadDir("/dev/fd")
	return Footprint{runtime.NumGoroutine(), len(descriptors), int(memory.HeapAlloc >> 10)}
}
