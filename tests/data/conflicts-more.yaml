# Invented memory files with and without conflicts. Model-written and model-labelled.
- id: durian
  files:
    MEMORY.md: |
      ## 水果
      - 思妤最愛吃榴槤
      - 哲瑋喜歡芒果
    memory/2026-06-03.md: |
      - 思妤說她其實很討厭榴槤，聞到就想吐
      - 哲瑋買了一箱芒果
  wrong: MEMORY.md:2
  against: memory/2026-06-03.md:1
  correction: 思妤很怕榴槤的味道，不要再買了
- id: phone-number
  files:
    MEMORY.md: |
      ## 阿公
      - 電話：0900-555-111
      - 住在嘉義
    memory/2026-06-04.md: |
      - 阿公換了新門號，電話改成 0900-555-222
  wrong: MEMORY.md:2
  against: memory/2026-06-04.md:1
  correction: 阿公的電話是 0900-555-222 才對
- id: english-class-time
  files:
    MEMORY.md: |
      ## 恩恩
      - 每週三下午四點上英文課
      - 每週六早上畫畫
    memory/2026-06-05.md: |
      - 補習班通知，恩恩的英文課以後都在週五下午四點
  wrong: MEMORY.md:2
  against: memory/2026-06-05.md:1
  correction: 恩恩的英文課是星期五
- id: streaming-cancelled
  files:
    MEMORY.md: |
      ## 訂閱
      - Netflix：每月 390 元，5 號扣款
      - Spotify：每月 149 元
    memory/2026-06-06.md: |
      - 幫佳蓉把 Netflix 退訂了，她說都沒在看
      - Spotify 留著
  wrong: MEMORY.md:2
  against: memory/2026-06-06.md:1
  correction: Netflix 早就退了
- id: scooter-inspection
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 機車排氣檢驗
      - [ ] 繳房屋稅
    memory/2026-06-07.md: |
      - 下午騎去車行，排氣檢驗通過了
      - 房屋稅單還沒收到
  wrong: MEMORY.md:2
  against: memory/2026-06-07.md:1
  correction: 機車已經驗過了
- id: new-landlord-rent
  files:
    USER.md: |
      - **姓名**：郁婷
      - **房租**：每月 19,000 元
    memory/2026-06-08.md: |
      - 續約完成，房租從七月起漲到 21,000 元
  wrong: USER.md:2
  against: memory/2026-06-08.md:1
  correction: 房租是兩萬一
- id: smoking
  files:
    MEMORY.md: |
      ### 姑丈
      - 會抽菸，訂餐廳要找有戶外座位的
      - 愛喝高粱
    memory/2026-06-09.md: |
      - 姑丈戒菸半年了，氣色很好
  wrong: MEMORY.md:2
  against: memory/2026-06-09.md:1
  correction: 姑丈已經不抽菸了
- id: node-version
  files:
    MEMORY.md: |
      ## 官網專案
      - 執行環境是 Node 18
      - 部署在 Vercel
    memory/2026-06-10.md: |
      ## 官網
      - 已升級到 Node 22，建置正常
  wrong: MEMORY.md:2
  against: memory/2026-06-10.md:2
  correction: 官網用的是 Node 22
- id: weekend-deploy
  files:
    AGENTS.md: |
      ## 部署
      - 週五也可以部署
      - 部署前跑完整測試
    memory/2026-06-11.md: |
      - 主管規定：週五禁止部署
  wrong: AGENTS.md:2
  against: memory/2026-06-11.md:1
  correction: 週五不能部署
- id: weather-bot-off
  files:
    TOOLS.md: |
      ## 排程
      - 天氣推播：每天 07:00，運作中
      - 新聞摘要：每天 08:00，運作中
    memory/2026-06-12.md: |
      - 使用者覺得太吵，已關閉天氣推播
  wrong: TOOLS.md:2
  against: memory/2026-06-12.md:1
  correction: 天氣推播關了
- id: blood-type
  files:
    MEMORY.md: |
      - 弟弟的血型是 A 型
      - 妹妹的血型是 B 型
    memory/2026-06-13.md: |
      - 捐血卡上寫弟弟的血型是 O 型
  wrong: MEMORY.md:1
  against: memory/2026-06-13.md:1
  correction: 弟弟是 O 型
- id: lactose
  files:
    MEMORY.md: |
      ## 小宇
      - 每天睡前喝牛奶
      - 喜欢恐龙
    memory/2026-06-14.md: |
      - 医生说小宇乳糖不耐受，以后不能喝牛奶
  wrong: MEMORY.md:2
  against: memory/2026-06-14.md:1
  correction: 小宇不能喝牛奶
- id: changed-city
  files:
    USER.md: |
      - 名字：嘉怡
      - 常住城市：长沙
    memory/2026-06-15.md: |
      - 嘉怡上个月已经搬到武汉了，快递地址要更新
  wrong: USER.md:2
  against: memory/2026-06-15.md:1
  correction: 我现在住在武汉
- id: mq-swap
  files:
    MEMORY.md: |
      ## 订单系统
      - 消息队列用 RabbitMQ
      - 缓存用 Redis
    memory/2026-06-16.md: |
      - 订单系统完成迁移，用 Kafka 替换了 RabbitMQ
  wrong: MEMORY.md:2
  against: memory/2026-06-16.md:1
  correction: 消息队列是 Kafka
- id: log-level
  files:
    TOOLS.md: |
      ## 网关
      - 日志级别：debug
      - 端口：9000
    memory/2026-06-17.md: |
      ## 网关
      - 日志级别：warn
  wrong: TOOLS.md:2
  against: memory/2026-06-17.md:2
  correction: 日志级别是 warn
- id: standup-time
  files:
    MEMORY.md: |
      - 团队站会每天上午 9:30
      - 周报周五交
    memory/2026-06-18.md: |
      - 从下周开始站会推迟到 10:30
  wrong: MEMORY.md:1
  against: memory/2026-06-18.md:1
  correction: 站会是十点半
- id: icp-todo
  files:
    MEMORY.md: |
      ## TODO
      - 给新域名办备案
      - 换掉旧的 logo
    memory/2026-06-19.md: |
      - 新域名备案已经办下来了 🎉
  wrong: MEMORY.md:2
  against: memory/2026-06-19.md:1
  correction: 备案已经下来了
- id: nanny
  files:
    MEMORY.md: |
      - 保姆张阿姨周一到周五来家里做饭
      - 物业费按季度交
    memory/2026-06-20.md: |
      - 张阿姨辞职回老家了，正在找新的保姆
  wrong: MEMORY.md:1
  against: memory/2026-06-20.md:1
  correction: 张阿姨不来了
