package host

import (
	"fmt"
	"strings"
	"unicode"
)

const frontmatterEnd = "\n---\n"

// withRealPath writes the script's path into SKILL.md or SCHEDULE.md. Each host fills in a
// different variable, or none, and a command that still holds one is denied or not found.
func (in *installation) withRealPath(text string) string {
	variables := strings.NewReplacer(
		"$SKILL_DIR/"+launcherFile, in.script(),
		"${CLAUDE_SKILL_DIR}/"+launcherFile, in.script(),
	)
	if fitsAllowRule(in.Dir) {
		return variables.Replace(text)
	}
	frontmatter, body, _ := strings.Cut(text, frontmatterEnd)
	return frontmatter + frontmatterEnd + variables.Replace(body)
}

// fitsAllowRule reports whether a path can stand in an allowed-tools line and mean only itself.
// A comma or a bracket would begin another rule, and a star would approve other programs.
func fitsAllowRule(path string) bool { return consistsOf(path, "-_./+@ ") }

// checkWritableInInstructions refuses a path that would be more than text in SKILL.md,
// where hosts fill in what follows a $ and may run what stands between backticks.
func checkWritableInInstructions(dir string) error {
	if strings.ContainsAny(dir, "$`") || strings.ContainsFunc(dir, unicode.IsControl) {
		return fmt.Errorf("the path %q holds a $, a backtick or a control character, "+
			"which hosts would act on: name another folder with --dir", dir)
	}
	return nil
}
