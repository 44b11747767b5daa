// Package theme chooses the app's colours, once.
package theme

import (
	"io"
	"os"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Palette names colours by their job, as numbers of the 256-colour table. An empty one is no colour.
type Palette struct {
	Accent, Good, Bad, Warning, Quiet, Code string
}

// Theme is the styles of a palette. Weight, underline and reverse video stay where there is no colour.
type Theme struct {
	Palette                                 Palette
	Plain, Strong, Cursor, Mark             lipgloss.Style
	Accent, Good, Bad, Warning, Quiet, Code lipgloss.Style
}

// Detect suits the terminal's background, and honours NO_COLOR.
func Detect() *Theme {
	switch {
	case os.Getenv("NO_COLOR") != "":
		return New(Palette{})
	case lipgloss.HasDarkBackground():
		return New(Dark())
	}
	return New(Palette{Accent: "25", Good: "28", Bad: "160", Warning: "130", Quiet: "242", Code: "90"})
}

// Dark is the palette for dark backgrounds.
func Dark() Palette {
	return Palette{Accent: "75", Good: "78", Bad: "203", Warning: "214", Quiet: "245", Code: "180"}
}

// New builds the styles of a palette.
func New(palette Palette) *Theme {
	renderer := lipgloss.NewRenderer(io.Discard)
	renderer.SetColorProfile(termenv.ANSI256)
	plain := renderer.NewStyle()
	colour := func(number string) lipgloss.Style {
		if number == "" {
			return plain
		}
		return plain.Foreground(lipgloss.Color(number))
	}
	return &Theme{
		Palette: palette,
		Plain:   plain,
		Strong:  plain.Bold(true),
		Cursor:  plain.Reverse(true),
		Mark:    colour(palette.Warning).Underline(true),
		Accent:  colour(palette.Accent),
		Good:    colour(palette.Good),
		Bad:     colour(palette.Bad),
		Warning: colour(palette.Warning),
		Quiet:   colour(palette.Quiet),
		Code:    colour(palette.Code),
	}
}
