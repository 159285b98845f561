package mail

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxHeader is how much is read to tell list mail from personal mail, which may have large attachments.
const maxHeader = 128 << 10

// maildir is a folder of files. A message keeps the name that it has before the colon of its flags.
type maildir struct {
	paths   map[string]string // by name
	names   []string
	isInbox bool
	maxSize int64
}

func openMaildir(dir string, maxSize int64) (Folder, error) {
	m := &maildir{paths: map[string]string{}, isInbox: isInboxAt(dir), maxSize: maxSize}
	// Messages move from new to cur, so in this order none is missed on its way.
	for _, part := range []string{"new", "cur"} {
		entries, err := os.ReadDir(filepath.Join(dir, part))
		if err != nil {
			return nil, fmt.Errorf("a Maildir has the folders new and cur, and its %s cannot be read: %w",
				part, causeOf(err))
		}
		for _, entry := range entries {
			isFile := entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink
			if isFile && !strings.HasPrefix(entry.Name(), ".") {
				name, _, _ := strings.Cut(entry.Name(), ":")
				m.paths[name] = filepath.Join(dir, part, entry.Name())
			}
		}
	}
	// A name begins with the time of delivery.
	m.names = slices.Sorted(maps.Keys(m.paths))
	slices.Reverse(m.names)
	return m, nil
}

// causeOf leaves out a file's path, which may hold the owner's address.
func causeOf(err error) error {
	if failure, hasPath := errors.AsType[*fs.PathError](err); hasPath {
		return failure.Err
	}
	return err
}

// isInboxAt goes by the folder's name, and by what only the top of a tree of Maildirs holds.
func isInboxAt(dir string) bool {
	target, _ := filepath.EvalSymlinks(dir)
	for _, path := range []string{dir, target} {
		name := strings.ToLower(strings.TrimPrefix(filepath.Base(path), "."))
		if name == "inbox" || name == "maildir" || name == "mail" || strings.Contains(name, "@") {
			return true
		}
	}
	for _, pattern := range []string{".?*/cur", "dovecot-uidvalidity"} {
		if found, _ := fs.Glob(os.DirFS(dir), pattern); len(found) > 0 {
			return true
		}
	}
	return false
}

func (m *maildir) IsInbox() bool { return m.isInbox }

func (m *maildir) Version() string { return "/" + strings.Join(m.names, "/") }

func (m *maildir) List() ([]string, error) { return m.names, nil }

func (m *maildir) Read(names []string) ([]Message, error) {
	var messages []Message
	for _, name := range names {
		// One that has moved, or cannot be opened, is left for the next poll and holds up no other.
		if message, err := m.read(name); err == nil {
			messages = append(messages, message)
		}
	}
	return messages, nil
}

func (m *maildir) read(name string) (Message, error) {
	file, err := os.Open(m.paths[name])
	if err != nil {
		return Message{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return Message{}, err
	}
	readUpTo := func(limit int64) ([]byte, error) {
		data := make([]byte, min(info.Size(), limit))
		_, err := file.ReadAt(data, 0)
		return data, err
	}
	if m.isInbox {
		head, err := readUpTo(maxHeader)
		if !isListMail(head) {
			return Message{Name: name}, err
		}
	}
	data, err := readUpTo(m.maxSize)
	return Message{Name: name, Received: info.ModTime(), Data: data, Cut: info.Size() > m.maxSize}, err
}

func (m *maildir) Close() {}