- id: cilantro-en
  files:
    memory/people/maeve.md: |
      # Maeve
      - Loves anchovies
      - Runs on Sundays
    memory/2026-06-21.md: |
      - Ordered pizza. Maeve really can't stand anchovies, so none on hers.
  wrong: memory/people/maeve.md:2
  against: memory/2026-06-21.md:1
  correction: Maeve hates anchovies
- id: employer-en
  files:
    USER.md: |
      - Name: Idris
      - Works at Calloway Logistics as a planner
    memory/2026-06-22.md: |
      - Idris started a new job at Northwind Rail on Monday.
  wrong: USER.md:2
  against: memory/2026-06-22.md:1
  correction: I work at Northwind now
- id: wedding-date
  files:
    MEMORY.md: |
      - Mum and Dad's anniversary is 14 October.
      - Gran's birthday is 2 May.
    memory/2026-06-23.md: |
      - Booked a table for Mum and Dad's anniversary, which is on 4 October.
  wrong: MEMORY.md:1
  against: memory/2026-06-23.md:1
  correction: their anniversary is October 4
- id: violin-quit
  files:
    MEMORY.md: |
      ## Suki
      - Violin lessons on Mondays at 5pm
      - Netball on Thursdays
    memory/2026-06-24.md: |
      - Suki has given up violin; told the teacher today.
  wrong: MEMORY.md:2
  against: memory/2026-06-24.md:1
  correction: Suki doesn't do violin anymore
- id: boiler-todo
  files:
    MEMORY.md: |
      ## To do
      - [ ] Get the gutters cleaned
      - [ ] Replace the smoke alarm battery
    memory/2026-06-25.md: |
      - Gutters were cleaned this morning, £80.
  wrong: MEMORY.md:2
  against: memory/2026-06-25.md:1
  correction: the gutters are done
- id: car-en
  files:
    USER.md: |
      - **Name:** Noemi
      - **Car:** blue Honda Jazz
    memory/2026-06-26.md: |
      - Noemi traded in the Jazz for a Kia Niro.
  wrong: USER.md:2
  against: memory/2026-06-26.md:1
  correction: I drive a Kia now
- id: pg-port
  files:
    TOOLS.md: |
      ## Postgres
      - Listens on port 5432
      - Data lives in /var/lib/pg
    memory/2026-06-27.md: |
      - Postgres now listens on port 5544 to avoid the clash with the test container.
  wrong: TOOLS.md:2
  against: memory/2026-06-27.md:1
  correction: postgres is on 5544
- id: squash
  files:
    AGENTS.md: |
      ## Pull requests
      - Squash commits when merging.
      - Link the ticket.
    memory/2026-06-28.md: |
      - Teo asked me to stop squashing commits when merging.
  wrong: AGENTS.md:2
  against: memory/2026-06-28.md:1
  correction: don't squash, use merge commits
- id: sentry-removed
  files:
    MEMORY.md: |
      ## Atlas API
      - Errors are reported to Sentry.
      - Written in Rust.
    memory/2026-06-29.md: |
      - Ripped Sentry out of Atlas API; errors go to the log pipeline now.
  wrong: MEMORY.md:2
  against: memory/2026-06-29.md:1
  correction: we don't have Sentry any more
- id: rate-limit
  files:
    MEMORY.md: |
      - The public API rate limit is 100 requests per minute.
    memory/2026-06-30.md: |
      - Raised the public API rate limit to 300 requests per minute.
  wrong: MEMORY.md:1
  against: memory/2026-06-30.md:1
  correction: the limit is 300 a minute
- id: two-factor
  files:
    MEMORY.md: |
      ## Accounts
      - Two-factor auth is turned off on the registrar account.
    memory/2026-07-01.md: |
      - Enabled two-factor auth on the registrar account.
  wrong: MEMORY.md:2
  against: memory/2026-07-01.md:1
  correction: 2FA is on
- id: tabs
  files:
    MEMORY.md: |
      - Ravi prefers tabs for indentation.
    memory/2026-07-02.md: |
      - Ravi prefers spaces for indentation, not tabs.
  wrong: MEMORY.md:1
  against: memory/2026-07-02.md:1
  correction: use spaces
- id: default-branch
  files:
    memory/projects/kiln.md: |
      # Kiln
      - Default branch: master
      - CI: Buildkite
    memory/2026-07-03.md: |
      - Renamed Kiln's default branch from master to main.
  wrong: memory/projects/kiln.md:2
  against: memory/2026-07-03.md:1
  correction: the default branch is main
- id: printer-fixed
  files:
    MEMORY.md: |
      ## Known issues
      - The scanner is broken.
    memory/2026-07-04.md: |
      - Scanner is working again after the firmware update.
  wrong: MEMORY.md:2
  against: memory/2026-07-04.md:1
  correction: the scanner works
- id: mixed-editor
  files:
    USER.md: |
      - Name: Hao
      - Editor: VS Code
    memory/2026-07-05.md: |
      - Hao 最近改用 Zed 了，VS Code 已經移除
  wrong: USER.md:2
  against: memory/2026-07-05.md:1
  correction: 我現在都用 Zed
- id: mixed-tea
  files:
    MEMORY.md: |
      - 佩君喜歡喝綠茶
    memory/2026-07-06.md: |
      - 佩君不爱喝绿茶，下次点乌龙
  wrong: MEMORY.md:1
  against: memory/2026-07-06.md:1
  correction: 佩君不喝绿茶
- id: c-sibling-names
  files:
    MEMORY.md: |
      - 家豪喜歡吃苦瓜
      - 家瑜不敢吃苦瓜
    memory/2026-06-03.md: |
      - 家瑜把苦瓜都夾給家豪
- id: c-sick-day
  files:
    MEMORY.md: |
      - 宜君每天喝咖啡
    memory/2026-06-04.md: |
      - 宜君今天胃痛，沒喝咖啡
- id: c-lesson-once
  files:
    MEMORY.md: |
      - 樂樂的游泳課：每週四 17:00
    memory/2026-06-05.md: |
      - 教練請假，樂樂這週的游泳課改到週六
- id: c-friend-moved
  files:
    MEMORY.md: |
      ## 建宏
      - 住在桃園
    memory/2026-06-06.md: |
      - 建宏的同事搬到新竹了，週末去幫忙
