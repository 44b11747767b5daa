package configs

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

// CheckNumbers refuses a number that was not decoded as it was typed: YAML takes 070 for octal, and the decoder
// cuts 2.7 down to fit a whole number. Its error is a cause, to follow the file's name.
func CheckNumbers[T any](text string, decoded T) error {
	typed, err := ParseYAML(text)
	if err != nil || len(typed.Content) == 0 {
		return err
	}
	var read yaml.Node
	if err := read.Encode(decoded); err != nil {
		return err
	}
	return compareNumbers(typed.Content[0], &read)
}

func compareNumbers(typed, read *yaml.Node) error {
	if typed.Alias != nil {
		typed = typed.Alias
	}
	switch {
	case typed.Kind != read.Kind:
		return nil
	case typed.Kind == yaml.MappingNode:
		return compareFields(typed, read)
	case typed.Kind == yaml.ScalarNode:
		return compareNumber(typed, read)
	}
	for i := range min(len(typed.Content), len(read.Content)) {
		if err := compareNumbers(typed.Content[i], read.Content[i]); err != nil {
			return err
		}
	}
	return nil
}

func compareFields(typed, read *yaml.Node) error {
	// Decoded into a map, the keys that << brings in are written out.
	var typedFields, readFields map[string]yaml.Node
	if err := typed.Decode(&typedFields); err != nil {
		return err
	}
	if err := read.Decode(&readFields); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(typedFields)) {
		if err := compareNumbers(new(typedFields[key]), new(readFields[key])); err != nil {
			return err
		}
	}
	return nil
}

func compareNumber(typed, read *yaml.Node) error {
	meant, isDecimal := decimal(typed)
	got, isNumber := decimal(read)
	switch {
	case !isDecimal || !isNumber || meant == got:
		return nil
	case meant != math.Trunc(meant):
		return fmt.Errorf("line %d: %s needs to be a whole number", typed.Line, typed.Value)
	case strings.HasPrefix(strings.TrimLeft(typed.Value, "+-"), "0"):
		return fmt.Errorf("line %d: YAML reads %s as the octal number %s; leave out the leading zero", typed.Line, typed.Value, read.Value)
	}
	return fmt.Errorf("line %d: %s is out of range", typed.Line, typed.Value)
}

// decimal reads a number as a person would. It is false for text, and for a number such as 0x10 that names its base.
func decimal(node *yaml.Node) (float64, bool) {
	if tag := node.ShortTag(); tag != "!!int" && tag != "!!float" {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.ReplaceAll(node.Value, "_", ""), 64)
	return number, err == nil
}
