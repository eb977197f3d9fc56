package search

import (
	"slices"
	"strings"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/matrix"
)

// Meaning lets a search find text that says what the query does in other words.
type Meaning struct {
	Nodes Vectors
	// Records is set if the text is that of the data's papers or else its links, and has a row for each.
	Records Vectors
	// Open gives the encoder that made the vectors. It is called for each search
	// that needs it. If it fails, the search goes by words and says why.
	Open func() (Encoder, error)
}

func (m *Meaning) fits(data *dataset.Dataset) bool {
	has := func(v Vectors, want int) bool { rows, _ := v.Shape(); return rows == want }
	return m == nil || has(m.Nodes, data.Nodes()) && (m.Records == nil || recordCount(data) > 0 && has(m.Records, recordCount(data)))
}

// Vectors has rows of length 1, or of zeros where there is no text.
type Vectors interface {
	matrix.Rows
	// Cosines sets dst to the cosine of x with each row from the first on.
	Cosines(dst, x []float32, first int)
}

// Encoder gives the vector of a query's words.
type Encoder interface {
	Query(text string) ([]float32, error)
}

// meant is what meaning has added to one answer.
type meant struct {
	encoder Encoder // nil if the search goes by words alone
	failure error   // to open it
	inside  bool    // the words of a subject are being evaluated

	found, worded scores                // the candidates with meaning, and those without it
	nearest       map[int32]nearRecords // of each node that has records near the query
	records       []int32               // all of those
	say           float32               // near 1 if the words found little, and else near 0
}

// nearRecords sums up a node's records that are near a query.
type nearRecords struct {
	record    int32
	best, sum float32
}

// isPlain reports whether e is a word that stands for its meaning. Quotes, a
// star and a column ask for the very letters.
func (e *expression) isPlain() bool { return e.op == leaf && e.column == "" && !e.quoted && !e.prefix }

// subject takes apart an AND: its plain words as they were typed, and all else that it asks.
func (e *expression) subject() (words []string, rest []*expression) {
	switch {
	case e.isPlain():
		return []string{e.text}, nil
	case e.op != and && e.op != beside:
		return nil, []*expression{e}
	}
	for _, operand := range e.operands {
		moreWords, more := operand.subject()
		words, rest = append(words, moreWords...), append(rest, more...)
	}
	return words, rest
}

// spoken is the text to encode for e, with the words of grammar that matching drops.
func (e *expression) spoken() (words []string) {
	switch {
	case e.said != nil:
		for _, operand := range e.said {
			words = append(words, operand.spoken()...)
		}
	case e.op == and || e.op == beside:
		for _, operand := range e.operands {
			words = append(words, operand.spoken()...)
		}
	case e.op == leaf && e.isTopic() && !e.prefix:
		words = []string{e.text}
	}
	return words
}

func (s *searcher) couldUseMeaning(query *expression) bool {
	o := s.options
	return !o.WordsOnly && !o.MatchesOnly && !o.isPublished() && slices.ContainsFunc(query.topicLeaves(), (*expression).isPlain)
}

// openEncoder readies the search to go by meaning, if it can and should.
func (s *searcher) openEncoder(query *expression) {
	if s.Meaning != nil && s.couldUseMeaning(query) {
		s.meant.encoder, s.meant.failure = s.Meaning.Open()
	}
}

// evaluateByMeaning is evaluate for a subject, unless e is none or the search goes by words.
func (s *searcher) evaluateByMeaning(e *expression, excluded scores, floor float32) (r relevance, done bool, err error) {
	if s.meant.encoder == nil || s.meant.inside || floor == noSpread {
		return r, false, nil
	}
	words, rest := e.subject()
	if len(words) == 0 {
		if e = distributed(rest); e != nil {
			r, err = s.evaluate(e, excluded, floor)
		}
		return r, e != nil, err
	}
	s.meant.inside = true
	r, err = s.evaluate(e, excluded, floor)
	if s.meant.inside = false; err != nil {
		return r, true, err
	}
	vector, err := s.meant.encoder.Query(strings.Join(e.spoken(), " "))
	if err != nil {
		return r, true, err
	}
	alternatives := s.alternatives
	near, allowed, err := s.nearness(vector, rest, excluded)
	if s.alternatives = alternatives; err != nil || near == nil {
		return r, true, err
	}
	worded := r.chosen()
	r.all, err = s.regrade(worded, r.matched, near, allowed)
	s.meant.found, s.meant.worded = s.meant.found.union(r.all, larger), s.meant.worded.union(worded, larger)
	return r, true, err
}

// distributed turns (a OR b) AND filters into two subjects that each have the filters, or is nil.
func distributed(operands []*expression) *expression {
	at := slices.IndexFunc(operands, (*expression).isTopic)
	if len(operands) < 2 || at < 0 || operands[at].op != or || slices.ContainsFunc(operands[at+1:], (*expression).isTopic) {
		return nil
	}
	var subjects []*expression
	for _, alternative := range operands[at].operands {
		subjects = append(subjects, join(and, slices.Replace(slices.Clone(operands), at, at+1, alternative)))
	}
	return join(or, subjects)
}

// cameByMeaning marks the candidates that words and links alone would not have found.
func (s *searcher) cameByMeaning(nodes []int32) (marks []bool) {
	if len(s.meant.found.nodes) == 0 {
		return nil
	}
	for _, value := range s.meant.found.without(s.meant.worded).at(nodes) {
		marks = append(marks, value > 0)
		s.result.ByMeaning += list.OneIf(value > 0)
	}
	return marks
}

func (c *candidates) cameByMeaning(i int32) bool { return c.byMeaning != nil && c.byMeaning[i] }

// noteMeaning says why a search went by words, where meaning would have helped.
// matches is the number of nodes that match the query as it was asked.
func (s *searcher) noteMeaning(query *expression, matches int) {
	isText := func(c dataset.Column) bool { return c.Role == dataset.Text }
	switch {
	case s.meant.failure != nil:
		s.notef("This search went by words alone: %v.", s.meant.failure)
	case s.Meaning == nil && matches < s.options.K && s.couldUseMeaning(query) && slices.ContainsFunc(s.Data.Columns, isText):
		s.notef("To find text that says this in other words, fit with --meaning.")
	}
}
