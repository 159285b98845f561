// Package rssingest carries the skill's own files, so that a bare binary can
// install a whole skill. It lives at the root because go:embed cannot look upward.
package rssingest

import "embed"

// SkillFiles holds SKILL.md and SCHEDULE.md.
//
//go:embed SKILL.md SCHEDULE.md
var SkillFiles embed.FS
