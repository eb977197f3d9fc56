package explorer

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kith/kith/internal/base/fixture"
)

// TestInBrowsers runs the tests in web/test/browser, which drive the real command.
func TestInBrowsers(t *testing.T) {
	runner, err := filepath.Abs("web/node_modules/.bin/tsx")
	check(t, err)
	fixture.Program(t, runner)
	binary := filepath.Join(t.TempDir(), "kith")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "../../../cmd/kith").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for browser, program := range map[string]string{"chromium": "chromium", "firefox": "firefox-esr"} {
		t.Run(browser, func(t *testing.T) {
			tests := exec.CommandContext(t.Context(), runner, "--test", "--test-reporter=spec", "web/test/browser/"+browser+".test.ts")
			tests.Env = append(os.Environ(), "KITH="+binary, strings.ToUpper(browser)+"="+fixture.Program(t, program))
			if output, err := tests.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}
