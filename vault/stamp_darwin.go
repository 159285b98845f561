package vault

import (
	"io/fs"
	"syscall"
)

// changeTime returns when a file's text or attributes last changed. Unlike the
// modification time, it cannot be set back by a program that syncs or restores files.
func changeTime(info fs.FileInfo) int64 {
	return info.Sys().(*syscall.Stat_t).Ctimespec.Nano()
}
