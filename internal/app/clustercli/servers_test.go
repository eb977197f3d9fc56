//go:build unix

package clustercli

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/rogpeppe/go-internal/testscript"
	"gocloud.dev/blob"

	"github.com/kith/kith/internal/app/cli"
	"github.com/kith/kith/internal/base/fixture"
)

// sealed keeps the tests from any account or server of the person who runs them.
var sealed = map[string]string{
	"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up", "AWS_EC2_METADATA_DISABLED": "true",
	"AWS_CONFIG_FILE": os.DevNull, "AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
}

func TestMain(m *testing.M) {
	if !strings.HasPrefix(filepath.Base(os.Args[0]), "kith") { // the tests, and not a command that they run
		for _, variable := range os.Environ() {
			if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "TEMPORAL_") {
				_ = os.Unsetenv(name)
			}
		}
		for name, value := range sealed {
			_ = os.Setenv(name, value)
		}
	}
	testscript.Main(m, map[string]func(){"kith": func() { os.Exit(cli.Main()) }, "kith-cluster": func() { os.Exit(Main()) }})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ports were open a moment ago, and are now closed.
func ports(t testing.TB, count int) []string {
	t.Helper()
	ports, err := freePorts(count)
	check(t, err)
	return ports
}

func start(t testing.TB, program string, args ...string) *child {
	t.Helper()
	c, err := startChild(program, args...)
	check(t, err)
	t.Cleanup(c.kill)
	return c
}

// host is where a test's programs run.
type host struct {
	address string
	enter   []string // the command that runs another there
}

var here = host{loopback, []string{"env"}}

func (h host) start(t testing.TB, program string, args ...string) *child {
	t.Helper()
	return start(t, h.enter[0], slices.Concat(h.enter[1:], []string{program}, args)...)
}

// stop is Ctrl-C.
func (c *child) stop(t testing.TB) {
	t.Helper()
	check(t, c.cmd.Process.Signal(os.Interrupt))
	<-c.ended
}

func eventually(t testing.TB, try func() error) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		if err := try(); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// temporalServer is a dev server that can be killed and started again.
type temporalServer struct {
	*child
	address string
	command []string
}

func startTemporalOn(t testing.TB, h host, args ...string) *temporalServer {
	t.Helper()
	ports := ports(t, 3)
	s := &temporalServer{address: net.JoinHostPort(h.address, ports[0])}
	s.command = slices.Concat(h.enter, []string{fixture.Program(t, "temporal")}, devServerArgs(ports), args)
	s.start(t)
	return s
}

func (s *temporalServer) start(t testing.TB) {
	t.Helper()
	dev, server, err := startDevServer(t.Context(), s.command[0], s.address, s.command[1:])
	check(t, err)
	t.Cleanup(dev.kill)
	s.child = dev
	server.Close()
}

func bucketURL(bucket, address string) string {
	return fmt.Sprintf("s3://%s?endpoint=http://%s&region=test&use_path_style=true", bucket, address)
}

// startWeed starts SeaweedFS and gives its S3 address, or what it said as it ended.
func startWeed(t testing.TB, h host) (address string, err error) {
	t.Helper()
	dir, err := os.MkdirTemp("", "weed") // short enough for sockets
	check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	args := []string{
		"-logtostderr=true", "server", "-s3", "-dir=" + dir, "-ip=" + h.address, "-ip.bind=" + h.address, "-master.telemetry=false",
		"-s3.port.iceberg=0", "-filer.localSocket=" + dir + "/filer", "-s3.localSocket=" + dir + "/s3",
		"-master.peers=none", "-master.volumeSizeLimitMB=256", "-volume.max=32", "-volume.minFreeSpace=0",
	}
	ports := ports(t, 8)
	for i, service := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, fmt.Sprintf("-%s.port=%s", service, ports[2*i]), fmt.Sprintf("-%s.port.grpc=%s", service, ports[2*i+1]))
	}
	weed, address := h.start(t, fixture.Program(t, "weed"), args...), net.JoinHostPort(h.address, ports[0])
	for timeout := time.After(40 * time.Second); ; {
		select {
		case <-timeout:
			weed.kill()
		case <-weed.ended:
			said := weed.output.Bytes()
			return "", fmt.Errorf("SeaweedFS did not start: %s", said[max(0, len(said)-2000):])
		case <-time.After(100 * time.Millisecond):
			if connection, err := net.Dial("tcp", address); err == nil {
				return address, connection.Close()
			}
		}
	}
}

// startS3 gives a bucket named kith with one object in it, and its server's address.
func startS3(t testing.TB, h host) (*blob.Bucket, string) {
	t.Helper()
	// It opens its ports over some seconds, in which a connection may take one.
	address, err := startWeed(t, h)
	for tries := 1; err != nil && tries < 3; tries++ {
		t.Log(err)
		address, err = startWeed(t, h)
	}
	check(t, err)
	bucket, err := blob.OpenBucket(context.Background(), bucketURL("kith", address))
	check(t, err)
	t.Cleanup(func() { _ = bucket.Close() })
	var service *s3.Client
	bucket.As(&service)
	_, err = service.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: new("kith")})
	check(t, err)
	eventually(t, func() error { return bucket.WriteAll(t.Context(), "other", []byte("somebody else's"), nil) })
	return bucket, address
}

// startTLS stands before a server and lets in only clients that have a
// certificate. One file of each kind serves both sides.
func startTLS(t testing.TB, backend string) (address, certificate, key string) {
	t.Helper()
	donor := httptest.NewTLSServer(nil)
	donor.Close()
	pair := donor.TLS.Certificates[0]
	private, err := x509.MarshalPKCS8PrivateKey(pair.PrivateKey)
	check(t, err)
	certificate, key = filepath.Join(t.TempDir(), "certificate.pem"), filepath.Join(t.TempDir(), "key.pem")
	check(t, os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), 0o600))
	check(t, os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))

	listener, err := tls.Listen("tcp", net.JoinHostPort(loopback, "0"),
		&tls.Config{Certificates: []tls.Certificate{pair}, NextProtos: []string{"h2"}, ClientAuth: tls.RequireAnyClientCert})
	check(t, err)
	relay(t, listener, backend, 0)
	return listener.Addr().String(), certificate, key
}

// relay passes a listener's connections on to a server, with a delay each way.
func relay(t testing.TB, listener net.Listener, server string, delay time.Duration) {
	t.Cleanup(func() { _ = listener.Close() })
	pass := func(to, from net.Conn) {
		underWay := make(chan func(), 1024)
		defer close(underWay)
		go func() {
			for deliver := range underWay {
				deliver()
			}
			_ = to.Close()
		}()
		for buffer := make([]byte, 64<<10); ; {
			n, err := from.Read(buffer)
			packet, due := slices.Clone(buffer[:n]), time.Now().Add(delay)
			underWay <- func() {
				time.Sleep(time.Until(due))
				_, _ = to.Write(packet)
			}
			if err != nil {
				return
			}
		}
	}
	go func() {
		for {
			front, err := listener.Accept()
			if err != nil {
				return
			}
			if back, err := net.Dial("tcp", server); err == nil {
				go pass(front, back)
				go pass(back, front)
			}
		}
	}()
}
