// Package phrase finds the phrases that describe a dataset's documents: its
// papers if it has any, and else its nodes. A phrase is something that a reader
// could print as a name, such as "volume rendering" or "Papua New Guinea".
package phrase

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/base/tally"
	"github.com/kith/kith/internal/modelfile"
	"github.com/kith/kith/matrix"
)

// Table has each document's phrases.
type Table struct {
	Texts dataset.Strings // as the documents mostly spell them
	// Merit is from 0 to 1: how good a name each phrase makes, whatever it is the name of.
	Merit []float32
	// Uses is the sum of each phrase's column of Documents.
	Uses []float32
	// Terms numbers the stems of each phrase's words, to tell which phrases overlap.
	Terms matrix.Sparse
	// Documents has a row for each: 1 for a phrase that it is about, and less for one that it mentions.
	Documents matrix.Sparse
}

// source is the text of the documents.
type source struct {
	rows     int
	columns  []column
	features *matrix.Sparse // nil unless their names are words
	names    *dataset.Strings
}

func newSource(d *dataset.Dataset) *source {
	s, columns := &source{rows: d.Nodes(), names: &d.SparseNames}, d.Columns
	if d.Papers != nil {
		s.rows, columns = d.Papers.Len(), d.Papers.Columns
	} else if d.Sparse != nil && hasWordsForFeatures(&d.SparseNames) {
		s.features = d.Sparse
	}
	for i := range columns {
		if columns[i].Role == dataset.Text {
			if c := newColumn(&columns[i]); c.form != names {
				s.columns = append(s.columns, c)
			}
		}
	}
	return s
}

// space is where the table goes if the text is on disk.
func (s *source) space() *scratch.Space {
	for _, c := range s.columns {
		if space := scratch.SpaceOf(c.cells.Bytes); space != nil {
			return space
		}
	}
	if s.features != nil {
		return scratch.SpaceOf(s.features.Indices)
	}
	return nil
}

// done gives back the pages of rows lo to hi-1.
func (s *source) done(lo, hi int) {
	for _, c := range s.columns {
		mapped.Done(c.cells.Ends[lo:hi])
		mapped.Done(c.cells.Bytes[c.cells.Ends[lo]:c.cells.Ends[hi-1]])
	}
	if s.features != nil {
		scratch.Done(s.features, lo, hi)
	}
}

// Find learns the phrases from a sample of d's documents, and then looks for them in all.
func Find(ctx context.Context, d *dataset.Dataset, threads int) (*Table, error) {
	s, t := newSource(d), &Table{}
	v := learn(s, t)
	featurePhrases := t.addFeatures(s)
	t.numberTerms(v.spoken)
	t.Uses = make([]float32, t.Texts.Len())

	const blockRows = 256
	w := scratch.NewSparseWriter(s.space(), s.rows, t.Texts.Len(), 0)
	matchers := make([]matcher, parallel.Workers(threads))
	wave := make([]matrix.Sparse, 8*len(matchers))
	for first := 0; first < s.rows; first += blockRows * len(wave) {
		count := min(blockRows*len(wave), s.rows-first)
		err := parallel.Try(ctx, threads, count, blockRows, func(worker, lo, hi int) error {
			m, block := &matchers[worker], &wave[lo/blockRows]
			if m.vocabulary == nil {
				m.vocabulary, m.featurePhrases = v, featurePhrases
				m.found.Reserve(t.Texts.Len())
			}
			block.Offsets, block.Indices, block.Values = append(block.Offsets[:0], 0), block.Indices[:0], block.Values[:0]
			for row := first + lo; row < first+hi; row++ {
				m.appendRow(block, s, row)
			}
			s.done(first+lo, first+hi)
			return nil
		})
		if err != nil {
			return nil, err
		}
		for _, block := range wave[:parallel.Blocks(count, blockRows)] {
			for row := range block.Rows() {
				w.Append(block.Row(row))
			}
			for i, phrase := range block.Indices {
				t.Uses[phrase] += block.Values[i]
			}
		}
	}
	documents, err := w.Matrix()
	t.Documents = *documents
	return t, err
}

func (t *Table) add(text string, merit float32) int32 {
	t.Texts.Append(text)
	t.Merit = append(t.Merit, merit)
	return int32(len(t.Merit) - 1)
}

