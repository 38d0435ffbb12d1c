size: [80, 24]
sample: {en: en, zh-Hant: zh}
steps:
  - do: locate
    caption:
      en: Press Ctrl+L, and say what is true.
      zh-Hant: 按 Ctrl+L，說出正確的事實。
    pause: 1
  - locate: {en: "Grandma lives in Kaohsiung now, not Tainan", zh-Hant: 阿嬤現在住在高雄}
    pause: 2
  - press: enter
    expect: "[x]"
    caption:
      en: Enter lists what must change. Nothing is written yet.
      zh-Hant: 按 Enter 列出該改的行，這時還沒寫入。
    pause: 5
  - do: fix_copies
    expect: {en: ✓ The old words are gone, zh-Hant: ✓ 舊的字句}
    caption:
      en: f applies the ticked lines, and replays.
      zh-Hant: 按 f 套用勾選的行，再重播驗證。
    pause: 4
