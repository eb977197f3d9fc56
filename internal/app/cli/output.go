package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/atomicfile"
	"github.com/kith/kith/internal/reading"
	"github.com/kith/kith/matrix"
)

// outputFlag is a flag that names a file to write.
type outputFlag struct {
	path       string // empty if the flag was not given; "-" asks for stdout
	name       string
	extensions []string
}

// addOutputFlag gives cmd -o. Extensions, such as ".svg" or
// reading.TableExtensions(), are those it accepts; with none it accepts any.
func addOutputFlag(cmd *cobra.Command, what string, extensions ...string) *outputFlag {
	return addFileFlag(cmd, "output", "o", what, extensions...)
}

// addFileFlag is addOutputFlag under another name, for a second output.
func addFileFlag(cmd *cobra.Command, name, shorthand, what string, extensions ...string) *outputFlag {
	o := &outputFlag{name: "--" + name, extensions: extensions}
	usage := "write " + what + " to `FILE`"
	if len(extensions) > 0 {
		usage += " (" + strings.Join(extensions, " ") + ")"
	}
	cmd.Flags().StringVarP(&o.path, name, shorthand, "", usage)
	return o
}

// isFile reports whether the flag names a file, as opposed to stdout.
func (o *outputFlag) isFile() bool { return o.path != "" && o.path != "-" }

// isGraphFile reports whether the file is one that also carries the links and the nodes' columns.
func (o *outputFlag) isGraphFile() bool {
	return o.isFile() && !slices.Contains(reading.TableExtensions(), reading.Extension(o.path))
}

// check refuses, before any long work, an output that could not be written or
// would replace one of the given files: the inputs, or another output.
func (o *outputFlag) check(inputs ...string) error {
	if !o.isFile() {
		if o.path == "-" && !slices.Contains(o.extensions, ".csv") {
			return usagef("%s needs the name of a file", o.name)
		}
		return nil
	}
	extension := strings.ToLower(filepath.Ext(o.path))
	if slices.Contains(o.extensions, ".csv") && reading.Extension(o.path) != ".kith" {
		extension = reading.Extension(o.path) // tables may be compressed
	}
	for _, input := range inputs {
		if sameFile(o.path, input) {
			return usagef("%s %s would overwrite %s, which this command also uses; choose another name", o.name, o.path, input)
		}
	}
	if len(o.extensions) > 0 && !slices.Contains(o.extensions, extension) {
		return usagef("%s %s must end in one of %s", o.name, o.path, strings.Join(o.extensions, " "))
	}
	if info, err := os.Stat(o.path); err == nil && info.IsDir() && len(o.extensions) > 0 {
		return fmt.Errorf("cannot write %s: it is a folder", o.path)
	}
	if err := atomicfile.Check(o.path); err != nil {
		return fmt.Errorf("cannot write %s: %w", o.path, err)
	}
	return nil
}

// sameFile sees through links and other spellings of a path, and through stdin.
func sameFile(output, input string) bool {
	in, err := os.Stat(input)
	if input == formats.Stdin {
		in, err = os.Stdin.Stat()
	}
	if out, outErr := os.Stat(output); err == nil && outErr == nil {
		return os.SameFile(in, out)
	}
	a, _ := filepath.Abs(output)
	b, _ := filepath.Abs(input)
	return input != "" && a == b
}

// writeTable writes a result to the flag's file or, without one, to stdout as
// CSV, unless --json has stdout.
func (a *app) writeTable(ctx context.Context, o *outputFlag, t formats.Table) error {
	switch t.Notef = a.notef; {
	case o.isFile():
		return formats.Write(ctx, o.path, t)
	case a.pipe != nil && o.path == "-":
		return a.pipe.sendTable(t)
	case a.json:
		return nil
	}
	a.bars.clear()
	return formats.WriteCSV(a.stdout, t)
}

// writeMatrix is writeTable for a matrix with a row for each of ids.
func (a *app) writeMatrix(ctx context.Context, o *outputFlag, m matrix.Rows, ids *dataset.Strings) error {
	switch {
	case o.isFile():
		return formats.WriteMatrix(ctx, o.path, m, ids)
	case a.json:
		return nil
	}
	a.bars.clear()
	return formats.WriteMatrixCSV(a.stdout, m, ids)
}
