package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith"
	"github.com/kith/kith/dataset"
)

// ringModel is the file of a model of a ring of nodes.
func ringModel(t *testing.T, nodes int) []byte {
	t.Helper()
	var b dataset.Builder
	for v := range nodes {
		b.AddLink(fmt.Sprint(v), fmt.Sprint((v+1)%nodes))
	}
	data, err := b.Build(1)
	if err != nil {
		t.Fatal(err)
	}
	model, err := kith.Fit(t.Context(), data, kith.FitOptions{})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "ring.kith")
	if err := model.Save(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	contents, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return contents
}

// fetch gives the body of a successful GET.
func fetch(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("%s: %s %s %v", url, response.Status, body, err)
	}
	return string(body)
}

func TestServeFollowsAModelThatIsWrittenOver(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.kith")
	write := func(contents []byte) {
		if err := os.WriteFile(path, contents, 0o600); err != nil { // in place, as cp does
			t.Fatal(err)
		}
	}
	small, large := ringModel(t, 40), ringModel(t, 60)
	write(small)

	printed, stdout := io.Pipe()
	a := &app{stdout: stdout, stderr: io.Discard, json: true}
	cmd := serveCommand(a)
	a.cmd = cmd
	cmd.SetArgs([]string{path, "--port", "0"})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error, 1)
	go func() {
		ended <- cmd.ExecuteContext(ctx)
		stdout.Close()
	}()
	var announced struct{ URL string }
	if err := json.NewDecoder(printed).Decode(&announced); err != nil || !strings.HasPrefix(announced.URL, "http://127.0.0.1:") {
		t.Fatalf("announced %q: %v", announced.URL, err)
	}
	get := func(path string) string { return fetch(t, announced.URL+path) }

	write(nil)
	if node := get("api/node?id=7"); !strings.Contains(node, `"degree":2`) || !strings.Contains(get("api/search?k=2"), `"method":"density"`) {
		t.Errorf("with the file emptied, the node is %s", node)
	}
	write(large)
	for deadline := time.Now().Add(time.Minute); !strings.Contains(get("api/info"), `"nodes":60`); time.Sleep(10 * time.Millisecond) {
		if get("api/communities/1"); time.Now().After(deadline) {
			t.Fatal("the new model was never served")
		}
	}
	stop()
	if err := <-ended; err != nil {
		t.Errorf("stopping is a failure: %v", err)
	}
}
