package clustercli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/kith/kith"
	"github.com/kith/kith/internal/base/parallel"
)

const loopback = "127.0.0.1"

// startLocal starts a dev server and workers on this machine.
func startLocal(ctx context.Context, workers int, r kith.Resources, undo *cleanup) (client.Client, error) {
	program, err := exec.LookPath("temporal")
	if err != nil {
		return nil, errors.New("--local needs the temporal command on PATH: see https://docs.temporal.io/cli, or install temporalio-cli from conda-forge")
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}

	r.Progress.Report("starting Temporal", 0, 0)
	ports, err := freePorts(3)
	if err != nil {
		return nil, err
	}
	address := net.JoinHostPort(loopback, ports[0])
	dev, server, err := startDevServer(ctx, program, address, devServerArgs(ports))
	if err != nil {
		return nil, err
	}
	undo.add(dev.kill)
	threads := r.Threads
	if threads == 0 {
		threads = max(1, parallel.Workers(0)/workers)
	}
	args := []string{"worker", "--quiet", "--address", address, "--config-file", os.DevNull, "--threads", strconv.Itoa(threads)}
	if r.Memory > 0 {
		args = append(args, "--memory", fmt.Sprint(r.Memory/int64(workers)))
	}
	for range workers {
		worker, err := startChild(self, args...)
		if err != nil {
			server.Close()
			return nil, err
		}
		undo.add(worker.kill)
	}
	return server, nil
}

// devServerArgs start a server that only this machine reaches, and that calls no
// other. Of the three ports, the first is for clients.
func devServerArgs(ports []string) []string {
	return []string{
		"server", "start-dev", "--ip", loopback, "--port", ports[0], "--http-port", ports[1], "--metrics-port", ports[2],
		"--headless", "--log-level", "error", "--disable-config-file",
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false",
		// At the usual 20 a second, every step would wait some 50 ms to be handed out.
		"--dynamic-config-value", "history.transferProcessorMaxPollRPS=1000",
	}
}

// freePorts finds ports on which nothing listens. They lie below the range that
// systems deal to outgoing connections, one of which could take them first.
func freePorts(count int) (ports []string, err error) {
	for tries := 0; len(ports) < count; tries++ {
		port := strconv.Itoa(20_000 + rand.IntN(12_000))
		listener, err := net.Listen("tcp", net.JoinHostPort(loopback, port))
		if err == nil {
			defer listener.Close()
			ports = append(ports, port)
		} else if tries > 100 {
			return nil, err
		}
	}
	return ports, nil
}

// startDevServer tries more than once, as the server picks further ports by
// itself and ends if it loses one.
func startDevServer(ctx context.Context, program, address string, args []string) (*child, client.Client, error) {
	for attempt := 1; ; attempt++ {
		dev, err := startChild(program, args...)
		if err != nil {
			return nil, nil, err
		}
		server, err := awaitServer(ctx, address, dev)
		if err == nil {
			return dev, server, nil
		}
		if dev.kill(); attempt == 3 || ctx.Err() != nil {
			return nil, nil, err
		}
	}
}

func awaitServer(ctx context.Context, address string, dev *child) (client.Client, error) {
	for deadline := time.Now().Add(time.Minute); ; {
		server, err := dial(ctx, client.Options{HostPort: address})
		if err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return server, err
		}
		select {
		case <-dev.ended:
			return nil, fmt.Errorf("the Temporal dev server ended (%v): %s", dev.cmd.ProcessState, bytes.TrimSpace(dev.output.Bytes()))
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// child is a process that must not outlive this one.
type child struct {
	cmd    *exec.Cmd
	output bytes.Buffer // to be read once it has ended
	ended  chan struct{}
}

// startChild hides Temporal's variables, which are meant for another server.
func startChild(program string, args ...string) (*child, error) {
	c := &child{cmd: exec.Command(program, args...), ended: make(chan struct{})}
	c.cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "TEMPORAL_") })
	c.cmd.Stdout, c.cmd.Stderr, c.cmd.SysProcAttr, c.cmd.WaitDelay = &c.output, &c.output, childAttributes(), time.Second
	if err := c.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = c.cmd.Wait()
		close(c.ended)
	}()
	return c, nil
}

func (c *child) kill() {
	_ = c.cmd.Process.Kill()
	<-c.ended
}
