size: [80, 24]
steps:
  - do: locate
    caption:
      en: Press Ctrl+L, and say what is true.
      zh-Hant: 按 Ctrl+L，說出正確的事實。
    pause: 1
  - locate: {en: 志強 no longer works from home, zh-Hant: 小明的游泳課改到週五}
    pause: 0.5
  - caption:
      en: The line that says otherwise comes first.
      zh-Hant: 和它不符的那一行排在最前面。
    expect: {en: ✗ 志強 works from home, zh-Hant: ✗ 小明}
    pause: 4
  - edit:
      from: {en: works from home on Fridays, zh-Hant: 週三}
      to: {en: is in the office all week, zh-Hant: 週五}
    caption:
      en: Enter, then e, edits it.
      zh-Hant: 按 Enter 再按 e 修改。
  - do: save
    expect: {en: ✓ Fixed, zh-Hant: ✓ 修好了}
    caption:
      en: Enter saves, and the replay checks the fix.
      zh-Hant: 按 Enter 儲存，重播會驗證這次修正。
    pause: 4
