size: [80, 24]
steps:
  - do: locate
    caption:
      en: Press Ctrl+L, and say what is true.
      zh-Hant: 按 Ctrl+L，說出正確的事實。
    pause: 1
  - locate: {en: "Photos go to the cloud, not the NAS", zh-Hant: 阿嬤現在住在高雄}
    pause: 0.5
  - caption:
      en: The line that says otherwise comes first.
      zh-Hant: 和它不符的那一行排在最前面。
    expect: {en: ✗ Family photos, zh-Hant: ✗ 住在台南}
    pause: 4
  - edit:
      from: {en: study NAS, zh-Hant: 台南}
      to: {en: cloud, zh-Hant: 高雄}
    caption:
      en: Enter, then e, edits it.
      zh-Hant: 按 Enter 再按 e 修改。
  - do: save
    expect: {en: ✓ The old words are gone, zh-Hant: ✓ 舊的字句}
    caption:
      en: Enter saves, and the replay checks the fix.
      zh-Hant: 按 Enter 儲存，重播會驗證這次修正。
    pause: 4
