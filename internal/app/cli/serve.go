package cli

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kith/kith"
	"github.com/kith/kith/internal/app/explorer"
)

func serveCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "serve MODEL|DATA [FOUND]",
		Short:       "Explore and search the communities in a browser",
		Annotations: map[string]string{windsDown: "yes"},
		Long: `Serve the explorer, and the JSON API under it, until Ctrl-C.

The map shows the communities of FOUND, a node,community file such as
'kith overlap' writes; else the model's; else those that 'kith fit' finds.
DATA opens without training, and is searched by the methods groups and core.
When MODEL, FOUND or --names is replaced, the server switches to the new file.

There is no login. Only this machine can connect, unless --host says otherwise.`,
		Example: `  kith serve model.kith
  kith serve links.csv
  kith overlap data/ -o found.csv && kith serve data/ found.csv`,
		Args: cobra.RangeArgs(1, 2),
	}
	f, names, data := addServeFlags(cmd), addSubjectNames(cmd), addDataFlags(cmd).withSeeds(cmd)
	addMeaningFlags(cmd, true)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source := subjectSource{path: args[0], names: *names, data: data, private: true}
		if len(args) > 1 {
			source.found = args[1]
		}
		return a.serve(cmd.Context(), f, explorer.NewWatch(source.watched()...), func(ctx context.Context) (*explorer.Subject, error) {
			return a.openSubject(ctx, source)
		})
	}
	return cmd
}

type serveFlags struct {
	set     *pflag.FlagSet
	host    string
	port    uint16
	hosts   []string
	timeout time.Duration
	query   string // to open the page on
}

// addServeFlags gives cmd the flags of a server.
func addServeFlags(cmd *cobra.Command) *serveFlags {
	f := &serveFlags{set: cmd.Flags()}
	f.set.StringVar(&f.host, "host", "127.0.0.1", "`ADDRESS` to listen on; 0.0.0.0 lets other machines read everything")
	f.set.Uint16Var(&f.port, "port", 7707, "`PORT` to listen on; 0, or the default if taken, picks a free one")
	f.set.StringSliceVar(&f.hosts, "allow-host", nil, "`NAMES` by which browsers may reach the server, besides localhost")
	f.set.DurationVar(&f.timeout, "timeout", explorer.DefaultTimeout, "how long one request may take")
	return f
}

func (f *serveFlags) listen() (net.Listener, error) {
	switch {
	case f.timeout <= 0:
		return nil, usagef("--timeout must be positive, such as 30s")
	case f.host == "": // which would listen everywhere
		return nil, usagef("--host must not be empty")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(f.host, strconv.Itoa(int(f.port))))
	if err != nil && !f.set.Changed("port") {
		listener, err = net.Listen("tcp", net.JoinHostPort(f.host, "0"))
	}
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --host or --port", err)
	}
	return listener, nil
}

// serveModel serves a model, which stays the caller's to close, until ctx ends.
// The address that it prints opens on query, if that is not empty.
func (a *app) serveModel(ctx context.Context, model *kith.Model, title, query string, f *serveFlags) error {
	f.query = query
	return a.serve(ctx, f, explorer.NewWatch(), func(context.Context) (*explorer.Subject, error) {
		return &explorer.Subject{Title: title, Model: model}, nil
	})
}

// serve serves what open gives, and opens it again when the watched files change.
func (a *app) serve(ctx context.Context, f *serveFlags, watch *explorer.Watch, open func(context.Context) (*explorer.Subject, error)) error {
	listener, err := f.listen()
	if err != nil {
		return err
	}
	defer listener.Close()
	subject, err := open(ctx)
	if err != nil {
		return err
	}
	server, err := explorer.NewServer(subject, explorer.Options{
		Hosts: append(f.hosts, f.host), Timeout: f.timeout, Seed: a.seed, Threads: a.threads, Note: a.notef,
	})
	if err != nil {
		return err
	}
	defer server.Close()
	if err := a.announce(listener.Addr().(*net.TCPAddr), subject.Title, f.query); err != nil {
		return err
	}

	var following sync.WaitGroup
	defer following.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	following.Go(func() { server.Follow(ctx, watch, open) })
	return server.Serve(ctx, listener)
}

func (a *app) announce(address *net.TCPAddr, title, query string) error {
	page := url.URL{Scheme: "http", Host: address.String(), Path: "/"}
	if address.IP.IsUnspecified() {
		page.Host = net.JoinHostPort("localhost", strconv.Itoa(address.Port))
	}
	link := page.String()
	if query != "" {
		link += "#" + url.Values{"q": {query}}.Encode()
	}
	if !address.IP.IsLoopback() {
		a.notef("Anyone who can reach this machine can read all of %s: there is no login.", title)
	}
	a.notef("Open this address to explore %s; Ctrl-C stops the server.", title)
	if a.json {
		return a.printJSON(map[string]string{"url": link})
	}
	a.printf("%s", link)
	return nil
}
