// Package options has the settings of formats.Read, which the readers of every
// family of formats share.
package options

import (
	"fmt"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/internal/base/english"
	"github.com/kith/kith/internal/base/missing"
	"github.com/kith/kith/internal/reading/text"
	"github.com/kith/kith/progress"
)

// Stdin is the path that stands for standard input.
const Stdin = text.Stdin

// None turns off Options.Seeds, EdgeWeight, LinkText or a separator.
const None = "none"

// Options say what formats.Read cannot tell, or should not assume. Each mirrors a
// flag of the kith command, which is what messages call it. Columns are named
// in any case, or numbered from 1.
type Options struct {
	// Files that take the place of a folder's own.
	Nodes    string // a row for each node
	Features string // a long or wide table, or a matrix
	Seeds    string // becomes Dataset.Train; or None

	// Columns of the node table.
	ID     string
	Label  string
	Name   string
	Ignore []string // left out of the dataset, with all that they would give it
	Keep   []string // carried to the outputs, but not learned from
	// Like, if set, is the dataset of a model. Columns of the same names take
	// its roles, where the options above do not name them.
	Like *dataset.Dataset

	// Columns of the link table.
	Source, Target string
	EdgeWeight     string // or None
	// LinkText names the links' columns to keep for searching, or is None alone.
	// Nil means those called description, summary or keywords.
	LinkText []string
	// Time names a column of the links, of the nodes or of both, with years or dates.
	Time string
	// Directed and Undirected override what the file says of direction.
	Directed, Undirected bool
	// TwoMode and OneMode say whether sources and targets are different kinds of
	// node, which stay apart even where they share an id.
	TwoMode, OneMode bool
	// ListSeparator is what stands between several targets in a cell, or None; found if empty.
	ListSeparator string
	// DropNonPositive leaves out links that weigh zero or less, which are otherwise an error.
	DropNonPositive bool

	// More lists other exports, or folders of them, to merge with the main one.
	More []string
	// Network is what to make of an export or a table of papers: one of formats.Networks.
	Network string
	// MinCount leaves out nodes that fewer papers have; 0 means the network's default.
	MinCount int
	// Thesaurus is a file of labels to replace, in VOSviewer's format.
	Thesaurus string

	// Members names a column of people in a table of papers, events or the
	// like; the graph links the people who share one. Rows with the same value
	// in the Group column are one paper.
	Members, Group string
	// MembersSeparator is what stands between people in a cell; found if empty.
	MembersSeparator string
	// MaxMembers is the longest list that is linked; 0 means 100 people, or 250 of anything else.
	MaxMembers int

	// MergeIDs makes one node of ids that differ only in case or Unicode form.
	MergeIDs bool

	// LinksOnly saves time and memory where only links, ids and labels are used.
	// It leaves out features, and the node table's columns but for those that
	// may hold labels or tell nodes apart. The nodes are the same either way.
	LinksOnly bool

	// About the main file only.
	Format           string // an extension, such as "gml"
	Sheet            string // of a workbook
	Separator        byte   // between cells; ' ' is any run of spaces and tabs
	Header, NoHeader bool   // whether the table has a header

	// About all files.
	Encoding string // such as "windows-1252"; UTF-8 if empty. A byte-order mark overrides it.
	Decimal  byte   // '.' or ','
	// Missing lists the cells that stand for no value, even in quotes. Nil means
	// NA, NULL and the like, where nothing shows that they are ids.
	Missing missing.Markers

	// Memory is the most bytes that reading may keep alive; 0 means no limit.
	// Large columns and features then go to files in TempDir, or os.TempDir, and
	// stay there until the dataset is closed. If that is not enough, Read fails
	// with a *dataset.SizeError.
	Memory  int64
	TempDir string

	Threads  int
	Progress progress.Func
}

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
