//go:build !linux && !darwin

package vault

import "io/fs"

// changeTime makes do with the modification time.
func changeTime(info fs.FileInfo) int64 { return info.ModTime().UnixNano() }
