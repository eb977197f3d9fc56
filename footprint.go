package kith

import (
	"io"
	"math"
	"slices"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/dataset"
	"github.com/kith/kith/gnn"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/learn"
	"github.com/kith/kith/matrix"
)

// footprint is what the memory of a fit or a prediction follows from, in bytes.
// The bytes for each node, link and word were measured on generated graphs.
type footprint struct {
	nodes, links int64
	fixed        int64 // in the heap under any limit

	columns, vectors lists
	words            lists // the counts of terms, and the named features as given
	encoded          lists // and as the networks take them

	terms      int64 // for the index: the spellings in text, ids and names
	sparseCols int64
	training   int64 // its largest step
	anchoring  int64 // without seeds, finding communities to stand in for them

	structure, topics bool
}

// lists are arrays of which a higher limit lets more stay in the heap.
type lists struct{ heap, disk int64 }

func addList[T any](l *lists, values []T, each int) {
	if scratch.SpaceOf(values) != nil {
		l.disk += int64(each * len(values))
	} else {
		l.heap += int64(each * cap(values))
	}
}

// under is the most that they take under a limit, given how many arrays they are.
func (l lists) under(limit, arrays int64) int64 {
	return max(l.heap, min(l.heap+2*l.disk, arrays*scratch.ListBytes(limit))) // in the heap they have room to grow
}

// overheadBytes is the program, its buffers, and embeddings that are small enough to keep.
const overheadBytes = 32<<20 + mostEmbeddingBytes

// usable leaves the collector room to work in.
func usable(limit int64) int64 { return limit / 8 * 7 }

func structureBytes(nodes int) int64 { return 4 * learn.StructureWidth * int64(nodes) }

func mostStructureBytes(limit int64) int64 { return limit / 32 }

func (f *footprint) structureUnder(limit int64) int64 {
	return min(structureBytes(int(f.nodes)), mostStructureBytes(limit))
}

// held is what is in memory from start to end.
func (f *footprint) held(limit int64) int64 {
	bytes := overheadBytes + f.fixed + f.columns.under(limit, 4) + f.vectors.under(limit, 1) + f.words.under(limit, 4) + f.encoded.under(limit, 4)
	if f.structure {
		bytes += f.structureUnder(limit)
	}
	return bytes + min(f.columns.disk+f.words.disk, scratch.WindowBytes(limit))
}

func (f *footprint) largestStep(limit int64) int64 {
	transposing := min(f.words.disk, scratch.BandBytes(limit)*3/2)
	index := 2*f.words.under(limit, 2) + transposing + 120*f.nodes + 200*f.terms
	step := max(f.training, f.anchoring, index)
	if f.topics {
		step = max(step, f.encoded.under(limit, 2)+transposing+8*f.links+4*learn.TopicWidth*2*(f.nodes+f.sparseCols)+16*f.nodes)
	}
	if f.structure {
		step = max(step, structureBytes(int(f.nodes))+f.structureUnder(limit)+8*f.links+4*f.nodes)
	}
	return step
}

func (f *footprint) fits(limit int64) bool {
	return f.held(limit)+f.largestStep(limit) <= usable(limit)
}

// need is about the least limit above the given one under which the job fits. It
// has a little to spare, since data that is read under it may lie differently.
func (f *footprint) need(limit int64) int64 {
	const mebibyte = 1 << 20
	for !f.fits(limit) {
		limit = (f.held(limit)+f.largestStep(limit))/7*8 + mebibyte
	}
	return limit + limit/50
}

// footprint measures m's data and a task made from it.
func (m *Model) footprint(task *learn.Task, keywords *dataset.Keywords, threads int, largestStep func(learn.Size) int64) *footprint {
	size := task.Size(threads)
	f := m.ownFootprint()
	data := m.contents.Data
	named := slices.ContainsFunc(data.Columns, func(c dataset.Column) bool { return c.Role == dataset.Name })
	f.terms = indexedWords(data.Size(), keywords.Spellings.Len(), named)
	f.addDataset(data)
	f.addSparse(&f.words, keywords.Counts)
	f.addSparse(&f.encoded, task.Features.Sparse)
	f.fixed += coverBytes(task.Seeds) + coverBytes(task.Val) + 4*int64(cap(keywords.SpellingTerms)) +
		stringsBytes(&keywords.Terms, &keywords.Words, &keywords.Spellings)
	f.addTraining(size, largestStep)
	return f
}

// ownFootprint has what m brings to any data.
func (m *Model) ownFootprint() *footprint {
	f := &footprint{structure: m.structural, topics: m.topics != nil, fixed: stringsBytes(&m.encoder.Terms.Names, &m.encoder.Features.Names)}
	if m.recipe != nil {
		for _, network := range m.recipe.Networks {
			f.fixed += 4 * int64(len(network.Weights))
		}
	}
	return f
}

