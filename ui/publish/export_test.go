package publish

// EntryOn is Entry on a fake's clock.
var EntryOn = entry
