package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/kith/kith/internal/base/english"
)

// app is what every command shares: the global flags and the two streams.
type app struct {
	stdout, stderr io.Writer
	bars           bars
	abandons       bool           // whether an interrupted command may be cut short
	cmd            *cobra.Command // the one that is running
	pipe           *pipe          // if a program is asking, in place of a terminal

	json    bool
	quiet   bool
	seed    uint64
	threads int
}

func newApp() *app { return &app{stdout: os.Stdout, stderr: os.Stderr} }

// maxThreads bounds the scratch space that a mistyped --threads can ask for.
const maxThreads = 1024

// execute runs root as the whole process, and gives its exit status.
func (a *app) execute(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), endingSignals()...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	cmd, status, err := a.run(ctx, root)
	switch status {
	case failed:
		fmt.Fprintf(a.stderr, "%s: %v\n", root.Name(), err)
	case misused:
		fmt.Fprintf(a.stderr, "%s: %v (see '%s --help')\n", root.Name(), err, cmd.CommandPath())
	}
	return status
}

// The exit statuses, besides 0.
const (
	failed  = 1
	misused = 2
)

// run is the one place that words a failure and picks the exit status.
func (a *app) run(ctx context.Context, root *cobra.Command) (cmd *cobra.Command, status int, err error) {
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON object on stdout")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "print no progress or notes")
	flags.Uint64Var(&a.seed, "seed", 0, "seed for random choices")
	flags.IntVar(&a.threads, "threads", 0, "threads to use (default: every core)")
	root.SilenceErrors, root.SilenceUsage = true, true

	stdout := &checkedWriter{Writer: a.stdout}
	a.stdout = stdout
	root.SetOut(stdout)

	parsed, stay := false, func() bool { return true }
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if a.threads < 0 || a.threads > maxThreads {
			return usagef("--threads must be from 1 to %d, not %d", maxThreads, a.threads)
		}
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		a.cmd, parsed = cmd, err == nil
		if a.abandons && cmd.Annotations[windsDown] == "" {
			stay = context.AfterFunc(cmd.Context(), func() { a.abandon(root.Name()) })
		}
		return err
	}

	cmd, err = root.ExecuteContextC(ctx)
	stay()
	a.bars.clear()

	switch {
	case err == nil && stdout.err == nil:
		return cmd, 0, nil
	case err == nil:
		return cmd, failed, stdout.err
	case ctx.Err() != nil:
		return cmd, failed, errors.New("interrupted")
	case !parsed || errors.As(err, new(usageError)):
		return cmd, misused, err
	}
	return cmd, failed, err
}

// endingSignals are those that end a command cleanly. Under nohup, a closed
// terminal is not among them.
func endingSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// checkedWriter keeps its first error, so that a result that was lost on its
// way out is a failure wherever it was printed.
type checkedWriter struct {
	io.Writer
	err error
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	w.err = cmp.Or(w.err, err)
	return n, err
}

// windsDown is the annotation of a command that must not be cut short.
const windsDown = "winds down"

// abandon ends the process if an interrupted command has not done so soon, as
// when it waits on a pipe or is deep in a sort. Unfinished files are gone by then.
func (a *app) abandon(name string) {
	time.Sleep(500 * time.Millisecond)
	a.bars.clear()
	fmt.Fprintf(a.stderr, "%s: interrupted\n", name)
	os.Exit(failed)
}

// usageError is a wrong flag or argument, as opposed to a failure at work.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// notef tells the user something that is not part of the result, and that they
// should look at. Python makes a warning of it.
func (a *app) notef(format string, args ...any) { a.say("note", english.Sprintf(format, args...)) }

// statusf is notef for what any run says: what was read or written, and what to try next.
func (a *app) statusf(format string, args ...any) { a.say("status", english.Sprintf(format, args...)) }

func (a *app) say(kind, text string) {
	switch {
	case a.quiet:
	case a.pipe != nil:
		a.pipe.send(event{Kind: kind, Text: printable(text)}, nil)
	default:
		a.bars.clear()
		fmt.Fprintln(a.stderr, printable(text))
	}
}

// printf writes a line of the result.
func (a *app) printf(format string, args ...any) {
	a.bars.clear()
	fmt.Fprintln(a.stdout, printable(english.Sprintf(format, args...)))
}

func (a *app) printJSON(v any) error {
	a.bars.clear()
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
