// Package vault reads and edits a folder of Markdown pages that belongs to a person.
//
// A page is never encoded again: each edit inserts text, and is written only
// when the page then parses as what it was plus the addition. There is no index
// or cache to go stale; each call scans the folder and parses as little as it can.
package vault

// MaxPageSize is the size in bytes of the largest page that is read or written.
const MaxPageSize = 4 << 20

// Vault is a folder of Markdown pages. The folder need not exist yet.
type Vault struct {
	Dir string
	// Writable lists the folders that Record may change besides agent/; "." is all of them.
	Writable []string
	// StateDir is a private folder for the log of changes and the cache. Without it, neither is kept.
	StateDir string
}

// Source is where a note came from.
type Source struct {
	URL   string
	Title string
	Date  string // YYYY-MM-DD
}

// Entry is what to record on one page.
type Entry struct {
	Page    string
	Note    string
	Summary string
	Tags    []string
	Sources []Source
}

// The values of Result.Action.
const (
	Created   = "created"
	Updated   = "updated"
	Unchanged = "unchanged"
)

// Result says what Record did to one page.
type Result struct {
	Page   string `json:"page"` // resolves to this page inside [[ ]]
	Path   string `json:"path"` // relative to the vault, with forward slashes
	Action string `json:"action"`
	Added  int    `json:"added"`            // sources that were not yet recorded in full
	Remark string `json:"remark,omitempty"` // what was not done as asked, or needs care
	Diff   string `json:"diff,omitempty"`   // only in a dry run
}

// Hit is a page found by Search.
type Hit struct {
	Page    string `json:"page"`
	Path    string `json:"path"`
	Summary string `json:"summary"`
}

// Page is the text of a page and the names of the pages that link to it.
type Page struct {
	Page      string   `json:"page"`
	Path      string   `json:"path"`
	Text      string   `json:"text"`
	Backlinks []string `json:"backlinks"`
}

// Finding is a problem that Check found. Line counts from 1, and is 0 for a whole file or folder.
type Finding struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Problem string `json:"problem"`
}
