size: [100, 28]
steps:
  - card:
      en: |
        Your AI remembered it wrong.
        Which line of its memory is to blame?
      zh-Hant: |
        AI 助理又記錯了
        到底是記憶裡的哪一行？
    pause: 3.5
  - do: turns
    caption:
      en: Ming eats no beef, yet the assistant keeps serving it.
      zh-Hant: 小明不吃牛肉，助理卻老是幫他排牛肉。
    pause: 0.5
  - press: {en: "", zh-Hant: down down}
    zoom: {en: "No, he never eats it. We told you", zh-Hant: 上次就說過了！}
    pause: 6
  - press: enter
    caption:
      en: memlens traces the answer back into memory.
      zh-Hant: memlens 從這句回答追回記憶。
  - zoom: keyword
    caption:
      en: 'There: line 7 of MEMORY.md says "Ming likes beef".'
      zh-Hant: 找到了：MEMORY.md 第 7 行寫著「小明喜歡牛肉」。
  - zoom: graph
    caption:
      en: A contradiction. Later notes say that he avoids it.
      zh-Hant: 而且有矛盾：後來的筆記說他不吃。
  - select: memory/2026-03-09.md:3
    zoom: source
    caption:
      en: Mum put it right weeks ago. That was his cousin!
      zh-Hant: 媽媽早就更正過了：愛吃牛肉的是表哥！
  - select: MEMORY.md:7
    caption:
      en: 'Edit the line in place: "likes" becomes "does not eat".'
      zh-Hant: 直接修改出錯的那一行：「喜歡」改成「不吃」。
    pause: 0.6
  - edit: {from: 喜歡, to: 不吃}
    zoom: + 家庭群確認
    pause: 2.5
  - do: save
    zoom: "[x]"
    caption:
      en: Not done yet. A copy is hiding in an old note.
      zh-Hant: 還沒完：舊筆記裡藏著一份副本。
    pause: 4.5
  - do: fix_copies
    gone: 小明喜歡牛肉
    caption:
      en: One key fixes the copy, and replays the question.
      zh-Hant: 按一個鍵連副本一起改，再重播同一個問題。
  - do: ask
    caption:
      en: Your own model's answers, before and after.
      zh-Hant: 你自己的模型，在修正前後的回答。
    pause: 6
  - zoom: {en: ✓ The old words are gone, zh-Hant: ✓ 舊的字句}
    caption:
      en: The wrong fact is gone from the assistant's prompt.
      zh-Hant: 記錯的內容，已經從助理的提示詞消失。
  - card:
      en: |
        memlens
        See it. Fix it. Prove it.
        A debugger for your agent's memory
      zh-Hant: |
        memlens
        AI 的記憶，看得見，也改得掉
