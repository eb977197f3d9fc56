package dataset

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/kith/kith/internal/base/lexicon"
	"github.com/kith/kith/internal/base/list"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/matrix"
)

// Keywords is text as counts of terms. A term is what a word shares with its
// other spellings: it has no letter case, accents or English ending.
type Keywords struct {
	Terms  Strings        // in ascending order
	Words  Strings        // each term's commonest spelling, in lower case, for display
	Counts *matrix.Sparse // how often each row's text has each term

	Spellings     Strings // every word of the text, without case and accents, in ascending order
	SpellingTerms []int32 // the term of each
}

// Keywords counts the terms in each node's Text columns. With no such column
// it has a row for each node and no terms. It fails with a [*SizeError] if d
// was made under a memory limit that has no room for so many different words.
func (d *Dataset) Keywords(ctx context.Context, threads int) (*Keywords, error) {
	var texts []*Strings
	for i := range d.Columns {
		if d.Columns[i].Role == Text {
			texts = append(texts, &d.Columns[i].Cells)
		}
	}
	c := newWordCounter(d.Nodes(), texts, d.space, threads)
	if d.space != nil {
		c.mostSpellings = max(d.space.Limit()/4*3-d.Size().builtBytes(), leastLimit/4) / spellingBytes
	}
	k, err := c.count(ctx)
	if errors.Is(err, errTooManyWords) {
		s := d.Size()
		s.Spellings = c.likelySpellings()
		return nil, &SizeError{Size: s, Need: (s.builtBytes() + int64(s.Spellings)*spellingBytes) * 4 / 3, Limit: d.space.Limit()}
	}
	return k, err
}

// NewKeywords counts the terms in each row of the given columns, taken together.
func NewKeywords(ctx context.Context, rows int, columns []*Strings, threads int) (*Keywords, error) {
	return newWordCounter(rows, columns, nil, threads).count(ctx)
}

// spellingBytes is the memory that a spelling takes until the terms are known.
const spellingBytes = 200

var errTooManyWords = errors.New("too many different words")

// wordCounter reads the text once, and notes each word as the number of its
// spelling. When all spellings are known, so are the terms, and it counts them.
type wordCounter struct {
	rows, blockRows, threads int
	columns                  []*Strings
	space                    *scratch.Space
	mostSpellings            int64

	scanners []wordScanner
	lengths  []int32 // of each row, in words

	mu        sync.Mutex
	words     scratch.List[int32] // the blocks' words, in the order in which they were finished
	blocks    []wordBlock
	spellings []int // in all the scanners, after each number of blocks
}

// wordBlock is where a run of rows has its words, and whose numbers they are.
type wordBlock struct {
	scanner    *wordScanner
	start, end int
}

func newWordCounter(rows int, columns []*Strings, space *scratch.Space, threads int) *wordCounter {
	const blockBytes, usualWord = 128 << 10, 6
	bytes := 0
	for _, column := range columns {
		bytes += len(column.Bytes)
	}
	c := &wordCounter{
		rows: rows, blockRows: min(1+blockBytes*rows/(bytes+1), 4096), threads: threads, columns: columns, space: space,
		mostSpellings: math.MaxInt64, spellings: []int{0},
		scanners: make([]wordScanner, parallel.Workers(threads)), lengths: make([]int32, rows), words: scratch.NewList[int32](space, 1),
	}
	c.blocks = make([]wordBlock, parallel.Blocks(rows, c.blockRows))
	c.words.Grow(bytes / usualWord)
	return c
}

func (c *wordCounter) count(ctx context.Context) (*Keywords, error) {
	defer c.words.Free()
	if err := parallel.Try(ctx, c.threads, c.rows, c.blockRows, c.scanBlock); err != nil {
		return nil, err
	}
	k := &Keywords{}
	err := k.collectTerms(ctx, c.scanners, c.threads)
	if err == nil {
		k.Counts, err = c.countTerms(ctx, k.Terms.Len())
	}
	return k, err
}

func (c *wordCounter) scanBlock(worker, lo, hi int) error {
	s := &c.scanners[worker]
	known := s.spellings.Len()
	s.words = s.words[:0]
	for row := lo; row < hi; row++ {
		before := len(s.words)
		for _, column := range c.columns {
			lexicon.Tokens(column.View(row))(s.add)
		}
		c.lengths[row] = int32(len(s.words) - before)
	}
	for _, column := range c.columns {
		column.done(lo, hi)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.blocks[lo/c.blockRows] = wordBlock{s, c.words.Len(), c.words.Len() + len(s.words)}
	c.words.Append(s.words...)
	spellings := c.spellings[len(c.spellings)-1] + s.spellings.Len() - known
	if c.spellings = append(c.spellings, spellings); int64(spellings) > c.mostSpellings {
		return errTooManyWords
	}
	return nil
}

// likelySpellings goes by Heaps's law: they grow as a power of the text, which
// the last doubling shows. That power only falls, so this errs on the high side.
func (c *wordCounter) likelySpellings() int {
	scanned := len(c.spellings) - 1
	now, before := float64(c.spellings[scanned]), float64(c.spellings[scanned/2])
	power := min(1, math.Log2(now/before))
	return int(now * math.Pow(float64(len(c.blocks))/float64(scanned), power))
}

// countTerms takes a few blocks at a time, so that the rows come out in order.
func (c *wordCounter) countTerms(ctx context.Context, terms int) (*matrix.Sparse, error) {
	words, err := c.words.Slice()
	if err != nil {
		return nil, err
	}
	w := scratch.NewSparseWriter(c.space, c.rows, terms, len(words))
	counted := make([]matrix.Sparse, 4*len(c.scanners))
	for first := 0; first < len(c.blocks); first += len(counted) {
		wave := list.First(counted, len(c.blocks)-first)
		err := parallel.Try(ctx, c.threads, len(wave), 1, func(_, i, _ int) error {
			block := c.blocks[first+i]
			block.scanner.countTerms(&wave[i], words[block.start:block.end], list.First(c.lengths[(first+i)*c.blockRows:], c.blockRows))
			mapped.Done(words[block.start:block.end])
			return nil
		})
		if err != nil {
			return nil, err
		}
		for i := range wave {
			for row := range wave[i].Rows() {
				w.Append(wave[i].Row(row))
			}
		}
	}
	return w.Matrix()
}

// countTerms sets m to the sorted terms, and their counts, of rows of the given lengths.
func (s *wordScanner) countTerms(m *matrix.Sparse, words, lengths []int32) {
	terms, counts := list.Resize(m.Indices, len(words)), list.Resize(m.Values, len(words))
	for i, spelling := range words {
		terms[i] = s.terms[spelling]
	}
	m.Offsets = append(m.Offsets[:0], 0)
	kept, rest := 0, terms
	for _, length := range lengths {
		slices.Sort(rest[:length])
		previous := int32(-1)
		for _, term := range rest[:length] {
			if term != previous {
				terms[kept], counts[kept], previous = term, 0, term
				kept++
			}
			counts[kept-1]++
		}
		m.Offsets, rest = append(m.Offsets, int64(kept)), rest[length:]
	}
	m.Indices, m.Values = terms, counts
}
