// Package reading opens files and the tables in them, for the families of formats
// and for the command line.
package reading

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats/options"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
)

// Reader is what the reading of one file needs. Files that are read side by
// side each get a copy, and fill different parts of the builder.
type Reader struct {
	*options.Options
	Ctx     context.Context
	Builder *dataset.Builder
	Space   *scratch.Space
	Found   *Findings
	Main    string    // the file whose reading is the progress
	met     *sync.Map // those of Ignore that a reader has passed over, or that need not be there
	Notes   []string
	Sheets  []string // of the last workbook, if it had several
}

// Notef records something that the user should know.
func (r *Reader) Notef(format string, args ...any) {
	r.Notes = append(r.Notes, english.Sprintf(format, args...))
}

// SideBySide runs jobs at once. Their notes, and the error, come in the jobs' order.
func (r *Reader) SideBySide(jobs []func(*Reader) error) error {
	ctx, stop := context.WithCancel(r.Ctx)
	defer stop()
	readers, errs := make([]Reader, len(jobs)), make([]error, len(jobs))
	parallel.For(r.Threads, len(jobs), 1, func(_, i, _ int) {
		readers[i] = Reader{Options: r.Options, Ctx: ctx, Builder: r.Builder, Space: r.Space, Main: r.Main, Found: r.Found, met: r.met}
		if errs[i] = jobs[i](&readers[i]); errs[i] != nil && i == 0 {
			stop() // no other error could take its place
		}
	})
	for i := range readers {
		r.Notes = append(r.Notes, readers[i].Notes...)
	}
	return cmp.Or(errs...)
}

// Knows reports whether the builder has a node.
func (r *Reader) Knows(id string) bool {
	_, found := r.Builder.Find(id)
	return found
}

// Collected ends the adding to a list, and gives its strings.
func Collected(list *scratch.Strings) (s dataset.Strings, err error) {
	s.Ends, s.Bytes, err = list.Slices()
	return s, err
}

// ErrFull stops the reading once the builder has no room. Read puts the
// builder's refusal in its place.
var ErrFull = errors.New("there is no room for the nodes")

// spare is how many bytes a reader may hold, for a format that cannot be streamed.
func (r *Reader) spare() int64 { return max(r.Space.Limit()/2, 32<<20) }

// Afford fails unless a reader may hold so many bytes.
func (r *Reader) Afford(bytes int64) error {
	if bytes > r.spare() {
		return &dataset.SizeError{Need: 2 * bytes, Limit: r.Memory}
	}
	return nil
}
