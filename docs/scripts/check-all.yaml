size: [80, 24]
steps:
  - caption:
      en: memlens opens on what its rules found, offline.
      zh-Hant: 一打開，就列出離線規則找到的問題。
  - do: triage
    caption:
      en: Enter, then t, shows each with its evidence.
      zh-Hant: 按 Enter 再按 t，逐一檢視問題和證據。
  - do: next
    caption:
      en: "n: a lesson has moved from Wednesday to Friday."
      zh-Hant: 按 n 看下一個：游泳課已經改到週五。
  - edit: {from: 週三, to: 週五}
    caption:
      en: e fixes it. Nothing changes unless you ask.
      zh-Hant: 按 e 修正。你沒要求，就什麼都不會改。
    pause: 1
  - do: save
    pause: 2.5
  - do: back
    pause: 0
  - do: audit
    caption:
      en: Rules miss most. Ctrl+R has your own model read it all.
      zh-Hant: 規則會漏掉大多數。按 Ctrl+R 請你的模型健檢。
    pause: 5
