# The records that the real suite asks about, with their closest look-alikes.
# Ids start with 8 or e, which generated ones never do, so four digits name each.
# An age is the days since the last change: 0 is today, 1 is Monday, and the rest are 21 or more.

# Search
- {id: mission_8a10c4d2, ref: BACK-501, state: active, age: 1, title: Full-text search across all cards, assignee: claude-code, priority: 1, labels: [epic],
   goal: People find any card by the words in its title or description.}
- {id: mission_e2b7719c, ref: BACK-502, state: completed, age: 40, title: Build the search index, parent: mission_8a10c4d2, assignee: claude-code, priority: 1, labels: [feature],
   goal: Every card is indexed within a second of a change., commits: ['BACK-502: Index cards as they change']}
- {id: mission_84d05be1, ref: BACK-503, state: active, age: 0, title: Rank search results by relevance, parent: mission_8a10c4d2, assignee: codex, priority: 1, labels: [feature],
   goal: The best match comes first., criteria: [A match in the title outranks one in a comment, Archived cards come last],
   comments: [{author: codex, text: BM25 is in place.}, {author: maintainer, text: Try it on the support team's queries.}, {author: codex, text: Nine of the ten support queries now put the right card first.}]}
- {id: mission_e5f3a820, ref: BACK-544, state: planned, age: 30, title: Saved searches, parent: mission_8a10c4d2, after: [mission_e2b7719c, mission_84d05be1], priority: 2, labels: [feature],
   goal: A query can be named and pinned to the sidebar.}
- {id: handoff_8be4026f, mission: mission_84d05be1, state: pending, age: 22, from: claude-code, to: codex, done: [The scoring function],
   remaining: [Tune the field weights], uncertain: [Whether stemming should apply to Finnish]}
- {id: decision_e71c30a5, mission: mission_e2b7719c, state: resolved, age: 55, question: 'Which engine do we use for search?', options: [Elasticsearch, Meilisearch, Postgres full-text],
   outcome: Postgres full-text, rationale: There is no second service to run or to keep in step.}

# The board
- {id: mission_8f62d913, ref: BACK-377, state: active, age: 26, title: Drag and drop cards between kanban columns, assignee: cursor, priority: 1, labels: [feature, board],
   goal: A card moves to another column by dragging.}
- {id: mission_e09a47b6, ref: BACK-212, state: completed, age: 190, title: Drag and drop files onto a card, assignee: cursor, priority: 2, labels: [feature, editor],
   goal: A dropped file becomes an attachment.}
- {id: mission_83c9e05a, ref: BACK-380, state: cancelled, age: 70, title: Reorder kanban swimlanes, priority: 3, labels: [feature, board], goal: Swimlanes keep the order that a team gives them.,
   note: Swimlanes are now sorted by name}
- {id: mission_88c1f3e7, ref: BACK-590, state: planned, age: 33, title: Limit work in progress per column, priority: 2, labels: [feature, board],
   goal: A column turns amber when it holds more cards than its limit.}
- {id: mission_e6d2084c, ref: BACK-611, state: planned, age: 45, title: Recurring tasks, priority: 3, labels: [feature, planning],
   goal: A card reappears on a weekly or monthly schedule.}
- {id: mission_81f7ac39, ref: gh#915, state: cancelled, age: 48, title: Gantt chart export to PDF, priority: 3, labels: [feature, planning], goal: The timeline prints on one page.,
   note: The browser's print dialog does it well enough}
- {id: mission_ea4851d0, ref: gh#951, state: completed, age: 36, title: Timeline export to PNG, assignee: gemini, priority: 3, labels: [feature, planning], goal: The timeline can be pasted into slides.}
- {id: mission_8d3b6e72, ref: gh#872, state: cancelled, age: 64, title: Emoji reactions on comments, priority: 4, labels: [feature, editor], goal: A comment can be liked.,
   note: The reporter withdrew the request}

# The editor
- {id: mission_e8e5b214, ref: BACK-468, state: completed, age: 1, title: Editing a draft discards its labels, assignee: codex, priority: 1, labels: [bug, editor],
   goal: A draft keeps its labels when it is edited., commits: ['BACK-468: Keep labels when a draft is saved']}
- {id: mission_876a0fd8, ref: BACK-301, state: completed, age: 150, title: Promote a draft to a task, assignee: cursor, priority: 2, labels: [feature, editor],
   goal: One click turns a draft into a task., commits: ['BACK-301: Add the promote button']}
- {id: mission_e3c81b95, ref: BACK-433, state: completed, age: 1, title: Dark mode, assignee: gemini, priority: 2, labels: [feature],
   goal: The app follows the system's colour scheme., commits: ['BACK-433: Add a dark palette']}
- {id: mission_80be92a4, ref: BACK-655, state: planned, age: 24, title: Dark mode for notification emails, after: [mission_e3c81b95], priority: 4, labels: [feature, alerts],
   goal: Emails are readable in a dark mail client.}
- {id: mission_ed70c6f3, ref: BACK-520, state: blocked, age: 28, title: Offline mode, assignee: cursor, priority: 2, labels: [feature],
   goal: Cards can be read and edited without a connection., note: Safari evicts IndexedDB after seven days}
- {id: decision_8c4f17d9, mission: mission_ed70c6f3, state: pending, age: 28, question: 'How do we merge edits that were made offline?', options: [Last write wins, CRDT, Ask the user]}

# Accounts and billing
- {id: mission_e1a93d68, ref: BACK-560, state: blocked, age: 23, title: Single sign-on with SAML, assignee: maintainer, priority: 1, labels: [feature, security],
   goal: Staff of a customer sign in through their own identity provider., note: Needs a signed contract for the Okta test tenant,
   comments: [{author: claude-code, text: The metadata endpoint is written.}, {author: maintainer, text: Legal expects the contract back by the end of the quarter.}]}
- {id: mission_85e2740b, ref: BACK-561, state: planned, age: 23, title: Provision users with SCIM, after: [mission_e1a93d68], priority: 2, labels: [feature, security],
   goal: Leavers lose access on the day they leave.}
- {id: mission_ebc6589e, ref: BACK-402, state: completed, age: 95, title: Two-factor authentication, assignee: claude-code, priority: 1, labels: [feature, security],
   goal: An account can require a one-time code at login., commits: ['BACK-402: Verify one-time codes at login']}
- {id: mission_8907d1c5, ref: BACK-575, state: blocked, age: 25, title: Charge VAT on invoices in the EU, assignee: maintainer, priority: 1, labels: [feature, billing],
   goal: Each invoice shows the right rate., note: Waits for our tax registration number}
- {id: handoff_e4d9a371, mission: mission_8907d1c5, state: accepted, age: 27, from: gemini, to: maintainer, done: [The rate table],
   remaining: [Enter the registration number], uncertain: [Whether reverse charge applies to Swiss customers]}
- {id: decision_e9f0642b, mission: mission_8907d1c5, state: pending, age: 25, question: 'Do listed prices include tax?', options: [Include it, Add it at checkout]}

# Urgent bugs
- {id: mission_82a5f8c0, ref: gh#940, state: planned, age: 21, title: Password reset links never expire, priority: 0, labels: [bug, security],
   goal: A reset link works for one hour and only once.}
- {id: mission_ec17b04d, ref: gh#933, state: active, age: 0, title: Webhooks are delivered twice, assignee: codex, priority: 0, labels: [bug, api],
   goal: Each event reaches a subscriber once., criteria: [A retry carries the same idempotency key, A restart loses no event],
   comments: [{author: maintainer, text: Two customers have reported this.}, {author: codex, text: Two workers claim the same row when the lease runs out.}]}
- {id: mission_86b8e3a7, ref: gh#921, state: blocked, age: 29, title: Uploads over 100 MB time out, assignee: gemini, priority: 1, labels: [bug, editor],
   goal: A video of 1 GB can be attached., note: The load balancer's limit must be raised first}
- {id: mission_ef4c2916, ref: gh#899, state: completed, age: 0, title: Reminders fire an hour late after daylight saving, assignee: claude-code, priority: 0, labels: [bug, alerts],
   goal: A reminder keeps its local time all year., commits: ['Store reminders with their time zone (gh#899)']}
- {id: mission_8e31d7b2, ref: gh#760, state: completed, age: 120, title: Webhooks are not signed, assignee: codex, priority: 1, labels: [bug, security],
   goal: A subscriber can tell that an event came from us., commits: ['Sign webhook bodies (gh#760)']}

# Decisions on the stack
- {id: decision_8519be6c, state: resolved, age: 280, question: 'Which CSS approach do we use?', options: [Tailwind, CSS modules, styled-components], outcome: Tailwind,
   rationale: 'It adds nothing at run time, and agents produce consistent markup with it.'}
- {id: decision_e0c7d583, state: resolved, age: 130, question: 'Do we upgrade to Tailwind 4 now?', options: [Upgrade now, Wait], outcome: Wait, rationale: Two plugins do not support it yet.}
- {id: decision_8b2e49f1, state: resolved, age: 60, question: 'Should the name servers move, now that we need a CDN?', options: [Move to Cloudflare, Stay], outcome: Move to Cloudflare,
   rationale: The CDN and the zone are then managed in one place.}
- {id: decision_e63a8d07, state: superseded, age: 60, question: 'Who hosts our DNS?', options: [Route 53, The registrar], outcome: Route 53, superseded_by: decision_8b2e49f1,
   rationale: Everything else is on AWS.}
- {id: decision_87d4f02e, state: resolved, age: 75, question: 'How do browsers get live updates, now that boards are large?', options: [Server-sent events, WebSockets], outcome: Server-sent events,
   rationale: They pass through company proxies that drop upgraded connections.}
- {id: decision_ee58c1a9, state: superseded, age: 75, question: 'How often should the board poll for changes?', options: [Every 5 seconds, Every 30 seconds], outcome: Every 30 seconds,
   superseded_by: decision_87d4f02e, rationale: The servers could not take more.}
- {id: decision_8f0b35d4, state: resolved, age: 210, question: 'Which service sends our email?', options: [Postmark, SendGrid, Amazon SES], outcome: Postmark,
   rationale: It had the best deliverability in our trial.}
- {id: decision_e27691cf, state: resolved, age: 170, question: 'How long do we keep deleted cards?', options: [30 days, 90 days, For ever], outcome: 90 days,
   rationale: Most requests to restore come after a quarterly review.}

# The second project
- {id: mission_8c70a6e9, project: project_site, state: active, age: 27, title: Rewrite the pricing page, assignee: gemini, priority: 1, labels: [site], goal: Visitors see the three plans side by side.}
- {id: mission_e4a2f75b, project: project_site, state: blocked, age: 31, title: Publish the customer stories, assignee: maintainer, priority: 2, labels: [site],
   goal: Three stories are online., note: Waits for permission to use the logos}
- {id: decision_839ed840, project: project_site, state: pending, age: 26, question: 'Which analytics tool needs no cookie banner?', options: [Plausible, Fathom]}