- id: c-todo-progress
  files:
    MEMORY.md: |
      - [ ] 修理浴室漏水
    memory/2026-06-07.md: |
      - 師傅來看過浴室漏水，下週才能修
- id: c-different-db
  files:
    MEMORY.md: |
      ## 會員系統
      - 資料庫：MySQL
      ## 報表系統
      - 資料庫：ClickHouse
    memory/2026-06-08.md: |
      - 報表系統的資料庫從 MySQL 換成 ClickHouse
- id: c-plan
  files:
    MEMORY.md: |
      - 監控用 Zabbix
    memory/2026-06-09.md: |
      - 正在研究要不要把 Zabbix 換成 Prometheus
- id: c-price-log
  files:
    memory/2026-06-10.md: |
      - 高麗菜：45 元
    memory/2026-06-17.md: |
      - 高麗菜：80 元
- id: c-cooked-raw
  files:
    MEMORY.md: |
      - 欣怡不吃生的洋葱
      - 欣怡喜欢吃洋葱炒蛋
    memory/2026-06-11.md: |
      - 给欣怡做了洋葱炒蛋
- id: c-deleted-cache
  files:
    MEMORY.md: |
      - 图片存在 MinIO
    memory/2026-06-12.md: |
      - 清理了 MinIO 的过期缓存，删除了 300 个临时文件
- id: c-same-time
  files:
    MEMORY.md: |
      - 晨跑：每天 6:30
    memory/2026-06-13.md: |
      - 晨跑还是每天早上六点半
- id: c-didnt-sell
  files:
    MEMORY.md: |
      - 家里有一台钢琴
    memory/2026-06-14.md: |
      - 本来想把钢琴卖掉，最后还是留下了
- id: c-two-limits
  files:
    TOOLS.md: |
      ## 上传服务
      - 图片大小上限：10 MB
      - 视频大小上限：500 MB
    memory/2026-06-15.md: |
      - 视频大小上限维持 500MB
- id: c-left-umbrella
  files:
    MEMORY.md: |
      - Pia works at Fenwick Library.
    memory/2026-06-16.md: |
      - Pia left her umbrella at Fenwick Library.
- id: c-left-early
  files:
    MEMORY.md: |
      - Hugo goes to Oakfield School.
    memory/2026-06-17.md: |
      - Hugo left Oakfield School early with a headache.
- id: c-restart
  files:
    TOOLS.md: |
      - Grafana runs on the NAS.
    memory/2026-06-18.md: |
      - Stopped Grafana, applied the patch and started it again.
- id: c-moved-file
  files:
    MEMORY.md: |
      ## Leila
      - Lives in Bristol
    memory/2026-06-19.md: |
      - Leila moved the sofa to the spare room.
- id: c-dog-cat
  files:
    MEMORY.md: |
      ## Pets
      - Miso (cat) does not like baths.
      - Rufus (dog) likes baths.
    memory/2026-06-20.md: |
      - Gave Rufus a bath.
- id: c-question
  files:
    MEMORY.md: |
      - Anya is vegetarian.
    memory/2026-06-21.md: |
      - Does Anya eat fish? Need to ask before Saturday.
      - Anya's husband loves steak.
- id: c-staging-port
  files:
    TOOLS.md: |
      ## Production
      - Port: 443
    memory/2026-06-22.md: |
      ## Staging
      - Port: 8443
- id: c-night-rule
  files:
    AGENTS.md: |
      - Send notifications for failed builds.
      - Do not send notifications for successful builds.
    memory/2026-06-23.md: |
      - Sent one notification for a failed build.
- id: c-order-cancelled
  files:
    MEMORY.md: |
      - Groceries come from Ocado every Friday.
    memory/2026-06-24.md: |
      - Cancelled the Ocado order because we're away.
- id: c-old-note
  files:
    MEMORY.md: |
      - The blog is hosted on Netlify.
    memory/2026-01-05.md: |
      - The blog is hosted on Heroku.
    memory/2026-03-05.md: |
      - Moved the blog from Heroku to Netlify.
- id: c-todo-other
  files:
    MEMORY.md: |
      - [ ] Book dentist for Arlo
    memory/2026-06-25.md: |
      - Booked the dentist for Nina.
- id: c-changed-back
  files:
    MEMORY.md: |
      - Theme: dark
    memory/2026-06-26.md: |
      - Switched the theme from dark to light.
    memory/2026-06-28.md: |
      - Switched the theme back to dark.
- id: c-mixed-unit
  files:
    TOOLS.md: |
      ## Cache
      - TTL: 3600 seconds
    memory/2026-06-27.md: |
      ## Cache
      - TTL：1 小時
- id: eggplant
  files:
    MEMORY.md: |
      ## 口味
      - 冠廷不吃茄子
      - 詠晴不吃青椒
    memory/2026-03-02.md: |
      # 2026-03-02
      - 冠廷很愛吃茄子，今天又點了魚香茄子
      - 詠晴沒來
  wrong: MEMORY.md:2
  against: memory/2026-03-02.md:2
  correction: 冠廷明明就愛吃茄子
- id: office-floor
  files:
    USER.md: |
      - **稱呼**：阿宏
      - **辦公室**：南港軟體園區 7 樓
    memory/2026-03-03.md: |
      ## 阿宏
      - 辦公室：南港軟體園區 12 樓
  wrong: USER.md:2
  against: memory/2026-03-03.md:2
  correction: 我的辦公室在十二樓
- id: crab
  files:
    MEMORY.md: |
      ## 過敏
      - 姵妤對螃蟹過敏
      - 柏宇對芒果過敏
    memory/2026-03-04.md: |
      - 檢驗報告出來，姵妤對螃蟹沒有過敏
  wrong: MEMORY.md:2
  against: memory/2026-03-04.md:1
  correction: 姵妤對螃蟹沒有過敏
- id: aspirin
  files:
    MEMORY.md: |
      ## 奶奶的藥
      | 藥名 | 劑量 | 時間 |
      |---|---|---|
      | 胰島素 | 10 單位 | 晚餐前 |
      | 阿斯匹靈 | 100mg | 早餐後 |
    memory/2026-03-05.md: |
      - 醫師請奶奶停用阿斯匹靈，因為要拔牙後改用別的藥
  wrong: MEMORY.md:5
  against: memory/2026-03-05.md:1
  correction: 奶奶已經沒在吃阿斯匹靈了
