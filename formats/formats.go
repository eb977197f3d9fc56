// Package formats reads datasets from the files that people have, and writes
// results for the tools they use next.
//
// [Read] takes a graph file or a folder of tables; [Write] and [WriteMatrix]
// choose their format by extension. Parquet and xlsx are large, so a program
// that wants them imports formats/parquet or formats/xlsx for the side effect.
package formats

import "github.com/kith/kith/formats/options"

// Options say what [Read] cannot tell, or should not assume. Each mirrors a
// flag of the kith command; [options.Options] describes them.
type Options = options.Options

const (
	// Stdin is the path that stands for standard input.
	Stdin = options.Stdin
	// None turns off Options.Seeds, EdgeWeight, LinkText or a separator.
	None = options.None
)
