package flow

import "auditdesk/model"

// Card is one screen of evidence. It has to work at 80×24, so keep Facts and Effect short.
type Card struct {
	// Facts are short plain phrases above the panes. They flow over as many lines as they need.
	Facts []Fact
	// Panes stand side by side, or stacked when narrow. Two are shown at a time; tab reaches the rest.
	Panes []Pane
	// Prompt is the question, in plain text.
	Prompt  string
	Options []Option
	// Actions are offered on this card only.
	Actions []Action
	// List, if set on a question's card, is shown first.
	List *List
}

// List answers a question together with others like it. Its first rows are the question's own subjects,
// on which the card's options stay at hand unless a choice has their key.
type List struct {
	Picker
	// Key goes between the list and the card, which Label and CardLabel name.
	Key, Label, CardLabel string
	Prompt                string
	// Effect says what the first choice would do with these rows.
	Effect func(ticked []int) string
	// Covers returns the questions that are skipped with this one.
	Covers func() []model.Question
}

// Tone colours a fact or a row. The words must carry the meaning without it.
type Tone int

// The tones.
const (
	Plain Tone = iota
	Good
	Bad
	Warning
	Quiet
	Strong
)

// Fact is a phrase above the panes.
type Fact struct {
	Text string
	Tone Tone
}

// Pane is a scrolling box of text.
type Pane struct {
	Title string
	// Text is markdown, unless Language is set.
	Text string
	// Language makes Text code that is shown as it is: "c", "llvm", a file name, or "text" for no colours.
	Language string
	// FirstLine, if not 0, numbers code from there. Line is marked and scrolled to.
	FirstLine, Line int
	// Marks are words to underline wherever they occur.
	Marks []string
	// Path is the file that e opens in $EDITOR, at Line. Preflight runs again if the file was changed.
	Path string
}

// Option is one answer to a question.
type Option struct {
	Key string
	// Answer is one of the question's Choices.
	Answer string
	// Effect says what the answer would change, if anything worth a line.
	Effect string
	// Refused, if set, says why the key does nothing.
	Refused string
	// Confirm, if set, is shown before the answer is taken, such as a conflict with an earlier answer.
	Confirm string
}

// Action is a key that does something other than answer. The front end keeps for itself
// s u n l e q j k z R * / ? [ ] space, tab, enter, esc, the arrows and the paging keys.
type Action struct {
	Key string
	// Label is one or two words for the footer, which has room for the first few actions; Help is a sentence for the help screen.
	Label, Help string
	// Range, such as "1-3", stands for Key in the footer, where the Label speaks for further actions that have none.
	Range string
	// Do's error is shown as the reason why nothing happened.
	Do func() (Outcome, error)
}

// Outcome is what follows an action, in the order of the fields. The zero value closes any dialog.
type Outcome struct {
	// Read is slow work that changes nothing, so that a form stays open if it fails.
	Read model.Work
	// Record is logged as one batch, which one undo takes back, and applied.
	Record []model.Decision
	// Work runs with progress, and Apply after it.
	Work model.Work
	// Then continues once Record and Work have succeeded.
	Then func() (Outcome, error)
	// Message is shown in the status line.
	Message string

	// At most one of the following is set. Esc closes a dialog and returns to the one that opened it.

	// Show opens a card to read, with its own Actions.
	Show   *Card
	Picker *Picker
	Form   *Form
	// Ask shows a question of this step, even one that its queue does not hold.
	Ask *model.Question
	// Start leaves this workflow for another.
	Start *Workflow
}

// Picker is a list with a filter, and the evidence for the row under the cursor.
type Picker struct {
	Title string
	// Header names the columns. It may be nil.
	Header []string
	Rows   []Row
	// Empty says what to do when there are no rows.
	Empty string
	// Detail may be nil.
	Detail func(row int) []Pane
	// Ticks lets space tick and untick rows.
	Ticks bool
	// OrCursor lets the row under the cursor stand in while none is ticked.
	OrCursor bool
	// Search starts with the cursor in the filter.
	Search  bool
	Choices []Choice
}

// Table is a picker that is a step's own screen. Besides a picker's keys it keeps o, s, u and enter for itself.
type Table struct {
	Picker
	Facts []Fact
	// Reorder changes the order in which the table will next list its rows.
	Reorder func()
}

// Row is one line of a picker. The widest cell of a row is the one that is cut to fit.
type Row struct {
	Cells  []string
	Tone   Tone
	Ticked bool
	// Search is further text that the filter looks in.
	Search string
}

// Choice is a key of a picker; "enter" and "u" are free here.
type Choice struct {
	Key, Label string
	// Help is for the help screen, where Label says too little.
	Help string
	// Do gets the ticked rows where the picker has Ticks, else the row under the cursor.
	// If its Outcome opens another picker of the same Title, that takes this one's place and cursor.
	Do func(rows []int) (Outcome, error)
}

// Form asks for text or, without fields, for a yes.
type Form struct {
	Title string
	// Text is markdown above the fields.
	Text   string
	Fields []Field
	// Verb names what enter does, where that is not "save".
	Verb string
	// Submit gets one value for each field. After an error the form stays open, with the text kept.
	Submit func(values []string) (Outcome, error)
}

// Field is one input of a form.
type Field struct {
	Label, Value string
	// Lines makes it a box in which enter starts a new line.
	Lines bool
}

// Picked returns the items that some rows of a picker stand for.
func Picked[T any](all []T, rows []int) []T {
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = all[row]
	}
	return picked
}
