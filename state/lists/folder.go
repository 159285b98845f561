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
	list, _, err = file.load(folder)
	return list, err
}

func (file listFile[List]) load(folder Folder) (list List, data []byte, err error) {
	path := folder.Path(file.name)
	data, err = files.ReadIfExists(path)
	if err != nil {
		return list, nil, err
	}
	if len(data) > file.maxSize {
		return list, nil, fmt.Errorf("%s is larger than the limit of %d bytes", path, file.maxSize)
	}
	text, err := prose.DecodeFile(data)
	if err == nil {
		list, err = file.parse(string(text))
	}
	if err != nil {
		return list, nil, fmt.Errorf("%s: %w", path, err)
	}
	return list, data, nil
}

// edit leaves the file as it is, in any encoding, unless change alters the list.
func (file listFile[List]) edit(ctx context.Context, folder Folder, change func(List) error) error {
	unlock, err := files.Lock(ctx, folder.Path(file.lock), files.LockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	list, old, err := file.load(folder)
	if err != nil {
		return err
	}
	before := list.String()
	if err := change(list); err != nil {
		return err
	}
	after := list.String()
	if after == before {
		return nil
	}
	if byteOrderMark := "\uFEFF"; bytes.HasPrefix(old, []byte(byteOrderMark)) {
		after = byteOrderMark + after
	}
	return files.Replace(folder.Path(file.name), []byte(after), files.Private)
}