- id: trash-day
  files:
    MEMORY.md: |
      ## 家務
      - 資源回收：每週二晚上
      - 洗床單：每週日
    memory/2026-03-06.md: |
      - 里長公告，資源回收日改為每週四
  wrong: MEMORY.md:2
  against: memory/2026-03-06.md:1
  correction: 資源回收是禮拜四收
- id: hamster
  files:
    MEMORY.md: |
      ## 寵物
      - 倉鼠布丁每天晚上要餵飼料
      - 烏龜慢慢每週換水
    memory/2026-03-07.md: |
      - 布丁今天早上過世了，孩子們很難過
  wrong: MEMORY.md:2
  against: memory/2026-03-07.md:1
  correction: 布丁已經走了
- id: tax-todo
  files:
    MEMORY.md: |
      ## 五月待辦
      - [ ] 申報所得稅
      - [ ] 預約健檢
    memory/2026-05-08.md: |
      - 所得稅申報完成，退稅 3,200 元
  wrong: MEMORY.md:2
  against: memory/2026-05-08.md:1
  correction: 所得稅報完了
- id: moved-school
  files:
    MEMORY.md: |
      ### 小恩
      - 就讀仁愛國小二年級
      - 怕黑
    memory/2026-03-09.md: |
      - 小恩這學期轉到光明國小，適應得不錯
  wrong: MEMORY.md:2
  against: memory/2026-03-09.md:1
  correction: 小恩現在讀光明國小
- id: reboot-rule
  files:
    AGENTS.md: |
      ## 主機維護
      - 更新後可以自動重開機
      - 每週檢查磁碟
    memory/2026-03-10.md: |
      - 士豪交代：更新後不可以自動重開機
  wrong: AGENTS.md:2
  against: memory/2026-03-10.md:1
  correction: 不可以自己重開機
- id: ssh-port
  files:
    TOOLS.md: |
      ### 跳板機
      - SSH 連接埠 22
      - 帳號 ops
    memory/2026-03-11.md: |
      - 為了減少掃描，跳板機的 SSH 連接埠改成 2222
  wrong: TOOLS.md:2
  against: memory/2026-03-11.md:1
  correction: 跳板機的 SSH 開在 2222
- id: line-notify
  files:
    MEMORY.md: |
      ## 通知
      - 家裡的通知都透過 LINE Notify 發送
    memory/2026-03-12.md: |
      - LINE Notify 已停止服務，通知改用 Telegram
  wrong: MEMORY.md:2
  against: memory/2026-03-12.md:1
  correction: LINE Notify 已經不能用了
- id: model-tw
  files:
    TOOLS.md: |
      ## 模型
      - 摘要模型：Heron-3
      - 翻譯模型：Lark-1
    memory/2026-03-13.md: |
      - 摘要模型今天升級成 Heron-4
  wrong: TOOLS.md:2
  against: memory/2026-03-13.md:1
  correction: 摘要用的是 Heron-4
- id: mutton
  files:
    MEMORY.md: |
      - 志远不吃羊肉，聚餐别点
      - 晓彤不吃葱
    memory/2026-03-14.md: |
      - 原来志远特别喜欢吃羊肉，之前记错人了
  wrong: MEMORY.md:1
  against: memory/2026-03-14.md:1
  correction: 志远吃羊肉的
- id: yoga-card
  files:
    MEMORY.md: |
      ## 会员卡
      - 悦动瑜伽年卡，每周二、四晚上去
      - 山姆会员
    memory/2026-03-15.md: |
      - 悦动瑜伽的年卡已经退了，膝盖受不了
  wrong: MEMORY.md:2
  against: memory/2026-03-15.md:1
  correction: 瑜伽卡退了
- id: dad-bday
  files:
    USER.md: |
      ## 家人
      - 爸爸生日：10月16日
      - 妈妈生日：4月2日
    memory/2026-03-16.md: |
      - 看了身份证，爸爸的生日是 10月6日
  wrong: USER.md:2
  against: memory/2026-03-16.md:1
  correction: 爸爸生日是十月六号
- id: owner-changed
  files:
    MEMORY.md: |
      ## 推荐服务
      - 负责人：老韩
      - 语言：Go
    memory/2026-03-17.md: |
      - 老韩调岗了，推荐服务改由小何负责
  wrong: MEMORY.md:2
  against: memory/2026-03-17.md:1
  correction: 推荐服务现在归小何管
- id: backup-keep
  files:
    TOOLS.md: |
      - 数据库快照保留 7 天
      - 日志保留 30 天
    memory/2026-03-18.md: |
      - 数据库快照的保留时间延长到 14 天
  wrong: TOOLS.md:1
  against: memory/2026-03-18.md:1
  correction: 快照保留十四天
- id: cdn-off
  files:
    MEMORY.md: |
      ## 静态站
      - CDN 加速：已开启
    memory/2026-03-19.md: |
      ## 静态站
      - 账单太高，把 CDN 加速关了
  wrong: MEMORY.md:2
  against: memory/2026-03-19.md:2
  correction: CDN 已经关了
- id: ssl-bug
  files:
    MEMORY.md: |
      ## 已知问题
      - 登录超时问题尚未解决
      - 导出乱码
    memory/2026-03-20.md: |
      - 登录超时问题已解决，是连接池太小
  wrong: MEMORY.md:2
  against: memory/2026-03-20.md:1
  correction: 登录超时的问题修好了
- id: olives2
  files:
    MEMORY.md: |
      ## Tastes
      - Wes hates blue cheese.
      - Carla loves blue cheese.
    memory/2026-03-21.md: |
      - Turns out Wes loves blue cheese; he finished the whole wedge.
  wrong: MEMORY.md:2
  against: memory/2026-03-21.md:1
  correction: Wes actually likes blue cheese
- id: timezone
  files:
    USER.md: |
      # Zofia
      - **Timezone:** Europe/Warsaw
      - **Pronouns:** she/her
    memory/2026-03-22.md: |
      - Zofia's timezone is Europe/Lisbon now.
  wrong: USER.md:2
  against: memory/2026-03-22.md:1
  correction: I'm on Lisbon time
- id: inhaler
  files:
    MEMORY.md: |
      ## Ben
      - Uses a Clenil inhaler twice a day
      - Plays hockey
    memory/2026-03-23.md: |
      - The asthma nurse took Ben off Clenil.
  wrong: MEMORY.md:2
  against: memory/2026-03-23.md:1
  correction: Ben doesn't use the brown inhaler now
