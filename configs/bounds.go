package configs

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"
)

// The decoder takes some hundred bytes for a value, and compares each key of a map with every other.
const (
	maxYAMLSize   = 1 << 20
	maxYAMLValues = 100_000
	maxYAMLKeys   = 1_000
)

// ParseYAML returns the document of any YAML file that we read. Its errors are causes, to follow the file's name.
func ParseYAML(text string) (*yaml.Node, error) {
	if len(text) > maxYAMLSize {
		return nil, fmt.Errorf("is larger than the limit of %d MiB for YAML", maxYAMLSize>>20)
	}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	first := &yaml.Node{}
	for document := first; ; document = new(yaml.Node) {
		err := decoder.Decode(document)
		switch {
		case errors.Is(err, io.EOF):
			return first, nil
		case err != nil:
			return nil, fmt.Errorf("is not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		case document != first && document.Content[0].ShortTag() != "!!null":
			return nil, fmt.Errorf("line %d starts a second YAML document, which would not be read; take out the ---", document.Line)
		}
	}
}

// CheckYAML is to be called before decoding into a value. It refuses text for which that would take too long.
func CheckYAML(text string) error {
	document, err := ParseYAML(text)
	if err != nil {
		return err
	}
	for queue, i := []*yaml.Node{document}, 0; i < len(queue); i++ {
		node := queue[i]
		if node.Alias != nil {
			node = node.Alias
		}
		queue = append(queue, node.Content...)
		if len(queue) > maxYAMLValues {
			return fmt.Errorf("has more than the limit of %d values, with its aliases written out", maxYAMLValues)
		}
		if node.Kind == yaml.MappingNode {
			if err := checkKeys(node); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkKeys stops at the first repeated key, where the decoder would word a message for each pair.
func checkKeys(mapping *yaml.Node) error {
	if len(mapping.Content)/2 > maxYAMLKeys {
		return fmt.Errorf("line %d starts a map with more than the limit of %d keys", mapping.Line, maxYAMLKeys)
	}
	lines := map[string]int{}
	for i := 0; i < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		if first, seen := lines[key.Value]; seen {
			return fmt.Errorf("line %d: the key %q is already defined at line %d", key.Line, key.Value, first)
		}
		lines[key.Value] = key.Line
	}
	return nil
}
