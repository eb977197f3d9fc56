package formats

import (
	"fmt"
	"slices"
	"sync"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
)

// CheckRoles reports a column that is both ignored and given a use, which would let it out.
func (o *Options) CheckRoles() error {
	uses := [][2]string{
		{"--id", o.ID}, {"--label", o.Label}, {"--name", o.Name}, {"--source", o.Source}, {"--target", o.Target},
		{"--edge-weight", o.EdgeWeight}, {"--members", o.Members}, {"--time", o.Time},
	}
	for _, column := range o.Keep {
		uses = append(uses, [2]string{"--keep", column})
	}
	for _, column := range o.LinkText {
		uses = append(uses, [2]string{"--link-text", column})
	}
	for _, use := range uses {
		if use[1] != "" && dataset.Names(o.Ignore, use[1]) {
			return fmt.Errorf("--ignore and %s both name %s; an ignored column has no use", use[0], english.Quote(use[1]))
		}
	}
	return nil
}

// ignores reports whether nothing may be taken from a column. A reader that
// asks need not hand the column to the builder.
func (o *Options) ignores(column string) (ignored bool) {
	for _, name := range o.Ignore {
		if dataset.Names([]string{name}, column) {
			if ignored = true; o.met != nil {
				o.met.Store(name, true)
			}
		}
	}
	return ignored
}

// inheritRoles ignores what o.Like ignores, unless the user has another use for it.
func (o *Options) inheritRoles() error {
	o.met = &sync.Map{}
	if err := o.CheckRoles(); err != nil || o.Like == nil {
		return err
	}
	o.Directed = o.Directed || o.Like.Arcs != nil && !o.Undirected
	for _, c := range o.Like.Withheld {
		if !dataset.Names(slices.Concat(o.Keep, []string{o.Label, o.Name}), c.Name) {
			o.Ignore = append(slices.Clip(o.Ignore), c.Name)
			o.ignores(c.Name)
		}
	}
	return nil
}

func (r *reader) setRoles() {
	if r.Like != nil {
		for _, c := range r.Like.Columns {
			if c.Role != dataset.Label { // a model has its own labels
				r.b.SetRoleLike(c)
			}
		}
	}
	for _, column := range r.Keep {
		r.b.SetRole(column, dataset.Kept)
	}
	if r.Name != "" {
		r.b.SetRole(r.Name, dataset.Name)
	}
	if r.Label != "" {
		r.b.SetRole(r.Label, dataset.Label)
	}
	for _, column := range r.Ignore {
		if _, met := r.met.Load(column); met {
			r.b.SetRoleLike(dataset.Column{Name: column, Role: dataset.Ignored})
		} else {
			r.b.SetRole(column, dataset.Ignored)
		}
	}
}