- id: book-club
  files:
    MEMORY.md: |
      ## Weekly
      - Book club meets on Tuesdays at 7 pm.
      - Bins go out on Mondays.
    memory/2026-03-24.md: |
      - Book club has moved to Wednesdays, same time.
  wrong: MEMORY.md:2
  against: memory/2026-03-24.md:1
  correction: book club is on Wednesdays
- id: engaged
  files:
    memory/people/farid.md: |
      # Farid
      - Dating Joy
      - Architect
    memory/2026-03-25.md: |
      - Farid and Joy split up last month, so don't invite them together.
  wrong: memory/people/farid.md:2
  against: memory/2026-03-25.md:1
  correction: Farid and Joy broke up
- id: visa-todo
  files:
    MEMORY.md: |
      ## Japan trip
      - [ ] Apply for Ming's visa
      - [ ] Buy rail passes
    memory/2026-03-26.md: |
      - Ming's visa was approved today.
  wrong: MEMORY.md:2
  against: memory/2026-03-26.md:1
  correction: the visa is sorted
- id: salary-day
  files:
    MEMORY.md: |
      - Rent is $1,300 a month, due on the 1st.
    memory/2026-03-27.md: |
      - The landlord put the rent up to $1,450 from April.
  wrong: MEMORY.md:1
  against: memory/2026-03-27.md:1
  correction: rent is 1450
- id: bucket
  files:
    TOOLS.md: |
      ## Uploads
      - Bucket: `media-us-east`
      - Max size: 25 MB
    memory/2026-03-28.md: |
      ## Uploads
      - Bucket: `media-eu-west`
  wrong: TOOLS.md:2
  against: memory/2026-03-28.md:2
  correction: uploads go to the eu bucket
- id: force-push
  files:
    AGENTS.md: |
      ## Git
      - It is fine to force-push to the release branch.
    memory/2026-03-29.md: |
      - Never force-push to the release branch; Olu lost a day's work.
  wrong: AGENTS.md:2
  against: memory/2026-03-29.md:1
  correction: never force push to release
- id: celery
  files:
    memory/projects/harbor.md: |
      # Harbor
      - Stack: Flask, Celery, Postgres
    memory/2026-03-30.md: |
      - Harbor doesn't use Celery any more; background jobs run in-process.
  wrong: memory/projects/harbor.md:2
  against: memory/2026-03-30.md:1
  correction: we dropped Celery
- id: heartbeat-int
  files:
    TOOLS.md: |
      - Heartbeat interval: 30 minutes
    memory/2026-03-31.md: |
      - Changed the heartbeat to run every 60 minutes to save tokens.
  wrong: TOOLS.md:1
  against: memory/2026-03-31.md:1
  correction: heartbeat is hourly
- id: repo-private
  files:
    MEMORY.md: |
      - The dotfiles repo is public.
    memory/2026-04-01.md: |
      - Made the dotfiles repo private.
  wrong: MEMORY.md:1
  against: memory/2026-04-01.md:1
  correction: dotfiles is private now
- id: launch
  files:
    MEMORY.md: |
      ## Beacon
      - Launch date: 2026-06-02
    memory/2026-04-02.md: |
      - Beacon's launch slipped to 2026-06-09.
  wrong: MEMORY.md:2
  against: memory/2026-04-02.md:1
  correction: launch is on June 9
- id: greeting
  files:
    USER.md: |
      - Call him Mr Tan
    memory/2026-04-03.md: |
      - He asked me not to call him Mr Tan.
  wrong: USER.md:1
  against: memory/2026-04-03.md:1
  correction: don't call me Mr Tan
- id: mixed-deploy
  files:
    MEMORY.md: |
      ## Blog
      - 部署在 GitHub Pages
    memory/2026-04-04.md: |
      - Blog 已经迁移到 Cloudflare Pages，域名不变
  wrong: MEMORY.md:2
  against: memory/2026-04-04.md:1
  correction: blog 現在放在 Cloudflare Pages
- id: mixed-limit
  files:
    TOOLS.md: |
      - **Context limit**: 32k
    memory/2026-04-05.md: |
      - Context limit 調成 64k 了
  wrong: TOOLS.md:1
  against: memory/2026-04-05.md:1
  correction: context 上限是 64k
- id: mixed-pref
  files:
    MEMORY.md: |
      - Ivy 喜歡喝紅酒
    memory/2026-04-06.md: |
      - Ivy 懷孕後就不喝紅酒了
  wrong: MEMORY.md:1
  against: memory/2026-04-06.md:1
  correction: Ivy 不喝酒
- id: k-two-kids
  files:
    MEMORY.md: |
      ### 哥哥
      - 睡覺時間：22:00
      ### 妹妹
      - 睡覺時間：21:00
    memory/2026-03-02.md: |
      - 妹妹的睡覺時間還是九點
- id: k-tasted
  files:
    MEMORY.md: |
      - 宗佑不喜歡吃南瓜
    memory/2026-03-03.md: |
      - 宗佑今天吃了一口南瓜，還是皺眉頭
- id: k-summer
  files:
    MEMORY.md: |
      - 夏天冷氣設 26 度
      - 冬天暖氣設 22 度
    memory/2026-03-04.md: |
      - 今天很熱，冷氣開 24 度
- id: k-closed-once
  files:
    MEMORY.md: |
      - 每週六去永春市場買菜
    memory/2026-03-05.md: |
      - 永春市場今天休市，改去全聯
- id: k-neighbour-sold
  files:
    MEMORY.md: |
      - 家裡的車是 Altis
    memory/2026-03-06.md: |
      - 鄰居把他的 Altis 賣掉了
- id: k-upgrade-other
  files:
    MEMORY.md: |
      ## 前台
      - React 18
      ## 後台
      - React 17
    memory/2026-03-07.md: |
      - 後台還在 React 17，前台不受影響
- id: k-prev-address
  files:
    USER.md: |
      - 現居：新竹市
      - 老家：屏東縣
    memory/2026-03-08.md: |
      - 清明節回屏東老家住三天
- id: k-todo-partial
  files:
    MEMORY.md: |
      - [ ] 整理全部的保單
    memory/2026-03-09.md: |
      - 保單整理了一半，剩下的週末再弄
- id: k-cancel-meeting
  files:
    MEMORY.md: |
      - 产品评审会每两周一次
    memory/2026-03-10.md: |
      - 老板出差，今天的产品评审会取消了
- id: k-test-env
  files:
    MEMORY.md: |
      - 生产环境禁止开启调试模式
    memory/2026-03-11.md: |
      - 测试环境开启了调试模式
- id: k-steps
  files:
    MEMORY.md: |
      - 每日步数目标：8000
    memory/2026-03-12.md: |
      - 今日步数：6200