// indexedWords estimates the index's terms, given the spellings in the text.
// Each id, name and named feature may add one.
func indexedWords(s dataset.Size, spellings int, named bool) int64 {
	words := spellings/2 + s.NamedFeatures
	if !s.NumberedIDs {
		words += s.Nodes
	}
	if named {
		words += s.Nodes
	}
	return int64(words)
}

func (f *footprint) addTraining(size learn.Size, largestStep func(learn.Size) int64) {
	f.nodes, f.links, f.sparseCols = int64(size.Nodes), int64(size.Links), int64(size.SparseCols)
	if f.topics {
		size.DenseCols += learn.TopicWidth
		f.fixed += 4 * learn.TopicWidth * f.sparseCols
	}
	if f.structure {
		size.DenseCols += learn.StructureWidth
	}
	f.training = largestStep(size)
}

func (f *footprint) addDataset(d *dataset.Dataset) {
	f.fixed += stringsBytes(&d.IDs, &d.SparseNames) + int64(8*cap(d.Graph.Offsets)+4*cap(d.Graph.Targets)+4*cap(d.Graph.Weights)) +
		coverBytes(d.Labels) + coverBytes(d.Train) + coverBytes(d.Val) + coverBytes(d.Test)
	for _, c := range d.Columns {
		addList(&f.columns, c.Cells.Ends, 8)
		addList(&f.columns, c.Cells.Bytes, 1)
		addList(&f.columns, c.Numbers, 8)
	}
	f.addSparse(&f.words, d.Sparse)
	switch vectors := d.Dense.(type) {
	case *matrix.Dense:
		addList(&f.vectors, vectors.Data, 4)
	case io.Closer: // in the user's own file
	case matrix.Rows:
		rows, cols := vectors.Shape()
		f.vectors.disk, f.fixed = 4*int64(rows)*int64(cols), f.fixed+4*int64(rows)
	}
}

func (f *footprint) addSparse(to *lists, m *matrix.Sparse) {
	if m != nil {
		f.fixed += 8 * int64(len(m.Offsets))
		addList(to, m.Values, 8)
	}
}

func stringsBytes(all ...*dataset.Strings) (bytes int64) {
	for _, s := range all {
		bytes += int64(8*cap(s.Ends) + cap(s.Bytes))
	}
	return bytes
}

func coverBytes(c *cover.Cover) int64 {
	if c == nil {
		return 0
	}
	return int64(8*len(c.Offsets) + 4*cap(c.Communities) + 4*cap(c.Strengths))
}

// likelySize guesses, towards more memory, what a dataset's size does not say of its task.
func likelySize(s dataset.Size, threads int) learn.Size {
	const vocabulary = 1 << 17
	words, spellings := likelyWords(s)
	return learn.Size{
		Size: gnn.Size{
			Nodes: max(s.Nodes, 1), Links: s.Links, Classes: min(s.Communities, gnn.MaxClasses), Threads: threads, DenseCols: s.Numbers,
			SparseCols: min(s.NamedFeatures, vocabulary) + min(spellings, vocabulary), SparseEntries: s.FeatureValues + words, SparseOnDisk: true,
		},
		Seeds: min(s.Memberships, s.Nodes), LinksOnly: s.Numbers+s.NamedFeatures+words == 0,
	}
}

func likelyWords(s dataset.Size) (words, spellings int) {
	const shortWord = 5
	words = s.TextBytes / shortWord
	return words, max(s.Spellings, min(words, int(40*math.Sqrt(float64(words))))) // Heaps's law
}

// estimate completes f from sizes alone, and gives its need with some to spare.
func (f *footprint) estimate(s dataset.Size, size learn.Size, largestStep func(learn.Size) int64) int64 {
	nodes, perLink := int64(s.Nodes), int64(8)
	if s.Weighted {
		perLink = 16
	}
	_, spellings := likelyWords(s)
	f.fixed += 96*nodes + int64(s.IDBytes)*5/4 + perLink*int64(s.Links) + 10*int64(s.Memberships) + 80*int64(spellings+s.NamedFeatures)
	f.columns.disk, f.vectors.disk = int64(s.TextBytes)+24*nodes*int64(s.Numbers), 4*nodes*int64(s.Numbers)
	f.words.disk, f.encoded.disk = 8*int64(size.SparseEntries), 8*int64(size.SparseEntries)
	f.terms = indexedWords(s, spellings, s.TextBytes > 0)
	f.addTraining(size, largestStep)
	return f.need(0) / 16 * 17
}
