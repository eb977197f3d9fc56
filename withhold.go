package kith

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/search"
)

// OpenOptions chooses the columns of a saved model that its outputs may show.
type OpenOptions struct {
	// Ignore withholds columns, with the words that they gave to searches,
	// keywords and names. Who is in which community stays as it was fitted.
	Ignore []string
	// Keep shows columns that kith set aside, or that a model of format 1 ignored and still stored.
	Keep    []string
	Threads int
}

// OpenWith is [Open] with a choice of columns.
func OpenWith(ctx context.Context, path string, o OpenOptions) (*Model, error) {
	m, err := Open(path)
	if err != nil || len(o.Ignore)+len(o.Keep) == 0 {
		return m, err
	}
	if err := m.choose(ctx, o); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), m.Close())
	}
	return m, nil
}

func (m *Model) choose(ctx context.Context, o OpenOptions) error {
	c := &m.contents
	data, err := c.Data.Choose(o.Ignore, o.Keep)
	if err != nil {
		return err
	}
	withheld := withheldTerms(c.Data, data)
	if c.Data = data; len(withheld) == 0 {
		return m.start()
	}
	keywords, err := data.Keywords(ctx, o.Threads)
	if err != nil {
		return err
	}
	if c.Index, err = search.NewIndex(ctx, data, keywords, o.Threads); err != nil {
		return err
	}
	m.phrases, m.meaning, c.Summary.Unseeded = nil, nil, nil
	if err := m.start(); err != nil {
		return err
	}
	return m.forget(ctx, withheld, keywords, o.Threads)
}

// withheldTerms has the terms of the columns that old searches and data withholds.
func withheldTerms(old, data *dataset.Dataset) map[string]bool {
	words, terms := map[string]bool{}, map[string]bool{}
	for _, c := range old.AllColumns() {
		if (c.Role == dataset.Text || c.Role == dataset.Name) && data.Withholds(c.Name) {
			for _, cell := range c.Cells.All() {
				for word := range lexicon.Tokens(cell) {
					words[word] = true
				}
			}
		}
	}
	for word := range words {
		terms[strings.Clone(lexicon.Term(word))] = true
	}
	return terms
}

// forget takes withheld terms out of what m made of them: its vocabulary, and
// its communities' keywords and names. Keywords are those of the text that is left.
func (m *Model) forget(ctx context.Context, withheld map[string]bool, keywords *dataset.Keywords, threads int) error {
	if len(withheld) == 0 {
		return nil
	}
	c, left := &m.contents, dataset.NewIndex(keywords.Terms)
	m.encoder.Forget(func(term string) bool {
		_, elsewhere := left.Find(term)
		return withheld[term] && !elsewhere
	})
	c.Summary.LeftOut = nil

	before, firstNamed := slices.Clone(c.Tree.Communities), 1
	if c.Seeds != nil {
		firstNamed = 2
	}
	if err := c.Describer.Describe(ctx, c.Tree, firstNamed, threads); err != nil {
		return err
	}
	taken := map[string]bool{}
	for _, community := range c.Tree.Communities {
		taken[strings.ToLower(community.Name)] = true
	}
	for i, was := range before {
		tells := slices.ContainsFunc(slices.Collect(lexicon.Tokens(was.Name)), func(word string) bool {
			return withheld[lexicon.Term(word)] && !lexicon.IsStopWord(lexicon.Fold(word))
		})
		if !tells && !taken[strings.ToLower(was.Name)] { // the user may have chosen it
			c.Tree.Communities[i].Name = was.Name
		}
	}
	m.shareNames()
	return m.start()
}

// withRolesOf is data as the model of old takes it. It withholds what old does,
// but for what the user chose to keep. Text stays text even if all its cells
// now read as numbers: the networks know them as words.
func withRolesOf(old, data *dataset.Dataset) (*dataset.Dataset, error) {
	var ignore []string
	for _, c := range data.AllColumns() {
		if old.Withholds(c.Name) && (c.Role != dataset.Kept || c.IsSetAside()) && c.Role != dataset.Label {
			ignore = append(ignore, c.Name)
		}
	}
	same, err := data.Choose(ignore, nil)
	if err != nil {
		return nil, err
	}
	for _, was := range old.Columns {
		switch c := same.Column(was.Name); {
		case was.Role == dataset.Label && same.Withholds(was.Name):
			_, err := old.Choose([]string{was.Name}, nil)
			return nil, err
		case c != nil && (was.Role == dataset.Text && c.Role == dataset.Number || was.Role == dataset.Kept && c.Role != dataset.Label):
			c.Role, c.Shown, c.Reason = was.Role, was.Shown, was.Reason
		}
	}
	for _, c := range old.Withheld {
		if !same.Withholds(c.Name) && same.Column(c.Name) == nil {
			same.Withheld = append(same.Withheld, dataset.Column{Name: c.Name, Role: dataset.Ignored})
		}
	}
	return same, nil
}
