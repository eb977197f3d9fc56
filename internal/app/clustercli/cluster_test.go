//go:build unix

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
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"gocloud.dev/blob"

	"github.com/kith/kith/internal/base/fixture"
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

func TestTheManualsFirstCommands(t *testing.T) {
	t.Parallel()
	fixture.Program(t, "temporal")
	page, err := os.ReadFile(filepath.Join(fixture.Root(t), "docs", "cluster.md"))
	check(t, err)
	commands := regexp.MustCompile("(?s)```sh\ngo install [^\n]*\n(.*?)```").FindStringSubmatch(string(page))[1]
	shell := exec.Command("sh", "-ec", regexp.MustCompile(`--nodes \d+`).ReplaceAllString(commands, "--nodes 2000"))
	shell.Dir = t.TempDir()
	if said, err := shell.CombinedOutput(); err != nil || !bytes.Contains(said, []byte("2 shards on 2 workers")) {
		t.Errorf("got %v and:\n%s", err, said)
	}
}

// scene is a server, some data, and the model that an undisturbed fit gives.
type scene struct {
	server *temporalServer
	data   string
	model  []byte
	rounds int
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
	fit := []string{"fit", x.data, "--model=appnp", "--epochs=60", "--hidden=16", "--shards=4", "--wait=90s", "--store", x.store, "-o", x.out}
	return start(x, "kith-cluster", slices.Concat(fit, []string{fmt.Sprint("--workers=", max(1, len(x.workers)))}, x.connection, args)...)
}

// awaitRound waits until the fit is some rounds into its training.
func (x *trial) awaitRound() {
	eventually(x, func() error {
		if found, _ := filepath.Glob(filepath.Join(x.store, "*", "network-*", "[1-9][0-9]*", "state")); len(found) == 0 {
			return errors.New("no round has been merged")
		}
		return nil
	})
}

// pauseAfterRound holds a fit in mid-training, which would else be over before a
// test could disturb it.
func (x *trial) pauseAfterRound(fit *child) (resume func()) {
	x.awaitRound()
	check(x, fit.cmd.Process.Signal(syscall.SIGSTOP))
	return func() { check(x, fit.cmd.Process.Signal(syscall.SIGCONT)) }
}

func roundsOf(fit *child) int {
	rounds, _ := strconv.Atoi(regexp.MustCompile(`(\d+) rounds?`).FindStringSubmatch(fit.output.String())[1])
	return rounds
}

const keptNote = "The same command goes on"

