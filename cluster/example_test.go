package cluster_test

import (
	"context"
	"log"

	"go.temporal.io/sdk/client"

	"github.com/kith/kith"
	"github.com/kith/kith/cluster"
	"github.com/kith/kith/formats"
)

// Each of the other machines dials the same server and calls cluster.Work.
func Example() {
	if err := fitOnCluster(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func fitOnCluster(ctx context.Context) error {
	server, err := client.DialContext(ctx, client.Options{HostPort: "temporal:7233"})
	if err != nil {
		return err
	}
	defer server.Close()
	session, err := cluster.Open(ctx, server, cluster.Options{Store: "s3://bucket/kith", Workers: 4, Checkpoints: "model.kith.checkpoints"})
	if err != nil {
		return err
	}
	defer session.Close()

	data, err := formats.Read(ctx, "data", formats.Options{})
	if err != nil {
		return err
	}
	defer data.Close()
	model, err := kith.Fit(ctx, data, kith.FitOptions{Remote: session.Remote()})
	if err != nil {
		return err
	}
	defer model.Close()
	return model.Save(ctx, "model.kith")
}
