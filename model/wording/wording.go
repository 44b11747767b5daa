// Package wording words numbers, lists and names, for sentences that are data before any format holds them.
package wording

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Count gives a number with its noun: "1 file", "2 files". Pass the plural where adding s is wrong.
func Count[N int | float64](n N, noun string, plural ...string) string {
	many := noun + "s"
	if len(plural) > 0 {
		many = plural[0]
	}
	return Whole(n) + " " + Agree(n, noun, many)
}

// Agree picks the form of a word that goes with a number.
func Agree[N int | float64](n N, one, many string) string {
	if math.Round(float64(n)) == 1 {
		return one
	}
	return many
}

// Whole rounds a number and groups its digits with commas.
func Whole[N int | int64 | float64](n N) string {
	s := strconv.FormatInt(int64(n), 10)
	if f, ok := any(n).(float64); ok {
		s = strconv.FormatInt(int64(math.Round(f)), 10)
	}
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Decimal prints a number with at most one decimal.
func Decimal(n float64) string {
	tenths := math.Round(n * 10)
	if math.Mod(tenths, 10) == 0 {
		return Whole(tenths / 10)
	}
	return strconv.FormatFloat(tenths/10, 'f', 1, 64)
}

// Percent prints a fraction as a percentage with at most one decimal.
func Percent(fraction float64) string { return Decimal(fraction*100) + "%" }

// Join lists items: "a", "a and b", "a, b and c".
func Join(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Some lists the first items and counts the rest: "a, b and 4 more". A rest of one is named, which is as short.
func Some(items []string, limit int) string {
	if len(items) > limit+1 {
		items = append(items[:limit:limit], Whole(len(items)-limit)+" more")
	}
	return Join(items)
}

// OneLine makes each run of white space one space, and trims the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Each words every item.
func Each[T any](items []T, word func(T) string) []string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return words
}

var backticks = regexp.MustCompile("`+")

// Code marks a name as code. The sentence around it still has to be escaped for its format.
func Code(name string) string {
	ticks := "`"
	for _, run := range backticks.FindAllString(name, -1) {
		if len(run) >= len(ticks) {
			ticks = run + "`"
		}
	}
	if len(ticks) > 1 {
		name = " " + name + " "
	}
	return ticks + name + ticks
}

// Codes is Some for names that are code.
func Codes(names []string, limit int) string { return Some(Each(names, Code), limit) }

// Sentence starts text with a capital and ends it with a full stop. Empty text stays empty.
func Sentence(s string) string {
	s = strings.TrimSpace(s)
	if s == "" {
		return ""
	}
	if s[0] >= 'a' && s[0] <= 'z' {
		s = strings.ToUpper(s[:1]) + s[1:]
	}
	if !strings.ContainsAny(s[len(s)-1:], ".!?") {
		s += "."
	}
	return s
}

// Paragraph makes sentences of the parts that are not empty.
func Paragraph(parts ...string) string {
	var sentences []string
	for _, part := range parts {
		if s := Sentence(part); s != "" {
			sentences = append(sentences, s)
		}
	}
	return strings.Join(sentences, " ")
}
