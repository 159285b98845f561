package main

// headroom is never written to, so it takes no real memory. But the garbage collector counts it as live, and so lets
// the heap grow by as much again between its runs. Most commands then end before the first, and a poll needs far fewer.
var headroom []byte //nolint:unused // it only has to exist

func reserveHeadroom() { headroom = make([]byte, 16<<20) }
