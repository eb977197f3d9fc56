package clustercli

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"gocloud.dev/blob"

	"github.com/kith/kith/internal/fixture"
)

// TestScripts runs whole commands on the files inside each testdata/*.txtar.
func TestScripts(t *testing.T) {
	t.Parallel()
	fixture.Program(t, "temporal")
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: func(env *testscript.Env) error {
		for name, value := range sealed {
			env.Setenv(name, value)
		}
		closed, err := freePorts(1)
		if err == nil {
			env.Setenv("TEMPORAL_ADDRESS", net.JoinHostPort(loopback, closed[0]))
		}
		return err
	}})
}

// scene is a server, some data, and the model that an undisturbed fit gives.
type scene struct {
	server *temporalServer
	data   string
	model  []byte
}

// trial is some workers on a task queue of their own, and a folder for a store.
type trial struct {
	*testing.T
	*scene
	connection []string
	workers    []*child
	store, out string
}

func (s *scene) newTrial(t *testing.T, workers int, connection ...string) *trial {
	x := &trial{T: t, scene: s, store: t.TempDir(), out: filepath.Join(t.TempDir(), "model.kith")}
	x.connection = append([]string{"--threads=1", "--config-file", os.DevNull, "--address", s.server.address, "--task-queue", t.Name()}, connection...)
	for range workers {
		x.addWorker()
	}
	return x
}

func (x *trial) addWorker() {
	x.workers = append(x.workers, start(x, "kith-cluster", append([]string{"worker"}, x.connection...)...))
}

// startFit trains a network whose nodes carry beliefs from round to round.
func (x *trial) startFit(args ...string) *child {
	fit := []string{"fit", x.data, "--model=appnp", "--epochs=12", "--lr=0.05", "--shards=4", "--wait=90s", "--store", x.store, "-o", x.out}
	return start(x, "kith-cluster", slices.Concat(fit, []string{fmt.Sprint("--workers=", max(1, len(x.workers)))}, x.connection, args)...)
}

func (x *trial) awaitRound() {
	eventually(x, func() error {
		if found, _ := filepath.Glob(filepath.Join(x.store, "*", "run-1", "epoch-*", "mean")); len(found) == 0 {
			return errors.New("no round has been averaged")
		}
		return nil
	})
}

// ends waits for a process, and checks its status and what it said.
func (x *trial) ends(c *child, status int, pattern string) {
	x.Helper()
	<-c.ended
	if said := c.output.String(); c.cmd.ProcessState.ExitCode() != status || !regexp.MustCompile(pattern).MatchString(said) {
		x.Fatalf("want status %d and %q, got %v and:\n%s", status, pattern, c.cmd.ProcessState, said)
	}
	if left, _ := os.ReadDir(x.store); len(left) > 0 {
		x.Errorf("%s was left in the store", left[0].Name())
	}
}

func (x *trial) givesTheModel(fit *child, pattern string) {
	x.Helper()
	x.ends(fit, 0, pattern)
	model, err := os.ReadFile(x.out)
	check(x, err)
	if x.model == nil {
		x.model = model
	} else if !bytes.Equal(model, x.model) {
		x.Error("the model differs from that of an undisturbed fit")
	}
}

func TestOnRealServers(t *testing.T) {
	t.Parallel()
	// Short histories make every job go on in a new run several times.
	s := &scene{data: filepath.Join(t.TempDir(), "data")}
	s.server = startTemporal(t, "--namespace=other", "--dynamic-config-value", "limit.historyCount.suggestContinueAsNew=100")
	check(t, exec.Command("kith", "generate", "attributed", "--nodes=3000", "--features=16", "--words=6", "--labelled=0.1", "-o", s.data).Run())

	x := s.newTrial(t, 2)
	x.givesTheModel(x.startFit(), `4 shards on 2 workers, 24 rounds(?s:.*)\nAccuracy: [89]\d`)
	var loads []string
	for _, worker := range x.workers {
		check(t, worker.cmd.Process.Signal(os.Interrupt))
		x.ends(worker, 0, "")
		loads = append(loads, strings.Join(regexp.MustCompile(`shard \d`).FindAllString(worker.output.String(), -1), ", "))
	}
	if slices.Sort(loads); !slices.Equal(loads, []string{"shard 0, shard 2", "shard 1, shard 3"}) {
		t.Errorf("the workers loaded %q", loads)
	}

	for name, run := range map[string]func(*testing.T, *scene){
		"killed worker": killedWorker, "replaced worker": replacedWorker, "restarted server": restartedServer,
		"s3": onS3, "tls": overTLS, "interrupt": interrupted, "failures": failures,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t, s)
		})
	}
}

