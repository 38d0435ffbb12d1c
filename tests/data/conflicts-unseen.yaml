# Invented cases for measuring only: tune nothing on them. Model-written and model-labelled.

- id: plain-1
  files:
    MEMORY.md: |
      ## 口味
      - 欣怡敢吃生魚片
      - 家豪怕苦瓜
    memory/2026-04-11.md: |
      # 2026-04-11
      - 欣怡不敢吃生魚片，訂位時改熟食
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: plain-2
  files:
    USER.md: |
      - 時區：Asia/Tokyo
      - 稱呼：阿凱
    memory/2026-05-12.md: |
      # 2026-05-12
      ## 阿凱的設定
      - 時區：Europe/Berlin
  wrong: USER.md:1
  against: memory/2026-05-12.md:3
- id: plain-3
  files:
    MEMORY.md: |
      ## 弟弟
      - 車牌：BKR-2210
      - 開白色 Yaris
    memory/2026-03-13.md: |
      # 2026-03-13
      - 弟弟的車牌是 BKR-2270
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: plain-4
  files:
    MEMORY.md: |
      |家人|生日|
      |---|---|
      |阿姨|4月3日|
      |姨丈|9月9日|
    memory/2026-04-14.md: |
      # 2026-04-14
      - 阿姨的生日是 4 月 13 日
  wrong: MEMORY.md:3
  against: memory/2026-04-14.md:2
- id: plain-5
  files:
    TOOLS.md: |
      ## 圖床
      - 上傳上限：10 MB
      - 格式：webp
    memory/2026-05-15.md: |
      # 2026-05-15
      ## 圖床
      - 上傳上限：25 MB
  wrong: TOOLS.md:2
  against: memory/2026-05-15.md:3
- id: plain-6
  files:
    MEMORY.md: |
      ## 规则
      - 可以自动合并依赖更新
    memory/2026-03-16.md: |
      # 2026-03-16
      - 不允许自动合并依赖更新
  wrong: MEMORY.md:2
  against: memory/2026-03-16.md:2
- id: plain-7
  files:
    MEMORY.md: |
      - 姥爷有高血压
      - 姥姥腰不好
    memory/2026-04-17.md: |
      # 2026-04-17
      - 姥爷没有高血压，体检都正常
  wrong: MEMORY.md:1
  against: memory/2026-04-17.md:2
- id: plain-8
  files:
    MEMORY.md: |
      ## Hugo
      - Hugo enjoys horror films.
      - Hugo plays squash.
    memory/2026-05-18.md: |
      # 2026-05-18
      - Hugo hates horror films.
  wrong: MEMORY.md:2
  against: memory/2026-05-18.md:2
- id: plain-9
  files:
    USER.md: |
      - Employer: Northgate Labs
      - Name: Suki
    memory/2026-03-19.md: |
      # 2026-03-19
      ## Suki's details
      - Employer: Brightwater Trust
  wrong: USER.md:1
  against: memory/2026-03-19.md:3
- id: plain-10
  files:
    MEMORY.md: |
      - Clara is lactose intolerant.
    memory/2026-04-20.md: |
      # 2026-04-20
      - Clara is not lactose intolerant.
  wrong: MEMORY.md:1
  against: memory/2026-04-20.md:2
- id: plain-11
  files:
    TOOLS.md: |
      ## Mail relay
      - TLS: required
      - Port: 587
    memory/2026-05-21.md: |
      # 2026-05-21
      - The mail relay port is 587.
      - Mail relay TLS is not required.
  wrong: TOOLS.md:2
  against: memory/2026-05-21.md:3
- id: plain-12
  files:
    MEMORY.md: |
      - Always squash commits when merging.
    memory/2026-03-22.md: |
      # 2026-03-22
      - Never squash commits when merging.
  wrong: MEMORY.md:1
  against: memory/2026-03-22.md:2
- id: plain-13
  files:
    TOOLS.md: |
      |Job|State|
      |---|---|
      |Link checker|running|
      |Thumbnailer|running|
    memory/2026-04-23.md: |
      # 2026-04-23
      - Link checker is paused.
  wrong: TOOLS.md:3
  against: memory/2026-04-23.md:2
- id: plain-14
  files:
    MEMORY.md: |
      - The lease ends on 31 August 2026.
    memory/2026-05-24.md: |
      # 2026-05-24
      - The lease ends on 31 October 2026.
  wrong: MEMORY.md:1
  against: memory/2026-05-24.md:2
