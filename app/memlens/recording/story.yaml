size: [110, 30]
sample: {en: en, zh-Hant: zh}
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
    zoom: {en: "No, he never eats it. We told you", zh-Hant: 上次就說過了！}
    caption:
      en: Ming eats no beef, yet the assistant keeps serving it.
      zh-Hant: 小明不吃牛肉，助理卻老是幫他排牛肉。
    pause: 5
  - ask: {en: "What should I cook for Ming tonight?", zh-Hant: 小明可以吃什麼？}
    caption:
      en: Ask memlens the same, and four panes show what it recalls.
      zh-Hant: 拿同一個問題問 memlens，四個窗格列出它會想起什麼。
  - zoom: keyword
    caption:
      en: The lines that share your words.
      zh-Hant: 字面相同的行。
  - zoom: similar
    caption:
      en: Those that mean much the same.
      zh-Hant: 意思相近的行。
  - zoom: prompt
    caption:
      en: What the assistant is really given.
      zh-Hant: 助理實際拿到的提示詞。
  - select: MEMORY.md:7
    zoom: graph
    caption:
      en: And a contradiction. Mum put it right weeks ago.
      zh-Hant: 還有一個矛盾：媽媽早就更正過了。
    pause: 5
  - do: triage
    caption:
      en: One review. The new line is already worded.
      zh-Hant: 打開檢視，新的寫法已經擬好了。
  - do: toggle_copy
    expect: "[x]"
    pause: 3
  - do: fix_copies
    caption:
      en: One key applies it, and finds a copy in an old note.
      zh-Hant: 按一個鍵套用，還找到舊筆記裡的一份副本。
    pause: 4.5
  - do: fix_copies
    gone: {en: Ming likes beef, zh-Hant: 小明喜歡牛肉}
    expect: {en: ✓ The old words are gone, zh-Hant: ✓ 舊的字句}
    zoom: recall
    caption:
      en: The wrong fact is gone from the assistant's prompt.
      zh-Hant: 記錯的內容，已經從助理的提示詞消失。
  - do: ask
    zoom: after
    caption:
      en: The same question, answered by a model on the new memory.
      zh-Hant: 同一個問題，模型用新的記憶再答一次。
    pause: 7
  - card:
      en: |
        memlens
        See it. Fix it. Prove it.
        A debugger for your agent's memory
      zh-Hant: |
        memlens
        AI 的記憶，看得見，也改得掉
