package sqlitefile

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// These serve vault/history until it uses DB.

// InMemory is the address of an empty database that is never saved.
const InMemory = ":memory:"

// Address returns the address of a database whose file exists.
func Address(path string, _ time.Duration) string { return address(path) }

// Open returns the database at an address.
func Open(address string) (*sql.DB, error) { return sql.Open("sqlite", address) }

// Create makes an empty file for a database, unless there is one.
func Create(path string) error { return createEmpty(path) }

// IsDamage reports whether an error says that the file is not, or no longer, a sound database.
func IsDamage(err error) bool { return errors.Is((&DB{}).explain(err), ErrDamaged) }

// SetAside renames a damaged database, and returns the new name of its file.
func SetAside(path string) (string, error) {
	aside := files.AsideName(path)
	_ = os.Rename(path+"-journal", aside+"-journal")
	return filepath.Base(aside), os.Rename(path, aside)
}