- id: plain-15
  files:
    TOOLS.md: |
      ## Search
      - Provider: Brave
    memory/2026-03-25.md: |
      # 2026-03-25
      ## Search
      - Provider：Tavily（已確認）
  wrong: TOOLS.md:2
  against: memory/2026-03-25.md:3
- id: medium-16
  files:
    MEMORY.md: |
      ## 妹妹
      - 每週一晚上上瑜伽
      - 在台中念書
    memory/2026-04-26.md: |
      # 2026-04-26
      - 妹妹的瑜伽之後都換到週三晚上
  wrong: MEMORY.md:2
  against: memory/2026-04-26.md:2
- id: medium-17
  files:
    MEMORY.md: |
      ## 保險
      - 國泰醫療險，每年三月扣款
      - 富邦車險
    memory/2026-05-27.md: |
      # 2026-05-27
      - 國泰那張醫療險辦完解約了
  wrong: MEMORY.md:2
  against: memory/2026-05-27.md:2
- id: medium-18
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 修浴室漏水
      - [ ] 換紗窗
    memory/2026-03-10.md: |
      # 2026-03-10
      - 師傅下午來過，浴室漏水處理好了
  wrong: MEMORY.md:2
  against: memory/2026-03-10.md:2
- id: medium-19
  files:
    MEMORY.md: |
      ## 狗狗
      - 黑糖每餐吃 80 克飼料
    memory/2026-04-11.md: |
      # 2026-04-11
      - 獸醫說黑糖太胖，飼料每餐降到 60 克
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: medium-20
  files:
    TOOLS.md: |
      ## 官網
      - 前端用 Vue 2，部署在 Heroku
    memory/2026-05-12.md: |
      # 2026-05-12
      - 官網已經搬離 Heroku，現在跑在 Fly.io
  wrong: TOOLS.md:2
  against: memory/2026-05-12.md:2
- id: medium-21
  files:
    MEMORY.md: |
      ## 回覆
      - 稱呼使用者為「老闆」
    memory/2026-03-13.md: |
      # 2026-03-13
      - 使用者說別再叫他老闆，叫阿誠就好
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: medium-22
  files:
    MEMORY.md: |
      ## 表哥
      - 在武汉做销售
      - 属虎
    memory/2026-04-14.md: |
      # 2026-04-14
      - 表哥调去西安分公司了，房子都租好了
  wrong: MEMORY.md:2
  against: memory/2026-04-14.md:2
- id: medium-23
  files:
    TOOLS.md: |
      ## 告警
      - CPU 超过 80% 发告警
    memory/2026-05-15.md: |
      # 2026-05-15
      - 误报太多，CPU 告警阈值提到 92%
  wrong: TOOLS.md:2
  against: memory/2026-05-15.md:2
- id: medium-24
  files:
    MEMORY.md: |
      ## 家电
      - 客厅有台戴森吸尘器
      - 洗碗机是美的
    memory/2026-03-16.md: |
      # 2026-03-16
      - 戴森吸尘器送给小姨了
  wrong: MEMORY.md:2
  against: memory/2026-03-16.md:2
- id: medium-25
  files:
    MEMORY.md: |
      ## Music
      - Arlo has violin lessons with Mrs Dunn on Mondays.
    memory/2026-04-17.md: |
      # 2026-04-17
      - Arlo has given up the violin and wants to try drums.
  wrong: MEMORY.md:2
  against: memory/2026-04-17.md:2
- id: medium-26
  files:
    MEMORY.md: |
      ## Money
      - Mortgage is with Halifax at 4.9%.
    memory/2026-05-18.md: |
      # 2026-05-18
      - Remortgage completed: we're with Nationwide now, at 4.1%.
  wrong: MEMORY.md:2
  against: memory/2026-05-18.md:2
- id: medium-27
  files:
    MEMORY.md: |
      ## Jobs
      - [ ] Submit the tax return
      - [ ] Order logs
    memory/2026-03-19.md: |
      # 2026-03-19
      - Tax return filed this morning, refund due in two weeks.
  wrong: MEMORY.md:2
  against: memory/2026-03-19.md:2
- id: medium-28
  files:
    TOOLS.md: |
      ## Cache
      - Sessions are cached in Memcached.
      - TTL 1 hour
    memory/2026-04-20.md: |
      # 2026-04-20
      - Ripped out Memcached; sessions live in Postgres.
  wrong: TOOLS.md:2
  against: memory/2026-04-20.md:2
