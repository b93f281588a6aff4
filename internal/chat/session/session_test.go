package session

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func tempStore(tb testing.TB) Store {
	tb.Helper()
	return Store{tb.TempDir(), media(tb.TempDir())}
}

// talk adds a turn whose text looks like the marks that frame a record.
func talk(tb testing.TB, l *Log, name string) {
	tb.Helper()
	text := name + opening + closing + "\n"
	must(tb, l.Begin(Message{Text: text}))
	must(tb, l.Finish(Answer{Text: name}, ""))
}

func sampleLog(tb testing.TB, turns int) []byte {
	tb.Helper()
	l, err := tempStore(tb).New()
	must(tb, err)
	defer l.Close()
	must(tb, l.Configure(Place{Scope: "project_a", LocalURL: "http://127.0.0.1:1/v1"}, Settings{Model: "llama"}))
	for turn := range turns {
		talk(tb, l, fmt.Sprint("turn ", turn))
	}
	data, err := os.ReadFile(l.path)
	must(tb, err)
	return data
}

func answers(l *Log) (texts []string) {
	for _, exchange := range l.Answered() {
		texts = append(texts, exchange.Answer.Text)
	}
	return texts
}

func damage(t *rapid.T, log []byte) []byte {
	from := rapid.IntRange(0, len(log)).Draw(t, "from")
	to := rapid.IntRange(from, min(from+600, len(log))).Draw(t, "to")
	switch rapid.SampledFrom([]string{"cut", "zeros", "noise", "repeat", "join", "windows"}).Draw(t, "kind") {
	case "cut":
		return log[:from]
	case "zeros":
		return slices.Concat(log[:from], make([]byte, to-from), log[to:])
	case "noise":
		return slices.Concat(log[:from], rapid.SliceOf(rapid.Byte()).Draw(t, "noise"), log[to:])
	case "repeat":
		return slices.Concat(log[:to], log[from:])
	case "join":
		return bytes.ReplaceAll(log, []byte("\n"), nil)
	}
	return slices.Concat([]byte("\ufeff"), bytes.ReplaceAll(log, []byte("\n"), []byte("\r\n\r\n")))
}

func TestDamageLosesNoIntactRecord(t *testing.T) {
	store, whole := tempStore(t), sampleLog(t, 5)
	rapid.Check(t, func(rt *rapid.T) {
		damaged := damage(rt, damage(rt, whole))
		var want []string
		for turn, line := range slices.DeleteFunc(strings.Split(string(whole), "\n"), func(line string) bool { return !strings.Contains(line, `"answer"`) }) {
			if bytes.Contains(damaged, []byte(line)) {
				want = append(want, fmt.Sprint("turn ", turn))
			}
		}
		must(t, os.WriteFile(store.path("s"), damaged, 0o600))
		l, err := store.Resume("s")
		must(t, err)
		got := answers(l)
		talk(t, l, "after")
		l.Close()
		if !slices.Equal(got, want) || len(want) > 0 && l.Place.LocalURL == "" {
			rt.Fatalf("got %q at %+v, want %q", got, l.Place, want)
		}

		l, err = store.Resume("s")
		must(t, err)
		l.Close()
		if now, _ := os.ReadFile(l.path); !bytes.HasPrefix(now, damaged) || !slices.Equal(answers(l), append(want, "after")) {
			rt.Fatalf("after one more turn, got %q, want %q and that turn", answers(l), want)
		}
	})
}

func TestALongChatForgetsWhatNoRequestCouldHold(t *testing.T) {
	l, err := tempStore(t).New()
	must(t, err)
	defer l.Close()
	for range 5 {
		talk(t, l, strings.Repeat("a", 50<<10))
	}
	must(t, l.Begin(Message{Text: "last"}))
	if sent := len(l.Request().History); sent != 2 || len(l.Exchanges) != 3 || l.Turns != 5 {
		t.Errorf("%d turns are sent, %d exchanges kept and %d turns counted", sent, len(l.Exchanges), l.Turns)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	store, body := tempStore(t), `{"v":3,"turn":"of another type"`
	must(t, os.WriteFile(store.path("s"), []byte(body+trailer(body)), 0o600))
	if _, err := store.Resume("s"); err == nil || !strings.Contains(err.Error(), "newer Assync") {
		t.Errorf("got %v", err)
	}
}

func TestDigestNamesNoOtherFile(t *testing.T) {
	store := tempStore(t)
	outside := filepath.Join(filepath.Dir(string(store.media)), "outside")
	must(t, os.WriteFile(outside, nil, 0o600))
	line, err := encode(record{Format: format, Type: typeMessage, Files: []Attachment{{Digest: "../outside"}}}, nil)
	must(t, err)
	must(t, os.WriteFile(store.path("s"), []byte(line), 0o600))
	must(t, store.Delete("s"))
	_, err = os.Stat(outside)
	must(t, err)
}

// FuzzReplay checks that nothing before a record can hide it. The input is also
// sealed as a record, since chance would never pass the checksum.
func FuzzReplay(f *testing.F) {
	sample := sampleLog(f, 1)
	f.Add(sample)
	f.Add([]byte(`"type":"answer","turn":1,"items":[{"kind":"user","images":[{"sha256":".."}],"raw":"{"}]`))
	last, err := encode(record{Format: format, Type: typeSettings, Settings: &Settings{Model: "last"}}, nil)
	must(f, err)
	store := tempStore(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		body := opening + "1," + string(data)
		l := store.log("s")
		err := l.replay(body + trailer(body) + string(data) + last)
		if err == nil && l.Settings.Model != "last" || err != nil && !strings.Contains(err.Error(), "newer") {
			t.Errorf("the last record is lost: %v", err)
		}
	})
}
