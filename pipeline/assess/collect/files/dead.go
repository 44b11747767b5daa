package files

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/collect/lexer"
	"auditdesk/pipeline/assess/collect/syntax"
	"auditdesk/pipeline/assess/collect/tree"
	"auditdesk/pipeline/shared/input"
)

// uncalled lists the private functions whose name stands once among a file's tokens.
func uncalled(functions []syntax.Function, tokens []lexer.Token) []syntax.Function {
	uses := map[string]int{}
	for _, f := range functions {
		if f.Private {
			uses[f.BareName()] = 0
		}
	}
	if len(uses) == 0 {
		return nil
	}
	for i, t := range tokens {
		if buildsNames(tokens, i) {
			return nil
		}
		for word := range lexer.Words(t.Text) {
			if _, private := uses[word]; private {
				uses[word]++
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(functions), func(f syntax.Function) bool { return !f.Private || uses[f.BareName()] != 1 })
}

// buildsNames sees reflection, C's ##, PHP's $this->$name and JavaScript's this[name].
func buildsNames(tokens []lexer.Token, i int) bool {
	t := tokens[i]
	switch {
	case t.Kind == lexer.Directive:
		return strings.Contains(t.Text, "##")
	case i+1 == len(tokens):
		return false
	case t.Text == "->" || t.Text == "::":
		return tokens[i+1].Text == "{" || strings.HasPrefix(tokens[i+1].Text, "$") && i+2 < len(tokens) && tokens[i+2].Text == "("
	case t.Text == "this":
		return tokens[i+1].Text == "["
	}
	return t.Kind == lexer.Word && slices.Contains(words.Reflection, t.Text)
}

// DeadCode lists the private production functions that no other tracked text names, by path.
func (set *Set) DeadCode(ctx context.Context, t *tree.Tree) ([]assess.Candidate, error) {
	type suspect struct {
		home string
		used atomic.Bool
	}
	suspects := map[string]*suspect{}
	for _, s := range set.Sources {
		for _, f := range s.uncalled {
			suspects[f.BareName()] = &suspect{home: s.Path}
		}
	}
	if len(suspects) == 0 {
		return nil, nil
	}
	// A dependency does not call our private functions.
	callers := slices.DeleteFunc(slices.Clone(t.Regular), func(name string) bool {
		return strings.Contains("/"+name, "/vendor/") || strings.Contains("/"+name, "/node_modules/")
	})
	err := t.Each(ctx, callers, func() func(tree.File) {
		return func(file tree.File) {
			for word := range lexer.Words(searchable(file)) {
				if s := suspects[word]; s != nil && s.home != file.Path {
					s.used.Store(true)
				}
			}
		}
	})
	var dead []assess.Candidate
	for _, s := range set.Sources {
		for _, f := range s.uncalled {
			if !suspects[f.BareName()].used.Load() {
				dead = append(dead, assess.Candidate{Path: s.Path, Symbol: f.Name, Kind: "function", Line: float64(f.Line)})
			}
		}
	}
	return dead, err
}

// searchable is a file's text, which is empty for an image or the like.
func searchable(file tree.File) string {
	if IsBulk(file) {
		return ""
	}
	data, _ := file.Read()
	switch {
	case bytes.IndexByte(data, 0) < 0:
		// Go's assembly puts a middle dot before a name.
		return strings.ReplaceAll(string(data), "·", ".")
	case syntax.LanguageOf(file.Path) != nil:
		// Source in UTF-16.
		return input.Text(data)
	}
	return ""
}
