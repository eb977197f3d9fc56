package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/kith/kith/internal/fixture"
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
	run("sh", "-ec", blocks(t, "docs/tutorial.md", "sh"))
	for _, name := range []string{"communities.csv", "memberships.csv", "report.html", "sizes.svg"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Size() < 1000 {
			t.Errorf("%s is missing or nearly empty: %v", name, err)
		}
	}
	if out := run("python3", "-c", blocks(t, "docs/model-file.md", "python")); !strings.HasPrefix(out, "0ad (4394, ") {
		t.Errorf("Python read %q", out)
	}
}

// The reference pages' commands name files that are the reader's own, so they
// are checked as far as their commands and flags.
func TestEveryCommandInTheManualAndHelpParses(t *testing.T) {
	pages, _ := filepath.Glob(filepath.Join(fixture.Root(t), "docs", "*.md"))
	texts := blocks(t, "README.md", "sh")
	for _, page := range pages {
		page = filepath.Join("docs", filepath.Base(page))
		texts = slices.Concat(texts, blocks(t, page, "sh"), blocks(t, page, ""))
	}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s --help has no example", cmd.CommandPath())
		}
		texts = append(texts, cmd.Example)
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(newRoot(newApp()))

	words := regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)
	lines := regexp.MustCompile(`(?m)^ *kith (.*?)(?:  .*| #.*| [|>] .*)?$`).FindAllStringSubmatch(strings.Join(texts, "\n"), -1)
	for _, line := range lines {
		args := words.FindAllString(line[1], -1)
		if out, err := exec.CommandContext(t.Context(), "kith", append(args, "--help")...).CombinedOutput(); err != nil {
			t.Errorf("kith %s: %s", line[1], out)
		}
	}
	if len(lines) < 50 {
		t.Errorf("found only %d commands", len(lines))
	}
}
