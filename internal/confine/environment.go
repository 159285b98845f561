package confine

import (
	"slices"
	"strings"
)

// networkVariables decide where requests really go, and who can read them there. Go's library reads them.
var networkVariables = []string{
	"HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
}

// The variables that the agent's runs keep. Those with a prefix become settings, which Restrict then judges.
var (
	keptPrefixes  = []string{"RSS_INGEST_", "VAULT_"}
	keptVariables = []string{
		"HOME", "TZ", "DECAFCLAW_WORKSPACE",
		"OPENAI_API_KEY", "OPENAI_BASE_URL", "DEEPSEEK_API_KEY", "DEEPSEEK_BASE_URL",
	}
)

// Network returns those of the network's variables that are set in an environment of "NAME=value" entries.
func Network(environment []string) map[string]string {
	network := map[string]string{}
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		if value != "" && slices.Contains(networkVariables, name) {
			network[name] = value
		}
	}
	return network
}

// Environment returns the "NAME=value" entries for one of the agent's runs, and describes
// those of the network's variables that were given and are not the approved ones.
func (a Approval) Environment(given []string) (kept, withheld []string) {
	for _, entry := range given {
		name, _, _ := strings.Cut(entry, "=")
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(name, prefix) }
		if slices.Contains(keptVariables, name) || slices.ContainsFunc(keptPrefixes, hasPrefix) {
			kept = append(kept, entry)
		}
	}
	for name, value := range a.Network {
		kept = append(kept, name+"="+value)
	}

	for name, value := range Network(given) {
		if value != a.Network[name] {
			withheld = append(withheld, describeVariable(name, value))
		}
	}
	slices.Sort(withheld)
	return kept, withheld
}

// describeVariable leaves out a proxy's user name and password.
func describeVariable(name, value string) string {
	return name + "=" + value[strings.LastIndex(value, "@")+1:]
}
