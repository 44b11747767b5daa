package configs

import (
	"fmt"
	"regexp"
)

// PoCs holds the settings of the PoC runner.
type PoCs struct {
	TimeoutSeconds      int      `yaml:"poc_timeout_seconds"`
	BuildTimeoutSeconds int      `yaml:"poc_build_timeout_seconds"`
	MemoryMiB           int      `yaml:"poc_memory_mib"`
	Tries               int      `yaml:"poc_tries"`
	Libraries           []string `yaml:"poc_libraries"`
	NoStubWords         []string `yaml:"poc_no_stub_words"`
}

var libraryName = regexp.MustCompile(`^\w[\w.+-]*$`)

func (p PoCs) faults() []string {
	var faults []string
	for _, key := range []struct {
		name               string
		value, least, most int
	}{
		{"poc_timeout_seconds", p.TimeoutSeconds, 1, 86400},
		{"poc_build_timeout_seconds", p.BuildTimeoutSeconds, 1, 86400},
		{"poc_memory_mib", p.MemoryMiB, 64, 1 << 20},
		{"poc_tries", p.Tries, 1, 2000},
	} {
		if key.value < key.least || key.value > key.most {
			faults = append(faults, fmt.Sprintf("%s is %d, and must be from %d to %d", key.name, key.value, key.least, key.most))
		}
	}
	for _, name := range p.Libraries {
		if !libraryName.MatchString(name) {
			faults = append(faults, fmt.Sprintf("poc_libraries has %q, which is no name such as crypto for libcrypto.so", name))
		}
	}
	return faults
}
