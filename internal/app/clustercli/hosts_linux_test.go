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
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"gocloud.dev/blob"

	"github.com/kith/kith/internal/base/fixture"
)

// The test runs itself again in a network of its own, in which it is the switch.
// Nothing there reaches the machine's, and all of it ends with the test.
const (
	insideVariable = "KITH_TEST_SWITCH"
	switchAddress  = "10.77.0.1"
)

// machine is a network namespace on the switch, with a disk that no other sees.
type machine struct {
	host
	cable string
	disk  string // as the switch reaches it
}

func shell(t *testing.T, script string, args ...string) {
	t.Helper()
	if said, err := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", script, err, said)
	}
}

func plugIn(t *testing.T, number int, home string) *machine {
	idle := start(t, "unshare", "--net", "--mount", "sh", "-ec", `mount -t tmpfs disk "$0"; touch "$0/up"; exec sleep 3600`, home)
	pid, address := strconv.Itoa(idle.cmd.Process.Pid), fmt.Sprint("10.77.0.", number)
	m := &machine{
		host:  host{address, []string{"nsenter", "--target", pid, "--net", "--mount", "env", "--chdir", home, "TMPDIR=" + home}},
		cable: fmt.Sprint("cable", number), disk: filepath.Join("/proc", pid, "root", home),
	}
	eventually(t, func() error { _, err := os.Stat(filepath.Join(m.disk, "up")); return err })
	shell(t, `ip link add "$1" type veth peer name eth0 netns "$2"; ip link set "$1" master switch up
		nsenter --target "$2" --net sh -ec "ip addr add $3/24 dev eth0; ip link set eth0 up; ip link set lo up"`, m.cable, pid, address)
	return m
}

// unplug drops the machine's packets with no word to either side.
func (m *machine) unplug(t *testing.T) (plug func()) {
	shell(t, `ip link set "$1" nomaster`, m.cable)
	return func() { shell(t, `ip link set "$1" master switch`, m.cable) }
}

// delayed relays to a server with 20 ms more to each round trip, which needs no
// netem in the kernel. It gives its port on the switch.
func delayed(t *testing.T, server string) string {
	listener, err := net.Listen("tcp", net.JoinHostPort(switchAddress, "0"))
	check(t, err)
	relay(t, listener, server, 10*time.Millisecond)
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func TestAcrossHosts(t *testing.T) {
	t.Parallel()
	if os.Getenv(insideVariable) == "" {
		for _, program := range []string{"temporal", "weed", "ip", "nsenter"} {
			fixture.Program(t, program)
		}
		inside := exec.Command(fixture.Program(t, "unshare"), "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc", os.Args[0], "-test.run=^TestAcrossHosts$", "-test.v")
		inside.Env = append(os.Environ(), insideVariable+"=1")
		said, err := inside.CombinedOutput()
		if bytes.HasPrefix(said, []byte("unshare:")) && os.Getenv("CI") != "true" {
			t.Skipf("%s", said)
		}
		t.Logf("%s", said)
		check(t, err)
		return
	}

	shell(t, `ip link set lo up; ip link add switch type bridge; ip addr add "$1/24" dev switch; ip link set switch up`, switchAddress)
	home := t.TempDir()
	coordinator, engine, storage := plugIn(t, 2, home), plugIn(t, 3, home), plugIn(t, 4, home)
	workers := []*machine{plugIn(t, 5, home), plugIn(t, 6, home), plugIn(t, 7, home)}
	// The parts of the dev server reach each other on loopback.
	server := startTemporalOn(t, engine.host, "--ip", "0.0.0.0", "--dynamic-config-value", "limit.historyCount.suggestContinueAsNew=300")
	bucket, s3 := startS3(t, storage.host)
	<-coordinator.start(t, "kith", "generate", "attributed", "--nodes=3000", "--features=16", "--words=6", "--labelled=0.1", "-o", "data").ended

	route := []string{"--address", server.address}
	hire := func() {
		for _, w := range workers {
			w.start(t, "kith-cluster", append([]string{"worker", "--threads=1", "--config-file", os.DevNull}, route...)...)
		}
	}
	var want []byte
	fit := func(event, pattern string, disturb func(resume func())) {
		t.Log(time.Now().Format(time.TimeOnly), event)
		c := coordinator.start(t, "kith-cluster", slices.Concat([]string{
			"fit", "data", "--model=appnp", "--epochs=24", "--hidden=16", "--workers=3", "--wait=60s", "--threads=1", "--config-file", os.DevNull,
			"--store", bucketURL("kith", s3), "-o", "model.kith",
		}, route)...)
		if disturb != nil {
			awaitRoundIn(t, bucket)
			check(t, c.cmd.Process.Signal(syscall.SIGSTOP))
			disturb(func() { check(t, c.cmd.Process.Signal(syscall.SIGCONT)) })
		}
		<-c.ended
		model, _ := os.ReadFile(filepath.Join(coordinator.disk, "model.kith"))
		if want == nil {
			want = model
		}
		if said := c.output.String(); !c.cmd.ProcessState.Success() || !bytes.Equal(model, want) || !regexp.MustCompile(pattern).MatchString(said) {
			t.Fatalf("%s: %v; the same model: %t; want %q in:\n%s", event, c.cmd.ProcessState, bytes.Equal(model, want), pattern, said)
		}
	}

	hire()
	fit("undisturbed", "3 shards on 3 workers", nil)
	var plug func()
	fit("a worker cut off", "Lost kith-worker", func(resume func()) {
		plug = workers[0].unplug(t)
		resume()
	})
	plug()
	fit("the worker back, and the store cut off", "3 shards on 3 workers", func(resume func()) {
		defer storage.unplug(t)()
		resume()
		time.Sleep(5 * time.Second)
	})
	route = []string{"--task-queue=far", "--address", net.JoinHostPort(switchAddress, delayed(t, server.address))}
	s3 = net.JoinHostPort(switchAddress, delayed(t, s3))
	hire()
	fit("20 ms of delay", "3 shards on 3 workers", nil)

	connection, err := dial(t.Context(), client.Options{HostPort: server.address})
	check(t, err)
	defer connection.Close()
	continued, err := connection.CountWorkflow(t.Context(), &workflowservice.CountWorkflowExecutionsRequest{Query: "ExecutionStatus = 'ContinuedAsNew'"})
	if continued.GetCount() < 4 {
		t.Errorf("%d workflows were continued as new: %v", continued.GetCount(), err)
	}
}

func awaitRoundIn(t *testing.T, bucket *blob.Bucket) {
	eventually(t, func() error {
		objects, _, err := bucket.ListPage(t.Context(), blob.FirstPageToken, 1000, nil)
		if !slices.ContainsFunc(objects, func(o *blob.ListObject) bool { return strings.HasSuffix(o.Key, "/next") }) {
			time.Sleep(50 * time.Millisecond)
			return errors.Join(errors.New("no round has been merged"), err)
		}
		return nil
	})
}
