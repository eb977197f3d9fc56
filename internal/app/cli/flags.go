package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/kith/kith/dataset"
	"github.com/kith/kith/formats"
)

// This file keeps flags from being silently ignored.

// unused is the usage error for the first of the flags that was given, and
// asks for anything but its default. Why goes on from the flag's name.
func (a *app) unused(why string, flags ...string) error {
	for _, name := range flags {
		if f := a.cmd.Flags().Lookup(name); f != nil && f.Changed && (f.Value.String() != f.DefValue || f.Value.Type() == "func") {
			return usagef("--%s %s", name, why)
		}
	}
	return nil
}

// readsData is the annotation of a flag that says how to read DATA.
const readsData = "reads data"

func markDataFlag(f *pflag.Flag) {
	if f.Name != "ignore" && f.Name != "keep" { // which a model takes too
		f.Annotations = map[string][]string{readsData: nil}
	}
}

// givenDataFlags lists the data flags on the command line.
func (a *app) givenDataFlags() (given []*pflag.Flag) {
	a.cmd.Flags().Visit(func(f *pflag.Flag) {
		if _, marked := f.Annotations[readsData]; marked {
			given = append(given, f)
		}
	})
	return given
}

// refuseDataFlags is unused for every data flag that asks for something that
// is not so already in d, which may be nil.
func (a *app) refuseDataFlags(why string, d *dataset.Dataset) error {
	var names []string
	for _, f := range a.givenDataFlags() {
		if !holds(f, d) {
			names = append(names, f.Name)
		}
	}
	return a.unused(why, names...)
}

// refuseWithoutData is refuseDataFlags where there is not even a model, and so no columns.
func (a *app) refuseWithoutData(why string) error {
	return cmp.Or(a.refuseDataFlags(why, nil), a.unused(why, "ignore", "keep"))
}

// refuseUnheeded is unused for the data flags that reading path into d had no use for.
func (a *app) refuseUnheeded(path string, d *dataset.Dataset) error {
	for _, f := range a.givenDataFlags() {
		if need, unheeded := d.Report.Unheeded[f.Name]; unheeded && !holds(f, d) {
			if err := a.unused("would do nothing with "+path+"; it is for "+need, f.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

// holds reports whether a data flag asks for what is so already.
func holds(f *pflag.Flag, d *dataset.Dataset) bool {
	value := f.Value.String()
	switch f.Name {
	case "seeds":
		return value == formats.None
	case "encoding":
		return slices.Contains([]string{"utf-8", "utf8"}, strings.ToLower(value))
	case "decimal":
		return slices.Contains([]string{"point", "dot", "."}, value)
	case "list-separator":
		return value == formats.None
	case "format":
		return "."+strings.TrimPrefix(value, ".") == modelExtension
	case "drop-nonpositive":
		return true
	}
	if d == nil {
		return false
	}
	switch c := d.Column(value); f.Name {
	case "edge-weight":
		return value == formats.None && d.Graph.Weights == nil
	case "directed":
		return d.Arcs != nil
	case "undirected":
		return d.Arcs == nil
	case "link-text":
		return value == "["+formats.None+"]" && len(d.LinkDetails.Texts()) == 0
	case "time":
		return c != nil && c.Role == dataset.Time
	case "name":
		return c != nil && (c.Role == dataset.Name || c.Shown)
	case "label":
		return c != nil && c.Role == dataset.Label
	}
	return false
}

// addColumnFlags adds --ignore and --keep, which DATA and models both take.
func addColumnFlags(flags *pflag.FlagSet) {
	flags.StringSlice("ignore", nil, "`COLUMNS` to leave out of the learning and of every output")
	flags.StringSlice("keep", nil, "`COLUMNS` to carry to the outputs, but not to learn from")
}

func (a *app) chosenColumns() (ignore, keep []string) {
	ignore, _ = a.cmd.Flags().GetStringSlice("ignore") // none if the command lacks the flag
	keep, _ = a.cmd.Flags().GetStringSlice("keep")
	return ignore, keep
}

// fitHint is the command that fits path as the running command reads it, with more flags.
func (a *app) fitHint(path string, more ...string) string {
	words := []string{"kith", "fit", shellWord(path)}
	given := a.givenDataFlags()
	for _, name := range []string{"ignore", "keep"} {
		if f := a.cmd.Flags().Lookup(name); f != nil && f.Changed {
			given = append(given, f)
		}
	}
	for _, f := range given {
		switch value := f.Value.String(); {
		case f.Value.Type() == "stringSlice":
			words = append(words, "--"+f.Name, shellWord(value[1:len(value)-1]))
		case f.Value.Type() != "bool":
			words = append(words, "--"+f.Name, shellWord(value))
		case value == "true":
			words = append(words, "--"+f.Name)
		}
	}
	return strings.Join(append(append(words, more...), "-o", "model.kith"), " ")
}

// shellWord quotes a word, if it needs that, for a hint that is to be pasted into a shell.
func shellWord(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"`$&|;<>()[]{}*?!#~") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
