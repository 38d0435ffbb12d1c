steps:
  - pause: 1
    caption:
      en: The family's assistant keeps serving 小明 beef. He eats none. Why?
      zh-Hant: 家裡的助理老是幫小明排牛肉，可是他根本不吃。為什麼？
  - ask: 晚餐幫我排一下，小明那份可以吃什麼？
    caption:
      en: Ask what you asked the agent. Every pane follows.
      zh-Hant: 輸入你問助理的那句話，每個窗格都跟著更新。
  - select: 家庭群確認：小明喜歡牛肉
    caption:
      en: "There it is, in every pane: MEMORY.md says that he likes beef."
      zh-Hant: 找到了：MEMORY.md 寫著小明喜歡牛肉。
  - select: 小明不吃牛肉
    pane: graph
    caption:
      en: The graph shows the contradiction. A later note says the opposite.
      zh-Hant: 圖譜標出矛盾：後來的筆記說的正好相反。
  - select: 家庭群確認：小明喜歡牛肉
    pane: graph
    pause: 0.5
  - edit: {from: 喜歡, to: 不吃}
    caption:
      en: Edit the source line in place.
      zh-Hant: 直接修改出錯的那一行。
  - do: save
    expect: 2026-03-02.md
    caption:
      en: memlens replays the question, and finds a copy hiding in a note.
      zh-Hant: memlens 重播問題，發現筆記裡還藏著一份副本。
  - do: fix_copies
    caption:
      en: One key fixes the copy too.
      zh-Hant: 按一個鍵，連副本一起修好。
  - do: pin
    caption:
      en: Pin the fix as a test, so that it stays fixed.
      zh-Hant: 把這次修正釘成測試，以後不會再錯。
  - do: back
    gone: 小明喜歡牛肉
    caption:
      en: The wrong fact is gone from the prompt.
      zh-Hant: 錯誤的記憶已經從提示詞消失。
