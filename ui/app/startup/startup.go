// Package startup puts off the next garbage collection. Import it for that effect.
//
// The packages compile their patterns and build their tables as the program starts. Collecting meanwhile frees
// little, and takes a sixth of the time that a short command needs.
package startup

import (
	"runtime"
	"runtime/debug"
)

// firstGrowth lets the heap reach 32 MB, in place of 4.
const firstGrowth = 800

func init() {
	usual := debug.SetGCPercent(firstGrowth)
	// The next collection finds this object unused, and so restores the usual pace.
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
