package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// app is what every command shares: the global flags and the two streams.
type app struct {
	stdout, stderr io.Writer
	bars           bars

	json    bool
	quiet   bool
	seed    uint64
	threads int
}

func newApp() *app { return &app{stdout: os.Stdout, stderr: os.Stderr} }

// maxThreads bounds the scratch space that a mistyped --threads can ask for.
const maxThreads = 1024

// execute runs root, and is the one place that words a failure and picks the
// exit status.
func (a *app) execute(root *cobra.Command) int {
	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON object on stdout")
	flags.BoolVarP(&a.quiet, "quiet", "q", false, "print no progress or notes")
	flags.Uint64Var(&a.seed, "seed", 0, "seed for random choices")
	flags.IntVar(&a.threads, "threads", 0, "threads to use (default: every core)")
	root.SilenceErrors, root.SilenceUsage = true, true

	parsed := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		if a.threads < 0 || a.threads > maxThreads {
			return usagef("--threads must be from 1 to %d, not %d", maxThreads, a.threads)
		}
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		parsed = err == nil
		return err
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	cmd, err := root.ExecuteContextC(ctx)
	a.bars.clear()

	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintf(a.stderr, "%s: interrupted\n", root.Name())
		return 1
	case !parsed || errors.As(err, new(usageError)):
		fmt.Fprintf(a.stderr, "%s: %v (see '%s --help')\n", root.Name(), err, cmd.CommandPath())
		return 2
	default:
		fmt.Fprintf(a.stderr, "%s: %v\n", root.Name(), err)
		return 1
	}
}

// usageError is a wrong flag or argument, as opposed to a failure at work.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// notef tells the user something that is not part of the result.
func (a *app) notef(format string, args ...any) {
	if !a.quiet {
		a.bars.clear()
		fmt.Fprintln(a.stderr, printable(numbers.Sprintf(format, args...)))
	}
}

// printf writes a line of the result.
func (a *app) printf(format string, args ...any) {
	a.bars.clear()
	fmt.Fprintln(a.stdout, printable(numbers.Sprintf(format, args...)))
}

func (a *app) printJSON(v any) error {
	a.bars.clear()
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
