package mcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"strings"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/rss-ingest/rss-ingest/internal/content/prose"
	"github.com/rss-ingest/rss-ingest/internal/output/render"
	"github.com/rss-ingest/rss-ingest/internal/source/secret"
	"github.com/rss-ingest/rss-ingest/skill"
)

// maxWarningBytes is the part of the budget that is set aside for warnings.
const maxWarningBytes = 1000

// call returns a tool's result as soon as there is one. The command of a tool that consumes goes on after that.
func (s *server) call(ctx context.Context, t tool, arguments json.RawMessage) *sdk.CallToolResult {
	reply := &reply{ctx: ctx, budget: s.core.Settings.MaxBytes, result: make(chan *sdk.CallToolResult, 1)}
	if t.consumes {
		reply.receipts = s.receipts
	}
	core := *s.core
	core.Warn = reply.warn
	core.Progress = nil
	out := render.Printer{W: reply, MaxBytes: reply.budget - min(maxWarningBytes, reply.budget/8), Voice: voice{}}

	s.running.Go(func() {
		failure := s.runTool(ctx, &core, out, t, arguments)
		if !reply.isSent {
			reply.result <- reply.toResult(failure)
		} else if failure != nil {
			s.core.Warn(failure.Error())
		}
	})
	return <-reply.result
}

func (s *server) runTool(ctx context.Context, core *skill.Skill, out render.Printer, t tool, raw []byte) error {
	if err := core.MayGoOn(); err != nil {
		return err
	}
	arguments, err := t.readArguments(raw)
	if err != nil {
		return err
	}
	command, args := t.commandLine(arguments)
	return s.run(ctx, core, out, command, args)
}

// reply collects what a command prints and warns of.
type reply struct {
	ctx    context.Context
	budget int
	result chan *sdk.CallToolResult
	// With receipts, Write returns only once the result has reached the client's pipe.
	// So a fetch dequeues after that, as it does on the command line.
	receipts *receipts
	text     string
	isSent   bool

	mutex    sync.Mutex
	warnings string
}

func (r *reply) Write(text []byte) (int, error) {
	// A client that has given up will drop the reply.
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	r.text = string(text)
	if r.receipts == nil {
		return len(text), nil
	}
	r.isSent = true
	token := rand.Text()
	result := r.toResult(nil)
	result.Meta = sdk.Meta{"rss-ingest/receipt": token}
	return len(text), r.receipts.await(token, func() { r.result <- result })
}

func (r *reply) warn(warning string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.warnings += "warning: " + secret.Scrub(prose.Clean(warning)) + "\n"
}

// toResult gives what was printed, after the failure if there is one, and then the warnings that fit.
func (r *reply) toResult(failure error) *sdk.CallToolResult {
	text := r.text
	if failure != nil {
		message := strings.TrimSpace(render.Explain(failure, voice{}) + "\n" + text)
		text = "error: " + prose.Truncate(secret.Scrub(message), 4000) + "\n"
	}
	result := &sdk.CallToolResult{IsError: failure != nil, Content: []sdk.Content{&sdk.TextContent{Text: text}}}

	r.mutex.Lock()
	defer r.mutex.Unlock()
	room := min(len(r.warnings), maxWarningBytes)
	if r.budget > 0 {
		room = min(room, r.budget-len(text))
	}
	if room > 0 {
		result.Content = append(result.Content, &sdk.TextContent{Text: strings.ToValidUTF8(r.warnings[:room], "")})
	}
	return result
}
