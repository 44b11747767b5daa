package flow

import "testing"

func TestAFlagsNumberIsReadAsTyped(t *testing.T) {
	var number Whole
	if err := number.Set("070"); err != nil || number != 70 {
		t.Errorf("070 is %d, %v", number, err)
	}
	for _, text := range []string{"2.7", "0x10", "1_0", ""} {
		if number.Set(text) == nil {
			t.Errorf("%q was taken for %d", text, number)
		}
	}
}
