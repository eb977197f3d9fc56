package dataset

import (
	"hash/crc32"
	"slices"
	"unsafe"

	"github.com/kith/kith/cover"
	"github.com/kith/kith/internal/base/english"
)

// Size says roughly how large a dataset is, for estimates of memory.
type Size struct {
	Nodes, IDBytes int
	NumberedIDs    bool // whether the ids are plain numbers, which hold no words
	Links          int  // repeats included
	Weighted       bool
	Directed       bool

	Communities, Memberships int // of the labels, seeds and so on together

	Numbers                      int // for each node, in its vector and its columns
	NamedFeatures, FeatureValues int
	TextBytes                    int
	Spellings                    int // different words in the text; 0 if that is not known
}

// SizeError says that data is too large to be read, or to have its words
// counted, within a memory limit.
type SizeError struct {
	Size
	Need, Limit int64 // in bytes; Need is an estimate
}

func (e *SizeError) Error() string {
	return "this needs about " + english.Shortfall(e.Need, e.Limit)
}

// Under a lower limit no job can run, so small data is read all the same, and
// the job can name exactly what it needs.
const leastLimit = 72 << 20

const programBytes = 36 << 20

// builtBytes is what a program with such a dataset holds, but for its lists.
func (s Size) builtBytes() int64 {
	perLink := int64(10)
	if s.Weighted {
		perLink *= 2
	}
	if s.Directed {
		perLink += perLink / 2
	}
	return programBytes + 64*int64(s.Nodes) + int64(s.IDBytes) + 4*int64(s.Memberships) + perLink*int64(s.Links)
}

// buildingBytes is the lowest limit under which a Builder makes such a dataset.
// Of a limit, a quarter is left to the lists, the readers and the collector.
func (s Size) buildingBytes() int64 {
	numbering := programBytes + 190*int64(s.Nodes) + 3*int64(s.IDBytes) + 24*int64(s.Memberships) + 100*int64(s.NamedFeatures)
	return max(numbering, s.builtBytes()) * 4 / 3
}

// room is what a Builder knows of its size. Once that is too much for the
// limit it is full, and counts what it is given without keeping it.
type room struct {
	links    int
	weighted bool
	reserved int // nodes

	full         bool
	sample       map[uint32]bool // hashes of one id in sampleEvery
	sampledBytes int
}

const (
	checkEvery  = 1 << 12 // links or nodes
	sampleEvery = 1 << 6
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func (r *room) count(id string) {
	hash := crc32.Checksum(unsafe.Slice(unsafe.StringData(id), len(id)), castagnoli) * 0x9e3779b1
	if hash < 1<<32/sampleEvery && !r.sample[hash] {
		r.sample[hash], r.sampledBytes = true, r.sampledBytes+len(id)
	}
}

// linkSize leaves out what other goroutines may be adding.
func (b *Builder) linkSize() Size {
	const usualID = 8
	const sampled = sampleEvery + sampleEvery/16 // the sample may be off by so much
	return Size{
		Nodes:   max(b.ids.Len(), b.room.reserved, sampled*len(b.room.sample)),
		IDBytes: max(len(b.ids.list.Bytes)+len(b.spellings.Bytes), usualID*b.room.reserved, sampled*b.room.sampledBytes),
		Links:   b.room.links, Weighted: b.room.weighted,
	}
}

func (b *Builder) fits(s Size) bool { return s.buildingBytes() <= max(b.space.Limit(), leastLimit) }

func (b *Builder) checkRoom() {
	if b.room.full || b.fits(b.linkSize()) {
		return
	}
	b.room.full, b.room.sample = true, map[uint32]bool{}
	for _, id := range b.ids.list.All() {
		b.room.count(id)
	}
}

// Reserve says that there will be at least so many nodes, and reports whether
// the memory limit, if any, has room for them.
func (b *Builder) Reserve(nodes int) bool {
	b.wait()
	b.room.reserved = max(b.room.reserved, nodes)
	if b.checkRoom(); !b.room.full {
		b.ids.reserve(nodes - b.ids.Len())
	}
	return !b.room.full
}

// Refusal is what Build would fail with for lack of memory, or nil. Call it
// only while nothing is being added.
func (b *Builder) Refusal() *SizeError {
	b.flush()
	f, s := &b.Features, b.linkSize()
	s.Nodes, s.NumberedIDs = max(s.Nodes, len(f.vectorRuns)), areNumbers(&b.ids.list)
	s.Directed, s.Numbers, s.NamedFeatures, s.FeatureValues = b.Directed, f.width, f.names.Len(), f.entries.Len()
	if b.Vectors != nil {
		_, s.Numbers = b.Vectors.Shape()
	}
	for _, m := range b.memberSets() {
		s.Communities, s.Memberships = max(s.Communities, m.labels.Len()), s.Memberships+m.Len()
	}
	if !b.room.full && b.fits(s) {
		return nil
	}
	return s.refusal(b.space.Limit())
}

func (s Size) refusal(limit int64) *SizeError {
	return &SizeError{Size: s, Need: s.buildingBytes() / 15 * 16, Limit: limit}
}

// Size measures d.
func (d *Dataset) Size() Size {
	s := Size{Nodes: d.Nodes(), IDBytes: len(d.IDs.Bytes), NumberedIDs: areNumbers(&d.IDs), Links: d.Graph.Links(), Weighted: d.Graph.Weights != nil, Directed: d.Arcs != nil}
	for _, c := range []*cover.Cover{d.Labels, d.Train, d.Val, d.Test} {
		if c != nil {
			s.Communities, s.Memberships = len(c.Names), s.Memberships+len(c.Communities)
		}
	}
	if d.Dense != nil {
		_, s.Numbers = d.Dense.Shape()
	}
	if d.Sparse != nil {
		s.NamedFeatures, s.FeatureValues = d.Sparse.Cols, len(d.Sparse.Values)
	}
	for _, c := range d.Columns {
		switch c.Role {
		case Number:
			s.Numbers++
		case Text:
			s.TextBytes += len(c.Cells.Bytes)
		}
	}
	return s
}

func areNumbers(ids *Strings) bool {
	return ids.Len() > 0 && !slices.ContainsFunc(ids.Bytes, func(c byte) bool { return c-'0' > 9 })
}
