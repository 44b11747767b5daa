package importer

// A letter has one meaning on all screens of the workflow. Digits choose a severity or a column. The shared screens
// have c e j k l n q s u v w z N R. The merge comes straight after, so nothing here answers with its y, m, r or d.
const (
	findingsKey = "f"
	headingsKey = "h"
	columnsKey  = "C"
	openKey     = "o"
	acceptKey   = "a"

	// A finding, or a word that several share.
	omitKey      = "x"
	keepKey      = "K"
	eachKey      = "E"
	validKey     = "V"
	disputedKey  = "X"
	duplicateKey = "D"

	// The list of headings.
	markKey = "M"
	joinKey = "J"

	noColumnKey = "0"
	// mergeKey starts the merge from the last screen.
	mergeKey = "m"
)
