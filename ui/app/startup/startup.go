// Package startup puts off garbage collection while the program starts. Import it for that effect.
//
// The packages compile their patterns and build their tables first. Collecting meanwhile frees little, and takes
// a quarter of the time that a short command needs. This package is initialised before them only as long as it
// imports nothing but runtime, which rules out debug.SetGCPercent.
package startup

import "runtime"

// headroom is about what starting allocates.
const headroom = 24 << 20

func init() {
	// The next collection is due when the heap has doubled. Memory that is never written costs nothing.
	ballast := make([]byte, headroom)
	runtime.GC()
	runtime.KeepAlive(ballast)
}
