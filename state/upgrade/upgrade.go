// Package upgrade holds what is needed to open the workspaces of earlier releases.
package upgrade

import _ "embed" // for the script

// FromFormat2 is the SQL that takes items.db to format 3.
//
//go:embed format2.sql
var FromFormat2 string
