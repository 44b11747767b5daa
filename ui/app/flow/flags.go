package flow

import (
	"errors"
	"strconv"
)

// Whole is a flag's whole number, read in base ten. The library's own would take 010 for 8.
type Whole int

// Set reads the number as it was typed.
func (w *Whole) Set(text string) error {
	number, err := strconv.Atoi(text)
	if err != nil {
		return errors.New("it is not a whole number")
	}
	*w = Whole(number)
	return nil
}

func (w *Whole) String() string { return strconv.Itoa(int(*w)) }

// Type names the value in the help.
func (*Whole) Type() string { return "int" }
