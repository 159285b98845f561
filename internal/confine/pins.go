// Package confine holds the limits of the agent's script.
//
// Some hosts let the agent write any file of the workspace, and set variables. So neither can be what
// grants it anything. What the owner has approved is pinned in the install, which the agent cannot write,
// and each of the agent's runs is cut down to that.
package confine

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/rss-ingest/rss-ingest/internal/files"
)

// PinsFile is the name of the pins in a skill's folder.
const PinsFile = "pins.json"

const pinsVersion = 1

// Pins are what the owner has decided for one install. Paths are absolute.
type Pins struct {
	Version   int    `json:"version"`
	Workspace string `json:"workspace"`
	// GivenVault is the --vault of the install, which outranks the settings. It is "" if there was none.
	GivenVault string   `json:"given_vault,omitempty"`
	Approved   Approval `json:"approved"`
	// Sources are the hosts and mailboxes that the owner has subscribed to, as SourceOf writes them.
	Sources []string `json:"sources"`
}

// ReadPins returns the pins of a skill's folder, or nil if it has none.
func ReadPins(dir string) (*Pins, error) {
	path := filepath.Join(dir, PinsFile)
	data, err := files.ReadIfExists(path)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return nil, nil
	}
	var pins Pins
	err = json.Unmarshal(data, &pins)
	if pins.Version > pinsVersion {
		return nil, fmt.Errorf("%s was written by a newer rss-ingest; upgrade to use this install", path)
	}
	isWhole := filepath.IsAbs(pins.Workspace) && filepath.IsAbs(pins.Approved.Vault)
	if err == nil && isWhole {
		return &pins, nil
	}
	return nil, fmt.Errorf("%s is damaged; delete it, and run install again with your --workspace and --vault", path)
}

// Encode returns the content and the mode of the pins' file.
func (p Pins) Encode() ([]byte, fs.FileMode) {
	p.Version = pinsVersion
	data, _ := json.MarshalIndent(p, "", "  ") // strings and numbers always encode
	// The host may run as another user than the owner, so the file is hidden only for a proxy's password.
	mode := fs.FileMode(0o444)
	for _, value := range p.Approved.Network {
		if strings.Contains(value, "@") {
			mode = 0o400
		}
	}
	return append(data, '\n'), mode
}

// EditPins changes the pins of a skill's folder, under a lock.
func EditPins(dir string, edit func(*Pins)) error {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }()

	pins, err := ReadPins(dir)
	if err != nil {
		return err
	}
	if pins == nil {
		return fmt.Errorf("%s has no %s; run install again", dir, PinsFile)
	}
	edit(pins)
	data, mode := pins.Encode()
	_, err = WriteReadOnly(filepath.Join(dir, PinsFile), data, mode)
	return err
}
