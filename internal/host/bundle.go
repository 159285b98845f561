package host

import (
	"fmt"
	"path/filepath"
	"strings"
)

const bundleDir = "dsh-bundle"

// modelVariables are passed on by name: dsh removes anything that looks like a
// secret from a server's environment, and the bundle must not hold the values.
var modelVariables = []string{"DEEPSEEK_API_KEY", "DEEPSEEK_BASE_URL", "OPENAI_API_KEY", "OPENAI_BASE_URL"}

// The package's version is fixed because pnpm wants semver, which a development build lacks.
const bundleManifest = `{
  "name": "rss-ingest-dsh",
  "version": "1.0.0",
  "description": %q,
  "private": true,
  "dsh": {"bundle": {"patch": "./cordis.patch.yml"}}
}
`

// The --model flag is the consent that lets the server use a key from dsh's environment.
const bundlePatch = `# Written by fetch.sh install dsh, which replaces it at each upgrade.
- insert:
    - id: rss-ingest
      name: '@deepseek-ai/dsh-mcp-client'
      config:
        serverName: rss
        transport: stdio
        command: %q
        args: [mcp, --watch, --model, default]
        env:
`

// bundleFiles is a dsh plugin with no code: it mounts dsh's own MCP client on our server.
func bundleFiles(dir, version string) []file {
	var patch strings.Builder
	fmt.Fprintf(&patch, bundlePatch, filepath.Join(dir, launcherFile))
	for _, name := range modelVariables {
		fmt.Fprintf(&patch, "          %s: !!js process.env.%[1]s ?? ''\n", name)
	}
	manifest := fmt.Sprintf(bundleManifest, "Mounts the tools and scheduler of rss-ingest "+version)
	return []file{
		{bundleDir + "/cordis.patch.yml", []byte(patch.String()), plainMode},
		{bundleDir + "/package.json", []byte(manifest), plainMode},
	}
}
