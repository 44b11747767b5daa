package model

// File is one output, held in memory until the user says write.
type File struct {
	// Path is relative to the output folder, with forward slashes.
	Path       string
	Data       []byte
	Executable bool
	// Absorbs is set where Data already takes in whatever others may have written to the file,
	// so that replacing it loses nothing and needs no question.
	Absorbs bool
	// Figures stand in for the file's images in the preview.
	Figures []Figure
}

// Figure is a text drawing of an image that a terminal cannot show.
type Figure struct {
	// Target is the image's address as the markdown spells it, relative to the file.
	Target  string
	Drawing string
}
