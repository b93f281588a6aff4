# More stories, for the untidy backlog. "took" is the days from creation to the last change.

# The extremes, which no generated record comes near.
- {id: mission_8aa01c37, ref: BACK-7, state: planned, age: 200, took: 400, title: Print a board on paper}
- {id: mission_eb3302f6, ref: BACK-31, state: planned, age: 330, title: 'tidy up the old importer??', labels: [tech debt]}
- {id: mission_8cc4e190, ref: BACK-44, state: completed, age: 50, took: 350, title: Leave Heroku, assignee: '@Codex', labels: [infra]}
- {id: mission_ed15aa08, ref: BACK-1207, state: completed, age: 90, title: Support the Codex CLI's config file, assignee: gemini, labels: [codex]}

# A chain of four, and a draft beside it.
- {id: mission_81d0b7e4, ref: BACK-1210, state: blocked, age: 40, title: Get a D-U-N-S number, note: The registry has not answered, labels: [mobile]}
- {id: mission_e27c5d93, ref: BACK-1211, state: planned, age: 39, title: Join Apple's developer programme, after: [mission_81d0b7e4], labels: [mobile]}
- {id: mission_83e6f215, ref: BACK-1211.1, state: planned, age: 38, title: Sign the iOS build, after: [mission_e27c5d93], labels: [mobile], assignee: cursor}
- {id: mission_e4f8096a, ref: BACK-1213, state: planned, age: 37, title: Publish in the App Store, after: [mission_83e6f215], labels: [mobile], priority: 1}
- {id: mission_850a3bcd, ref: DRAFT-4, state: planned, age: 36, title: A watch app, labels: [draft, shelved, mobile]}

# Records that have changed hands.
- {id: mission_e61b4c7f, ref: BACK-1220, state: active, age: 22, title: Throttle the public API, assignee: gemini, priority: 1, labels: [api],
   history: [{actor: claude-code, action: edit, changes: [{field: assignee, before: cursor, after: gemini}]}, {actor: priya, action: edit, changes: [{field: priority, before: '3', after: '1'}]}]}
- {id: mission_872c5de0, ref: gh#1221, state: planned, age: 23, title: Avatars are blurry on retina screens, labels: [Bug, UI/UX],
   history: [{actor: tomasz, action: transition, changes: [{field: state, before: completed, after: planned}]}]}

# Long texts, with the reason deep inside.
- id: mission_e83d6ef1
  ref: BACK-1230
  state: cancelled
  age: 15
  title: Plugin for VS Code
  goal: "## Description\nShow a person's cards in the editor's side panel.\n\n## Plan\n1. Scaffold the extension\n2. Sign in by device code\n3. Publish it"
  note: "## Progress\nThe scaffold builds, and the tree view lists cards.\n\n![panel](assets/panel.png)\n\n```sh\nnpm run package\n```\n\nSign-in works on macOS and Linux.
    Windows was not tried.\n\n## Outcome\nWe stopped here, because the marketplace demands a yearly audit that costs more than the plugin would earn.\n\n## Files\n- src/tree.ts\n- src/auth.ts"
- id: mission_894e7f02
  ref: BACK-1231
  state: completed
  age: 60
  title: Replace Moment with Temporal
  assignee: codex, gemini
  goal: "## Scope\nAll 140 call sites, in three pull requests.\n\n- [x] The calendar\n- [x] Reminders\n\n## Steps\nStart with formatting, then parsing, and leave arithmetic
    for last.\n\n## Background\nMoment came with the first prototype. It has to go since its locale files are a third of our bundle.\n\n## Testing\nRun the suite in three zones."
- {id: mission_ea5f8013, ref: gh#1232, state: cancelled, age: 80, title: Import from Trello, goal: Boards and cards come across.,
   comments: [{author: priya, text: 'Any news?'}, {author: maintainer, text: 'Closing this, because their terms now forbid bulk reads by competitors.'}, {author: priya, text: A pity.}]}