// addFeatures gives the phrase of each named feature, or -1.
func (t *Table) addFeatures(s *source) (phrases []int32) {
	for feature := 0; s.features != nil && feature < s.names.Len(); feature++ {
		name := s.names.View(feature)
		words := slices.Collect(lexicon.Tokens(lexicon.Fold(name)))
		if len(name) < 2 || isCode(name) || (grammarOf(words[0])|grammarOf(words[len(words)-1]))&english != 0 {
			phrases = append(phrases, -1)
		} else {
			phrases = append(phrases, t.add(name, lengthMerit(len(words))))
		}
	}
	return phrases
}

func (t *Table) numberTerms(spoken languages) {
	var spellings, terms dataset.Index
	var termOf []int32 // of each spelling, so that each is stemmed once
	t.Terms.Offsets = []int64{0}
	for _, text := range t.Texts.All() {
		for word := range lexicon.Tokens(text) {
			spelling := spellings.Add(word)
			if int(spelling) == len(termOf) {
				if folded := lexicon.Fold(word); grammarOf(folded)&spoken != 0 && text != word {
					termOf = append(termOf, -1)
				} else {
					termOf = append(termOf, terms.Add(lexicon.Stem(cmp.Or(strings.TrimRight(folded, "0123456789"), folded)))) // Qt5 is Qt
				}
			}
			if term := termOf[spelling]; term >= 0 {
				t.Terms.Indices = append(t.Terms.Indices, term)
			}
		}
		t.Terms.Offsets = append(t.Terms.Offsets, int64(len(t.Terms.Indices)))
	}
}

// TermsOf lists the numbers of a phrase's stems.
func (t *Table) TermsOf(phrase int32) []int32 {
	return t.Terms.Indices[t.Terms.Offsets[phrase]:t.Terms.Offsets[phrase+1]]
}

// matcher finds the phrases in one document after another.
type matcher struct {
	*vocabulary
	featurePhrases []int32
	words          []int32
	found          tally.Tally
}

// A text longer than this, in words, is not about all that it mentions once.
const longestTitle = 30

func (m *matcher) appendRow(block *matrix.Sparse, s *source, row int) {
	for i := range s.columns {
		m.words = m.words[:0]
		s.columns[i].tokens(row, func(token string) { m.words = append(m.words, m.find(token)) })
		amount := float32(1)
		if s.columns[i].form == prose && len(m.words) > longestTitle {
			amount = 0.5
		}
		for start := range m.words {
			m.eachPhrase(list.First(m.words[start:], longestPhrase), func(phrase int32) { m.found.Add(phrase, amount) })
		}
	}
	if s.features != nil {
		features, values := s.features.Row(row)
		for i, feature := range features {
			if phrase := m.featurePhrases[feature]; phrase >= 0 && values[i] > 0 {
				m.found.Add(phrase, 1)
			}
		}
	}
	for _, phrase := range m.found.Release() {
		block.Indices, block.Values = append(block.Indices, phrase), append(block.Values, min(1, m.found.Take(phrase)))
	}
	block.Offsets = append(block.Offsets, int64(len(block.Indices)))
}

// Bind ties t to a model file.
func (t *Table) Bind(b *modelfile.Binder) {
	modelfile.BindStrings(b, "phrases", &t.Texts)
	modelfile.Bind(b, "phrases.merit", &t.Merit)
	modelfile.Bind(b, "phrases.uses", &t.Uses)
	modelfile.Bind(b, "phrases.terms.offsets", &t.Terms.Offsets)
	modelfile.Bind(b, "phrases.terms.indices", &t.Terms.Indices)
	modelfile.BindSparse(b, "phrases.documents", &t.Documents, t.Texts.Len())
}

// Valid reports whether a stored table is whole, and has d's documents.
func (t *Table) Valid(d *dataset.Dataset) bool {
	phrases, rows := t.Texts.Len(), d.Nodes()
	if d.Papers != nil {
		rows = d.Papers.Len()
	}
	return t.Texts.Valid() && len(t.Merit) == phrases && len(t.Uses) == phrases && t.Documents.Valid(rows, phrases) &&
		mapped.ValidRows(t.Terms.Offsets, t.Terms.Indices, phrases, len(t.Terms.Indices)) &&
		!slices.ContainsFunc(t.Documents.Values, func(x float32) bool { return !(x > 0 && x <= 1) })
}
