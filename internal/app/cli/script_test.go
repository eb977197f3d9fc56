package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kith/kith/internal/base/fixture"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"kith": func() { os.Exit(Main()) }})
}

// TestScripts runs whole commands on the files inside each testdata/*.txtar.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata"})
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
