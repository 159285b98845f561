// Package lists reads and edits the owner's lists: feeds.txt, interests.txt and headers.json.
package lists

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/files"
)

// Folder is where the lists are kept.
type Folder struct {
	Dir string
}

// Path returns the path of a file in the folder.
func (f Folder) Path(name ...string) string {
	return filepath.Join(f.Dir, filepath.Join(name...))
}

// listFile is a small text file that is read, and replaced, whole. String gives a List's text.
type listFile[List fmt.Stringer] struct {
	name, lock string
	maxSize    int
	parse      func(text string) (List, error)
}

// read takes a missing file for an empty one.
func (file listFile[List]) read(folder Folder) (list List, err error) {
	data, err := files.ReadIfExists(folder.Path(file.name))
	if err != nil {
		return list, err
	}
	return file.decode(folder, data)
}

func (file listFile[List]) decode(folder Folder, data []byte) (list List, err error) {
	path := folder.Path(file.name)
	if len(data) > file.maxSize {
		return list, fmt.Errorf("%s is larger than the limit of %d bytes", path, file.maxSize)
	}
	text, err := prose.DecodeFile(data)
	if err == nil {
		list, err = file.parse(string(text))
	}
	if err != nil {
		return list, fmt.Errorf("%s: %w", path, err)
	}
	return list, nil
}

// edit leaves the file as it is, in any encoding, unless change alters the list.
func (file listFile[List]) edit(ctx context.Context, folder Folder, change func(List) error) error {
	return files.Edit(ctx, folder.Path(file.name), folder.Path(file.lock), func(old []byte) ([]byte, error) {
		list, err := file.decode(folder, old)
		if err != nil {
			return nil, err
		}
		before := list.String()
		if err := change(list); err != nil {
			return nil, err
		}
		const byteOrderMark = "\uFEFF"
		switch after := list.String(); {
		case after == before:
			return old, nil
		case bytes.HasPrefix(old, []byte(byteOrderMark)):
			return []byte(byteOrderMark + after), nil
		default:
			return []byte(after), nil
		}
	})
}
