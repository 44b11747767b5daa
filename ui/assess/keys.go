package assess

// A letter has one meaning on all screens of the workflow. The shared screens have c e j k l n o q s u v w z N R.
const (
	presentKey = "p"
	partialKey = "a"
	missingKey = "m"

	// textKey changes the text on show: a layer's, a row's or the summary.
	textKey = "t"

	addressedKey = "x"
	falseKey     = "f"
	bringBackKey = "b"
	gapKey       = "g"
	reopenKey    = "r"
	doneKey      = "d"
)
