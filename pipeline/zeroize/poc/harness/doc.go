// Package harness writes, builds and runs the PoC for one object of one C or C++ function.
//
// Take a finding that this wipe is gone at -O2:
//
//	int unlock(const char *password, size_t n) {
//		uint8_t key[32];
//		if (n < 8)
//			return -1;
//		derive(key, password, n);
//		memset(key, 0, sizeof key);
//		return 0;
//	}
//
// The PoC is a C file that includes the audited one and calls unlock. Its arguments come from the debug types
// (arguments.go, values.go): password gets seeded random text, and n becomes a slot, a number for which several values
// are tried. What the project does not define is linked in or stubbed (link.go, stubs.go). The PoC is then built three times.
//
//  1. The twin is built at -O0, with calls inserted that watch key (instrument.go). It runs each try under two seeds, and
//     prints what it observed. The 8-byte windows that differ between the seeds are the secret. Tries go on until one
//     reaches the fault: here one with n of 8 or more, which fills key and comes to the wipe (search.go, observe.go).
//  2. The forced build is like the real one, but wipes key before each return. What is left of the secret then are
//     other copies, such as one in derive's frame, which the finding is not about.
//  3. The real build is the audited code as it is, at -O2, with the recorded windows written into the PoC. It calls
//     unlock on a private stack and searches that: more copies than the forced build left means exit 0, and else exit 1.
//
// The C side is in runtime/. Each build and run is confined.
package harness
