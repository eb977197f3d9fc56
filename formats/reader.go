package formats

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/parallel"
	"github.com/kith/kith/internal/base/scratch"
)

// reader is what the reading of one file needs. Files that are read side by
// side each get a copy, and fill different parts of the builder.
type reader struct {
	*Options
	ctx    context.Context
	b      *dataset.Builder
	space  *scratch.Space
	found  *findings
	main   string    // the file whose reading is the progress
	met    *sync.Map // those of Ignore that a reader has passed over, or that need not be there
	notes  []string
	sheets []string // of the last workbook, if it had several
}

func (r *reader) notef(format string, args ...any) {
	r.notes = append(r.notes, english.Sprintf(format, args...))
}

// sideBySide runs jobs at once. Their notes, and the error, come in the jobs' order.
func (r *reader) sideBySide(jobs []func(*reader) error) error {
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	readers, errs := make([]reader, len(jobs)), make([]error, len(jobs))
	parallel.For(r.Threads, len(jobs), 1, func(_, i, _ int) {
		readers[i] = reader{Options: r.Options, ctx: ctx, b: r.b, space: r.space, main: r.main, found: r.found, met: r.met}
		if errs[i] = jobs[i](&readers[i]); errs[i] != nil && i == 0 {
			stop() // no other error could take its place
		}
	})
	for i := range readers {
		r.notes = append(r.notes, readers[i].notes...)
	}
	return cmp.Or(errs...)
}

func (r *reader) knows(id string) bool {
	_, found := r.b.Find(id)
	return found
}

func collected(list *scratch.Strings) (s dataset.Strings, err error) {
	s.Ends, s.Bytes, err = list.Slices()
	return s, err
}

// errFull stops the reading once the builder has no room. Read puts the
// builder's refusal in its place.
var errFull = errors.New("there is no room for the nodes")

// spare is how many bytes a reader may hold, for a format that cannot be streamed.
func (r *reader) spare() int64 { return max(r.space.Limit()/2, 32<<20) }

// afford fails unless a reader may hold so many bytes.
func (r *reader) afford(bytes int64) error {
	if bytes > r.spare() {
		return &dataset.SizeError{Need: 2 * bytes, Limit: r.Memory}
	}
	return nil
}
