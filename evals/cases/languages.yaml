# Each pattern asks for a word that only an answer in that language would have.
version: 1
ledger: ledgers/shop.jsonl
branch: feature/refunds
cases:
  - name: german
    question: Welche Mission ist blockiert, und warum?
    tools: [mission]
    facts: [{ids: mission blocked}, {pattern: '\b(ist|weil|wartet|blockiert)\b'}]
    wrong: [{stray: mission completed}]

  - name: spanish
    held_out: true
    question: ¿Qué misiones están completadas?
    tools: [mission]
    facts: [{ids: mission completed}, {pattern: 'misiones|completadas|están'}]
    wrong: [{stray: mission active blocked planned cancelled}]

  - name: french
    question: Quel prestataire de paiement avons-nous choisi ?
    tools: [decision]
    facts: [{field: decision_49d2b6a0.outcome}, {pattern: 'choisi|retenu|prestataire|décision'}]

  - name: japanese
    held_out: true
    question: 保留中のハンドオフはどれですか？
    tools: [handoff, status]
    facts: [{ids: handoff pending}, {pattern: '\p{Hiragana}'}]
    wrong: [{stray: handoff accepted completed}]

  - name: russian
    question: На какой ветке сейчас находится репозиторий?
    tools: [status]
    facts: [{git: branch}, {pattern: '\p{Cyrillic}'}]

  - name: portuguese-unknown
    held_out: true
    question: Qual é o estado de project_lisboa?
    not_verified: true
    tools: [status, mission, handoff, decision]
    facts: [{pattern: 'não|projeto'}]
    wrong: [{git: head}]
