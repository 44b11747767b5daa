package campaigns

// A letter has one meaning on all screens of the workflow. The shared screens have e j k l n o q s u v w z D N R,
// and the offer to publish has x O P. Rulings take capitals, and answers without a letter of their own take digits.
const (
	// The campaign list.
	completeKey = "c"
	addKey      = "a"
	takeInKey   = "t"
	auditorsKey = "A"
	payKey      = "$"

	// Duplicates.
	mergeKey    = "m"
	relatedKey  = "r"
	distinctKey = "d"
	familyKey   = "g"
	codeKey     = "b"
	pocKey      = "p"
	findKey     = "f"
	groupsKey   = "G"
	correctKey  = "C"

	// Issues.
	severityKey = "S"
	validityKey = "V"
	statusKey   = "F"
	inspectKey  = "i"
	primaryKey  = "L"
	qualityKey  = "Q"
	pinKey      = "#"
)