// ends waits for a process, and checks its status and what it said.
func (x *trial) ends(c *child, status int, pattern string) {
	x.Helper()
	<-c.ended
	if said := c.output.String(); c.cmd.ProcessState.ExitCode() != status || !regexp.MustCompile(pattern).MatchString(said) {
		x.Fatalf("want status %d and %q, got %v and:\n%s", status, pattern, c.cmd.ProcessState, said)
	}
	inStore, _ := os.ReadDir(x.store)
	besideModel, _ := filepath.Glob(x.out + "?*")
	if kept := strings.Count(c.output.String(), keptNote); len(inStore) != kept || len(besideModel) != kept {
		x.Errorf("the store has %v, and the model's folder %q, after:\n%s", inStore, besideModel, c.output.String())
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
	s := &scene{data: filepath.Join(t.TempDir(), "data")}
	s.server = startTemporalOn(t, here, "--namespace=other")
	check(t, exec.Command("kith", "generate", "attributed", "--nodes=3000", "--features=16", "--words=6", "--labelled=0.1", "-o", s.data).Run())

	x := s.newTrial(t, 2)
	fit := x.startFit()
	x.givesTheModel(fit, `4 shards on 2 workers, \d+ rounds(?s:.*)\nAccuracy: [89]\d`)
	s.rounds = roundsOf(fit)
	var loads []string
	for _, worker := range x.workers {
		worker.stop(t)
		x.ends(worker, 0, "")
		shards := regexp.MustCompile(`shard \d`).FindAllString(worker.output.String(), -1)
		slices.Sort(shards)
		loads = append(loads, strings.Join(shards, ", "))
	}
	if slices.Sort(loads); !slices.Equal(loads, []string{"shard 0, shard 2", "shard 1, shard 3"}) {
		t.Errorf("the workers loaded %q", loads)
	}

	for name, run := range map[string]func(*testing.T, *scene){
		"killed worker": killedWorker, "replaced worker": replacedWorker, "no worker left": noWorkerLeft,
		"joining worker": joiningWorker, "many workers": manyWorkers,
		"restarted server": restartedServer, "forgetful server": forgetfulServer, "killed coordinator": killedCoordinator,
		"s3": onS3, "tls": overTLS, "failures": failures,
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
	resume := x.pauseAfterRound(fit)
	x.workers[0].kill()
	resume()
	x.givesTheModel(fit, "Lost kith-worker")
}

func replacedWorker(t *testing.T, s *scene) {
	x := s.newTrial(t, 1)
	fit := x.startFit()
	resume := x.pauseAfterRound(fit)
	x.workers[0].stop(t)
	x.addWorker()
	resume()
	x.givesTheModel(fit, "Lost kith-worker")
}

func noWorkerLeft(t *testing.T, s *scene) {
	x := s.newTrial(t, 1)
	fit := x.startFit("--wait=20s")
	resume := x.pauseAfterRound(fit)
	x.workers[0].stop(t)
	resume()
	x.ends(fit, 1, keptNote+".*\nkith-cluster: found 0 of the 1 workers needed .* in 20s")
	x.addWorker()
	x.givesTheModel(x.startFit("--workers=1"), "Resuming")
}

func joiningWorker(t *testing.T, s *scene) {
	x := s.newTrial(t, 1)
	fit := x.startFit("--epochs=100000")
	x.awaitRound()
	log := filepath.Join(t.TempDir(), "log")
	start(t, "sh", append([]string{"-c", `exec kith-cluster worker "$@" 2>"$0"`, log}, x.connection...)...)
	eventually(t, func() error {
		if said, _ := os.ReadFile(log); !bytes.Contains(said, []byte("Loaded shard")) {
			return errors.New("the new worker has no shard")
		}
		return nil
	})
	fit.stop(t)
	x.ends(fit, 1, keptNote+".*\nkith-cluster: interrupted\n$")
	x.givesTheModel(x.startFit(), "")
}

// Most of these poll other partitions of the task queue than its first.
func manyWorkers(t *testing.T, s *scene) {
	x := s.newTrial(t, 12)
	x.givesTheModel(x.startFit("--wait=45s"), "4 shards on 12 workers")
}

func restartedServer(t *testing.T, s *scene) {
	restart(t, s, "--db-filename", filepath.Join(t.TempDir(), "temporal.db"))
}

func forgetfulServer(t *testing.T, s *scene) { restart(t, s) }

func restart(t *testing.T, s *scene, args ...string) {
	own := *s
	own.server = startTemporalOn(t, here, args...)
	x := own.newTrial(t, 2)
	fit := x.startFit()
	resume := x.pauseAfterRound(fit)
	own.server.kill()
	resume()
	own.server.start(t)
	x.givesTheModel(fit, "")
}

func killedCoordinator(t *testing.T, s *scene) {
	x := s.newTrial(t, 2)
	fit := x.startFit()
	x.pauseAfterRound(fit)
	second := x.startFit()
	if <-second.ended; !strings.Contains(second.output.String(), "another fit is using") {
		t.Errorf("a second fit with the same output said: %s", second.output.String())
	}
	fit.kill()
	folders, err := os.ReadDir(x.store)
	check(t, err)
	<-x.startFit("--nodes=missing.csv").ended // a mistake must not cost the work

	fit = x.startFit()
	x.givesTheModel(fit, "Resuming "+folders[0].Name())
	if rounds := roundsOf(fit); rounds >= s.rounds {
		t.Errorf("it took %d rounds, and a whole fit takes %d", rounds, s.rounds)
	}
	server, err := dial(t.Context(), client.Options{HostPort: s.server.address})
	check(t, err)
	defer server.Close()
	eventually(t, func() error {
		query := fmt.Sprintf("TaskQueue = '%s' AND ExecutionStatus = 'Running'", folders[0].Name())
		running, err := server.CountWorkflow(t.Context(), &workflowservice.CountWorkflowExecutionsRequest{Query: query})
		if running.GetCount() > 0 {
			return errors.New("a workflow was left running")
		}
		return err
	})
}

func onS3(t *testing.T, s *scene) {
	bucket, address := startS3(t, here)
	x := s.newTrial(t, 2)
	x.ends(x.startFit("--store", bucketURL("missing", address)), 1, `^kith-cluster: cannot reach the store s3://missing: .*NoSuchBucket.*\n$`)
	x.ends(x.startFit("--store", bucketURL("kith", net.JoinHostPort(loopback, ports(t, 1)[0]))), 1, `^kith-cluster: cannot reach the store s3://kith: .*refused.*\n$`)
	stranger := s.newTrial(t, 0, "--task-queue=strangers")
	start(t, "env", append([]string{"AWS_SECRET_ACCESS_KEY=mistyped", "kith-cluster", "worker"}, stranger.connection...)...)
	x.ends(stranger.startFit("--store", bucketURL("kith", address)), 1, `kith-cluster: kith-worker:\S+ cannot serve: cannot read probe from the store s3://kith: .*403`)
	x.givesTheModel(x.startFit("--store", bucketURL("kith/some/folder", address)), "^Found 2 workers")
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

func failures(t *testing.T, s *scene) {
	x := s.newTrial(t, 0)
	x.ends(x.startFit("--wait=200ms"), 1, "found 0 of the 1 workers needed on the task queue")
	x.ends(x.startFit("--namespace=missing"), 1, "cannot use the namespace missing .*not found")
	x.ends(x.startFit("--store", filepath.Join(x.store, "missing")), 1, "cannot open the store .*missing")
	x.addWorker()
	fit := x.startFit()
	resume := x.pauseAfterRound(fit)
	// A worker that finds the store damaged says so, and it is not tried for ever.
	x.workers[0].stop(t)
	found, _ := filepath.Glob(filepath.Join(x.store, "*", "shards", "1", "contents"))
	check(t, os.WriteFile(found[0], []byte("damaged"), 0o600))
	x.addWorker()
	resume()
	x.ends(fit, 1, keptNote+`.*\nkith-cluster: shard 1: shards/1/contents in the store: .*\n$`)
	// The rounds before the failure are not lost.
	fit = x.startFit("--workers=1")
	if x.givesTheModel(fit, "Resuming"); roundsOf(fit) >= s.rounds {
		t.Errorf("it took %d rounds, and a whole fit takes %d", roundsOf(fit), s.rounds)
	}
}
