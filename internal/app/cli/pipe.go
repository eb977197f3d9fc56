package cli

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/kith/kith"
	"github.com/kith/kith/formats"
	"github.com/kith/kith/internal/base/atomicfile"
)

// pipeCommand serves the Python package, which ships with its own binary: the
// protocol may change with any release.
//
// Each line of stdin is a request, and runs one command. Stdout answers with
// events, of which the last is "done".
func pipeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "pipe FOLDER",
		Short:  "Run commands for a program; remove FOLDER when its end of the pipe closes",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !filepath.IsAbs(args[0]) || !strings.HasPrefix(filepath.Base(args[0]), pipeFolderPrefix) {
				return usagef("FOLDER must be a whole path, with a name that starts with %s", pipeFolderPrefix)
			}
			signal.Ignore(syscall.SIGPIPE) // there is still a folder to remove
			requests := os.Stdin
			os.Stdin, _ = os.Open(os.DevNull) // for a file named -
			p := &pipe{folder: args[0], out: a.stdout, models: map[string]*kith.Model{}, commands: map[string]func(*app) *cobra.Command{}}
			for _, command := range append(slices.Clip(commands), copyCommand) {
				p.commands[command(newApp()).Name()] = command
			}
			return p.serve(cmd.Context(), requests)
		},
	}
}

const pipeFolderPrefix = "kith-python-"

// request keeps flags and arguments apart, so that no text is taken for a flag.
type request struct {
	Dir     string              `json:"dir"`
	Command []string            `json:"command"`
	Flags   map[string][]string `json:"flags"`
	Args    []string            `json:"args"`
}

// event is a line of JSON, and then so many bytes.
type event struct {
	Kind   string `json:"kind"` // note, status, progress, table (Parquet) or done (stdout)
	Text   string `json:"text"` // for done, the error
	Done   int    `json:"done"`
	Total  int    `json:"total"`
	Status int    `json:"status"`
	Bytes  int    `json:"bytes"`
}

type pipe struct {
	folder   string
	models   map[string]*kith.Model // those in folder, which never change
	commands map[string]func(*app) *cobra.Command

	mu      sync.Mutex
	out     io.Writer
	stage   string
	percent int
}

// serve answers requests until they end or a signal comes. A signal leaves the
// folder, since it is how the program stops one command.
func (p *pipe) serve(signalled context.Context, in io.Reader) error {
	ctx, orphan := context.WithCancelCause(signalled)
	defer orphan(nil)
	requests := make(chan request)
	go func() {
		for decoder := json.NewDecoder(in); ctx.Err() == nil; {
			var r request
			if err := decoder.Decode(&r); err != nil {
				orphan(err)
				return
			}
			requests <- r
		}
	}()
	for ctx.Err() == nil {
		select {
		case r := <-requests:
			p.answer(ctx, r)
		case <-ctx.Done():
		}
	}
	for _, model := range p.models {
		model.Close()
	}
	if signalled.Err() != nil {
		return nil
	}
	err := os.RemoveAll(p.folder)
	if cause := context.Cause(ctx); !errors.Is(cause, io.EOF) {
		err = errors.Join(cause, err)
	}
	return err
}

func (p *pipe) answer(ctx context.Context, r request) {
	var stdout bytes.Buffer
	a := &app{stdout: &stdout, stderr: io.Discard, pipe: p}
	root := &cobra.Command{Use: "kith"}
	root.CompletionOptions.DisableDefaultCmd = true
	if len(r.Command) > 0 && p.commands[r.Command[0]] != nil { // making them all would take as long as a search
		root.AddCommand(p.commands[r.Command[0]](a))
	}
	root.SetArgs(r.commandLine(root))
	done, err := event{Kind: "done", Status: failed}, os.Chdir(r.Dir)
	if p.stage = ""; err == nil {
		_, done.Status, err = a.run(ctx, root)
	}
	if err != nil {
		done.Text = err.Error()
	}
	p.send(done, stdout.Bytes())
}

func (r request) commandLine(root *cobra.Command) []string {
	cmd, _, _ := root.Find(r.Command) // running it reports the error
	words := slices.Clone(r.Command)
	for _, name := range slices.Sorted(maps.Keys(r.Flags)) {
		dashes, flag := "--", cmd.Flags().Lookup(name)
		if flag == nil && len(name) == 1 {
			dashes = "-"
		}
		for _, value := range r.Flags[name] {
			if flag != nil && flag.Value.Type() == "stringSlice" { // which reads its value as CSV
				var cell strings.Builder
				_ = csv.NewWriter(&cell).WriteAll([][]string{{value}})
				value = strings.TrimSuffix(cell.String(), "\n")
			}
			words = append(words, dashes+name+"="+value)
		}
	}
	return append(append(words, "--"), r.Args...)
}

// send ignores errors: if the program has gone, so have its requests.
func (p *pipe) send(e event, payload []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	e.Bytes = len(payload)
	if json.NewEncoder(p.out).Encode(e) == nil && len(payload) > 0 {
		_, _ = p.out.Write(payload)
	}
}

func (p *pipe) progress(stage string, done, total int) {
	percent := 100 * done / max(total, 1)
	p.mu.Lock()
	moved := stage != p.stage || total > 0 && percent != p.percent
	p.stage, p.percent = stage, percent
	p.mu.Unlock()
	if moved {
		p.send(event{Kind: "progress", Text: stage, Done: done, Total: total}, nil)
	}
}

func (p *pipe) sendTable(t formats.Table) error {
	var file bytes.Buffer
	err := formats.WriteAs(&file, ".parquet", t)
	if err == nil {
		p.send(event{Kind: "table"}, file.Bytes())
	}
	return err
}

func (p *pipe) open(path string) (m heldModel, err error) {
	if m.Model, m.lent = p.models[path], filepath.Dir(path) == p.folder; m.Model != nil {
		return m, nil
	}
	if m.Model, err = kith.Open(path); err == nil && m.lent {
		p.models[path] = m.Model
	}
	return m, err
}

// copyCommand moves a model into and out of a pipe's folder.
func copyCommand(*app) *cobra.Command {
	cmd := &cobra.Command{Use: "copy MODEL", Args: cobra.ExactArgs(1)}
	out := addOutputFlag(cmd, "the copy", modelExtension)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := out.check(args[0]); err != nil {
			return err
		}
		model, err := os.Open(args[0])
		if err != nil {
			return err
		}
		defer model.Close()
		return atomicfile.WriteFile(cmd.Context(), out.path, func(f *os.File) error {
			_, err := io.Copy(f, model)
			return err
		})
	}
	return cmd
}
