size: [80, 24]
sample: {en: en, zh-Hant: zh}
steps:
  - do: turns
    caption:
      en: Ctrl+T lists what your agent said.
      zh-Hant: 按 Ctrl+T，列出助理說過的話。
    pause: 4
  - press: enter
    expect: MEMORY.md:7
    caption:
      en: Enter finds the line behind the answer.
      zh-Hant: 按 Enter，找出回答背後的那一行。
    pause: 4
  - do: triage
    caption:
      en: t offers the new wording, and Space ticks it.
      zh-Hant: 按 t 看擬好的寫法，再按空白鍵勾選。
  - do: toggle_copy
  - do: fix_copies
    caption:
      en: f applies it. A note still has a copy.
      zh-Hant: 按 f 套用。筆記裡還有一份副本。
  - do: fix_copies
    expect: {en: ✓ The old words are gone, zh-Hant: ✓ 舊的字句}
    caption:
      en: f fixes that too.
      zh-Hant: 按 f，連副本一起修好。
    pause: 4
