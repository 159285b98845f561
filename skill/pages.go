package skill

import (
	"github.com/rss-ingest/rss-ingest/vault"
)

// SearchVault returns the pages that answer a query, best first, or with no query all pages.
func (s *Skill) SearchVault(words string) ([]vault.Hit, error) {
	if _, err := ParseQuery(words); err != nil {
		return nil, err
	}
	return s.vault().Search(words)
}

// ReadVault returns a page as it is, and the pages that link to it.
func (s *Skill) ReadVault(name string) (vault.Page, error) { return s.vault().Read(name) }

// ReadBrief returns the summary, Now and latest entries of a page.
func (s *Skill) ReadBrief(name string) (vault.Brief, error) { return s.vault().Brief(name) }

// CheckVault returns the problems of our pages, or of all.
func (s *Skill) CheckVault(all bool) ([]vault.Finding, error) { return s.vault().Check(all) }