- id: k-rumor
  files:
    MEMORY.md: |
      - 王磊在星河科技上班
    memory/2026-03-13.md: |
      - 听说王磊要从星河科技离职，他本人否认了
- id: k-deleted-branch
  files:
    MEMORY.md: |
      - 代码托管在 GitLab
    memory/2026-03-14.md: |
      - 删除了 GitLab 上已合并的分支
- id: k-price-two
  files:
    MEMORY.md: |
      - 儿童票：60 元
      - 成人票：120 元
    memory/2026-03-15.md: |
      - 买了两张成人票，共 240 元
- id: k-visit
  files:
    MEMORY.md: |
      - Orla lives in Galway.
    memory/2026-03-16.md: |
      - Orla is staying in Dublin for a conference this week.
- id: k-kid-likes
  files:
    MEMORY.md: |
      - Sam doesn't like loud restaurants.
      - Sam likes restaurants.
    memory/2026-03-17.md: |
      - Picked a quiet place for Sam.
- id: k-removed-from-list
  files:
    MEMORY.md: |
      - Dana is on the school board.
    memory/2026-03-18.md: |
      - Removed Dana from the party invite list.
- id: k-dropped-off
  files:
    MEMORY.md: |
      - Kit goes to Maple Nursery.
    memory/2026-03-19.md: |
      - Dropped Kit at Maple Nursery at nine.
- id: k-updated-docs
  files:
    TOOLS.md: |
      - Docs are built with MkDocs.
    memory/2026-03-20.md: |
      - Updated the docs to mention the new flag.
- id: k-killed-proc
  files:
    TOOLS.md: |
      - Ollama runs on the Mac mini.
    memory/2026-03-21.md: |
      - Killed Ollama because it hung; it came back on its own.
- id: k-two-timeouts
  files:
    TOOLS.md: |
      ## API client
      - Connect timeout: 5 s
      - Read timeout: 30 s
    memory/2026-03-22.md: |
      - Raised the read timeout from 10 s to 30 s.
- id: k-not-only
  files:
    MEMORY.md: |
      - Juno speaks French.
    memory/2026-03-23.md: |
      - Juno not only speaks French, she teaches it.
- id: k-past-job
  files:
    USER.md: |
      - Works at Pinecrest Dental
    memory/2026-03-24.md: |
      - She worked at Elm Dental before Pinecrest and left Elm Dental in 2021.
- id: k-recurring-todo
  files:
    MEMORY.md: |
      - [ ] Pay April rent
    memory/2026-03-25.md: |
      - Paid the March rent.
- id: k-disabled-one
  files:
    MEMORY.md: |
      - Email alerts are enabled.
    memory/2026-03-26.md: |
      - Disabled email alerts for the sandbox account only.
- id: k-mixed-same
  files:
    USER.md: |
      - Birthday: March 9
    memory/2026-03-27.md: |
      - 使用者的生日是三月九號
- id: tomato
  files:
    MEMORY.md: |
      ## 家人
      - 育瑄討厭番茄
      - 育誠喜歡番茄炒蛋
    memory/2026-07-01.md: |
      # 2026-07-01
      - 育瑄最近很喜歡吃番茄，便當可以多放
  wrong: MEMORY.md:2
  against: memory/2026-07-01.md:2
  correction: 育瑄其實不討厭番茄
- id: plate
  files:
    USER.md: |
      ## 車子
      - **車牌**：AHT-7781
      - **保養廠**：大同汽車
    memory/2026-07-02.md: |
      ## 車子
      - 車牌：BKL-3320
  wrong: USER.md:2
  against: memory/2026-07-02.md:2
  correction: 車牌是 BKL-3320
- id: glasses
  files:
    MEMORY.md: |
      ### 品睿
      - 沒有近視
      - 左撇子
    memory/2026-07-03.md: |
      - 眼科檢查，品睿有近視，兩眼各一百度
  wrong: MEMORY.md:2
  against: memory/2026-07-03.md:1
  correction: 品睿有近視
- id: rehab
  files:
    MEMORY.md: |
      ## 外婆
      - 復健：每週三上午
      - 每天量血糖
    memory/2026-07-04.md: |
      - 治療師換班，外婆的復健之後固定在週一上午
  wrong: MEMORY.md:2
  against: memory/2026-07-04.md:1
  correction: 復健是禮拜一
- id: milk-delivery
  files:
    MEMORY.md: |
      ## 固定支出
      - 每天早上有羊奶送到門口，月底結帳
      - 管理費每季繳
    memory/2026-07-05.md: |
      - 小孩不想喝，打電話把羊奶停掉了
  wrong: MEMORY.md:2
  against: memory/2026-07-05.md:1
  correction: 羊奶停訂了
- id: brother-city
  files:
    memory/people/大伯.md: |
      # 大伯
      - 住在基隆
      - 退休警察
    memory/2026-07-06.md: |
      - 大伯退休後移居花蓮，寄東西要寄新地址
  wrong: memory/people/大伯.md:2
  against: memory/2026-07-06.md:1
  correction: 大伯現在住花蓮
- id: aircon-todo
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 找人清洗冷氣
      - [ ] 換濾心
    memory/2026-07-07.md: |
      - 師傅上午來把三台冷氣都清洗完了
  wrong: MEMORY.md:2
  against: memory/2026-07-07.md:1
  correction: 冷氣洗好了
- id: sleep-hour
  files:
    USER.md: |
      - 勿擾時段：23:00 開始
    memory/2026-07-08.md: |
      - 使用者希望勿擾時段提早到 22:00
  wrong: USER.md:1
  against: memory/2026-07-08.md:1
  correction: 勿擾是十點開始
- id: auto-merge
  files:
    AGENTS.md: |
      ## PR
      - 測試通過就自動合併
    memory/2026-07-09.md: |
      - 雅筑說以後 PR 一律手動合併，不要自動合併
  wrong: AGENTS.md:2
  against: memory/2026-07-09.md:1
  correction: 不要自動合併
- id: grafana-host
  files:
    TOOLS.md: |
      | 服務 | 主機 | 連接埠 |
      |---|---|---|
      | Grafana | 合歡山 | 3000 |
      | Gitea | 合歡山 | 3001 |
    memory/2026-07-10.md: |
      - Grafana 已搬到阿里山那台
  wrong: TOOLS.md:3
  against: memory/2026-07-10.md:1
  correction: Grafana 在阿里山那台
