size: [80, 24]
steps:
  - do: turns
    caption:
      en: Ctrl+T lists what your agent said.
      zh-Hant: 按 Ctrl+T，列出助理說過的話。
    pause: 1
  - press: {en: "", zh-Hant: down down}
    pause: 3
  - press: enter
    expect: MEMORY.md:7
    caption:
      en: Enter finds the line behind the answer.
      zh-Hant: 按 Enter，找出回答背後的那一行。
    pause: 4
  - edit: {from: 喜歡, to: 不吃}
    caption:
      en: 'e edits it: "likes" becomes "does not eat".'
      zh-Hant: 按 e 修改。
  - do: save
    caption:
      en: Enter saves. A note still has a copy.
      zh-Hant: 按 Enter 儲存。筆記裡還有一份副本。
  - do: fix_copies
    expect: {en: ✓ The old words are gone, zh-Hant: ✓ 舊的字句}
    caption:
      en: f fixes that too.
      zh-Hant: 按 f，連副本一起修好。
    pause: 4
