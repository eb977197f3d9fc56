// Package kith finds the communities that matter in a network.
//
// Read a [dataset.Dataset] with [formats.Read], or make one with a
// [dataset.Builder]. Then:
//
//   - [Fit] learns each node's community from links, attributes and any known
//     members. [Model.Save] and [Open] keep the result in one file, and
//     [Model.Predict] applies it to a graph that has grown.
//   - [Model.Search] answers "which communities lead on this topic?".
//   - [Overlap] finds who belongs to several communities, and how much.
//
// The zero value of every options type is the default. The same input and seed
// give the same result on one kind of CPU, whatever the number of threads.
package kith