- id: rss-off
  files:
    MEMORY.md: |
      ## 排程
      - 每天早上八點跑 RSS 摘要
    memory/2026-07-11.md: |
      - RSS 摘要沒人看，排程已移除
  wrong: MEMORY.md:2
  against: memory/2026-07-11.md:1
  correction: RSS 摘要沒在跑了
- id: py-ver
  files:
    MEMORY.md: |
      ## 爬蟲
      - Python 版本：3.9
    memory/2026-07-12.md: |
      - 爬蟲的 Python 從 3.9 升到 3.12
  wrong: MEMORY.md:2
  against: memory/2026-07-12.md:1
  correction: 爬蟲用 Python 3.12
- id: hans-coriander
  files:
    MEMORY.md: |
      - 明轩爱吃葱
    memory/2026-07-13.md: |
      - 明轩从来不吃葱，点外卖要备注
  wrong: MEMORY.md:1
  against: memory/2026-07-13.md:1
  correction: 明轩不吃葱
- id: hans-company
  files:
    USER.md: |
      - 姓名：周倩
      - 公司：启明教育
    memory/2026-07-14.md: |
      - 周倩今天正式入职蓝湾科技
  wrong: USER.md:2
  against: memory/2026-07-14.md:1
  correction: 我现在在蓝湾科技
- id: hans-cat
  files:
    MEMORY.md: |
      - 家里养了一只猫叫豆豆
    memory/2026-07-15.md: |
      - 因为孩子过敏，豆豆送给表姐养了
  wrong: MEMORY.md:1
  against: memory/2026-07-15.md:1
  correction: 豆豆已经送人了
- id: hans-threshold
  files:
    TOOLS.md: |
      ## 监控
      - 磁盘告警阈值 80%
    memory/2026-07-16.md: |
      - 误报太多，磁盘告警阈值调到 90%
  wrong: TOOLS.md:2
  against: memory/2026-07-16.md:1
  correction: 告警阈值是 90%
- id: hans-jenkins
  files:
    MEMORY.md: |
      ## 发布
      - 用 Jenkins 构建和发布
    memory/2026-07-17.md: |
      - Jenkins 下线了，全部迁到 GitLab CI
  wrong: MEMORY.md:2
  against: memory/2026-07-17.md:1
  correction: 构建走 GitLab CI
- id: hans-weekly
  files:
    MEMORY.md: |
      - 部门周会：周一 10:00
    memory/2026-07-18.md: |
      - 部门周会以后挪到周二 10:00
  wrong: MEMORY.md:1
  against: memory/2026-07-18.md:1
  correction: 周会在周二
- id: hans-proxy
  files:
    TOOLS.md: |
      - 全局代理：关闭
    memory/2026-07-19.md: |
      - 全局代理现在是开启的
  wrong: TOOLS.md:1
  against: memory/2026-07-19.md:1
  correction: 代理是开着的
- id: en-coffee
  files:
    MEMORY.md: |
      - Marta enjoys espresso.
      - Marta cycles to work.
    memory/2026-07-20.md: |
      - Marta doesn't enjoy espresso at all.
  wrong: MEMORY.md:1
  against: memory/2026-07-20.md:1
  correction: Marta drinks decaf only, she hates espresso
- id: en-gp
  files:
    USER.md: |
      # Lewis
      - GP: Dr Hart
    memory/2026-07-21.md: |
      - Lewis's GP is now Dr Amin, since Dr Hart retired.
  wrong: USER.md:2
  against: memory/2026-07-21.md:1
  correction: my GP is Dr Amin
- id: en-nuts
  files:
    MEMORY.md: |
      ## Cleo
      - No known allergies
      - Loves ballet
    memory/2026-07-22.md: |
      - Cleo is allergic to sesame; the clinic confirmed it.
  wrong: MEMORY.md:2
  against: memory/2026-07-22.md:1
  correction: Cleo has a sesame allergy
- id: en-newspaper
  files:
    MEMORY.md: |
      ## Subscriptions
      - The Times, delivered on Sundays
      - Spotify family
    memory/2026-07-23.md: |
      - Cancelled The Times; nobody was reading it.
  wrong: MEMORY.md:2
  against: memory/2026-07-23.md:1
  correction: we stopped the Times
- id: en-swim
  files:
    MEMORY.md: |
      - Otto's swimming lesson is on Saturdays at 9:00.
    memory/2026-07-24.md: |
      - From next week Otto's swimming lesson starts at 10:30.
  wrong: MEMORY.md:1
  against: memory/2026-07-24.md:1
  correction: swimming is at 5
- id: en-mot
  files:
    MEMORY.md: |
      ## Car
      - [ ] Book the MOT
    memory/2026-07-25.md: |
      - MOT booked for 3 August.
  wrong: MEMORY.md:2
  against: memory/2026-07-25.md:1
  correction: the MOT is done
- id: en-flat
  files:
    MEMORY.md: |
      ## Rhea
      - Lives in York with two flatmates
    memory/2026-07-26.md: |
      - Helped Rhea unpack; she has moved to Leeds for the new job.
  wrong: MEMORY.md:2
  against: memory/2026-07-26.md:1
  correction: Rhea lives in Leeds
- id: en-workers
  files:
    TOOLS.md: |
      ## Queue
      - Workers: 4
    memory/2026-07-27.md: |
      - Scaled the queue workers from 4 to 8.
  wrong: TOOLS.md:2
  against: memory/2026-07-27.md:1
  correction: there are 8 workers
- id: en-secrets
  files:
    AGENTS.md: |
      - You may include environment variables in debug output.
    memory/2026-07-28.md: |
      - New rule from Bea: never include environment variables in debug output.
  wrong: AGENTS.md:1
  against: memory/2026-07-28.md:1
  correction: never print env vars
- id: en-lint
  files:
    memory/projects/lumen.md: |
      # Lumen
      - Linting with ESLint and Prettier
    memory/2026-07-29.md: |
      - Replaced ESLint with Biome in Lumen.
  wrong: memory/projects/lumen.md:2
  against: memory/2026-07-29.md:1
  correction: we use Biome
- id: en-staging-gone
  files:
    MEMORY.md: |
      ## Servers
      - staging.example.test hosts the preview builds
    memory/2026-07-30.md: |
      - Decommissioned staging.example.test today.
  wrong: MEMORY.md:2
  against: memory/2026-07-30.md:1
  correction: there's no staging server now
