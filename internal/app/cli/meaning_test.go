package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kith/kith/internal/base/fixture"
)

func TestMeaningFromFitToAnotherMachine(t *testing.T) {
	fixture.Program(t, "sh")
	dir, subjects := t.TempDir(), []string{"image picture photo", "sound audio song", "letter inbox mail"}
	links, nodes := "source,target\n", "id,about\n"
	for v := range 60 {
		links += fmt.Sprintf("n%d,n%d\n", v, (v+3)%60)
		nodes += fmt.Sprintf("n%d,an %s of item%d\n", v, strings.Fields(subjects[v%3])[v%2], v)
	}
	for name, contents := range map[string]string{"links.csv": links, "nodes.csv": nodes, "more.csv": nodes + "new,one more picture\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct{ script, want string }{
		{"cp -R " + fixture.Encoder(t, subjects...) + " toy; kith fit links.csv --nodes nodes.csv --encoder toy -o m.kith", "Encoded 60 new texts"},
		{"kith search m.kith photo", "0 matched, 20 by meaning"},
		{"kith search m.kith photo -o - | head -2", ",by_meaning\n"},
		{"kith search m.kith photo --words-only", "nothing matches"},
		{"kith search m.kith photo --ignore about", "nothing matches"},
		{"mv toy moved; kith search m.kith image", "went by words alone"},
		{"kith search m.kith photo --encoder moved", "> ~"},
		{"! kith predict m.kith links.csv --nodes more.csv", "--encoder names where it is"},
		{"kith predict m.kith links.csv --nodes more.csv --encoder moved --json -o grown.kith | tr -d ' '", `"encoded":1,`},
		{"kith search links.csv --nodes nodes.csv photo", "fit with --meaning"},
		{"! kith fit links.csv --nodes nodes.csv --meaning -o x.kith", "HF_HUB_OFFLINE is set"},
		{"! kith fit links.csv --nodes nodes.csv --encoder ./none -o x.kith", "neither a folder nor a name"},
	} {
		if got := shell(t, dir, "exec 2>&1; export HF_HUB_CACHE=cache HF_HUB_OFFLINE=1; "+step.script); !strings.Contains(got, step.want) {
			t.Errorf("%s gave\n%s\nwant %q", step.script, got, step.want)
		}
	}
}
