package clustercli

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/kith/kith/cluster"
	"github.com/kith/kith/internal/app/cli"
)

// Each of these is named as in the temporal command, and stands for the
// environment variable that Temporal's own settings read.
var connectionFlags = []struct{ name, variable, usage string }{
	{"address", "TEMPORAL_ADDRESS", "`HOST:PORT` of the server (default " + client.DefaultHostPort + ")"},
	{"namespace", "TEMPORAL_NAMESPACE", "`NAME` of the namespace (default \"default\")"},
	{"profile", "TEMPORAL_PROFILE", "`NAME` of a profile in temporal.toml"},
	{"config-file", "TEMPORAL_CONFIG_FILE", "`FILE` to read in place of temporal.toml"},
	{"api-key", "TEMPORAL_API_KEY", "API `KEY`, which turns TLS on; the variable keeps it off the command line"},
	{"tls", "TEMPORAL_TLS", "use TLS"},
	{"tls-ca-path", "TEMPORAL_TLS_SERVER_CA_CERT_PATH", "`FILE` of the authority that signed the server's certificate"},
	{"tls-cert-path", "TEMPORAL_TLS_CLIENT_CERT_PATH", "`FILE` of the client's certificate"},
	{"tls-key-path", "TEMPORAL_TLS_CLIENT_KEY_PATH", "`FILE` of the client's key"},
	{"tls-server-name", "TEMPORAL_TLS_SERVER_NAME", "`NAME` to expect in the server's certificate"},
}

// temporalFlags say how to reach Temporal. They are an envconfig.EnvLookup in
// which a flag overrides its variable.
type temporalFlags struct {
	flags *pflag.FlagSet
	queue string
}

func addTemporalFlags(cmd *cobra.Command) *temporalFlags {
	t := &temporalFlags{flags: pflag.NewFlagSet("temporal", pflag.ContinueOnError)}
	t.flags.SortFlags = false
	for _, flag := range connectionFlags {
		if flag.name == "tls" {
			t.flags.Bool(flag.name, false, flag.usage)
		} else {
			t.flags.String(flag.name, "", flag.usage)
		}
	}
	t.flags.StringVar(&t.queue, "task-queue", cluster.DefaultQueue, "`NAME` that a fit and its workers share")
	cmd.Flags().AddFlagSet(t.flags)
	cli.ListApart(cmd, "Temporal Flags (or TEMPORAL_ADDRESS and the like, or temporal.toml)", t.flags)
	return t
}

// given is the name of a flag that was given, or "".
func (t *temporalFlags) given() (name string) {
	t.flags.VisitAll(func(f *pflag.Flag) {
		if f.Changed {
			name = f.Name
		}
	})
	return name
}

func (t *temporalFlags) Environ() []string { return os.Environ() }

func (t *temporalFlags) LookupEnv(variable string) (string, bool) {
	for _, flag := range connectionFlags {
		if flag.variable == variable && t.flags.Changed(flag.name) {
			return t.flags.Lookup(flag.name).Value.String(), true
		}
	}
	return os.LookupEnv(variable)
}

func (t *temporalFlags) dial(ctx context.Context) (client.Client, error) {
	// Temporal passes over a missing file, and would then try its default address.
	if path, _ := t.LookupEnv("TEMPORAL_CONFIG_FILE"); path != "" {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("cannot read Temporal's settings: %w", err)
		}
	}
	options, err := envconfig.LoadClientOptions(envconfig.LoadClientOptionsRequest{EnvLookup: t})
	if err != nil {
		return nil, fmt.Errorf("cannot read Temporal's settings: %w", err)
	}
	return dial(ctx, options)
}

// dial connects, and checks that the namespace is there.
func dial(ctx context.Context, options client.Options) (client.Client, error) {
	// The SDK logs each failure that it then recovers from; the rest become errors.
	options.Logger = log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	options.HostPort, options.Namespace = cmp.Or(options.HostPort, client.DefaultHostPort), cmp.Or(options.Namespace, client.DefaultNamespace)
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	server, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal at %s: %w", options.HostPort, err)
	}
	if _, err := server.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: options.Namespace}); err != nil {
		server.Close()
		return nil, fmt.Errorf("cannot use the namespace %s at %s: %w", options.Namespace, options.HostPort, err)
	}
	return server, nil
}
