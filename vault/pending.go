package vault

import (
	"context"
	"errors"
)

// Record adds the entries to their pages.
func (v Vault) Record(context.Context, []Entry, bool) ([]Result, error) {
	return nil, errors.ErrUnsupported
}

// Hints relates items to pages.
func (v Vault) Hints(items []Mention) []Hint { return make([]Hint, len(items)) }

// Search ranks pages.
func (v Vault) Search(string) ([]Hit, error) { return nil, errors.ErrUnsupported }

// Read returns a page.
func (v Vault) Read(string) (Page, error) { return Page{}, errors.ErrUnsupported }

// Check reports problems.
func (v Vault) Check() ([]Finding, error) { return nil, errors.ErrUnsupported }
