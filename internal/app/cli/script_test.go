package cli

import (
	"compress/gzip"
	"encoding/base64"
	"html"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kith/kith/internal/base/fixture"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"kith": func() { os.Exit(Main()) }})
}

// TestScripts runs whole commands on the files inside each testdata/*.txtar.
func TestScripts(t *testing.T) {
	if signal.Ignored(syscall.SIGHUP) { // children inherit an ignored signal, as under nohup, but not a caught one
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: map[string]func(*testscript.TestScript, bool, []string){"unpack": unpack}})
}

// TestScriptsOnRealData does the same with $DATA naming the real graphs.
func TestScriptsOnRealData(t *testing.T) {
	data := fixture.Data(t, ".")
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "real"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("DATA", data)
			return nil
		},
	})
}

// unpack puts a report's data after it as plain text, for grep.
func unpack(ts *testscript.TestScript, _ bool, args []string) {
	page := ts.ReadFile(args[0])
	packed := regexp.MustCompile(`H4sI[\w+/=]+`).FindString(html.UnescapeString(page)) // gzip's first bytes, in base 64
	zip, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed)))
	ts.Check(err)
	data, err := io.ReadAll(zip)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), append([]byte(page), data...), 0o600))
}
