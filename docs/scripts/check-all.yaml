size: [80, 24]
sample: {en: en, zh-Hant: zh}
steps:
  - caption:
      en: memlens opens on what its rules found, offline.
      zh-Hant: 一打開，就列出離線規則找到的問題。
  - do: triage
    caption:
      en: Enter, twice, lists each with its remedy.
      zh-Hant: 按兩次 Enter，列出每個問題和改法。
  - do: back
    pause: 0
  - do: audit
    caption:
      en: Rules miss most. Ctrl+R has your own model read it all.
      zh-Hant: 規則會漏掉大多數。按 Ctrl+R 請你的模型健檢。
    pause: 5
