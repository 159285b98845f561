package host

import (
	"fmt"
	"strings"
	"unicode"
)

// NotesFile is the file in which SKILL.md has the agent write its notes.
const NotesFile = "rss-notes.json"

const frontmatterEnd = "\n---\n"

// fillIn makes the installed SKILL.md or SCHEDULE.md. It writes the script's real path, since each host
// fills in a different variable, or none. And it pre-approves that script, which only here is a confined one.
func (in Installation) fillIn(text string) string {
	text = strings.ReplaceAll(text, "$SKILL_DIR/"+launcherFile, in.script())
	if !fitsAllowRule(in.Dir) {
		return text
	}
	return strings.Replace(text, frontmatterEnd, "\nallowed-tools: "+in.allowedTools()+frontmatterEnd, 1)
}

// allowedTools has a space before each star, or the rule would also match fetch.sh.d/../../any/program.
func (in Installation) allowedTools() string {
	if in.Host == Decafclaw {
		// decafclaw has tools of its own, and splits the line at commas.
		return fmt.Sprintf("shell(%s), shell(%[1]s *), workspace_write, vault_read, vault_search, current_time",
			in.script())
	}
	// The Agent Skills specification separates them with spaces.
	return fmt.Sprintf("Bash(%s *) Edit(%s)", in.script(), NotesFile)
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
