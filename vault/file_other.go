//go:build !unix

package vault

import (
	"io/fs"
	"os"
)

func openPage(file string) (*os.File, error) { return os.Open(file) }

// copyOwner has nothing to do where a new file inherits access from its folder.
func copyOwner(*os.File, fs.FileInfo) {}
