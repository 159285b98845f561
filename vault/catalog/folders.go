// Package catalog knows which pages a vault has: their names and aliases, which of
// them may be written, and what each cites. It reads pages, and never changes one.
package catalog

// Folders says where a vault is, and how it is laid out.
type Folders struct {
	Dir string
	// Agent is the folder of our own pages, with forward slashes.
	Agent string
	// Writable lists the folders that may be changed besides that one; "." is all of them.
	Writable []string
	// Cache is a private folder for descriptions of the pages. With "" none are kept.
	Cache string
}

// NewPages returns the folder in which pages are started.
func (f Folders) NewPages() string { return f.Agent + "/pages/rss" }

// Digests returns the folder of the generated pages. They count as neither citations nor hints.
func (f Folders) Digests() string { return f.Agent + "/digests" }

// IsAgentPage reports whether a path in the vault is under the agent's folder.
func (f Folders) IsAgentPage(page string) bool { return IsUnder(page, f.Agent) }
