package mcp

import (
	"context"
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

// tool describes a tool, and what it does besides answering.
type tool struct {
	name, description string

	writes, repeatable, network bool
	// destroys is for a tool that can, with any of its inputs, remove or replace something and not only add.
	destroys bool
	// consumes is for a tool that dequeues what it has printed. It does so only once the client has the reply.
	consumes bool
}

// handler runs one operation for a tool's input, and prints its result.
type handler[Input any] func(context.Context, *skill.Skill, Input, render.Printer) error

func addTool[Input any](s *server, t tool, handle handler[Input]) {
	described := &sdk.Tool{Name: t.name, Description: t.description, Annotations: &sdk.ToolAnnotations{
		ReadOnlyHint:    !t.writes,
		DestructiveHint: &t.destroys,
		IdempotentHint:  t.repeatable || !t.writes,
		OpenWorldHint:   &t.network,
	}}
	if !t.writes {
		described.Annotations.DestructiveHint = nil // it has no meaning here, and the list must stay short
	}
	described.InputSchema = inputSchema[Input]()
	sdk.AddTool(s.tools, described,
		func(ctx context.Context, _ *sdk.CallToolRequest, input Input) (*sdk.CallToolResult, any, error) {
			run := func(core *skill.Skill, out render.Printer) error {
				if err := core.MayGoOn(); err != nil {
					return err
				}
				return handle(ctx, core, input, out)
			}
			return s.call(ctx, t.consumes, run), nil, nil
		})
}

// call runs a handler on its own copy of the skill. With awaitReceipt, the handler's write returns only
// once the reply has reached the client's pipe. So a fetch dequeues after that, as it does on the command line.
func (s *server) call(
	ctx context.Context, awaitReceipt bool, run func(*skill.Skill, render.Printer) error,
) *sdk.CallToolResult {
	reply := &reply{ctx: ctx, printed: make(chan struct{}), finished: make(chan struct{})}
	if awaitReceipt {
		reply.receipt = s.receipts.open()
	}
	core := *s.core
	core.Warn = reply.warn
	core.Progress = nil
	budget := core.Settings.MaxBytes
	out := render.Printer{W: reply, MaxBytes: budget - min(maxWarningBytes, budget/8), Voice: voice{}}

	var failure error
	s.running.Go(func() {
		defer close(reply.finished)
		defer reply.receipt.close()
		failure = run(&core, out)
		if failure != nil && reply.sent {
			s.core.Warn(failure.Error())
		}
	})

	result := &sdk.CallToolResult{}
	var text string
	select {
	case <-reply.printed:
		text = reply.text
	case <-reply.finished:
		text = reply.text
		result.IsError = failure != nil
	}
	if result.IsError {
		text = "error: " + prose.Truncate(secret.Scrub(render.Explain(failure, voice{})), 4000) + "\n"
	} else if awaitReceipt {
		result.Meta = sdk.Meta{"rss-ingest/receipt": reply.receipt.token}
	}

	result.Content = []sdk.Content{&sdk.TextContent{Text: text}}
	room := maxWarningBytes
	if budget > 0 {
		room = min(room, budget-len(text))
	}
	if warnings := reply.warningText(room); warnings != "" {
		result.Content = append(result.Content, &sdk.TextContent{Text: warnings})
	}
	return result
}

// reply collects what a handler prints and warns of.
type reply struct {
	ctx               context.Context
	receipt           *receipt
	text              string
	sent              bool
	printed, finished chan struct{}

	mutex    sync.Mutex
	warnings []string
}

func (r *reply) Write(text []byte) (int, error) {
	// A client that has given up will drop the reply.
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	r.text = string(text)
	if r.receipt == nil {
		return len(text), nil
	}
	r.sent = true
	close(r.printed)
	return len(text), r.receipt.wait()
}

func (r *reply) warn(warning string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.warnings = append(r.warnings, "warning: "+secret.Scrub(prose.Clean(warning))+"\n")
}

func (r *reply) warningText(room int) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	text := strings.Join(r.warnings, "")
	return strings.ToValidUTF8(text[:min(len(text), max(room, 0))], "")
}
