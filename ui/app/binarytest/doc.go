// Package binarytest holds the tests that need the built program as a process of its own:
// kills, signals, a real terminal, and a disk that refuses.
package binarytest
