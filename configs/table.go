package configs

import (
	"strings"

	"gopkg.in/yaml.v3"
)

// MustTable decodes a YAML table that is embedded in the program. A *regexp.Regexp field is compiled from its text.
// It panics on a fault or an unknown key, which any test of the package then shows.
func MustTable[T any](text string) T {
	var table T
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&table); err != nil {
		panic("embedded table: " + err.Error())
	}
	return table
}