- id: medium-29
  files:
    TOOLS.md: |
      |Task|When|
      |---|---|
      |Invoice run|1st of the month|
      |Payroll|25th|
    memory/2026-05-21.md: |
      # 2026-05-21
      - The invoice run now happens on the 5th of each month.
  wrong: TOOLS.md:3
  against: memory/2026-05-21.md:2
- id: medium-30
  files:
    MEMORY.md: |
      ## Dad
      - Takes warfarin every evening
    memory/2026-03-22.md: |
      # 2026-03-22
      - Cardiologist took Dad off warfarin and put him on apixaban.
  wrong: MEMORY.md:2
  against: memory/2026-03-22.md:2
- id: medium-31
  files:
    MEMORY.md: |
      ## Status
      - The iOS app is still in beta.
    memory/2026-04-23.md: |
      # 2026-04-23
      - The iOS app launched on the App Store today.
  wrong: MEMORY.md:2
  against: memory/2026-04-23.md:2
- id: medium-32
  files:
    MEMORY.md: |
      ## Rosa
      - Junior designer at Fable
    memory/2026-05-24.md: |
      # 2026-05-24
      - Rosa got promoted to art director.
  wrong: MEMORY.md:2
  against: memory/2026-05-24.md:2
- id: medium-33
  files:
    MEMORY.md: |
      ## 雅文（Wendy）
      - 每天喝手搖飲
    memory/2026-03-25.md: |
      # 2026-03-25
      - Wendy 已经戒了手摇饮
  wrong: MEMORY.md:2
  against: memory/2026-03-25.md:2
- id: hard-34
  files:
    MEMORY.md: |
      ## 阿姨
      - 單身，一個人住淡水
    memory/2026-04-26.md: |
      # 2026-04-26
      - 阿姨和姨丈下個月慶祝結婚十週年
  wrong: MEMORY.md:2
  against: memory/2026-04-26.md:2
- id: hard-35
  files:
    MEMORY.md: |
      ## 发票
      - 报销都要交纸质发票
    memory/2026-05-27.md: |
      # 2026-05-27
      - 财务通知：今后报销全走线上，拍照上传即可
  wrong: MEMORY.md:2
  against: memory/2026-05-27.md:2
- id: hard-36
  files:
    MEMORY.md: |
      ## Finn
      - Can't swim; keep him out of the deep end
    memory/2026-03-10.md: |
      # 2026-03-10
      - Finn earned his 200 m badge at the pool today.
  wrong: MEMORY.md:2
  against: memory/2026-03-10.md:2
- id: hard-37
  files:
    TOOLS.md: |
      ## Site
      - Fully static, no server-side code
    memory/2026-04-11.md: |
      # 2026-04-11
      - The site's new login and comments run on a Django backend.
  wrong: TOOLS.md:2
  against: memory/2026-04-11.md:2
- id: hard-38
  files:
    MEMORY.md: |
      ## Ana
      - Commutes to the office five days a week
    memory/2026-05-12.md: |
      # 2026-05-12
      - Ana 從這個月起全遠端，不用進辦公室了
  wrong: MEMORY.md:2
  against: memory/2026-05-12.md:2
- id: hard-39
  files:
    MEMORY.md: |
      ## Tone
      - Jokes and banter are welcome.
    memory/2026-03-13.md: |
      # 2026-03-13
      - Ed asked for strictly businesslike replies from now on.
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: clean-40
  files:
    MEMORY.md: |
      - 欣怡敢吃生魚片
      - 欣怡不敢吃生蠔
    memory/2026-04-14.md: |
      # 2026-04-14
      - 欣怡點了生魚片定食
- id: clean-41
  files:
    MEMORY.md: |
      ## 妹妹
      - 每週一晚上上瑜伽
    memory/2026-05-15.md: |
      # 2026-05-15
      - 這週一停電，妹妹的瑜伽臨時改到週三
- id: clean-42
  files:
    MEMORY.md: |
      ## 保險
      - 國泰醫療險，每年三月扣款
    memory/2026-03-16.md: |
      # 2026-03-16
      - 國泰醫療險的扣款信用卡換成新的那張
- id: clean-43
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 修浴室漏水
    memory/2026-04-17.md: |
      # 2026-04-17
      - 師傅來看了浴室漏水，下週才能施工
