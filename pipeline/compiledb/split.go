package compiledb

import (
	"errors"

	"github.com/mattn/go-shellwords"
)

// split cuts a command into words as a shell would, but expands and runs nothing.
func split(command string) ([]string, error) {
	parser := shellwords.Parser{}
	words, err := parser.Parse(command)
	if err != nil {
		return nil, errors.New("has unbalanced quotes or brackets")
	}
	if parser.Position >= 0 {
		return nil, errors.New("needs a shell: it has an unquoted ; & | < or >")
	}
	return words, nil
}
