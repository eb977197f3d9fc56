package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/kith/kith/internal/base/fixture"
	"github.com/kith/kith/internal/meaning"
)

// blocks gives the fenced blocks of one language in a page of the manual.
func blocks(t *testing.T, page, language string) (found []string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(fixture.Root(t), page))
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```").FindAllStringSubmatch(string(text), -1) {
		if match[1] == language {
			found = append(found, match[2])
		}
	}
	return found
}

func TestTheTutorialRunsAndNumPyReadsItsModel(t *testing.T) {
	dir := t.TempDir()
	run := func(program, flag string, script []string) string {
		cmd := exec.CommandContext(t.Context(), fixture.Program(t, program), flag, strings.Join(script, ""))
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if strings.Contains(string(out), "ModuleNotFoundError") {
			fixture.Missing(t, errors.New(string(out)))
		}
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	t.Setenv("EXPORT", fixture.Data(t, "vis/papers.csv.gz"))
	run("sh", "-ec", append([]string{`gunzip -c "$EXPORT" > papers.csv; `}, blocks(t, "docs/tutorial.md", "sh")...))
	for _, name := range []string{"trends.png", "names.txt", "map.json", "communities.csv", "memberships.csv", "report.html", "sizes.svg"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Size() < 1000 {
			t.Errorf("%s is missing or nearly empty: %v", name, err)
		}
	}
	if out := run("python3", "-c", blocks(t, "docs/model-file.md", "python")); !strings.HasPrefix(out, "0ad (4394, ") {
		t.Errorf("Python read %q", out)
	}
}

// exampleBlocks gives, by where they stand, the manual's blocks of kith commands and the examples of --help.
func exampleBlocks(t *testing.T) map[string]string {
	found := map[string]string{}
	pages, _ := fs.Glob(os.DirFS(fixture.Root(t)), "docs/*.md")
	for _, page := range append(pages, "README.md") {
		if page == "docs/tutorial.md" || page == "docs/cluster.md" { // run whole, above and in clustercli
			continue
		}
		for i, block := range slices.Concat(blocks(t, page, "sh"), blocks(t, page, "")) {
			if block = strings.ReplaceAll(block, "go run ./cmd/kith", "kith"); kithLine.MatchString(block) {
				found[fmt.Sprint(filepath.Base(page), i)] = block
			}
		}
	}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if !cmd.Hidden && !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s --help has no example", cmd.CommandPath())
		}
		found[cmd.CommandPath()] = cmd.Example
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(newRoot(newApp()))
	return found
}

var (
	kithLine  = regexp.MustCompile(`(?m)^ *(z?cat .*\| )?kith `)
	comment   = regexp.MustCompile(` +#.*| &$`)
	manyNodes = regexp.MustCompile(`--nodes \d{5,}`)
	written   = regexp.MustCompile(`(?:-o|--plot|--save) (\S+)`)
)

func TestEveryCommandInTheManualAndHelpRuns(t *testing.T) {
	fixture.Program(t, "sh")
	files, all := standIns(t), exampleBlocks(t)
	if len(all) < 40 {
		t.Errorf("found only %d examples", len(all))
	}
	for name, block := range all {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			needEncoders(t, block)
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(files)); err != nil {
				t.Fatal(err)
			}
			var server string
			for line := range strings.Lines(block) {
				line = comment.ReplaceAllString(strings.TrimSpace(line), "")
				switch {
				case strings.HasPrefix(line, "curl "):
					fetch(t, strings.Replace(strings.Trim(line[len("curl "):], "'"), "http://127.0.0.1:7707/", server, 1))
				case !kithLine.MatchString(line): // go and npm, which CI runs
				case strings.Contains(line, "kith serve") || strings.Contains(line, "--serve"):
					server = startServer(t, dir, line)
					fetch(t, server+"api/communities")
				default:
					runExample(t, dir, manyNodes.ReplaceAllString(line, "--nodes 4000"))
				}
			}
		})
	}
}

// needEncoders skips examples that would download an encoder, which only CI does.
func needEncoders(t *testing.T, block string) {
	for name, sign := range map[string]string{"english": "--meaning", "multilingual": "multilingual"} {
		if id, _ := meaning.Named(name); strings.Contains(block, sign) && os.Getenv("CI") != "true" {
			if _, err := id.Open(); err != nil {
				t.Skip(err)
			}
		}
	}
}

// runExample runs a line, which must write the files that it names, or else print something.
func runExample(t *testing.T, dir, line string) {
	t.Helper()
	outputs := written.FindAllStringSubmatch(line, -1)
	for _, output := range outputs {
		if err := os.RemoveAll(filepath.Join(dir, output[1])); err != nil {
			t.Fatal(err)
		}
	}
	if printed := shell(t, dir, line); len(outputs) == 0 && printed == "" {
		t.Errorf("%s printed nothing", line)
	}
	for _, output := range outputs {
		if info, err := os.Stat(filepath.Join(dir, output[1])); err != nil || info.Size() == 0 {
			t.Errorf("%s left %s empty: %v", line, output[1], err)
		}
	}
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	var notes strings.Builder
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Stderr = dir, &notes
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &notes)
	}
	return string(out)
}

// startServer runs a line that ends in a server, until the test ends, and gives its address.
func startServer(t *testing.T, dir, line string) string {
	t.Helper()
	at := strings.LastIndex(line, "kith ")
	var notes strings.Builder
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", line[:at]+"exec "+line[at:]+" --port 0")
	cmd.Dir, cmd.Stderr = dir, &notes
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context kills it
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.HasPrefix(lines.Text(), "http://127.0.0.1:") {
			return lines.Text()
		}
	}
	t.Fatalf("%s: %v\n%s", line, cmd.Wait(), &notes)
	return ""
}
