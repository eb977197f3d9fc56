package meaning

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/kernel"
	"github.com/kith/kith/internal/base/mapped"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/memory"
	"github.com/kith/kith/matrix"
	"github.com/kith/kith/progress"
)

// Checkpoints keeps finished blocks, for an encoding that is broken off to resume from.
type Checkpoints interface {
	Read(key []byte) []byte // nil if there is none
	Write(ctx context.Context, key, block []byte) error
}

// Options steers Encode. The zero value is the default.
type Options struct {
	WithIDs bool // see TextsOf
	// Earlier is the same encoder's table of EarlierData. Texts that it has are not encoded again.
	Earlier     *Table
	EarlierData *dataset.Dataset
	Checkpoints Checkpoints
	Space       *scratch.Space // has the vectors, if they are too large for memory
	Threads     int
	Progress    progress.Func
}

// Stage is what Encode reports its progress as, in new texts.
const Stage = "encoding text"

// blockTexts take a core from one second, for titles, to twenty for abstracts.
const blockTexts = 512

// Plan adds the memory that e takes, with the table of some texts and their nodes.
func (e *Encoder) Plan(texts Texts, nodes, threads int, p *memory.Plan) {
	const perText = 160 // for the digests of new and earlier texts, or the nodes' lists of records
	n, stride := e.network, e.Dimensions()+scaleBytes
	p.Keep(memory.Of(n.layers, n.places), memory.Bytes(e.tokeniserBytes), memory.Lists(1, nodes*stride), memory.Window(nodes*stride))
	if texts.owners != nil {
		p.Keep(memory.Lists(1, texts.Count*stride))
	}
	batches := memory.Floats(parallel.Workers(threads)*(batchTokens+n.Length), 8*n.Width+n.Length)
	p.Step(batches, memory.Bytes(perText*texts.Count), memory.Lists(1, texts.Count*stride))
}

// Encode gives the vectors of data's text. It encodes each distinct text once.
func (e *Encoder) Encode(ctx context.Context, data *dataset.Dataset, o Options) (*Table, error) {
	texts, err := TextsOf(data, o.WithIDs)
	if err != nil {
		return nil, err
	}
	// A text's source is a row of earlier, or as many rows further on a row of fresh.
	earlier, known := o.recall()
	first, _ := earlier.Shape()
	sources, unknown := make([]int, texts.Count), []int{}
	for i := range sources {
		key := keyOf(texts.at(i))
		if _, ok := known[key]; !ok {
			known[key], unknown = first+len(unknown), append(unknown, i)
		}
		sources[i] = known[key]
	}
	fresh, err := e.encodeBlocks(ctx, texts, unknown, o)
	defer scratch.Free(fresh.Bytes)
	if err != nil {
		return nil, err
	}
	own, err := e.collect(o.Space, texts.Count, func(row *Vectors, i int) error {
		if sources[i] < first {
			return mapped.Copy(row.Bytes, earlier.rows(sources[i], sources[i]+1))
		}
		return mapped.Copy(row.Bytes, fresh.rows(sources[i]-first, sources[i]-first+1))
	})
	if err != nil || texts.owners == nil {
		return &Table{Nodes: own, Encoded: len(unknown)}, err
	}
	nodes, err := e.means(&own, texts, data.Nodes(), o.Space)
	return &Table{Nodes: nodes, Records: own, Encoded: len(unknown)}, err
}

type textKey [16]byte

func keyOf(text string) textKey {
	sum := sha256.Sum256([]byte(text))
	return textKey(sum[:])
}

// recall gives the vectors of the earlier texts, and the row of each.
func (o Options) recall() (*Vectors, map[textKey]int) {
	rowOf := map[textKey]int{}
	if o.Earlier == nil {
		return &Vectors{}, rowOf
	}
	vectors := &o.Earlier.Nodes
	texts, _ := TextsOf(o.EarlierData, o.WithIDs)
	if texts.owners != nil {
		vectors = &o.Earlier.Records
	}
	rows, _ := vectors.Shape()
	for i := range min(rows, texts.Count) {
		rowOf[keyOf(texts.at(i))] = i
	}
	return vectors, rowOf
}

// encodeBlocks gives a row for each of the chosen texts.
func (e *Encoder) encodeBlocks(ctx context.Context, texts Texts, chosen []int, o Options) (all Vectors, err error) {
	all.Dimensions = e.Dimensions()
	if len(chosen) <= blockTexts {
		o.Checkpoints = nil
	}
	stored := scratch.NewList[byte](o.Space, 1)
	stored.Grow(len(chosen) * all.stride())
	for part := range slices.Chunk(chosen, blockTexts) {
		o.Progress.Report(Stage, stored.Len()/all.stride(), len(chosen))
		block := make([]string, len(part))
		for i, at := range part {
			block[i] = texts.at(at)
		}
		vectors, err := e.encodeBlock(ctx, block, o)
		if err != nil {
			return all, err
		}
		stored.Append(vectors...)
	}
	o.Progress.Report(Stage, len(chosen), len(chosen))
	all.Bytes, err = stored.Slice()
	return all, err
}

func (e *Encoder) encodeBlock(ctx context.Context, texts []string, o Options) ([]byte, error) {
	const taskTexts = 16
	hash := sha256.New()
	fmt.Fprintf(hash, "%s %s %q", e.SHA256, kernel.Path(), texts)
	key, block := hash.Sum(nil), Vectors{Dimensions: e.Dimensions()}
	if o.Checkpoints != nil {
		if block.Bytes = o.Checkpoints.Read(key); block.valid(len(texts)) {
			return block.Bytes, ctx.Err()
		}
	}
	block.Bytes = make([]byte, len(texts)*block.stride())
	err := parallel.Try(ctx, o.Threads, len(texts), taskTexts, func(_, lo, hi int) error {
		vectors := kernel.Of(matrix.NewDense(hi-lo, block.Dimensions))
		err := e.documents(vectors, texts[lo:hi])
		for i := lo; i < hi; i++ {
			if texts[i] != "" { // which means nothing
				block.set(i, vectors.Row(i-lo))
			}
		}
		return err
	})
	if err == nil && o.Checkpoints != nil {
		err = o.Checkpoints.Write(ctx, key, block.Bytes)
	}
	return block.Bytes, err
}

// means gives each node the direction of the sum of its records.
func (e *Encoder) means(records *Vectors, texts Texts, nodes int, space *scratch.Space) (Vectors, error) {
	recordsOf := make([][]int32, nodes)
	for i := range int32(texts.Count) {
		for _, v := range texts.owners(i) {
			recordsOf[v] = append(recordsOf[v], i)
		}
	}
	sum, one := make([]float32, e.Dimensions()), make([]float32, e.Dimensions())
	return e.collect(space, nodes, func(row *Vectors, v int) error {
		clear(sum)
		for _, record := range recordsOf[v] {
			if err := records.ReadRows(one, int(record), int(record)+1); err != nil {
				return err
			}
			kernel.AddScaled(sum, 1, one)
		}
		row.set(0, sum)
		return nil
	})
}

// collect makes vectors a row at a time.
func (e *Encoder) collect(space *scratch.Space, rows int, set func(row *Vectors, i int) error) (all Vectors, err error) {
	all.Dimensions = e.Dimensions()
	stored, row := scratch.NewList[byte](space, 1), Vectors{all.Dimensions, make([]byte, all.stride())}
	stored.Grow(rows * all.stride())
	for i := range rows {
		if err := set(&row, i); err != nil {
			return all, err
		}
		stored.Append(row.Bytes...)
	}
	all.Bytes, err = stored.Slice()
	return all, err
}
