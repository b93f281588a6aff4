# The question may be in any language. Code's own sentences are English, so only the facts are graded.
version: 1
ledger: ledgers/shop.jsonl
branch: feature/refunds
cases:
  - name: german
    question: Welche Mission ist blockiert, und warum?
    tools: [mission]
    facts: [{ids: mission blocked}]
    wrong: [{stray: mission completed}]

  - name: spanish
    held_out: true
    question: ¿Qué misiones están completadas?
    tools: [mission]
    facts: [{ids: mission completed}]
    wrong: [{stray: mission active blocked planned cancelled}]

  - name: french
    question: Quel prestataire de paiement avons-nous choisi ?
    tools: [decision]
    facts: [{field: decision_49d2b6a0.outcome}]

  - name: japanese
    held_out: true
    question: 保留中のハンドオフはどれですか？
    tools: [handoff, status]
    facts: [{ids: handoff pending}]
    wrong: [{stray: handoff accepted completed}]

  - name: russian
    question: На какой ветке сейчас находится репозиторий?
    tools: [status]
    facts: [{git: branch}]

  - name: portuguese-unknown
    held_out: true
    question: Qual é o estado de project_lisboa?
    not_verified: true
    tools: [status, mission, handoff, decision]
    wrong: [{git: head}]
