package formats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/internal/arrays"
	"github.com/kith/kith/formats/internal/links"
	"github.com/kith/kith/formats/internal/tables"
	"github.com/kith/kith/internal/base/scratch"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/internal/reading/text"
	"github.com/kith/kith/matrix"
)

// Read makes a dataset from a graph file, from [Stdin], or from a folder with
// files named edges, nodes, features, labels, train, val and test. A matrix of
// features stays in its file until the dataset is closed.
func Read(ctx context.Context, path string, o Options) (*dataset.Dataset, error) {
	files, err := locate(path, o)
	if err != nil {
		return nil, err
	}
	if err := o.CheckRoles(); err != nil {
		return nil, err
	}
	// The end of a file can show that its start was misread. Only a file can be read again.
	info, err := os.Stat(files.Graph)
	isStream := err != nil || !info.Mode().IsRegular() && !info.IsDir()
	for apart, scale := isStream, 0.0; ; {
		found := &reading.Findings{Apart: apart, WeightRange: reading.WeightRange{Scale: scale}}
		d, err := readFiles(ctx, files, o, found)
		if errors.Is(err, errSharedID) {
			apart = true
			continue
		}
		if scale = found.BetterScale(); scale == 0 || err != nil {
			return d, err
		}
		if d.Close(); isStream {
			return nil, fmt.Errorf("%s: the weights are too small to hold; multiply them by %v, or save them in a file", text.Name(files.Graph), scale)
		}
	}
}

var errSharedID = errors.New("two kinds of node share an id")

func readFiles(ctx context.Context, files reading.Sources, o Options, found *reading.Findings) (*dataset.Dataset, error) {
	o.Progress.Report("reading", 0, 0)
	r := &reading.Reader{
		Options: &o, Ctx: ctx, Main: files.Graph, Space: scratch.NewSpace(o.TempDir, o.Memory),
		Builder: &dataset.Builder{MergeIDs: o.MergeIDs, Decimal: o.Decimal, Missing: o.Missing}, Found: found,
	}
	r.InheritRoles()
	r.Builder.Directed = r.Directed
	scratch.Lend(r.Builder, r.Space)
	var held waiting
	err := readAll(r, files, &held)
	if refusal := r.Builder.Refusal(); refusal != nil && (err == nil || !r.Builder.Reserve(0)) {
		err = refusal // a full builder drops nodes, which leads to other errors
	}
	d, err := build(r, cmp.Or(ctx.Err(), err))
	if refusal := new(dataset.SizeError); errors.As(err, &refusal) {
		held.addTo(&refusal.Size)
	}
	if err != nil {
		return nil, err
	}
	r.NoteRepeats(d)
	d.Report.Files, d.Report.Unheeded = files.All(), found.Unheeded()
	d.Report.Papers, d.Report.Authorships, d.Report.Variants = held.papers.Papers, held.papers.Authorships, held.papers.Variants
	d.Report.Notes = slices.Concat(r.Notes, d.Report.Notes)
	return d, nil
}

// build makes the dataset unless reading has failed, and else closes its files.
// It returns as soon as the context is done, and leaves the builder to finish alone.
func build(r *reading.Reader, failure error) (*dataset.Dataset, error) {
	vectors := r.Builder.Vectors
	discard := func() { _ = errors.Join(matrix.Close(vectors), r.Space.Close()) }
	if failure != nil {
		discard()
		return nil, failure
	}
	r.Progress.Report("building the graph", 0, 0)
	var d *dataset.Dataset
	built := make(chan error)
	go func() {
		var err error
		if d, err = r.Builder.Build(r.Threads); err != nil {
			discard()
		}
		select {
		case built <- err:
		case <-r.Ctx.Done():
			discard()
		}
	}()
	select {
	case err := <-built:
		return d, err
	case <-r.Ctx.Done():
		return nil, r.Ctx.Err()
	}
}

// Inputs lists the files that [Read] would read, without reading them.
func Inputs(path string, o Options) ([]string, error) {
	files, err := locate(path, o)
	if o.Thesaurus != "" {
		return append(files.All(), o.Thesaurus), err
	}
	return files.All(), err
}