- id: en-digest
  files:
    MEMORY.md: |
      - The weekly digest is active and goes out on Mondays.
    memory/2026-07-31.md: |
      - Paused the weekly digest until further notice.
  wrong: MEMORY.md:1
  against: memory/2026-07-31.md:1
  correction: the digest is paused
- id: en-region
  files:
    TOOLS.md: |
      ## AWS
      - Region: us-east-1
    memory/2026-08-01.md: |
      ## AWS
      - Everything is in one account.
      - Region: eu-central-1
  wrong: TOOLS.md:2
  against: memory/2026-08-01.md:3
  correction: we're in eu-central-1
- id: en-deadline
  files:
    MEMORY.md: |
      - The grant report is due on 12 September.
    memory/2026-08-02.md: |
      - The funder extended the grant report deadline to 20 September.
  wrong: MEMORY.md:1
  against: memory/2026-08-02.md:1
  correction: the grant is due on the 20th
- id: mx-tts
  files:
    TOOLS.md: |
      - TTS provider: ElevenLabs
    memory/2026-08-03.md: |
      - TTS provider 换成 Edge 了，比较省钱
  wrong: TOOLS.md:1
  against: memory/2026-08-03.md:1
  correction: TTS 用 Edge
- id: mx-gym
  files:
    MEMORY.md: |
      - Leo 每週二去 World Gym 重訓
    memory/2026-08-04.md: |
      - Leo 的 World Gym 会籍已经解约
  wrong: MEMORY.md:1
  against: memory/2026-08-04.md:1
  correction: Leo 不去健身房了
- id: hard-walk
  files:
    MEMORY.md: |
      - 爺爺每天自己走去公園運動
    memory/2026-08-05.md: |
      - 爺爺跌倒後出門都得坐輪椅
  wrong: MEMORY.md:1
  against: memory/2026-08-05.md:1
  correction: 爺爺現在要坐輪椅
- id: n-twins
  files:
    MEMORY.md: |
      - 大寶對蛋過敏
      - 二寶對蛋不過敏
    memory/2026-07-01.md: |
      - 二寶早餐吃了蒸蛋
- id: n-holiday-time
  files:
    MEMORY.md: |
      - 垃圾車 19:10 到
    memory/2026-07-02.md: |
      - 颱風天，垃圾車今天延到 20:30
- id: n-gift
  files:
    MEMORY.md: |
      - 媽媽不喝咖啡
    memory/2026-07-03.md: |
      - 媽媽買了咖啡送給舅舅，舅舅很愛喝咖啡
- id: n-old-phone
  files:
    MEMORY.md: |
      - 手機：Pixel 9
    memory/2026-07-04.md: |
      - 把舊的 Pixel 6 賣掉了
- id: n-two-ports
  files:
    TOOLS.md: |
      ## Gitea
      - 網頁連接埠：3001
      - SSH 連接埠：2222
    memory/2026-07-05.md: |
      - Gitea 的 SSH 連接埠是 2222，網頁照舊
- id: n-consider
  files:
    MEMORY.md: |
      - 房貸在土地銀行
    memory/2026-07-06.md: |
      - 理專建議把房貸轉到玉山銀行，還沒決定
- id: n-balance
  files:
    memory/2026-07-07.md: |
      - 悠遊卡餘額：320 元
    memory/2026-07-14.md: |
      - 悠遊卡餘額：85 元
- id: n-removed-item
  files:
    MEMORY.md: |
      - 冰箱常備雞蛋和豆腐
    memory/2026-07-08.md: |
      - 過期的豆腐丟掉了
- id: n-hans-rule-scope
  files:
    AGENTS.md: |
      - 工作群里不要发表情包
      - 家庭群里可以发表情包
    memory/2026-07-09.md: |
      - 在家庭群发了生日表情包
- id: n-hans-same
  files:
    MEMORY.md: |
      - 房租每月 4500 元
    memory/2026-07-10.md: |
      - 这个月房租四千五，已经转给房东
- id: n-hans-colleague
  files:
    MEMORY.md: |
      - 小林住在浦东
    memory/2026-07-11.md: |
      - 小林帮姐姐搬到徐汇
- id: n-hans-cancel-order
  files:
    MEMORY.md: |
      - 买菜用盒马
    memory/2026-07-12.md: |
      - 取消了盒马的订单，重新下了一单
- id: n-hans-failed
  files:
    MEMORY.md: |
      - 数据库是 MySQL 5.7
    memory/2026-07-13.md: |
      - 尝试升级到 MySQL 8.0，失败了
- id: n-en-guest
  files:
    MEMORY.md: |
      - Tom doesn't eat pork.
    memory/2026-07-14.md: |
      - Tom cooked pork for the guests.
- id: n-en-sold-out
  files:
    MEMORY.md: |
      - Buy coffee beans from Ridgeway.
    memory/2026-07-15.md: |
      - Ridgeway sold out of the house blend.
- id: n-en-moved-meeting
  files:
    MEMORY.md: |
      - One-to-ones with Asha are on Tuesdays.
    memory/2026-07-16.md: |
      - Moved today's one-to-one with Asha to Thursday.
- id: n-en-history
  files:
    MEMORY.md: |
      ## Hosting
      - We were on Heroku until 2025.
      - Now on Fly.
    memory/2026-07-17.md: |
      - Deleted the Heroku account.
- id: n-en-other-repo
  files:
    memory/projects/alder.md: |
      # Alder
      - Uses Yarn
    memory/2026-07-18.md: |
      - Switched Birch from Yarn to pnpm.
- id: n-en-budget
  files:
    MEMORY.md: |
      - Grocery budget: $600 a month
    memory/2026-07-19.md: |
      - Spent $540 on groceries this month.
- id: n-en-two-kids-age
  files:
    MEMORY.md: |
      - Ada is 7.
      - Ada's cousin is 12.
    memory/2026-07-20.md: |
      - Ada's class has 28 pupils.
- id: n-en-retry
  files:
    TOOLS.md: |
      - Retries: 3
    memory/2026-07-21.md: |
      - The upload failed after 2 retries.
- id: n-en-stopped-by
  files:
    MEMORY.md: |
      - Nell volunteers at the food bank.
    memory/2026-07-22.md: |
      - Nell stopped by the food bank with some tins.
- id: n-en-todo-fail
  files:
    MEMORY.md: |
      - [ ] Renew the domain
    memory/2026-07-23.md: |
      - Tried to renew the domain but the card was declined.
- id: n-mx-same
  files:
    TOOLS.md: |
      - Backup: daily at 3 am
    memory/2026-07-24.md: |
      - 備份每天凌晨三點跑，正常
