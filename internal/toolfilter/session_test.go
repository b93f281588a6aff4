package toolfilter

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"assync/internal/shared/fault"
	"assync/internal/testkit"
	"assync/internal/toolfilter/mcpproc"
)

// The layers above never ask for these, so the test goes around them.
func TestWireLayerSendsNothingButReads(t *testing.T) {
	ctx, log := t.Context(), filepath.Join(t.TempDir(), "log")
	session, err := Open(ctx, mcpproc.Command{Args: []string{filepath.Join(testkit.Bin(t), "standin"), "-log", log}})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for _, name := range []string{"assync_mission_delete", "ASSYNC_STATUS_SHOW", "assync_status_show_and_reset", StatusShow + " ", ""} {
		if result, err := session.Call(ctx, name, []byte("{}")); !fault.Is(err, fault.ToolNotFound) {
			t.Fatalf("%q gave %+v, %v", name, result, err)
		}
	}
	_, resourceErr := session.client.ReadResource(ctx, &mcp.ReadResourceParams{URI: "a:b"})
	_, promptErr := session.client.GetPrompt(ctx, &mcp.GetPromptParams{Name: StatusShow})
	for _, err := range []error{resourceErr, promptErr, session.client.Ping(ctx, nil)} {
		if !errors.Is(err, errRefused) {
			t.Errorf("another method gave %v", err)
		}
	}
	if _, err := session.Call(ctx, StatusShow, []byte("{}")); err != nil {
		t.Fatal(err)
	}
	received, err := os.ReadFile(log)
	if got := strings.Count(string(received), `"method"`); err != nil || got != 4 {
		t.Errorf("the server got %d messages, want the handshake's two, the list and one read (%v):\n%s", got, err, received)
	}
}

func FuzzResult(f *testing.F) {
	f.Add([]byte(`{"content":[{"type":"text","text":"a"},{"type":"image","data":"AAAA"},null],"structuredContent":{"result":"a"}}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		result, err := readResult(raw)
		if padded, paddedErr := readResult([]byte(" " + string(raw) + "\r")); padded.Text != result.Text || (err == nil) != (paddedErr == nil) {
			t.Errorf("got %+v, %v; with white space %+v, %v", result, err, padded, paddedErr)
		}
	})
}

func TestAnAbandonedCallIsCancelledAndTheSessionGoesOn(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	session, err := Open(t.Context(), mcpproc.Command{Args: []string{filepath.Join(testkit.Bin(t), "standin"), "-log", log, "-hang", MissionList}})
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	await := func(text string) {
		for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if received, _ := os.ReadFile(log); strings.Contains(string(received), text) {
				return
			}
		}
		t.Errorf("the server never got %s", text)
	}
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		await(MissionList)
		cancel()
	}()
	if _, err := session.Call(ctx, MissionList, []byte("{}")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	await("notifications/cancelled")
	if _, err := session.Call(t.Context(), StatusShow, []byte("{}")); err != nil {
		t.Error(err)
	}
}
