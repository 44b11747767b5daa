package workdir

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"auditdesk/model/wording"
)

// maxEntries bounds the entries of one file, and the findings of all files together.
const maxEntries = 100_000

// many is a list, for which producers may write its one item.
type many[T any] []T

func (m *many[T]) UnmarshalJSON(data []byte) error {
	if data[0] == '[' || string(data) == "null" {
		return json.Unmarshal(data, (*[]T)(m))
	}
	*m = make(many[T], 1)
	return json.Unmarshal(data, &(*m)[0])
}

// number is a whole number, with or without quotes.
type number int64

func (n *number) UnmarshalJSON(data []byte) error {
	digits := strings.Trim(string(data), `" `)
	if digits == "null" || digits == "" {
		return nil
	}
	value, err := strconv.ParseFloat(digits, 64)
	if err != nil || value != float64(int64(value)) {
		return fmt.Errorf("has %.40s where a whole number belongs", data)
	}
	*n = number(value)
	return nil
}

// prose is any value, taken as text.
type prose string

func (p *prose) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || string(data) == "null" {
		return json.Unmarshal(data, (*string)(p))
	}
	*p = prose(wording.OneLine(string(data)))
	return nil
}

// word brings a keyword to the spelling of our constants: "Needs review" is needs_review.
func word[T ~string](s T) T {
	return T(strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(string(s), "-", " "))), "_"))
}

// decode reads one entry of a list, and words what is wrong with it.
func decode[T any](entry json.RawMessage, into *T) error {
	if entry[0] != '{' {
		return fmt.Errorf("is %.40s, not an object", wording.OneLine(string(entry)))
	}
	err := json.Unmarshal(entry, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("has an unexpected %s in %s", wrong.Value, cmp.Or(wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], "a field"))
	}
	return err
}

// entries returns a file's list: the file itself, or its field under one of these keys.
// A failed analyser's file gives an error, along with whatever it did find.
func entries(file json.RawMessage, keys ...string) ([]json.RawMessage, error) {
	var failure error
	var object map[string]json.RawMessage
	if json.Unmarshal(file, &object) == nil {
		var status, message prose
		// A missing field stays empty.
		_ = json.Unmarshal(object["status"], &status)
		_ = json.Unmarshal(object["message"], &message)
		status = word(status)
		if status == "error" || status == "failed" {
			failure = errors.New("the analyser failed: " + cmp.Or(string(message), "it gave no message"))
		}
		for _, key := range keys {
			if object[key] != nil {
				file = object[key]
				break
			}
		}
	}
	var list []json.RawMessage
	if json.Unmarshal(file, &list) != nil || list == nil {
		return nil, cmp.Or(failure, fmt.Errorf("holds no %s list", keys[0]))
	}
	if len(list) > maxEntries {
		return nil, fmt.Errorf("has more than the limit of %d entries", maxEntries)
	}
	return list, failure
}
