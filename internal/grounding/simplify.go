package grounding

import "assync/internal/evidence"

// simplify removes differences of wording that make none to the meaning.
func simplify(ts tokens) tokens {
	out := ts[:0]
	for i, t := range ts {
		value := ts.skip(i+1, 1, link)
		switch {
		case t.kind == evidence.Project:
			// "In project X" can stand anywhere in a sentence, and says nothing.
			if j := out.skip(len(out)-1, -1, article|repository); out.at(j).is(preposition) && ts.at(i+1).kind != t.kind &&
				!ts.at(i+1).is(noun) && ts.at(i+1).lower != "'s" {
				out = out[:j]
				continue
			}
			t.sense = sense{class: link | repository}
		case t.is(colon|dash) && out.at(len(out)-1).is(field) && ts.at(value).is(state) && !ts.at(value+1).is(unknown),
			t.lower == "to" && ts.at(i+1).is(state) && out.at(len(out)-2).lower == "moved":
			t.class = link | be // "Status: active" is "status is active"
		case t.is(noun) && namesNext(ts, i):
			// "the Redis handoff, ID" is "the handoff ID".
			if j := out.skip(len(out)-1, -1, unknown); out.at(j).is(article) && len(out)-j <= maxModifiers {
				out = out[:j+1]
			}
		case t.is(comma) && i > 0 && out.at(len(out)-1).is(noun) && ts.at(i+1).is(id) && ts.at(i+1).kind == out[len(out)-1].kind &&
			ts.at(i+2).is(stop|edge):
			continue
		}
		out = append(out, t)
	}
	return out
}

const maxModifiers = 4

// namesNext reports whether the noun at i is followed by the id of its record.
func namesNext(ts tokens, i int) bool {
	next := ts.at(ts.skip(i+1, 1, comma|opening))
	return next.is(id) && next.kind == ts[i].kind
}

// foldAsides turns each pair of brackets into one token. A lone id in them
// comes out, so that "the login page (ID)" reads as "the login page ID".
func foldAsides(ts tokens) tokens {
	out := make(tokens, 0, len(ts))
	for i := 0; i < len(ts); i++ {
		if !ts[i].is(opening) {
			out = append(out, ts[i])
			continue
		}
		start := i + 1
		for depth := 1; depth > 0 && i < len(ts); {
			if i++; ts.at(i).is(opening) {
				depth++
			} else if ts.at(i).is(closing) {
				depth--
			}
		}
		inner := ts[start:i]
		if at := inner.skip(0, 1, determiner|thing|colon); inner.at(at).is(id) && inner.at(at+1).is(boundary) && !inner[at+1:].has(id) &&
			!out.at(out.skip(len(out)-1, -1, title|aside)).is(id) {
			inner[at].apposed = true
			out, inner = append(out, inner[at]), inner[min(at+2, len(inner)):]
		}
		if len(out) == 0 && inner.has(state) {
			out = append(append(out, inner...), token{sense: sense{class: colon}}) // "[blocked] ID"
		} else if len(inner) > 0 {
			out = append(out, token{sense: sense{class: aside}, inner: inner})
		}
	}
	return out
}
