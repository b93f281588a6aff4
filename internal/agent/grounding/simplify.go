package grounding

import "assync/internal/agent/evidence"

// maxModifiers is how many words may stand between "the" and a kind's noun.
const maxModifiers = 3

// simplify removes differences of wording that make none to the meaning.
func simplify(ts tokens) tokens {
	out := ts[:0]
	for i, t := range ts {
		n := len(out)
		last, next, value := out.at(n-1), ts.at(i+1), ts.skip(i+1, 1, link)
		switch {
		case t.masked && (!t.is(stop) || t.is(query) || next.masked):
			if t = (token{sense: sense{class: title}}); last.is(title) {
				continue
			}
		case t.kind == evidence.Project:
			// "In project X" can stand anywhere in a sentence, and says nothing.
			if j := out.skip(n-1, -1, article|repository); out.at(j).is(preposition) && !next.is(noun) && next.kind != t.kind && next.lower != "'s" {
				out = out[:j]
				continue
			}
			t.sense = sense{class: link | repository}
		case t.is(colon|dash) && (last.is(field|be) || last.lower == "currently" || last.lower == "now") && ts.at(value).is(state) && !ts.at(value+1).is(unknown):
			t.class = link | be | field // "Status: active" is "status is active"
		case t.lower == "to" && next.is(state) && last.is(id) && out.at(n-2).is(past):
			t.class = link | past | out[max(0, n-3):].classes()&have // "moved ID to active"
		case t.lower == "to" && next.is(state) && last.is(state) && out.at(n-2).lower == "from" && out.at(n-3).is(past):
			out, t.class = out[:n-2], link|have|past // "moved from planned to active"
		case t.is(noun) && ts.at(ts.skip(i+1, 1, comma|opening)).kind == t.kind:
			// "the Redis handoff (ID)" is "the handoff (ID)".
			if j := out.skip(n-1, -1, unknown); out.at(j).is(article) && n-1-j <= maxModifiers {
				out = out[:j+1]
			}
		case t.is(comma) && last.is(noun) && next.is(id) && next.kind == last.kind && ts.at(i+2).is(stop|edge):
			continue
		case t.text == ";" && last.is(title|closing) && (next.is(id) || next.masked):
			t.class = comma // it parts the items of a list
		}
		out = append(out, t)
	}
	return out
}

// foldAsides turns each pair of brackets into one token. An id that opens them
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
		at := inner.skip(0, 1, determiner|thing|colon)
		names := inner.at(at).is(id) && inner.at(at+1).is(boundary) && !out.at(out.skip(len(out)-1, -1, title|aside)).is(id)
		switch {
		case names && !inner[at+1:].has(id):
			inner[at].apposed = true
			out, inner = append(out, inner[at]), inner[min(at+2, len(inner)):]
		case names && !inner.has(^(id | comma | and)) && ts.at(i+1).is(plural):
			inner[at].apposed = true
			out, inner = append(out, inner...), nil // "the other two (A and B) are"
		case len(out) == 0 && inner.has(state):
			out, inner = append(append(out, inner...), token{sense: sense{class: colon}}), nil // "[blocked] ID"
		}
		if len(inner) > 0 {
			out = append(out, token{sense: sense{class: aside}, inner: inner})
		}
	}
	return out
}
