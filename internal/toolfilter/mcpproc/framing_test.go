package mcpproc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"pgregory.net/rapid"

	"assync/internal/shared/fault"
)

func reply(id int, text string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":"%s"}`, id, text)
}

// replyIDs reads to the first error.
func replyIDs(stdout io.Reader) (ids []any, err error) {
	for frames := newFrameReader(stdout); ; {
		message, err := frames.next()
		if err != nil {
			return ids, err
		}
		if response, ok := message.(*jsonrpc.Response); ok {
			ids = append(ids, response.ID.Raw())
		}
	}
}

func TestNoiseLosesNoReply(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stdout strings.Builder
		var want []any
		for id, noise := range rapid.SliceOf(rapid.String()).Draw(t, "noise") {
			ending := rapid.SampledFrom([]string{"\n", "\r\n", " \n\n"}).Draw(t, "ending")
			stdout.WriteString(noise + ending + reply(id, "") + ending)
			want = append(want, int64(id))
		}
		got, err := replyIDs(iotest.OneByteReader(strings.NewReader(stdout.String())))
		if !errors.Is(err, io.EOF) || !slices.Equal(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestTheLimitIsExact(t *testing.T) {
	filler := strings.Repeat("x", maxMessage-len(reply(1, "")))
	got, err := replyIDs(strings.NewReader(reply(1, filler) + "\n" + reply(2, filler+"x") + "\n"))
	if !slices.Equal(got, []any{int64(1)}) || !fault.Is(err, fault.MessageTooLarge) {
		t.Errorf("got %v, %v", got, err)
	}
}

// However the bytes arrive, they give the same messages.
func FuzzFraming(f *testing.F) {
	f.Add([]byte("ready\r\n[" + reply(1, "") + "]\n\ufeff" + reply(2, "") + "\n{\"jsonrpc\":"))
	f.Fuzz(func(t *testing.T, stdout []byte) {
		whole, wholeErr := replyIDs(bytes.NewReader(stdout))
		trickled, trickledErr := replyIDs(iotest.OneByteReader(bytes.NewReader(stdout)))
		if !slices.Equal(whole, trickled) || wholeErr.Error() != trickledErr.Error() {
			t.Errorf("%v, %v; byte by byte %v, %v", whole, wholeErr, trickled, trickledErr)
		}
	})
}