func killedWorker(t *testing.T, s *scene) {
	x := s.newTrial(t, 2)
	fit := x.startFit()
	x.awaitRound()
	x.workers[0].kill()
	x.givesTheModel(fit, "Lost kith-worker")
}

func replacedWorker(t *testing.T, s *scene) {
	x := s.newTrial(t, 1)
	fit := x.startFit()
	x.awaitRound()
	check(t, x.workers[0].cmd.Process.Signal(os.Interrupt))
	x.addWorker()
	x.givesTheModel(fit, "Lost kith-worker")
}

func restartedServer(t *testing.T, s *scene) {
	own := *s
	own.server = startTemporal(t, "--db-filename", filepath.Join(t.TempDir(), "temporal.db"))
	x := own.newTrial(t, 2)
	fit := x.startFit()
	x.awaitRound()
	own.server.kill()
	if _, err := os.Stat(x.out); err == nil {
		t.Fatal("the fit ended before the server did")
	}
	own.server.start(t)
	x.givesTheModel(fit, "")
}

func onS3(t *testing.T, s *scene) {
	bucket, port := startS3(t)
	x := s.newTrial(t, 2)
	x.ends(x.startFit("--store", bucketURL("missing", port)), 1, `^kith-cluster: cannot reach the store s3://missing: .*NoSuchBucket.*\n$`)
	x.ends(x.startFit("--store", bucketURL("kith", ports(t, 1)[0])), 1, `^kith-cluster: cannot reach the store s3://kith: .*refused.*\n$`)
	stranger := s.newTrial(t, 0, "--task-queue=strangers")
	start(t, "env", append([]string{"AWS_SECRET_ACCESS_KEY=mistyped", "kith-cluster", "worker"}, stranger.connection...)...)
	x.ends(stranger.startFit("--store", bucketURL("kith", port)), 1, `kith-cluster: kith-worker:\S+ cannot serve: cannot read probe from the store s3://kith: .*403`)
	x.givesTheModel(x.startFit("--store", bucketURL("kith/some/folder", port)), "^Found 2 workers")
	left, _, err := bucket.ListPage(t.Context(), blob.FirstPageToken, 10, nil)
	check(t, err)
	if len(left) != 1 || left[0].Key != "other" {
		t.Errorf("the bucket has %d objects, and should have only the one it had before", len(left))
	}
}

func overTLS(t *testing.T, s *scene) {
	address, certificate, key := startTLS(t, s.server.address)
	x := s.newTrial(t, 1, "--address", address, "--namespace=other", "--tls-ca-path", certificate, "--tls-cert-path", certificate, "--tls-key-path", key)
	x.givesTheModel(x.startFit(), "on 1 worker")
	x.ends(x.startFit("--tls-server-name=wrong.invalid"), 1, "cannot reach Temporal at .*certificate")
}

func interrupted(t *testing.T, s *scene) {
	x := s.newTrial(t, 2)
	fit := x.startFit("--epochs=100000")
	x.awaitRound()
	check(t, fit.cmd.Process.Signal(os.Interrupt))
	x.ends(fit, 1, "kith-cluster: interrupted\n$")
	x.givesTheModel(x.startFit(), "")
}

func failures(t *testing.T, s *scene) {
	x := s.newTrial(t, 0)
	x.ends(x.startFit("--wait=200ms"), 1, "found 0 of the 1 workers needed on the task queue")
	x.ends(x.startFit("--namespace=missing"), 1, "cannot use the namespace missing .*not found")
	x.ends(x.startFit("--store", filepath.Join(x.store, "missing")), 1, "cannot open the store .*missing")
	x.addWorker()
	fit := x.startFit("--epochs=100000")
	x.awaitRound()
	// A worker that finds the store damaged says so, and it is not tried for ever.
	eventually(t, func() error {
		found, _ := filepath.Glob(filepath.Join(x.store, "*", "run-1", "nodes"))
		return os.WriteFile(found[0], []byte("damaged"), 0o600)
	})
	x.ends(fit, 1, `\nkith-cluster: shard \d: run-1/nodes in the store: .*\n$`)
}
