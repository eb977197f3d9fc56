package dataset

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kith/kith/internal/parallel"
	"github.com/kith/kith/matrix"
)

// Keywords is text as counts of terms. See [Tokens] and [Term].
type Keywords struct {
	Terms  Strings        // in ascending order
	Words  Strings        // each term's commonest spelling, in lower case, for display
	Counts *matrix.Sparse // how often each row's text has each term

	Spellings     Strings // every word of the text after Fold, in ascending order
	SpellingTerms []int32 // the term of each
}

// Keywords counts the terms in each node's Text columns. With no such column
// it has a row for each node and no terms.
func (d *Dataset) Keywords(ctx context.Context, threads int) (*Keywords, error) {
	var texts []*Strings
	for i := range d.Columns {
		if d.Columns[i].Role == Text {
			texts = append(texts, &d.Columns[i].Cells)
		}
	}
	return NewKeywords(ctx, d.Nodes(), texts, threads)
}

// NewKeywords counts the terms in each row of the given columns, taken together.
func NewKeywords(ctx context.Context, rows int, columns []*Strings, threads int) (*Keywords, error) {
	const blockRows = 1024
	scanners := make([]wordScanner, parallel.Workers(threads))
	blocks := make([]wordBlock, parallel.Blocks(rows, blockRows))
	err := parallel.Try(ctx, threads, rows, blockRows, func(worker, lo, hi int) error {
		blocks[lo/blockRows] = scanners[worker].scan(columns, lo, hi)
		return nil
	})
	if err != nil {
		return nil, err
	}

	k := &Keywords{}
	if err := k.collectTerms(ctx, scanners, threads); err != nil {
		return nil, err
	}
	err = parallel.Try(ctx, threads, len(blocks), 1, func(_, b, _ int) error {
		blocks[b].countTerms()
		return nil
	})
	if err != nil {
		return nil, err
	}
	k.Counts = joinBlocks(blocks, rows, k.Terms.Len())
	return k, nil
}

// wordScanner numbers the spellings that one worker meets, so that each is
// folded and stemmed once however often it occurs.
type wordScanner struct {
	numbers   map[string]int32
	spellings []spelling
}

type spelling struct {
	word, folded, stem string
	uses               int
	term               int32
}

// wordBlock is a run of rows: at first as spellings, then as counted terms.
type wordBlock struct {
	scanner *wordScanner
	ends    []int // of each row, in words
	words   []int32
	counts  []float32
}

func (s *wordScanner) scan(columns []*Strings, lo, hi int) wordBlock {
	if s.numbers == nil {
		s.numbers = map[string]int32{}
	}
	block := wordBlock{scanner: s, ends: make([]int, 0, hi-lo)}
	add := func(word string) bool {
		number, known := s.numbers[word]
		if !known {
			number = int32(len(s.spellings))
			s.numbers[word] = number
			s.spellings = append(s.spellings, spelling{word: word})
		}
		s.spellings[number].uses++
		block.words = append(block.words, number)
		return true
	}
	for row := lo; row < hi; row++ {
		for _, column := range columns {
			Tokens(column.View(row))(add)
		}
		block.ends = append(block.ends, len(block.words))
	}
	return block
}

// collectTerms fills in k's vocabulary, and the term of each scanned spelling.
func (k *Keywords) collectTerms(ctx context.Context, scanners []wordScanner, threads int) error {
	var all []*spelling
	for _, scanner := range scanners {
		for i := range scanner.spellings {
			all = append(all, &scanner.spellings[i])
		}
	}
	err := parallel.Try(ctx, threads, len(all), 1024, func(_, lo, hi int) error {
		for _, s := range all[lo:hi] {
			s.word, s.folded = strings.ToLower(s.word), Fold(s.word)
			s.stem = stem(s.folded)
		}
		return nil
	})
	if err != nil {
		return err
	}

	slices.SortFunc(all, func(a, b *spelling) int {
		if order := strings.Compare(a.stem, b.stem); order != 0 {
			return order
		}
		return strings.Compare(a.word, b.word)
	})
	for rest := all; len(rest) > 0; {
		end := 0
		for ; end < len(rest) && rest[end].stem == rest[0].stem; end++ {
			rest[end].term = int32(k.Terms.Len())
		}
		k.Terms.Append(rest[0].stem)
		k.Words.Append(commonestWord(rest[:end]))
		rest = rest[end:]
	}

	slices.SortFunc(all, func(a, b *spelling) int { return cmp.Compare(a.folded, b.folded) })
	for i, s := range all {
		if i == 0 || s.folded != all[i-1].folded {
			k.Spellings.Append(s.folded)
			k.SpellingTerms = append(k.SpellingTerms, s.term)
		}
	}
	return nil
}

// commonestWord picks among spellings that are sorted by word; the first wins a tie.
func commonestWord(spellings []*spelling) (word string) {
	most, uses := 0, 0
	for i, s := range spellings {
		if i > 0 && s.word != spellings[i-1].word {
			uses = 0
		}
		if uses += s.uses; uses > most {
			word, most = s.word, uses
		}
	}
	return word
}

// countTerms turns each row's spellings into its sorted terms and their counts.
func (b *wordBlock) countTerms() {
	for i, number := range b.words {
		b.words[i] = b.scanner.spellings[number].term
	}
	b.counts = make([]float32, 0, len(b.words))
	start := 0
	for row, end := range b.ends {
		terms := b.words[start:end]
		slices.Sort(terms)
		previous := int32(-1)
		for _, term := range terms {
			if term != previous {
				b.words[len(b.counts)], previous = term, term
				b.counts = append(b.counts, 0)
			}
			b.counts[len(b.counts)-1]++
		}
		start, b.ends[row] = end, len(b.counts)
	}
	b.words = b.words[:len(b.counts)]
}

func joinBlocks(blocks []wordBlock, rows, terms int) *matrix.Sparse {
	entries := 0
	for _, b := range blocks {
		entries += len(b.words)
	}
	m := &matrix.Sparse{
		Cols:    terms,
		Offsets: make([]int64, 1, rows+1),
		Indices: make([]int32, 0, entries),
		Values:  make([]float32, 0, entries),
	}
	for _, b := range blocks {
		for _, end := range b.ends {
			m.Offsets = append(m.Offsets, int64(len(m.Indices)+end))
		}
		m.Indices = append(m.Indices, b.words...)
		m.Values = append(m.Values, b.counts...)
	}
	return m
}
