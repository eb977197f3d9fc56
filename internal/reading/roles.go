package reading

import (
	"slices"
	"sync"

	"github.com/kith/kith/dataset"
)

// Ignores reports whether nothing may be taken from a column. A reader that
// asks need not hand the column to the builder.
func (r *Reader) Ignores(column string) (ignored bool) {
	for _, name := range r.Ignore {
		if dataset.Names([]string{name}, column) {
			if ignored = true; r.met != nil {
				r.met.Store(name, true)
			}
		}
	}
	return ignored
}

// InheritRoles ignores what r.Like ignores, unless the user has another use for it.
func (r *Reader) InheritRoles() {
	if r.met = (&sync.Map{}); r.Like == nil {
		return
	}
	r.Directed = r.Directed || r.Like.Arcs != nil && !r.Undirected
	for _, c := range r.Like.Withheld {
		if !dataset.Names(slices.Concat(r.Keep, []string{r.Label, r.Name}), c.Name) {
			r.Ignore = append(slices.Clip(r.Ignore), c.Name)
			r.Ignores(c.Name)
		}
	}
}

// SetRoles tells the builder the roles that the options give to columns.
func (r *Reader) SetRoles() {
	if r.Like != nil {
		for _, c := range r.Like.Columns {
			if c.Role != dataset.Label { // a model has its own labels
				r.Builder.SetRoleLike(c)
			}
		}
	}
	for _, column := range r.Keep {
		r.Builder.SetRole(column, dataset.Kept)
	}
	if r.Name != "" {
		r.Builder.SetRole(r.Name, dataset.Name)
	}
	if r.Label != "" {
		r.Builder.SetRole(r.Label, dataset.Label)
	}
	for _, column := range r.Ignore {
		if _, met := r.met.Load(column); met {
			r.Builder.SetRoleLike(dataset.Column{Name: column, Role: dataset.Ignored})
		} else {
			r.Builder.SetRole(column, dataset.Ignored)
		}
	}
}
