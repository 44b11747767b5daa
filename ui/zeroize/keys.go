package zeroize

// A letter has one meaning on all screens of the workflow. The shared screens have e j k l n o q s u v w z D N R.
const (
	makeDatabaseKey = "m"
	browseKey       = "b"

	// Verdicts.
	realKey          = "t"
	falsePositiveKey = "x"
	acceptedRiskKey  = "i"
	tickGroupKey     = "g"

	// A finding's kinds of evidence take capitals.
	irKey       = "I"
	originKey   = "O"
	pathKey     = "P"
	assemblyKey = "A"
	fixKey      = "F"

	// PoCs.
	runKey     = "y"
	declineKey = "d"
	acceptKey  = "a"
	rejectKey  = "r"
	pocKey     = "p"
	findingKey = "f"
	setupKey   = "c"
)
