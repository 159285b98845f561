//go:build !unix

package vault

import (
	"io/fs"
	"os"
)

// copyOwner has nothing to do where a new file inherits access from its folder.
func copyOwner(*os.File, fs.FileInfo) {}
