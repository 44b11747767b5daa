package tokens

import "strings"

// dictionary holds the words met so far, by their spelling, so that each is stemmed and split once.
type dictionary map[string]*Word

func (d dictionary) word(text string) *Word {
	word := d[text]
	if word == nil {
		word = d.newWord(strings.Clone(text))
		d[word.Text] = word
	}
	return word
}