- id: clean-44
  files:
    MEMORY.md: |
      ## 狗狗
      - 黑糖每餐吃 80 克飼料
      - 奶茶每餐吃 60 克飼料
    memory/2026-05-18.md: |
      # 2026-05-18
      - 奶茶的飼料從 70 克降到 60 克
- id: clean-45
  files:
    TOOLS.md: |
      ## 官網
      - 部署在 Fly.io（以前在 Heroku）
    memory/2026-03-19.md: |
      # 2026-03-19
      - 官網已經搬離 Heroku
- id: clean-46
  files:
    MEMORY.md: |
      ## 表哥
      - 在武汉做销售
    memory/2026-04-20.md: |
      # 2026-04-20
      - 表哥去西安出差三天
- id: clean-47
  files:
    TOOLS.md: |
      - CPU 超过 80% 发告警
    memory/2026-05-21.md: |
      # 2026-05-21
      - 昨晚 CPU 到了 92%，告警正常发出
- id: clean-48
  files:
    MEMORY.md: |
      - 客厅有台戴森吸尘器
    memory/2026-03-22.md: |
      # 2026-03-22
      - 戴森吸尘器的滤芯扔了，换了新的
- id: clean-49
  files:
    MEMORY.md: |
      - Arlo has violin lessons on Mondays.
    memory/2026-04-23.md: |
      # 2026-04-23
      - Arlo's friend Kit has given up the violin.
- id: clean-50
  files:
    MEMORY.md: |
      - Mortgage is with Halifax at 4.9%.
    memory/2026-05-24.md: |
      # 2026-05-24
      - Nationwide quoted 4.1%; might remortgage next year.
- id: clean-51
  files:
    MEMORY.md: |
      - [ ] Submit the 2025 tax return
    memory/2026-03-25.md: |
      # 2026-03-25
      - Found the 2024 tax return, filed last January.
- id: clean-52
  files:
    TOOLS.md: |
      - Sessions are cached in Memcached.
    memory/2026-04-26.md: |
      # 2026-04-26
      - Restarted Memcached and cleared stale sessions.
- id: clean-53
  files:
    MEMORY.md: |
      ## Dad
      - Takes warfarin every evening
    memory/2026-05-27.md: |
      # 2026-05-27
      - Dad's warfarin is unchanged after the review.
      - Dad stopped taking ibuprofen.
- id: clean-54
  files:
    MEMORY.md: |
      - The iOS app is still in beta.
    memory/2026-03-10.md: |
      # 2026-03-10
      - The Android app launched today.
- id: clean-55
  files:
    MEMORY.md: |
      ## Rosa
      - Junior designer at Fable
    memory/2026-04-11.md: |
      # 2026-04-11
      - Rosa's boss got promoted to art director.
- id: clean-56
  files:
    MEMORY.md: |
      - The lease ends on 31 August 2026.
    memory/2026-05-12.md: |
      # 2026-05-12
      - The car lease ends on 31 October 2026.
      - Flat lease: runs to 2026-08-31
- id: clean-57
  files:
    TOOLS.md: |
      ## Mail relay
      - Timeout: 90 seconds
    memory/2026-03-13.md: |
      # 2026-03-13
      ## Mail relay
      - Timeout: 1.5 minutes
- id: clean-58
  files:
    MEMORY.md: |
      - Always squash commits when merging.
    memory/2026-04-14.md: |
      # 2026-04-14
      - Never merge without squashing commits.
- id: clean-59
  files:
    MEMORY.md: |
      ## Finn
      - Bedtime: 7:30 pm
    memory/2026-05-15.md: |
      # 2026-05-15
      - Finn stayed up until 10 pm for the fireworks.
- id: clean-60
  files:
    MEMORY.md: |
      ## Ana
      - Works from the office on Tuesdays
    memory/2026-03-16.md: |
      # 2026-03-16
      - Ana 週二照常進辦公室
- id: clean-61
  files:
    TOOLS.md: |
      ## 圖床
      - 上傳上限：10 MB
      ## 論壇
      - 上傳上限：25 MB
    memory/2026-04-17.md: |
      # 2026-04-17
      - 圖床今天上傳了 300 MB
- id: clean-62
  files:
    MEMORY.md: |
      - Hugo enjoys horror films.
    memory/2026-05-18.md: |
      # 2026-05-18
      - Hugo hated the horror film we saw last night, too slow.
- id: clean-63
  files:
    MEMORY.md: |
      - 报销都要交纸质发票
    memory/2026-03-19.md: |
      # 2026-03-19
      - 交了三张纸质发票，报销已经到账