func readAll(r *reading.Reader, files reading.Sources, held *waiting) error {
	var jobs []func(*reading.Reader) error
	add := func(path string, job func(*reading.Reader) error) {
		if path != "" {
			jobs = append(jobs, job)
		}
	}
	readGraph := func(r *reading.Reader) error {
		main := &mainReader{Reader: r}
		err := main.readGraphs(files)
		held.papers = main.exports.report
		if err == nil && files.Nodes == "" && files.Graph != Stdin && main.exports.papers == nil && reading.FindSheet(r.Sheets, reading.NodeRows.Sheets) >= 0 {
			held.nodes, err = tables.ReadNodeTable(r, files.Graph)
		}
		return err
	}
	if bundles[files.Format] == nil {
		add(files.Graph, readGraph)
	} else if err := readGraph(r); err != nil { // it may fill any part of the builder
		return err
	}
	if files.Features != "" || files.Vectors != "" {
		r.Builder.Features.Reset("")
		r.Builder.Vectors = nil
	}
	add(files.Features, func(r *reading.Reader) (err error) {
		held.attributes, err = tables.ReadFeatures(r, files.Features)
		return err
	})
	add(files.Nodes, func(r *reading.Reader) (err error) {
		held.nodes, err = tables.ReadNodeTable(r, files.Nodes)
		return err
	})
	add(files.Vectors, func(r *reading.Reader) (err error) {
		held.byRow, err = arrays.ReadFeatureMatrix(r, files.Vectors)
		return err
	})
	for i, into := range []*dataset.Members{&r.Builder.Labels, &r.Builder.Train, &r.Builder.Val, &r.Builder.Test} {
		add(files.Members[i], func(r *reading.Reader) error { return r.ReadLabels(files.Members[i], into) })
	}
	if err := r.SideBySide(jobs); err != nil {
		return err
	}
	if r.Seeds == None {
		r.Builder.Train.Reset("")
	}
	if err := addNodes(r, files, held); err != nil {
		return err
	}
	if r.Builder.Nodes() == 0 {
		return fmt.Errorf("%s has no nodes or links", text.Name(files.Graph))
	}
	r.SetRoles()
	if err := r.CheckLinkFlags(text.Name(files.Graph)); err != nil {
		return err
	}
	if r.LinksOnly && r.Builder.Vectors != nil {
		err := matrix.Close(r.Builder.Vectors)
		r.Builder.Vectors = nil
		return err
	}
	return nil
}

// waiting is what has been read, but can be added only once the links are known.
type waiting struct {
	nodes      *tables.NodeTable
	attributes *tables.NodeTable // a table of features that has few columns
	papers     dataset.Report
	byRow      *links.Matrix // a matrix of features
}

func addNodes(r *reading.Reader, files reading.Sources, held *waiting) error {
	var size dataset.Size
	if held.addTo(&size); r.Builder.Vectors != nil {
		size.Nodes, _ = r.Builder.Vectors.Shape()
	}
	if !r.Builder.Reserve(size.Nodes) {
		return reading.ErrFull
	}
	if held.nodes != nil {
		r.Found.Meet(reading.NodeTable)
		if err := tables.AddNodeTable(r, held.nodes, r.ID); err != nil {
			return err
		}
	}
	if r.Found.Settle != nil {
		if err := r.Found.Settle(r); err != nil {
			return err
		}
	}
	if r.Builder.SharesEnds() {
		return errSharedID
	}
	if files.Vectors != "" {
		if err := arrays.MatchRows(r, files, held.nodes, held.byRow); err != nil {
			return err
		}
	}
	if held.attributes != nil {
		return tables.AddNodeTable(r, held.attributes, "")
	}
	return nil
}

// addTo adds what is waiting to a builder's own size.
func (w *waiting) addTo(size *dataset.Size) {
	w.nodes.AddTo(size)
	w.attributes.AddTo(size)
	if m := w.byRow; m != nil {
		size.NamedFeatures, size.FeatureValues = max(size.NamedFeatures, m.Cols), max(size.FeatureValues, m.Entries.Len())
	}
}
