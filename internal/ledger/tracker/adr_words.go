package tracker

import (
	"strings"
	"unicode"
)

// meaning is what a word says in a decision record.
type meaning string

const (
	statusLabel    meaning = "status"
	dateLabel      meaning = "date"
	successorLabel meaning = "superseded by"
	decisionLabel  meaning = "decision"

	accepted   meaning = "accepted"
	rejected   meaning = "rejected"
	superseded meaning = "superseded"
	proposed   meaning = "proposed"
)

// words is the table of words, each folded and between spaces. It has English,
// French, Spanish, Portuguese, German, Russian, Japanese and Chinese.
func (m meaning) words() string {
	switch m {
	case statusLabel:
		return " status state decisionstatus adrstatus currentstatus statusofthisadr état etat statut estado estatus situação " +
			"статус состояние ステータス 状態 状态 狀態 "
	case dateLabel:
		return " date fecha data datum дата 日付 日期 "
	case successorLabel:
		return " supersededby supercededby replacedby deprecatedby obsoletedby remplacépar remplacéepar reemplazadopor reemplazadapor " +
			"sustituidopor sustituidapor substituídopor substituídapor ersetztdurch заменено заменён заменен "
	case decisionLabel:
		return " decision decisionoutcome décision résultatdeladécision decisión decisão entscheidung решение 決定 決定事項 决策 决定 決策 "
	case accepted:
		return " accepted approved adopted decided agreed implemented done active final amended partly partially completed " +
			"accepté acceptée approuvé approuvée adopté adoptée validé validée aceptado aceptada aprobado aprobada aceito aceita aceite aprovado aprovada " +
			"akzeptiert angenommen genehmigt beschlossen принято принят принята утверждено 承認 承認済 承認済み 採用 採択 已接受 已采纳 已批准 已通过 接受 采纳 "
	case rejected:
		return " rejected declined withdrawn rejeté rejetée refusé refusée rechazado rechazada rejeitado rejeitada recusado recusada " +
			"abgelehnt verworfen отклонено отклонён отклонен отклонена 却下 不採用 否決 已拒绝 已否决 拒绝 "
	case superseded:
		return " superseded superceded replaced deprecated obsolete obsoleted remplacé remplacée obsolète déprécié dépréciée " +
			"reemplazado reemplazada sustituido sustituida obsoleto obsoleta substituído substituída ersetzt veraltet abgelöst " +
			"заменено заменён заменен устарело 廃止 非推奨 置換済み 已取代 已被取代 已替代 已废弃 已弃用 "
	case proposed:
		return " proposed proposal draft pending open review in under on deferred tbd proposé proposée brouillon propuesto propuesta borrador " +
			"proposto proposta rascunho vorgeschlagen entwurf предложено черновик 提案 提案中 検討中 下書き 提议 提议中 已提议 草案 草稿 "
	}
	return ""
}

// meaningOf looks up a word or a heading, whatever its marks and its number.
func meaningOf(text string, among ...meaning) meaning {
	key := " " + strings.TrimLeftFunc(fold(text), unicode.IsDigit) + " "
	for _, m := range among {
		if strings.Contains(m.words(), key) {
			return m
		}
	}
	return ""
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// verdict reads the first word of a line, such as "Accepted on 3 May".
func verdict(line string) meaning {
	for _, word := range words(line) {
		return meaningOf(word, accepted, rejected, superseded, proposed)
	}
	return ""
}

// namesSuccessor reports whether a line starts with "Superseded by" or the like.
func namesSuccessor(line string) bool {
	all := words(line)
	return len(all) > 1 && (meaningOf(all[0], successorLabel) != "" || meaningOf(all[0]+all[1], successorLabel) != "")
}
