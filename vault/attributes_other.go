//go:build !linux && !darwin

package vault

import "os"

// copyAttributes does nothing on the systems whose extended attributes no note app uses.
func copyAttributes(*os.File, string) {}
