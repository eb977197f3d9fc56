package cli

import (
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

// holds reports whether a data flag asks for what is so already.
func holds(f *pflag.Flag, d *dataset.Dataset) bool {
	value := f.Value.String()
	switch f.Name {
	case "seeds":
		return value == formats.None
	case "encoding":
		return slices.Contains([]string{"utf-8", "utf8"}, strings.ToLower(value))
	case "drop-nonpositive":
		return true
	}
	if d == nil {
		return false
	}
	switch c := d.Column(value); f.Name {
	case "edge-weight":
		return value == formats.None && d.Graph.Weights == nil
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

// fitHint is the command that fits path as the running command reads it.
func (a *app) fitHint(path string) string {
	words := []string{"kith", "fit", shellWord(path)}
	for _, f := range a.givenDataFlags() {
		switch value := f.Value.String(); {
		case f.Value.Type() != "bool":
			words = append(words, "--"+f.Name, shellWord(value))
		case value == "true":
			words = append(words, "--"+f.Name)
		}
	}
	for _, name := range []string{"ignore", "keep"} {
		if f := a.cmd.Flags().Lookup(name); f != nil && f.Changed {
			list := f.Value.String()
			words = append(words, "--"+name, shellWord(list[1:len(list)-1]))
		}
	}
	return strings.Join(append(words, "-o", "model.kith"), " ")
}

// shellWord quotes a word, if it needs that, for a hint that is to be pasted into a shell.
func shellWord(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"`$&|;<>()[]{}*?!#~") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
