// Package gnn trains graph neural networks that tell which community each node
// is in, from its features, its links and some known members. kith.Fit chooses
// and trains them for you; use this package to run your own training loop.
//
// [Prepare] arranges a graph for training in batches of parts (Cluster-GCN;
// Chiang et al., 2019). A [Trainer] then runs an epoch at a time over a [State]
// that can be saved, restored and averaged, and its [Evaluator] watches some
// nodes meanwhile. The [Network] it learns gives embeddings and logits for
// every node of that graph or another, with no link cut.
//
// On one kind of CPU, results have the same bits whatever the number of threads
// and the memory allowed. For graphs that outgrow memory, see [Options] and [Size].
package gnn
