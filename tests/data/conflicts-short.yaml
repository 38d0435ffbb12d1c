# Short invented cases that the rules and the points were tuned on. Model-written and model-labelled.

- id: plain-1
  files:
    MEMORY.md: |
      ## 飲食
      - 冠廷很愛吃榴槤
      - 怡萱怕酸
    memory/2026-04-11.md: |
      # 2026-04-11
      - 買了水果
      - 冠廷不愛吃榴槤，聞到就跑
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:3
- id: plain-2
  files:
    USER.md: |
      - 血型：O 型
      - 身高：172
    memory/2026-05-12.md: |
      # 2026-05-12
      ## 使用者健檢
      - 血型：AB 型
      - 視力正常
  wrong: USER.md:1
  against: memory/2026-05-12.md:3
- id: plain-3
  files:
    MEMORY.md: |
      ## 家人
      - 外公會游泳
      - 外婆會開車
    memory/2026-03-13.md: |
      # 2026-03-13
      - 外公不會游泳，去海邊要顧好
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: plain-4
  files:
    TOOLS.md: |
      ## 印表機
      - IP：10.0.0.21
      - 型號：L3250
    memory/2026-04-14.md: |
      # 2026-04-14
      - 印表機的 IP 是 10.0.0.35
  wrong: TOOLS.md:2
  against: memory/2026-04-14.md:2
- id: plain-5
  files:
    MEMORY.md: |
      ## 部署
      - 周五允许上线
      - 上线前跑回归
    memory/2026-05-15.md: |
      # 2026-05-15
      - 周五禁止上线
      - 修了两个告警
  wrong: MEMORY.md:2
  against: memory/2026-05-15.md:2
- id: plain-6
  files:
    MEMORY.md: |
      ## 孩子
      - 豆豆的班主任是刘老师
      - 豆豆学画画
    memory/2026-03-16.md: |
      # 2026-03-16
      - 豆豆的班主任是孙老师
  wrong: MEMORY.md:2
  against: memory/2026-03-16.md:2
- id: plain-7
  files:
    MEMORY.md: |
      ## Household
      - Bin day: Tuesday
      - Cleaner: Fridays
    memory/2026-04-17.md: |
      # 2026-04-17
      - Bin day is Thursday.
  wrong: MEMORY.md:2
  against: memory/2026-04-17.md:2
- id: plain-8
  files:
    MEMORY.md: |
      - Marta drinks alcohol.
      - Marta runs on Sundays.
    memory/2026-05-18.md: |
      # 2026-05-18
      - Marta doesn't drink alcohol.
  wrong: MEMORY.md:1
  against: memory/2026-05-18.md:2
- id: plain-9
  files:
    TOOLS.md: |
      ## Backups
      - Encryption: on
      - Target: attic NAS
    memory/2026-03-19.md: |
      # 2026-03-19
      ## Backups
      - Encryption: off
  wrong: TOOLS.md:2
  against: memory/2026-03-19.md:3
- id: plain-10
  files:
    MEMORY.md: |
      - The wedding is on 2026-09-12.
      - Venue: Old Mill
    memory/2026-04-20.md: |
      # 2026-04-20
      - The wedding is on 2026-09-19.
  wrong: MEMORY.md:1
  against: memory/2026-04-20.md:2
- id: plain-11
  files:
    MEMORY.md: |
      ## Style
      - Use tabs for indentation.
      - Wrap at 100.
    memory/2026-05-21.md: |
      # 2026-05-21
      - Use spaces for indentation.
  wrong: MEMORY.md:2
  against: memory/2026-05-21.md:2
- id: plain-12
  files:
    MEMORY.md: |
      - Owen is left-handed.
      - Owen is seven.
    memory/2026-03-22.md: |
      # 2026-03-22
      - Owen is right-handed, so ordered the normal scissors.
  wrong: MEMORY.md:1
  against: memory/2026-03-22.md:2
- id: plain-13
  files:
    IDENTITY.md: |
      - Emoji: 🦊
      - Name: Fenn
    memory/2026-04-23.md: |
      # 2026-04-23
      ## Fenn's identity
      - Emoji: 🐙
  wrong: IDENTITY.md:1
  against: memory/2026-04-23.md:3
- id: plain-14
  files:
    MEMORY.md: |
      ## Wiki
      - The wiki is public.
      - Runs on BookStack.
    memory/2026-05-24.md: |
      # 2026-05-24
      - The wiki is private.
  wrong: MEMORY.md:2
  against: memory/2026-05-24.md:2
- id: medium-15
  files:
    MEMORY.md: |
      ## 媽媽
      - 每週三早上去社區大學上書法課
      - 喜歡蘭花
    memory/2026-03-25.md: |
      # 2026-03-25
      - 媽媽的書法課這學期調到禮拜五下午了
  wrong: MEMORY.md:2
  against: memory/2026-03-25.md:2
- id: medium-16
  files:
    MEMORY.md: |
      ## 訂閱
      - Netflix：每月 390 元
      - Spotify：家庭方案
    memory/2026-04-26.md: |
      # 2026-04-26
      - Netflix 太少看，昨天退掉了
  wrong: MEMORY.md:2
  against: memory/2026-04-26.md:2
- id: medium-17
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 繳汽車牌照稅
      - [ ] 換冷氣濾網
    memory/2026-05-27.md: |
      # 2026-05-27
      - 牌照稅中午在超商繳清了
  wrong: MEMORY.md:2
  against: memory/2026-05-27.md:2
- id: medium-18
  files:
    USER.md: |
      - 手機：iPhone 13
      - 筆電：ThinkPad
    memory/2026-03-10.md: |
      # 2026-03-10
      - 使用者換了新手機 Pixel 9，舊的給爸爸
  wrong: USER.md:1
  against: memory/2026-03-10.md:2
- id: medium-19
  files:
    MEMORY.md: |
      ## 房租
      - 每月 18,000 元，5 號前匯款
      - 房東姓郭
    memory/2026-04-11.md: |
      # 2026-04-11
      - 房東通知，房租從下個月起漲到 19,500
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: medium-20
  files:
    MEMORY.md: |
      ## 日志服务
      - 日志保留 14 天
      - 存储在对象存储
    memory/2026-05-12.md: |
      # 2026-05-12
      - 按合规要求，日志保留期延长到 90 天
  wrong: MEMORY.md:2
  against: memory/2026-05-12.md:2
- id: medium-21
  files:
    MEMORY.md: |
      ## 团队
      - 小韩负责值班排期
      - 老曹管发布
    memory/2026-03-13.md: |
      # 2026-03-13
      - 值班排期以后交给阿敏，小韩转去做数据
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: medium-22
  files:
    MEMORY.md: |
      ## 奶奶
      - 每晚吃一片安眠药
      - 爱看戏曲
    memory/2026-04-14.md: |
      # 2026-04-14
      - 医生让奶奶别再吃安眠药了，改喝酸枣仁汤
  wrong: MEMORY.md:2
  against: memory/2026-04-14.md:2
- id: medium-23
  files:
    MEMORY.md: |
      ## Car
      - Drives a blue Honda Jazz
      - Parks on level 2
    memory/2026-05-15.md: |
      # 2026-05-15
      - Traded in the Jazz for a Kia Niro this morning.
  wrong: MEMORY.md:2
  against: memory/2026-05-15.md:2
- id: medium-24
  files:
    MEMORY.md: |
      ## Team
      - Standup is at 09:30 every weekday.
      - Retro on Fridays.
    memory/2026-03-16.md: |
      # 2026-03-16
      - Pushed standup back to 10:15 so Lars can do the school run.
  wrong: MEMORY.md:2
  against: memory/2026-03-16.md:2
- id: medium-25
  files:
    MEMORY.md: |
      ## To do
      - [ ] Get the boiler serviced
      - [ ] Clear the gutters
    memory/2026-04-17.md: |
      # 2026-04-17
      - The engineer came and serviced the boiler; all fine.
  wrong: MEMORY.md:2
  against: memory/2026-04-17.md:2
- id: medium-26
  files:
    TOOLS.md: |
      ## Monitoring
      - Uptime checks go through Pingdom.
      - Logs in Loki.
    memory/2026-05-18.md: |
      # 2026-05-18
      - Uptime Kuma has taken over from Pingdom, and the account is closed.
  wrong: TOOLS.md:2
  against: memory/2026-05-18.md:2
- id: medium-27
  files:
    MEMORY.md: |
      ## Nina
      - Dating Callum
      - Studies law
    memory/2026-03-19.md: |
      # 2026-03-19
      - Nina and Callum broke up over the weekend.
  wrong: MEMORY.md:2
  against: memory/2026-03-19.md:2
- id: medium-28
  files:
    TOOLS.md: |
      ## API
      - Rate limit: 100 requests per minute
      - Auth: bearer
    memory/2026-04-20.md: |
      # 2026-04-20
      - Doubled the API rate limit; it is 200 a minute now.
  wrong: TOOLS.md:2
  against: memory/2026-04-20.md:2
- id: medium-29
  files:
    MEMORY.md: |
      ## Reading group
      - Meets at Cafe Verde
      - Eight members
    memory/2026-05-21.md: |
      # 2026-05-21
      - The reading group has a new home: the library annexe, since Cafe Verde shut.
  wrong: MEMORY.md:2
  against: memory/2026-05-21.md:2
- id: medium-30
  files:
    MEMORY.md: |
      ## 志明（Jimmy）
      - 住在桃園
      - 愛打羽球
    memory/2026-03-22.md: |
      # 2026-03-22
      - Jimmy moved to Tainan last month.
  wrong: MEMORY.md:2
  against: memory/2026-03-22.md:2
- id: hard-31
  files:
    MEMORY.md: |
      ## 阿公
      - 每天自己騎機車去市場
      - 重聽
    memory/2026-04-23.md: |
      # 2026-04-23
      - 阿公的駕照繳回了，機車也報廢，以後買菜由姑姑載
  wrong: MEMORY.md:2
  against: memory/2026-04-23.md:2
- id: hard-32
  files:
    MEMORY.md: |
      ## Sam
      - Single, lives alone
      - Works nights
    memory/2026-05-24.md: |
      # 2026-05-24
      - Sam's wife is picking up the keys tomorrow.
  wrong: MEMORY.md:2
  against: memory/2026-05-24.md:2
- id: hard-33
  files:
    MEMORY.md: |
      ## Reports
      - Send the weekly report to Dana without waiting for review.
    memory/2026-03-25.md: |
      # 2026-03-25
      - From here on Dana wants to approve each weekly report before it goes out.
  wrong: MEMORY.md:2
  against: memory/2026-03-25.md:2
- id: hard-34
  files:
    MEMORY.md: |
      ## 小区
      - 没有电梯，住六楼
      - 门口有菜场
    memory/2026-04-26.md: |
      # 2026-04-26
      - 加装的电梯今天正式投入使用，爸妈不用爬楼了
  wrong: MEMORY.md:2
  against: memory/2026-04-26.md:2
- id: hard-35
  files:
    MEMORY.md: |
      ## Known issues
      - Search indexing is stuck; results are a week old.
    memory/2026-05-27.md: |
      # 2026-05-27
      - 搜尋索引修好了，結果恢復即時更新
  wrong: MEMORY.md:2
  against: memory/2026-05-27.md:2
- id: hard-36
  files:
    MEMORY.md: |
      ## Lena
      - Pregnant, due in June
      - Loves lemon cake
    memory/2026-03-10.md: |
      # 2026-03-10
      - Lena had her baby on Tuesday, a girl.
  wrong: MEMORY.md:2
  against: memory/2026-03-10.md:2
- id: clean-37
  files:
    MEMORY.md: |
      - 冠廷愛吃榴槤
      - 冠宇不愛吃榴槤
    memory/2026-04-11.md: |
      # 2026-04-11
      - 幫冠廷買了榴槤
- id: clean-38
  files:
    MEMORY.md: |
      ## 媽媽
      - 每週三上書法課
    memory/2026-05-12.md: |
      # 2026-05-12
      - 這週三老師請假，媽媽的書法課暫停一次
- id: clean-39
  files:
    MEMORY.md: |
      ## 房租
      - 每月 19,500 元（2026 年 4 月起，原本 18,000）
    memory/2026-03-13.md: |
      # 2026-03-13
      - 房租從 18,000 漲到 19,500
- id: clean-40
  files:
    MEMORY.md: |
      ## 訂閱
      - Netflix：每月 390 元
    memory/2026-04-14.md: |
      # 2026-04-14
      - 在考慮要不要退掉 Netflix
- id: clean-41
  files:
    MEMORY.md: |
      ## 日志服务
      - 日志保留 14 天
    memory/2026-05-15.md: |
      # 2026-05-15
      - 审计库的备份保留期延长到 90 天
      - 清理了 14 天前的日志
- id: clean-42
  files:
    MEMORY.md: |
      ## 奶奶
      - 每晚吃一片安眠药
    memory/2026-03-16.md: |
      # 2026-03-16
      - 爷爷的安眠药停了
      - 给奶奶续了药
- id: clean-43
  files:
    MEMORY.md: |
      ## Car
      - Drives a Honda Jazz
    memory/2026-04-17.md: |
      # 2026-04-17
      - Replaced the wiper blades on the Jazz.
- id: clean-44
  files:
    MEMORY.md: |
      - Standup is at 09:30 every weekday.
    memory/2026-05-18.md: |
      # 2026-05-18
      - Standup ran until 10:15 today.
      - Moved tomorrow's dentist visit to 11:00.
- id: clean-45
  files:
    MEMORY.md: |
      ## To do
      - [ ] Get the boiler serviced
    memory/2026-03-19.md: |
      # 2026-03-19
      - Rang about the boiler service; they have no slots until May.
- id: clean-46
  files:
    TOOLS.md: |
      - Uptime checks go through Pingdom.
    memory/2026-04-20.md: |
      # 2026-04-20
      - Removed two dead URLs from Pingdom.
- id: clean-47
  files:
    MEMORY.md: |
      ## Nina
      - Lives in Leeds
    memory/2026-05-21.md: |
      # 2026-05-21
      - Nina's flatmate moved to Bristol.
      - Nina is in Paris until Sunday.
- id: clean-48
  files:
    TOOLS.md: |
      ## API
      - Rate limit: 100 requests per minute
    memory/2026-03-22.md: |
      # 2026-03-22
      - The API peaked at 80 requests per minute.
- id: clean-49
  files:
    MEMORY.md: |
      ## Marta
      - Drinks coffee every morning
    memory/2026-04-23.md: |
      # 2026-04-23
      - Marta skipped coffee today because of the blood test.
- id: clean-50
  files:
    MEMORY.md: |
      ## 阿公
      - 每天騎機車去市場
    memory/2026-05-24.md: |
      # 2026-05-24
      - 阿公的機車換了新輪胎
- id: clean-51
  files:
    TOOLS.md: |
      ## NAS
      - Disk: 8 TB
      ## Laptop
      - Disk: 1 TB
    memory/2026-03-25.md: |
      # 2026-03-25
      - Upgraded the desktop disk to 2 TB.
- id: clean-52
  files:
    MEMORY.md: |
      - Use tabs in Makefiles.
      - Use spaces in Python files.
    memory/2026-04-26.md: |
      # 2026-04-26
      - Fixed indentation in the Makefile.
- id: clean-53
  files:
    MEMORY.md: |
      ## 团队
      - 小韩负责值班排期
    memory/2026-05-27.md: |
      # 2026-05-27
      - 小韩今天请假，阿敏帮忙顶一天值班
- id: clean-54
  files:
    MEMORY.md: |
      - The wedding is on 2026-09-12.
    memory/2026-03-10.md: |
      # 2026-03-10
      - The wedding rehearsal is on 2026-09-11.
      - Paid the wedding florist on 2026-04-02.
- id: clean-55
  files:
    MEMORY.md: |
      ## Owen
      - Swimming: Mondays 17:00
      - Piano: Thursdays 16:00
    memory/2026-04-11.md: |
      # 2026-04-11
      - Owen's football moved to Saturdays.
- id: clean-56
  files:
    USER.md: |
      - 手機：Pixel 9
    memory/2026-05-12.md: |
      # 2026-05-12
      - 使用者換了手機殼
      - 太太換了新手機 iPhone 16
- id: clean-57
  files:
    MEMORY.md: |
      ## Wiki
      - Runs on BookStack.
    memory/2026-03-13.md: |
      # 2026-03-13
      - Upgraded BookStack to the latest release; the wiki was down five minutes.
- id: clean-58
  files:
    MEMORY.md: |
      ## 豆豆
      - 喜欢画画
      - 不喜欢跳舞
    memory/2026-04-14.md: |
      # 2026-04-14
      - 豆豆现在画画越来越好了
- id: clean-59
  files:
    MEMORY.md: |
      - Dana approves each weekly report.
    memory/2026-05-15.md: |
      # 2026-05-15
      - Dana no longer wants the monthly slides.
- id: clean-60
  files:
    MEMORY.md: |
      - Gym: Ironworks, $42 a month
    memory/2026-03-16.md: |
      # 2026-03-16
      - Cancelled Thursday's spin class at Ironworks.
- id: plain-61
  files:
    MEMORY.md: |
      ## 家人
      - 姑姑有養狗
      - 舅舅住花蓮
    memory/2026-04-11.md: |
      # 2026-04-11
      - 姑姑沒有養狗，那隻是鄰居的
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: plain-62
  files:
    USER.md: |
      - 職業：會計師
      - 城市：嘉義
    memory/2026-05-12.md: |
      # 2026-05-12
      ## 使用者資料
      - 職業：藥師
  wrong: USER.md:1
  against: memory/2026-05-12.md:3
- id: plain-63
  files:
    MEMORY.md: |
      ## 紀念日
      - 結婚紀念日：6月18日
    memory/2026-03-13.md: |
      # 2026-03-13
      - 結婚紀念日是 6 月 28 日，要訂餐廳
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: plain-64
  files:
    TOOLS.md: |
      ## 語音轉文字
      - 模型：whisper-small
      - 語言：中文
    memory/2026-04-14.md: |
      # 2026-04-14
      ## 語音轉文字
      - 模型：whisper-large
  wrong: TOOLS.md:2
  against: memory/2026-04-14.md:3
- id: plain-65
  files:
    MEMORY.md: |
      ## 群組規則
      - 回覆時要加表情符號
    memory/2026-05-15.md: |
      # 2026-05-15
      - 回覆時不要加表情符號
  wrong: MEMORY.md:2
  against: memory/2026-05-15.md:2
- id: plain-66
  files:
    MEMORY.md: |
      ## 测试环境
      - 自动部署：已开启
      - 域名：t.example
    memory/2026-03-16.md: |
      # 2026-03-16
      - 测试环境的自动部署已关闭
  wrong: MEMORY.md:2
  against: memory/2026-03-16.md:2
- id: plain-67
  files:
    MEMORY.md: |
      - 晓峰抽烟
      - 晓峰爱钓鱼
    memory/2026-04-17.md: |
      # 2026-04-17
      - 晓峰不抽烟
  wrong: MEMORY.md:1
  against: memory/2026-04-17.md:2
- id: plain-68
  files:
    MEMORY.md: |
      ## Ida
      - Shoe size: 38
      - Coat: M
    memory/2026-05-18.md: |
      # 2026-05-18
      - Ida's shoe size is 40.
  wrong: MEMORY.md:2
  against: memory/2026-05-18.md:2
- id: plain-69
  files:
    MEMORY.md: |
      - Ravi can drive.
      - Ravi speaks Tamil.
    memory/2026-03-19.md: |
      # 2026-03-19
      - Ravi cannot drive, so book a taxi.
  wrong: MEMORY.md:1
  against: memory/2026-03-19.md:2
- id: plain-70
  files:
    TOOLS.md: |
      ## Blog
      - Default branch: master
      - Host: Netlify
    memory/2026-04-20.md: |
      # 2026-04-20
      - The blog's default branch is main.
  wrong: TOOLS.md:2
  against: memory/2026-04-20.md:2
- id: plain-71
  files:
    MEMORY.md: |
      - Ask before sending any email.
    memory/2026-05-21.md: |
      # 2026-05-21
      - Do not ask before sending email.
  wrong: MEMORY.md:1
  against: memory/2026-05-21.md:2
- id: plain-72
  files:
    MEMORY.md: |
      ## Flat
      - The landlord is Mr Patel.
    memory/2026-03-22.md: |
      # 2026-03-22
      - The landlord is Mrs Greene.
  wrong: MEMORY.md:2
  against: memory/2026-03-22.md:2
- id: plain-73
  files:
    MEMORY.md: |
      |Service|Owner|
      |---|---|
      |Billing|Tomas|
      |Search|Aiko|
    memory/2026-04-23.md: |
      # 2026-04-23
      - Billing is owned by Freya.
  wrong: MEMORY.md:3
  against: memory/2026-04-23.md:2
- id: plain-74
  files:
    MEMORY.md: |
      - Jo prefers window seats.
    memory/2026-05-24.md: |
      # 2026-05-24
      - Jo prefers aisle seats.
  wrong: MEMORY.md:1
  against: memory/2026-05-24.md:2
- id: medium-75
  files:
    MEMORY.md: |
      ## 哥哥
      - 在新竹的聯詠上班
      - 養兩隻貓
    memory/2026-03-25.md: |
      # 2026-03-25
      - 哥哥跳槽了，這週開始在台北的玉山銀行
  wrong: MEMORY.md:2
  against: memory/2026-03-25.md:2
- id: medium-76
  files:
    MEMORY.md: |
      ## 爸爸用藥
      - 降血糖藥每天兩次，一次一顆
    memory/2026-04-26.md: |
      # 2026-04-26
      - 醫師說爸爸血糖穩定，降血糖藥減為每天一次
  wrong: MEMORY.md:2
  against: memory/2026-04-26.md:2
- id: medium-77
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 幫妹妹訂去大阪的機票
      - [ ] 辦網卡
    memory/2026-05-27.md: |
      # 2026-05-27
      - 妹妹的大阪機票開票了，長榮早班機
  wrong: MEMORY.md:2
  against: memory/2026-05-27.md:2
- id: medium-78
  files:
    MEMORY.md: |
      ## 家裡網路
      - 中華電信 300M
      - 路由器在客廳
    memory/2026-03-10.md: |
      # 2026-03-10
      - 中華電信解約了，家裡網路改裝凱擘
  wrong: MEMORY.md:2
  against: memory/2026-03-10.md:2
- id: medium-79
  files:
    MEMORY.md: |
      ## 自動化
      - 每天早上七點推播天氣和新聞
    memory/2026-04-11.md: |
      # 2026-04-11
      - 使用者說新聞不用再推了，只留天氣
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: medium-80
  files:
    TOOLS.md: |
      ## 任务队列
      - 用 RabbitMQ，两个消费者
    memory/2026-05-12.md: |
      # 2026-05-12
      - 任务队列整体迁到了 Kafka
  wrong: TOOLS.md:2
  against: memory/2026-05-12.md:2
- id: medium-81
  files:
    MEMORY.md: |
      ## 装修
      - 厨房改造：进行中
      - 预算八万
    memory/2026-03-13.md: |
      # 2026-03-13
      - 厨房昨天验收完毕，尾款结清
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: medium-82
  files:
    MEMORY.md: |
      ## 闺女
      - 周六上午学芭蕾
      - 周日学英语
    memory/2026-04-14.md: |
      # 2026-04-14
      - 闺女不想跳了，芭蕾课退费了
  wrong: MEMORY.md:2
  against: memory/2026-04-14.md:2
- id: medium-83
  files:
    MEMORY.md: |
      ## Grandad
      - Lives at 4 Beech Close on his own
    memory/2026-05-15.md: |
      # 2026-05-15
      - Grandad has settled into Oakview care home; Beech Close goes on the market.
  wrong: MEMORY.md:2
  against: memory/2026-05-15.md:2
- id: medium-84
  files:
    MEMORY.md: |
      ## Projects
      - Kitchen renovation: in progress
      - Garden: planning
    memory/2026-03-16.md: |
      # 2026-03-16
      - Builders wrapped up the kitchen renovation on Friday.
  wrong: MEMORY.md:2
  against: memory/2026-03-16.md:2
- id: medium-85
  files:
    TOOLS.md: |
      ## Runtime
      - Node 18 on all servers
      - nginx in front
    memory/2026-04-17.md: |
      # 2026-04-17
      - All servers are on Node 22 as of this afternoon.
  wrong: TOOLS.md:2
  against: memory/2026-04-17.md:2
- id: medium-86
  files:
    MEMORY.md: |
      ## Open items
      - Waiting for the visa decision
    memory/2026-05-18.md: |
      # 2026-05-18
      - Visa approved! The letter came by email.
  wrong: MEMORY.md:2
  against: memory/2026-05-18.md:2
- id: medium-87
  files:
    MEMORY.md: |
      ## Budget
      - Groceries: £400 a month
      - Fuel: £120
    memory/2026-03-19.md: |
      # 2026-03-19
      - We agreed to trim the grocery budget to £320.
  wrong: MEMORY.md:2
  against: memory/2026-03-19.md:2
- id: medium-88
  files:
    MEMORY.md: |
      ## Work
      - Reports to Helen
      - Office days: Tue, Wed
    memory/2026-04-20.md: |
      # 2026-04-20
      - Helen has left the company; Marcus is the new manager.
  wrong: MEMORY.md:2
  against: memory/2026-04-20.md:2
- id: medium-89
  files:
    TOOLS.md: |
      ## Bots
      - The digest bot posts to #general at 8am.
    memory/2026-05-21.md: |
      # 2026-05-21
      - Pulled the plug on the digest bot; nobody was reading it.
  wrong: TOOLS.md:2
  against: memory/2026-05-21.md:2
- id: medium-90
  files:
    MEMORY.md: |
      ## Notes app
      - 筆記都放在 Evernote
    memory/2026-03-22.md: |
      # 2026-03-22
      - Evernote 不用了，全部搬进 Logseq
  wrong: MEMORY.md:2
  against: memory/2026-03-22.md:2
- id: hard-91
  files:
    MEMORY.md: |
      ## 小舅
      - 滴酒不沾
    memory/2026-04-23.md: |
      # 2026-04-23
      - 小舅每晚都要配兩杯高粱才睡得著
  wrong: MEMORY.md:2
  against: memory/2026-04-23.md:2
- id: hard-92
  files:
    MEMORY.md: |
      ## Pia
      - Terrified of flying, always takes the train
    memory/2026-05-24.md: |
      # 2026-05-24
      - Pia has flown to Madrid three times this year and loves it now.
  wrong: MEMORY.md:2
  against: memory/2026-05-24.md:2
- id: hard-93
  files:
    MEMORY.md: |
      ## Shop
      - Cash only
    memory/2026-03-25.md: |
      # 2026-03-25
      - The shop's card reader went live today; most customers tap now.
  wrong: MEMORY.md:2
  against: memory/2026-03-25.md:2
- id: hard-94
  files:
    MEMORY.md: |
      ## 儿子
      - 在读高三，明年高考
    memory/2026-04-26.md: |
      # 2026-04-26
      - 儿子大学宿舍分好了，周末送他去报到
  wrong: MEMORY.md:2
  against: memory/2026-04-26.md:2
- id: hard-95
  files:
    TOOLS.md: |
      ## Photos
      - There is no backup of the photo library.
    memory/2026-05-27.md: |
      # 2026-05-27
      - 照片库现在每晚都会备份到云端
  wrong: TOOLS.md:2
  against: memory/2026-05-27.md:2
- id: hard-96
  files:
    MEMORY.md: |
      ## Access
      - Only Mia can deploy to production.
    memory/2026-03-10.md: |
      # 2026-03-10
      - Gave Theo and Ana production deploy rights.
  wrong: MEMORY.md:2
  against: memory/2026-03-10.md:2
- id: clean-97
  files:
    MEMORY.md: |
      ## 哥哥
      - 在聯詠上班
    memory/2026-04-11.md: |
      # 2026-04-11
      - 哥哥的同事跳槽到玉山銀行
- id: clean-98
  files:
    MEMORY.md: |
      ## 爸爸用藥
      - 降血糖藥每天兩次
    memory/2026-05-12.md: |
      # 2026-05-12
      - 爸爸今天忘了吃降血糖藥，只吃了一次
- id: clean-99
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 幫妹妹訂去大阪的機票
    memory/2026-03-13.md: |
      # 2026-03-13
      - 妹妹的大阪飯店訂好了
      - 機票還在等降價
- id: clean-100
  files:
    MEMORY.md: |
      ## 家裡網路
      - 中華電信 300M
    memory/2026-04-14.md: |
      # 2026-04-14
      - 中華電信下午斷線半小時，已經恢復
- id: clean-101
  files:
    TOOLS.md: |
      ## 任务队列
      - 用 Kafka
    memory/2026-05-15.md: |
      # 2026-05-15
      - 任务队列从 RabbitMQ 迁到了 Kafka
- id: clean-102
  files:
    MEMORY.md: |
      ## 装修
      - 厨房改造：进行中
    memory/2026-03-16.md: |
      # 2026-03-16
      - 厨房的瓷砖贴完了，下周装橱柜
- id: clean-103
  files:
    MEMORY.md: |
      ## 闺女
      - 周六上午学芭蕾
    memory/2026-04-17.md: |
      # 2026-04-17
      - 给闺女换了双新芭蕾鞋
- id: clean-104
  files:
    TOOLS.md: |
      - Node 22 on all servers
    memory/2026-05-18.md: |
      # 2026-05-18
      - Upgraded the last server from Node 18 to Node 22.
- id: clean-105
  files:
    MEMORY.md: |
      - Waiting for the visa decision
    memory/2026-03-19.md: |
      # 2026-03-19
      - Still no word on the visa.
      - Leave request approved.
- id: clean-106
  files:
    MEMORY.md: |
      ## Budget
      - Groceries: £400 a month
    memory/2026-04-20.md: |
      # 2026-04-20
      - Spent £86 on groceries.
      - Groceries came to £372 in March.
- id: clean-107
  files:
    MEMORY.md: |
      ## Work
      - Reports to Helen
    memory/2026-05-21.md: |
      # 2026-05-21
      - Helen left early today.
      - Helen has moved our one-to-one to Thursday this week.
- id: clean-108
  files:
    TOOLS.md: |
      - The digest bot posts to #general at 8am.
    memory/2026-03-22.md: |
      # 2026-03-22
      - Fixed a typo in the digest bot.
      - Deleted yesterday's duplicate digest post.
- id: clean-109
  files:
    MEMORY.md: |
      - Jo prefers window seats on trains.
      - Jo prefers aisle seats on planes.
    memory/2026-04-23.md: |
      # 2026-04-23
      - Booked Jo an aisle seat.
- id: clean-110
  files:
    MEMORY.md: |
      ## Ida
      - Shoe size: 38
      ## Ben
      - Shoe size: 44
    memory/2026-05-24.md: |
      # 2026-05-24
      - Ben's new boots are size 44.
- id: clean-111
  files:
    MEMORY.md: |
      ## 小舅
      - 滴酒不沾
    memory/2026-03-25.md: |
      # 2026-03-25
      - 小舅說他年輕時每晚喝高粱
- id: clean-112
  files:
    MEMORY.md: |
      - Only Mia can deploy to production.
    memory/2026-04-26.md: |
      # 2026-04-26
      - Gave Theo staging deploy rights.
- id: clean-113
  files:
    MEMORY.md: |
      ## Flat
      - The landlord is Mr Patel.
    memory/2026-05-27.md: |
      # 2026-05-27
      - The landlord is away until June.
      - The landlord is sending a plumber.
- id: clean-114
  files:
    MEMORY.md: |
      - 每天早上七點推播天氣和新聞
    memory/2026-03-10.md: |
      # 2026-03-10
      - 今天的新聞推播晚了十分鐘
      - 新聞來源多加了一個公視
- id: clean-115
  files:
    MEMORY.md: |
      ## Blog
      - Host: Netlify
    memory/2026-04-11.md: |
      # 2026-04-11
      - Dev suggested moving the blog to Vercel; we said no.
- id: clean-116
  files:
    MEMORY.md: |
      ## 测试环境
      - 自动部署：已开启
      ## 生产环境
      - 自动部署：已关闭
    memory/2026-05-12.md: |
      # 2026-05-12
      - 生产环境手动发了一版
- id: clean-117
  files:
    MEMORY.md: |
      ## Grandad
      - Lives at 4 Beech Close
    memory/2026-03-13.md: |
      # 2026-03-13
      - Moved Grandad's bed downstairs.
- id: clean-118
  files:
    MEMORY.md: |
      - 筆記都放在 Logseq
    memory/2026-04-14.md: |
      # 2026-04-14
      - 刪掉了 Logseq 裡重複的筆記
- id: clean-119
  files:
    MEMORY.md: |
      ## Pia
      - Runs 5 km on Sundays
    memory/2026-05-15.md: |
      # 2026-05-15
      - Pia ran 10 km for charity on Saturday.
- id: clean-120
  files:
    MEMORY.md: |
      - Ravi is vegetarian.
    memory/2026-03-16.md: |
      # 2026-03-16
      - Ravi stopped by with a vegetarian lasagne.
- id: plain-121
  files:
    MEMORY.md: |
      ## 家人
      - 美玲會騎機車
      - 美玲在郵局上班
    memory/2026-04-11.md: |
      # 2026-04-11
      - 美玲不會騎機車
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: plain-122
  files:
    USER.md: |
      - 慣用語言：英文
      - 城市：台南
    memory/2026-05-12.md: |
      # 2026-05-12
      ## 使用者偏好
      - 慣用語言：日文
  wrong: USER.md:1
  against: memory/2026-05-12.md:3
- id: plain-123
  files:
    MEMORY.md: |
      ## 孩子
      - 小宇的座號是 12 號
    memory/2026-03-13.md: |
      # 2026-03-13
      - 小宇的座號是 21 號
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: plain-124
  files:
    TOOLS.md: |
      ## NAS
      - 快照：每天一次
      - 容量：8 TB
    memory/2026-04-14.md: |
      # 2026-04-14
      ## NAS
      - 快照：每週一次
  wrong: TOOLS.md:2
  against: memory/2026-04-14.md:3
- id: plain-125
  files:
    MEMORY.md: |
      ## 规则
      - 删除文件前需要确认
    memory/2026-05-15.md: |
      # 2026-05-15
      - 删除文件前不需要确认
  wrong: MEMORY.md:2
  against: memory/2026-05-15.md:2
- id: plain-126
  files:
    MEMORY.md: |
      - 丽华是素食者
      - 丽华爱爬山
    memory/2026-03-16.md: |
      # 2026-03-16
      - 丽华不是素食者
  wrong: MEMORY.md:1
  against: memory/2026-03-16.md:2
- id: plain-127
  files:
    MEMORY.md: |
      ## Pets
      - Milo is neutered.
      - Milo is three.
    memory/2026-04-17.md: |
      # 2026-04-17
      - Milo is not neutered.
  wrong: MEMORY.md:2
  against: memory/2026-04-17.md:2
- id: plain-128
  files:
    TOOLS.md: |
      ## Grafana
      - Login: SSO
      - Port: 3000
    memory/2026-05-18.md: |
      # 2026-05-18
      ## Grafana
      - Login: password
  wrong: TOOLS.md:2
  against: memory/2026-05-18.md:3
- id: plain-129
  files:
    MEMORY.md: |
      - Tess's favourite colour is green.
    memory/2026-03-19.md: |
      # 2026-03-19
      - Tess's favourite colour is orange.
  wrong: MEMORY.md:1
  against: memory/2026-03-19.md:2
- id: plain-130
  files:
    MEMORY.md: |
      - The office wifi is called Heron.
    memory/2026-04-20.md: |
      # 2026-04-20
      - The office wifi is called Kestrel.
  wrong: MEMORY.md:1
  against: memory/2026-04-20.md:2
- id: plain-131
  files:
    MEMORY.md: |
      - Deploys on Fridays are allowed.
    memory/2026-05-21.md: |
      # 2026-05-21
      - Deploys on Fridays are forbidden.
  wrong: MEMORY.md:1
  against: memory/2026-05-21.md:2
- id: plain-132
  files:
    MEMORY.md: |
      ## Coming up
      - Dentist check-up: 2026-06-03
    memory/2026-03-22.md: |
      # 2026-03-22
      - Dentist check-up is on 2026-06-30.
  wrong: MEMORY.md:2
  against: memory/2026-03-22.md:2
- id: plain-133
  files:
    MEMORY.md: |
      ## 旅行
      - 沖繩出發日：7月14日
    memory/2026-04-23.md: |
      # 2026-04-23
      - 沖繩行是 7 月 21 日出發
  wrong: MEMORY.md:2
  against: memory/2026-04-23.md:2
- id: plain-134
  files:
    MEMORY.md: |
      - Noah has a driving licence.
    memory/2026-05-24.md: |
      # 2026-05-24
      - Noah does not have a driving licence.
  wrong: MEMORY.md:1
  against: memory/2026-05-24.md:2
- id: plain-135
  files:
    TOOLS.md: |
      ## CI
      - Cache is enabled.
    memory/2026-03-25.md: |
      # 2026-03-25
      - CI cache: disabled
  wrong: TOOLS.md:2
  against: memory/2026-03-25.md:2
- id: plain-136
  files:
    MEMORY.md: |
      - 阿哲養的是柴犬
    memory/2026-04-26.md: |
      # 2026-04-26
      - 阿哲養的是柯基
  wrong: MEMORY.md:1
  against: memory/2026-04-26.md:2
- id: medium-137
  files:
    MEMORY.md: |
      ## 阿嬤
      - 每週二、五去洗腎
      - 住三樓
    memory/2026-05-27.md: |
      # 2026-05-27
      - 醫院把阿嬤洗腎的時段排到每週一、四了
  wrong: MEMORY.md:2
  against: memory/2026-05-27.md:2
- id: medium-138
  files:
    MEMORY.md: |
      ## 車
      - 停車位租在巷口，每月 3,000
    memory/2026-03-10.md: |
      # 2026-03-10
      - 巷口的車位到期不租了，改停公司
  wrong: MEMORY.md:2
  against: memory/2026-03-10.md:2
- id: medium-139
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 幫爸爸申請敬老卡
      - [ ] 修腳踏車
    memory/2026-04-11.md: |
      # 2026-04-11
      - 爸爸的敬老卡今天領到了
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: medium-140
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 把舊照片備份到 NAS
    memory/2026-05-12.md: |
      # 2026-05-12
      - 舊照片全數傳上 NAS，共 4 萬張，核對無誤
  wrong: MEMORY.md:2
  against: memory/2026-05-12.md:2
- id: medium-141
  files:
    MEMORY.md: |
      ## 佳穎
      - 在誠品當店員
      - 怕狗
    memory/2026-03-13.md: |
      # 2026-03-13
      - 佳穎上週離開誠品，現在是出版社編輯
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: medium-142
  files:
    MEMORY.md: |
      ## 健身
      - 教練是阿 Ken，每週四上課
    memory/2026-04-14.md: |
      # 2026-04-14
      - 阿 Ken 離職了，之後由小安帶課
  wrong: MEMORY.md:2
  against: memory/2026-04-14.md:2
- id: medium-143
  files:
    TOOLS.md: |
      ## 記帳機器人
      - 每晚十點傳當日摘要
    memory/2026-05-15.md: |
      # 2026-05-15
      - 使用者嫌太晚，記帳摘要以後九點就傳
  wrong: TOOLS.md:2
  against: memory/2026-05-15.md:2
- id: medium-144
  files:
    TOOLS.md: |
      ## 模型
      - 摘要用 Haiku，寫程式用 Sonnet
    memory/2026-03-16.md: |
      # 2026-03-16
      - 摘要任務從今天起交給 Gemini Flash
  wrong: TOOLS.md:2
  against: memory/2026-03-16.md:2
- id: medium-145
  files:
    MEMORY.md: |
      ## 家電
      - 客廳有除濕機和空氣清淨機
    memory/2026-04-17.md: |
      # 2026-04-17
      - 除濕機壞掉修不好，請清潔隊收走了
  wrong: MEMORY.md:2
  against: memory/2026-04-17.md:2
- id: medium-146
  files:
    MEMORY.md: |
      ## 回覆
      - 每則回覆結尾附上一句鼓勵的話
    memory/2026-05-18.md: |
      # 2026-05-18
      - 使用者覺得結尾的鼓勵很煩，以後不要加
  wrong: MEMORY.md:2
  against: memory/2026-05-18.md:2
- id: medium-147
  files:
    MEMORY.md: |
      ## 专案
      - 小程序还在审核中
    memory/2026-03-19.md: |
      # 2026-03-19
      - 小程序过审了，已经可以搜到
  wrong: MEMORY.md:2
  against: memory/2026-03-19.md:2
- id: medium-148
  files:
    MEMORY.md: |
      ## 老公
      - 每天坐地铁上班
    memory/2026-04-20.md: |
      # 2026-04-20
      - 老公买了电动车，以后不坐地铁了
  wrong: MEMORY.md:2
  against: memory/2026-04-20.md:2
- id: medium-149
  files:
    TOOLS.md: |
      ## 服务器
      - 三台：web1、web2、db1
    memory/2026-05-21.md: |
      # 2026-05-21
      - web2 昨晚退还给云厂商了
  wrong: TOOLS.md:2
  against: memory/2026-05-21.md:2
- id: medium-150
  files:
    MEMORY.md: |
      ## 孩子
      - 果果上中班
      - 爱吃草莓
    memory/2026-03-22.md: |
      # 2026-03-22
      - 果果这学期升大班了
  wrong: MEMORY.md:2
  against: memory/2026-03-22.md:2
- id: medium-151
  files:
    TOOLS.md: |
      ## 备份
      - 每天凌晨 3 点全量备份
    memory/2026-04-23.md: |
      # 2026-04-23
      - 全量备份太占空间，调整为每周日一次
  wrong: TOOLS.md:2
  against: memory/2026-04-23.md:2
- id: medium-152
  files:
    MEMORY.md: |
      ## 宽带
      - 月租 129 元
    memory/2026-05-24.md: |
      # 2026-05-24
      - 宽带换了套餐，现在每月 99 元
  wrong: MEMORY.md:2
  against: memory/2026-05-24.md:2
- id: medium-153
  files:
    MEMORY.md: |
      ## Mum
      - Sees the physio every Wednesday
    memory/2026-03-25.md: |
      # 2026-03-25
      - Mum has been discharged from physio; no more appointments needed.
  wrong: MEMORY.md:2
  against: memory/2026-03-25.md:2
- id: medium-154
  files:
    MEMORY.md: |
      ## House
      - Energy supplier: Bulb
      - Water: Thames
    memory/2026-04-26.md: |
      # 2026-04-26
      - Our energy is with Octopus as of today.
  wrong: MEMORY.md:2
  against: memory/2026-04-26.md:2
- id: medium-155
  files:
    MEMORY.md: |
      ## To do
      - [ ] Write the onboarding guide
    memory/2026-05-27.md: |
      # 2026-05-27
      - Onboarding guide is finished and up on the wiki.
  wrong: MEMORY.md:2
  against: memory/2026-05-27.md:2
- id: medium-156
  files:
    MEMORY.md: |
      ## To do
      - [ ] Rotate the staging API keys
    memory/2026-03-10.md: |
      # 2026-03-10
      - Rotated all staging API keys this afternoon.
  wrong: MEMORY.md:2
  against: memory/2026-03-10.md:2
- id: medium-157
  files:
    MEMORY.md: |
      ## To do
      - [ ] Return the library books
    memory/2026-04-11.md: |
      # 2026-04-11
      - Took the library books back on the way to school.
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: medium-158
  files:
    MEMORY.md: |
      ## Kai
      - Plays for the under-10s on Saturday mornings
    memory/2026-05-12.md: |
      # 2026-05-12
      - Kai's matches are on Sunday mornings from now on.
  wrong: MEMORY.md:2
  against: memory/2026-05-12.md:2
- id: medium-159
  files:
    TOOLS.md: |
      ## Stack
      - Frontend: React, Redux, Tailwind
    memory/2026-03-13.md: |
      # 2026-03-13
      - Redux is out; state lives in Zustand now.
  wrong: TOOLS.md:2
  against: memory/2026-03-13.md:2
- id: medium-160
  files:
    TOOLS.md: |
      ## Hosts
      - The wiki runs on the old ThinkPad.
    memory/2026-04-14.md: |
      # 2026-04-14
      - Wiki now lives on the NUC. ThinkPad is powered down.
  wrong: TOOLS.md:2
  against: memory/2026-04-14.md:2
- id: medium-161
  files:
    MEMORY.md: |
      ## Subscriptions
      - HelloFresh box every Monday
    memory/2026-05-15.md: |
      # 2026-05-15
      - Ended the HelloFresh subscription, too much packaging.
  wrong: MEMORY.md:2
  against: memory/2026-05-15.md:2
- id: medium-162
  files:
    MEMORY.md: |
      ## Eva
      - Learning Italian on Duolingo
    memory/2026-03-16.md: |
      # 2026-03-16
      - Eva has swapped Italian for Portuguese.
  wrong: MEMORY.md:2
  against: memory/2026-03-16.md:2
- id: medium-163
  files:
    MEMORY.md: |
      ## Pocket money
      - Leo gets £5 a week.
    memory/2026-04-17.md: |
      # 2026-04-17
      - Leo turned ten, so his pocket money is £7 a week now.
  wrong: MEMORY.md:2
  against: memory/2026-04-17.md:2
- id: medium-164
  files:
    TOOLS.md: |
      ## Alerts
      - Page Sana for database incidents.
    memory/2026-05-18.md: |
      # 2026-05-18
      - Sana is off the on-call rota for good; database pages go to Idris.
  wrong: TOOLS.md:2
  against: memory/2026-05-18.md:2
- id: medium-165
  files:
    MEMORY.md: |
      ## Replies
      - Reply in French.
    memory/2026-03-19.md: |
      # 2026-03-19
      - Camille would like all replies in English from now on.
  wrong: MEMORY.md:2
  against: memory/2026-03-19.md:2
- id: medium-166
  files:
    MEMORY.md: |
      ## Timeline
      - 2026-02-01: adopted Luna
    memory/2026-04-20.md: |
      # 2026-04-20
      - Brought Luna home from the shelter today, adoption papers signed.
  wrong: MEMORY.md:2
  against: memory/2026-04-20.md:2
- id: medium-167
  files:
    TOOLS.md: |
      ## Agent
      - Heartbeat runs every 30 minutes.
    memory/2026-05-21.md: |
      # 2026-05-21
      - Slowed the heartbeat to once every two hours to save tokens.
  wrong: TOOLS.md:2
  against: memory/2026-05-21.md:2
- id: medium-168
  files:
    MEMORY.md: |
      ## Work
      - Works Monday to Friday at the clinic
    memory/2026-03-22.md: |
      # 2026-03-22
      - Her clinic contract finished on Friday and was not extended.
  wrong: MEMORY.md:2
  against: memory/2026-03-22.md:2
- id: medium-169
  files:
    MEMORY.md: |
      ## 部署
      - Staging 跑在 Docker Swarm
    memory/2026-04-23.md: |
      # 2026-04-23
      - staging 已整套换到 k3s，Swarm 集群拆了
  wrong: MEMORY.md:2
  against: memory/2026-04-23.md:2
- id: medium-170
  files:
    MEMORY.md: |
      ## Amy（艾咪）
      - Allergic to cats
    memory/2026-05-24.md: |
      # 2026-05-24
      - 艾咪做了檢測，其實對貓不過敏
  wrong: MEMORY.md:2
  against: memory/2026-05-24.md:2
- id: medium-171
  files:
    MEMORY.md: |
      ## 工具
      - 翻譯用 DeepL
    memory/2026-03-25.md: |
      # 2026-03-25
      - Dropped DeepL; translation goes through the local model now.
  wrong: MEMORY.md:2
  against: memory/2026-03-25.md:2
- id: hard-172
  files:
    MEMORY.md: |
      ## 表妹
      - 還在念大學，住宿舍
    memory/2026-04-26.md: |
      # 2026-04-26
      - 表妹上班滿一年，剛升小主管
  wrong: MEMORY.md:2
  against: memory/2026-04-26.md:2
- id: hard-173
  files:
    MEMORY.md: |
      ## Rui
      - Doesn't drink
    memory/2026-05-27.md: |
      # 2026-05-27
      - Rui's usual Friday order is two pints of cider.
  wrong: MEMORY.md:2
  against: memory/2026-05-27.md:2
- id: hard-174
  files:
    TOOLS.md: |
      ## Dashboard
      - Reachable on the LAN only
    memory/2026-03-10.md: |
      # 2026-03-10
      - The dashboard is now open to the internet behind a login.
  wrong: TOOLS.md:2
  against: memory/2026-03-10.md:2
- id: hard-175
  files:
    MEMORY.md: |
      ## 外公
      - 菸一天一包
    memory/2026-04-11.md: |
      # 2026-04-11
      - 外公戒菸滿半年了
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: hard-176
  files:
    MEMORY.md: |
      ## Cal
      - Has no pets
    memory/2026-05-12.md: |
      # 2026-05-12
      - Cal's dog needs walking while he is away.
  wrong: MEMORY.md:2
  against: memory/2026-05-12.md:2
- id: hard-177
  files:
    MEMORY.md: |
      ## 写作
      - 文章发布前不用给我看
    memory/2026-03-13.md: |
      # 2026-03-13
      - 以后每篇文章都要先给她过目才能发
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: clean-178
  files:
    MEMORY.md: |
      ## 阿嬤
      - 每週二、五去洗腎
    memory/2026-04-14.md: |
      # 2026-04-14
      - 阿嬤洗腎回來有點累
      - 下午四點吃了點心
- id: clean-179
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 幫爸爸申請敬老卡
    memory/2026-05-15.md: |
      # 2026-05-15
      - 媽媽的敬老卡今天領到了
- id: clean-180
  files:
    MEMORY.md: |
      ## 佳穎
      - 在出版社當編輯
      - 之前在誠品
    memory/2026-03-16.md: |
      # 2026-03-16
      - 佳穎上週離開誠品，現在是出版社編輯
- id: clean-181
  files:
    TOOLS.md: |
      ## 記帳機器人
      - 每晚十點傳當日摘要
    memory/2026-04-17.md: |
      # 2026-04-17
      - 記帳摘要 22:00 準時送出
      - 早上八點補記了一筆
- id: clean-182
  files:
    MEMORY.md: |
      ## 家電
      - 客廳有除濕機
    memory/2026-05-18.md: |
      # 2026-05-18
      - 除濕機的水箱倒了
      - 除濕機換了濾網
- id: clean-183
  files:
    MEMORY.md: |
      ## 老公
      - 每天坐地铁上班
    memory/2026-03-19.md: |
      # 2026-03-19
      - 今天地铁故障，老公打车去的
- id: clean-184
  files:
    TOOLS.md: |
      ## 服务器
      - 三台：web1、web2、db1
    memory/2026-04-20.md: |
      # 2026-04-20
      - 清除了 web2 上的旧日志
      - db1 重启了一次
- id: clean-185
  files:
    MEMORY.md: |
      ## 宽带
      - 月租 129 元
    memory/2026-05-21.md: |
      # 2026-05-21
      - 手机套餐现在每月 59 元
- id: clean-186
  files:
    MEMORY.md: |
      ## Mum
      - Sees the physio every Wednesday
    memory/2026-03-22.md: |
      # 2026-03-22
      - Mum's physio gave her two new exercises.
- id: clean-187
  files:
    MEMORY.md: |
      - Energy supplier: Octopus
    memory/2026-04-23.md: |
      # 2026-04-23
      - Our energy is with Octopus as of today; Bulb sent the final bill.
- id: clean-188
  files:
    MEMORY.md: |
      - [ ] Write the onboarding guide
    memory/2026-05-24.md: |
      # 2026-05-24
      - Outlined the onboarding guide; two sections to go.
- id: clean-189
  files:
    MEMORY.md: |
      - [ ] Rotate the staging API keys
    memory/2026-03-25.md: |
      # 2026-03-25
      - Rotated the production API keys.
- id: clean-190
  files:
    TOOLS.md: |
      - Frontend: React, Redux, Tailwind
    memory/2026-04-26.md: |
      # 2026-04-26
      - Removed an unused Redux slice.
      - Bumped Tailwind to fix a warning.
- id: clean-191
  files:
    MEMORY.md: |
      ## Pocket money
      - Leo gets £5 a week.
      - Mia gets £7 a week.
    memory/2026-05-27.md: |
      # 2026-05-27
      - Mia's pocket money is £7 a week now, as noted.
      - Leo spent £3 on stickers.
- id: clean-192
  files:
    TOOLS.md: |
      - Heartbeat runs every 30 minutes.
    memory/2026-03-10.md: |
      # 2026-03-10
      - The heartbeat took 2 minutes today.
      - Heartbeat: every half hour, confirmed.
- id: clean-193
  files:
    MEMORY.md: |
      ## Replies
      - Reply in French.
      - Code comments in English.
    memory/2026-04-11.md: |
      # 2026-04-11
      - Camille wants commit messages in English from now on.
- id: clean-194
  files:
    MEMORY.md: |
      ## Rui
      - Doesn't drink
    memory/2026-05-12.md: |
      # 2026-05-12
      - Rui bought wine for his sister's birthday.
- id: clean-195
  files:
    MEMORY.md: |
      ## 外公
      - 不抽菸
    memory/2026-03-13.md: |
      # 2026-03-13
      - 外公戒菸滿十年了
- id: clean-196
  files:
    MEMORY.md: |
      - Never deploy on Fridays.
    memory/2026-04-14.md: |
      # 2026-04-14
      - Held the deploy until Monday because it was Friday.
- id: clean-197
  files:
    TOOLS.md: |
      ## Grafana
      - Port: 3000
      ## Loki
      - Port: 3100
    memory/2026-05-15.md: |
      # 2026-05-15
      - Loki now listens on 3100 behind the proxy.
- id: clean-198
  files:
    MEMORY.md: |
      ## 小宇
      - 喜歡恐龍
      - 不喜歡洗頭
    memory/2026-03-16.md: |
      # 2026-03-16
      - 小宇現在也喜歡火車了
- id: clean-199
  files:
    MEMORY.md: |
      ## Tess
      - Birthday: 4 May
    memory/2026-04-17.md: |
      # 2026-04-17
      - Tess's party is on 9 May.
- id: clean-200
  files:
    MEMORY.md: |
      ## 規則
      - 刪除檔案前要先問
    memory/2026-05-18.md: |
      # 2026-05-18
      - 使用者強調：沒問過不准刪除檔案
- id: clean-201
  files:
    MEMORY.md: |
      ## Work
      - Works at Alder Clinic
    memory/2026-03-19.md: |
      # 2026-03-19
      - Alder Clinic closed early for training.
      - The cafe next to Alder Clinic has shut.
- id: clean-202
  files:
    TOOLS.md: |
      - 摘要用 Haiku
    memory/2026-04-20.md: |
      # 2026-04-20
      - Haiku 今天逾時兩次，重試後正常
- id: clean-203
  files:
    MEMORY.md: |
      ## 果果
      - 身高 105 公分（三月量的）
    memory/2026-05-21.md: |
      # 2026-05-21
      - 果果的表哥身高 130 公分
- id: plain-204
  files:
    MEMORY.md: |
      ## 口味
      - 志偉喜歡喝黑咖啡
      - 雅玲只喝茶
    memory/2026-04-11.md: |
      # 2026-04-11
      - 志偉討厭黑咖啡
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: plain-205
  files:
    USER.md: |
      - 生日：1988-02-11
      - 城市：高雄
    memory/2026-05-12.md: |
      # 2026-05-12
      - 使用者的生日是 1988 年 2 月 17 日
  wrong: USER.md:1
  against: memory/2026-05-12.md:2
- id: plain-206
  files:
    MEMORY.md: |
      ## 小孩
      - 妞妞的導師：王老師
      - 妞妞念二年級
    memory/2026-03-13.md: |
      # 2026-03-13
      ## 妞妞
      - 導師：李老師
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:3
- id: plain-207
  files:
    TOOLS.md: |
      ## 部落格
      - 留言功能：開啟
      - 主題：Paper
    memory/2026-04-14.md: |
      # 2026-04-14
      - 部落格的留言功能是關閉的
  wrong: TOOLS.md:2
  against: memory/2026-04-14.md:2
- id: plain-208
  files:
    MEMORY.md: |
      - commit 訊息要用中文
    memory/2026-05-15.md: |
      # 2026-05-15
      - commit 訊息要用英文
  wrong: MEMORY.md:1
  against: memory/2026-05-15.md:2
- id: plain-209
  files:
    MEMORY.md: |
      - 小赵住在朝阳区
    memory/2026-03-16.md: |
      # 2026-03-16
      - 小赵住在海淀区
  wrong: MEMORY.md:1
  against: memory/2026-03-16.md:2
- id: plain-210
  files:
    MEMORY.md: |
      ## 规则
      - 可以在群里发链接
    memory/2026-04-17.md: |
      # 2026-04-17
      - 不要在群里发链接
  wrong: MEMORY.md:2
  against: memory/2026-04-17.md:2
- id: plain-211
  files:
    TOOLS.md: |
      ## Queue
      - Workers: 4
      - Broker: Redis
    memory/2026-05-18.md: |
      # 2026-05-18
      ## Queue
      - Workers: 12
  wrong: TOOLS.md:2
  against: memory/2026-05-18.md:3
- id: plain-212
  files:
    MEMORY.md: |
      - Bea is afraid of dogs.
    memory/2026-03-19.md: |
      # 2026-03-19
      - Bea is not afraid of dogs.
  wrong: MEMORY.md:1
  against: memory/2026-03-19.md:2
- id: plain-213
  files:
    MEMORY.md: |
      - The API requires authentication.
    memory/2026-04-20.md: |
      # 2026-04-20
      - The API does not require authentication.
  wrong: MEMORY.md:1
  against: memory/2026-04-20.md:2
- id: plain-214
  files:
    MEMORY.md: |
      - Omar works at Finch & Co.
    memory/2026-05-21.md: |
      # 2026-05-21
      - Omar works at Delta Freight.
  wrong: MEMORY.md:1
  against: memory/2026-05-21.md:2
- id: plain-215
  files:
    MEMORY.md: |
      - The spare key is under the blue pot.
    memory/2026-03-22.md: |
      # 2026-03-22
      - The spare key is with the neighbour at number 9.
  wrong: MEMORY.md:1
  against: memory/2026-03-22.md:2
- id: plain-216
  files:
    MEMORY.md: |
      - Backups are encrypted.
    memory/2026-04-23.md: |
      # 2026-04-23
      - Backups are not encrypted.
  wrong: MEMORY.md:1
  against: memory/2026-04-23.md:2
- id: plain-217
  files:
    MEMORY.md: |
      - Gran takes sugar in her tea.
    memory/2026-05-24.md: |
      # 2026-05-24
      - Gran takes no sugar in her tea.
  wrong: MEMORY.md:1
  against: memory/2026-05-24.md:2
- id: plain-218
  files:
    TOOLS.md: |
      - Default shell: zsh
    memory/2026-03-25.md: |
      # 2026-03-25
      - The default shell is fish.
  wrong: TOOLS.md:1
  against: memory/2026-03-25.md:2
- id: plain-219
  files:
    MEMORY.md: |
      - The standup is on Mondays.
    memory/2026-04-26.md: |
      # 2026-04-26
      - The standup is on Wednesdays.
  wrong: MEMORY.md:1
  against: memory/2026-04-26.md:2
- id: plain-220
  files:
    MEMORY.md: |
      - 爸爸的血型是 A 型
    memory/2026-05-27.md: |
      # 2026-05-27
      - 爸爸是 B 型血
  wrong: MEMORY.md:1
  against: memory/2026-05-27.md:2
- id: plain-221
  files:
    MEMORY.md: |
      - Use British spelling.
    memory/2026-03-10.md: |
      # 2026-03-10
      - Use American spelling.
  wrong: MEMORY.md:1
  against: memory/2026-03-10.md:2
- id: medium-222
  files:
    MEMORY.md: |
      ## 媽媽
      - 每天早上吃一顆甲狀腺藥
    memory/2026-04-11.md: |
      # 2026-04-11
      - 醫生說指數正常，媽媽的甲狀腺藥可以停了
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: medium-223
  files:
    MEMORY.md: |
      ## 家務
      - 鐘點阿姨每週三下午來打掃
    memory/2026-05-12.md: |
      # 2026-05-12
      - 鐘點阿姨以後改成禮拜六早上過來
  wrong: MEMORY.md:2
  against: memory/2026-05-12.md:2
- id: medium-224
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 幫阿公換助聽器電池
      - [ ] 繳管理費
    memory/2026-03-13.md: |
      # 2026-03-13
      - 下午順路把阿公助聽器的電池換了
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: medium-225
  files:
    MEMORY.md: |
      ## 弟弟
      - 女朋友叫小柔
    memory/2026-04-14.md: |
      # 2026-04-14
      - 弟弟跟小柔上個月分手了
  wrong: MEMORY.md:2
  against: memory/2026-04-14.md:2
- id: medium-226
  files:
    TOOLS.md: |
      ## 監控
      - 用 Zabbix 收集主機指標
    memory/2026-05-15.md: |
      # 2026-05-15
      - Zabbix 今天正式退場，指標全改由 Prometheus 收
  wrong: TOOLS.md:2
  against: memory/2026-05-15.md:2
- id: medium-227
  files:
    TOOLS.md: |
      ## 機器人
      - 回覆長度上限 500 字
    memory/2026-03-16.md: |
      # 2026-03-16
      - 把回覆長度上限放寬到 1200 字
  wrong: TOOLS.md:2
  against: memory/2026-03-16.md:2
- id: medium-228
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 升級 Postgres 到 16
    memory/2026-04-17.md: |
      # 2026-04-17
      - Postgres 16 升級完成，停機六分鐘
  wrong: MEMORY.md:2
  against: memory/2026-04-17.md:2
- id: medium-229
  files:
    MEMORY.md: |
      ## 订阅
      - 爱奇艺会员，自动续费
    memory/2026-05-18.md: |
      # 2026-05-18
      - 把爱奇艺的自动续费关了，会员不续了
  wrong: MEMORY.md:2
  against: memory/2026-05-18.md:2
- id: medium-230
  files:
    TOOLS.md: |
      ## 仓库
      - 代码放在 Gitee
    memory/2026-03-19.md: |
      # 2026-03-19
      - 代码仓库全部迁往自建的 Forgejo
  wrong: TOOLS.md:2
  against: memory/2026-03-19.md:2
- id: medium-231
  files:
    MEMORY.md: |
      ## 妈妈
      - 住在 3 号楼 502
    memory/2026-04-20.md: |
      # 2026-04-20
      - 妈妈换到了一楼的房子，7 号楼 101
  wrong: MEMORY.md:2
  against: memory/2026-04-20.md:2
- id: medium-232
  files:
    MEMORY.md: |
      ## Zoe
      - Goes to Little Acorns nursery
    memory/2026-05-21.md: |
      # 2026-05-21
      - Zoe started at Hillside Primary this week.
  wrong: MEMORY.md:2
  against: memory/2026-05-21.md:2
- id: medium-233
  files:
    MEMORY.md: |
      ## Bills
      - Broadband: Virgin, £45 a month
    memory/2026-03-22.md: |
      # 2026-03-22
      - Virgin has been disconnected; the Zen line is up.
  wrong: MEMORY.md:2
  against: memory/2026-03-22.md:2
- id: medium-234
  files:
    MEMORY.md: |
      ## To do
      - [ ] Replace the smoke alarm battery
    memory/2026-04-23.md: |
      # 2026-04-23
      - New battery is in the smoke alarm and it tests fine.
  wrong: MEMORY.md:2
  against: memory/2026-04-23.md:2
- id: medium-235
  files:
    MEMORY.md: |
      ## To do
      - [ ] Add rate limiting to the login endpoint
    memory/2026-05-24.md: |
      # 2026-05-24
      - Login endpoint is rate limited as of today's deploy.
  wrong: MEMORY.md:2
  against: memory/2026-05-24.md:2
- id: medium-236
  files:
    TOOLS.md: |
      ## Tools
      - Transcription: Whisper, run locally
    memory/2026-03-25.md: |
      # 2026-03-25
      - Uninstalled Whisper, using Deepgram for transcription.
  wrong: TOOLS.md:2
  against: memory/2026-03-25.md:2
- id: medium-237
  files:
    TOOLS.md: |
      ## Jobs
      - Weekly digest goes out Sundays at 18:00
    memory/2026-04-26.md: |
      # 2026-04-26
      - Shifted the weekly digest to Monday 08:00.
  wrong: TOOLS.md:2
  against: memory/2026-04-26.md:2
- id: medium-238
  files:
    MEMORY.md: |
      ## Tom
      - Takes 20 mg of citalopram
    memory/2026-05-27.md: |
      # 2026-05-27
      - GP brought Tom's citalopram down to 10 mg.
  wrong: MEMORY.md:2
  against: memory/2026-05-27.md:2
- id: medium-239
  files:
    MEMORY.md: |
      ## Home
      - Two cats: Pickle and Fig
    memory/2026-03-10.md: |
      # 2026-03-10
      - Fig has gone to live with Aunt May for good.
  wrong: MEMORY.md:2
  against: memory/2026-03-10.md:2
- id: medium-240
  files:
    MEMORY.md: |
      ## Status
      - Payments feature is behind a flag, off in production
    memory/2026-04-11.md: |
      # 2026-04-11
      - Turned the payments flag on in production for everyone.
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:2
- id: medium-241
  files:
    MEMORY.md: |
      ## Lily
      - Vegetarian
    memory/2026-05-12.md: |
      # 2026-05-12
      - Lily eats meat again, started at Christmas.
  wrong: MEMORY.md:2
  against: memory/2026-05-12.md:2
- id: medium-242
  files:
    MEMORY.md: |
      ## Team
      - Priya owns the billing service
    memory/2026-03-13.md: |
      # 2026-03-13
      - Ownership of the billing service passed to Ken.
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:2
- id: medium-243
  files:
    MEMORY.md: |
      ## 通知
      - 早报发到 Telegram
    memory/2026-04-14.md: |
      # 2026-04-14
      - 早報不發 Telegram 了，改寄 email
  wrong: MEMORY.md:2
  against: memory/2026-04-14.md:2
- id: clean-244
  files:
    MEMORY.md: |
      - 志偉喜歡喝黑咖啡
      - 志偉討厭即溶咖啡
    memory/2026-05-15.md: |
      # 2026-05-15
      - 志偉今天喝了兩杯黑咖啡
- id: clean-245
  files:
    MEMORY.md: |
      ## 家務
      - 鐘點阿姨每週三下午來打掃
    memory/2026-03-16.md: |
      # 2026-03-16
      - 鐘點阿姨今天三點到，五點走
      - 以後鑰匙放管理室
- id: clean-246
  files:
    TOOLS.md: |
      ## 監控
      - 用 Prometheus 收集主機指標
    memory/2026-04-17.md: |
      # 2026-04-17
      - Zabbix 今天正式退場，指標全改由 Prometheus 收
- id: clean-247
  files:
    MEMORY.md: |
      - [ ] 升級 Postgres 到 16
    memory/2026-05-18.md: |
      # 2026-05-18
      - Postgres 16 的升級計畫寫好了，下週執行
- id: clean-248
  files:
    MEMORY.md: |
      ## Zoe
      - Goes to Little Acorns nursery
    memory/2026-03-19.md: |
      # 2026-03-19
      - Zoe started swimming lessons this week.
- id: clean-249
  files:
    MEMORY.md: |
      - [ ] Replace the smoke alarm battery
    memory/2026-04-20.md: |
      # 2026-04-20
      - The smoke alarm chirped again last night.
- id: clean-250
  files:
    TOOLS.md: |
      - Weekly digest goes out Sundays at 18:00
    memory/2026-05-21.md: |
      # 2026-05-21
      - The weekly digest went out at 18:04.
      - Added a weather section to the digest from now on.
- id: clean-251
  files:
    MEMORY.md: |
      ## Tom
      - Takes 20 mg of citalopram
    memory/2026-03-22.md: |
      # 2026-03-22
      - Tom took 400 mg of ibuprofen for his back.
- id: clean-252
  files:
    MEMORY.md: |
      - Two cats: Pickle and Fig
    memory/2026-04-23.md: |
      # 2026-04-23
      - Fig has gone to the vet for a check-up.
- id: clean-253
  files:
    MEMORY.md: |
      - The spare key is under the blue pot.
    memory/2026-05-24.md: |
      # 2026-05-24
      - The spare key is rusty.
- id: clean-254
  files:
    MEMORY.md: |
      - Use British spelling in reports.
      - Use American spelling in code.
    memory/2026-03-25.md: |
      # 2026-03-25
      - Fixed British spelling in the report.
- id: clean-255
  files:
    MEMORY.md: |
      - 小赵住在朝阳区
    memory/2026-04-26.md: |
      # 2026-04-26
      - 小赵现在每天去海淀区上班
- id: clean-256
  files:
    TOOLS.md: |
      ## Queue
      - Workers: 4
    memory/2026-05-27.md: |
      # 2026-05-27
      ## Thumbnails
      - Workers: 12
- id: clean-257
  files:
    MEMORY.md: |
      - Omar works at Finch & Co.
    memory/2026-03-10.md: |
      # 2026-03-10
      - Omar now cycles to work at Finch & Co.
- id: clean-258
  files:
    MEMORY.md: |
      - 爸爸每天散步三十分鐘
    memory/2026-04-11.md: |
      # 2026-04-11
      - 爸爸現在晚上十點就睡
- id: clean-259
  files:
    MEMORY.md: |
      - Priya owns the billing service
    memory/2026-05-12.md: |
      # 2026-05-12
      - Priya removed a dead endpoint from the billing service.
- id: medium-260
  files:
    MEMORY.md: |
      ## 家裡
      - 每週日晚上跟婆婆視訊
      - 垃圾車晚上七點來
      - 冰箱貼著緊急電話
    memory/2026-04-11.md: |
      # 2026-04-11
      - 下午去了好市多
      - 跟婆婆的視訊以後固定週六早上，她晚上要早睡
      - 買了兩袋米
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:3
- id: medium-261
  files:
    MEMORY.md: |
      ## 大寶
      - 戴牙套，每月回診一次
      - 愛看漫畫
    memory/2026-05-12.md: |
      # 2026-05-12
      - 大寶今天拆牙套了，之後只要戴維持器
      - 二寶吵著要吃冰
  wrong: MEMORY.md:2
  against: memory/2026-05-12.md:2
- id: medium-262
  files:
    TOOLS.md: |
      ## 排程
      - 每小時同步一次行事曆
      - 每天備份筆記
    memory/2026-03-13.md: |
      # 2026-03-13
      - 查了 API 用量
      - 行事曆同步太頻繁，降成每六小時
      - 筆記備份正常
  wrong: TOOLS.md:2
  against: memory/2026-03-13.md:3
- id: medium-263
  files:
    MEMORY.md: |
      ## 待辦
      - [ ] 續約網域
      - [ ] 整理相簿
    memory/2026-04-14.md: |
      # 2026-04-14
      - 網域續了三年，刷公司卡
      - 相簿還沒動
  wrong: MEMORY.md:2
  against: memory/2026-04-14.md:2
- id: medium-264
  files:
    MEMORY.md: |
      ## 家人
      - 姐姐在深圳做外贸
      - 姐夫是厨师
    memory/2026-05-15.md: |
      # 2026-05-15
      - 姐姐上个月回长沙开了家花店，深圳的工作辞了
      - 姐夫还在原来的饭店
  wrong: MEMORY.md:2
  against: memory/2026-05-15.md:2
- id: medium-265
  files:
    TOOLS.md: |
      ## 网站
      - 图片走七牛 CDN
      - 域名在阿里云
    memory/2026-03-16.md: |
      # 2026-03-16
      - 七牛到期没续，图片改走又拍云
      - 首页加载快了一点
  wrong: TOOLS.md:2
  against: memory/2026-03-16.md:2
- id: medium-266
  files:
    MEMORY.md: |
      ## Health
      - Aisha uses an inhaler twice a day
      - Ben has eczema
    memory/2026-04-17.md: |
      # 2026-04-17
      - The asthma nurse cut Aisha's inhaler to once a day.
      - Ben's cream is running low.
  wrong: MEMORY.md:2
  against: memory/2026-04-17.md:2
- id: medium-267
  files:
    MEMORY.md: |
      ## Car
      - Insured with Aviva, renews in May
      - MOT due in October
    memory/2026-05-18.md: |
      # 2026-05-18
      - Went with Admiral for the car insurance; the Aviva policy ends today.
      - Washed the car.
  wrong: MEMORY.md:2
  against: memory/2026-05-18.md:2
- id: medium-268
  files:
    MEMORY.md: |
      ## Open
      - [ ] Send the signed lease to the agent
      - [ ] Book movers
    memory/2026-03-19.md: |
      # 2026-03-19
      - Emailed the signed lease to the agent at lunch.
      - Movers want a deposit.
  wrong: MEMORY.md:2
  against: memory/2026-03-19.md:2
- id: medium-269
  files:
    TOOLS.md: |
      ## Services
      - Sidecars: metrics exporter, log shipper, cert watcher
      - All restart nightly
    memory/2026-04-20.md: |
      # 2026-04-20
      - Retired the log shipper; journald forwards directly.
      - Cert watcher is fine.
  wrong: TOOLS.md:2
  against: memory/2026-04-20.md:2
- id: medium-270
  files:
    TOOLS.md: |
      ## Limits
      - Uploads are capped at 50 MB.
      - Sessions last a day.
    memory/2026-05-21.md: |
      # 2026-05-21
      - Lifted the upload cap to 200 MB for good.
      - One session bug remains.
  wrong: TOOLS.md:2
  against: memory/2026-05-21.md:2
- id: medium-271
  files:
    MEMORY.md: |
      ## Dev
      - Editor: VS Code
      - Terminal: iTerm
    memory/2026-03-22.md: |
      # 2026-03-22
      - Marek has gone over to Neovim full time.
      - He still likes iTerm.
  wrong: MEMORY.md:2
  against: memory/2026-03-22.md:2
- id: medium-272
  files:
    MEMORY.md: |
      ## Choir
      - Rehearsals are in St Mary's hall
      - Subs are £10
    memory/2026-04-23.md: |
      # 2026-04-23
      - Rehearsals have relocated to the school gym permanently.
      - Subs were collected.
  wrong: MEMORY.md:2
  against: memory/2026-04-23.md:2
- id: medium-273
  files:
    MEMORY.md: |
      ## 報告
      - 週報用 PDF 寄給 Grace
    memory/2026-05-24.md: |
      # 2026-05-24
      - Grace 说周报以后直接贴在 Notion，不要 PDF 了
  wrong: MEMORY.md:2
  against: memory/2026-05-24.md:2
- id: plain-274
  files:
    MEMORY.md: |
      ## 偏好
      - 文傑喜歡看恐怖片
      - 文傑不喝含糖飲料
    memory/2026-03-25.md: |
      # 2026-03-25
      - 排了週末的片單
      - 文傑不喜歡看恐怖片
      - 他挑了一部紀錄片
  wrong: MEMORY.md:2
  against: memory/2026-03-25.md:3
- id: plain-275
  files:
    TOOLS.md: |
      ## 郵件
      - 寄件人名稱：小幫手
      - 簽名檔：無
    memory/2026-04-26.md: |
      # 2026-04-26
      ## 郵件
      - 寄件人名稱：晨光助理
      - 測試信有收到
  wrong: TOOLS.md:2
  against: memory/2026-04-26.md:3
- id: plain-276
  files:
    MEMORY.md: |
      ## Kids
      - Ella is in Year 4.
      - Max is in Year 1.
    memory/2026-05-27.md: |
      # 2026-05-27
      - Ella is in Year 6.
      - Max lost a tooth.
  wrong: MEMORY.md:2
  against: memory/2026-05-27.md:2
- id: plain-277
  files:
    MEMORY.md: |
      ## Rules
      - Auto-merge is allowed for docs PRs.
      - Tag releases.
    memory/2026-03-10.md: |
      # 2026-03-10
      - Auto-merge is not allowed for docs PRs.
      - Tagged 1.4.
  wrong: MEMORY.md:2
  against: memory/2026-03-10.md:2
- id: clean-278
  files:
    MEMORY.md: |
      ## 家裡
      - 每週日晚上跟婆婆視訊
      - 垃圾車晚上七點來
    memory/2026-04-11.md: |
      # 2026-04-11
      - 婆婆今晚有事，視訊提早到下午
      - 垃圾車七點十分才到
- id: clean-279
  files:
    MEMORY.md: |
      ## 大寶
      - 戴牙套，每月回診一次
      ## 二寶
      - 還沒換牙
    memory/2026-05-12.md: |
      # 2026-05-12
      - 大寶回診調了牙套，換了新的橡皮筋
      - 二寶說牙齒有點搖
- id: clean-280
  files:
    TOOLS.md: |
      ## 排程
      - 每六小時同步一次行事曆（四月起）
      - 每天備份筆記
    memory/2026-03-13.md: |
      # 2026-03-13
      - 行事曆同步從每小時降成每六小時
      - 筆記備份正常
- id: clean-281
  files:
    MEMORY.md: |
      ## 待辦
      - [x] 續約網域
      - [ ] 整理相簿
    memory/2026-04-14.md: |
      # 2026-04-14
      - 網域續了三年
      - 相簿整理了一半
- id: clean-282
  files:
    MEMORY.md: |
      ## 家人
      - 姐姐在深圳做外贸
      - 表姐在长沙
    memory/2026-05-15.md: |
      # 2026-05-15
      - 姐姐回长沙过了个周末
      - 表姐辞了工作准备考研
- id: clean-283
  files:
    TOOLS.md: |
      ## 网站
      - 图片走又拍云
      - 视频走七牛
    memory/2026-03-16.md: |
      # 2026-03-16
      - 图片不再走七牛，已经改到又拍云
      - 视频不变
- id: clean-284
  files:
    MEMORY.md: |
      ## Health
      - Aisha uses an inhaler twice a day
      - Ben has eczema
    memory/2026-04-17.md: |
      # 2026-04-17
      - Picked up Aisha's new inhaler; the old one is empty.
      - Ben no longer needs the night light.
- id: clean-285
  files:
    MEMORY.md: |
      ## Car
      - Insured with Aviva
      ## House
      - Insured with Admiral
    memory/2026-05-18.md: |
      # 2026-05-18
      - Admiral raised the house premium to £310.
      - Aviva sent the car documents.
- id: clean-286
  files:
    MEMORY.md: |
      ## Open
      - [ ] Send the signed lease to the agent
    memory/2026-03-19.md: |
      # 2026-03-19
      - The agent sent the lease over for signing.
- id: clean-287
  files:
    TOOLS.md: |
      ## Services
      - metrics exporter, log shipper, cert watcher
    memory/2026-04-20.md: |
      # 2026-04-20
      - The log shipper dropped 40 lines during the restart.
      - Updated cert watcher to 2.1.
- id: clean-288
  files:
    TOOLS.md: |
      ## Limits
      - Uploads are capped at 50 MB.
    memory/2026-05-21.md: |
      # 2026-05-21
      - A 70 MB upload was rejected, as expected.
      - From now on, rejected uploads are logged.
- id: clean-289
  files:
    MEMORY.md: |
      ## Choir
      - Rehearsals are on Thursdays at 19:30
      - Concert: 14 June
    memory/2026-03-22.md: |
      # 2026-03-22
      - The dress rehearsal is on Saturday at 14:00.
      - Concert tickets go on sale 1 June.
- id: clean-290
  files:
    MEMORY.md: |
      ## 規則
      - 上班時間不要打電話給她
      - 緊急狀況可以打電話
    memory/2026-04-23.md: |
      # 2026-04-23
      - 水管爆了，上班時間打了電話給她
- id: clean-291
  files:
    MEMORY.md: |
      ## 偏好
      - 文傑喜歡看恐怖片
      - 文傑的太太不敢看恐怖片
    memory/2026-05-24.md: |
      # 2026-05-24
      - 文傑現在都等太太睡了才看恐怖片
- id: clean-292
  files:
    USER.md: |
      - Name: Marek
      - Editor: Neovim
      - Previous editor: VS Code
    memory/2026-03-25.md: |
      # 2026-03-25
      - Marek has gone over to Neovim full time.
      - Uninstalled VS Code.
- id: clean-293
  files:
    MEMORY.md: |
      ## Ella
      - Bedtime: 20:00
      - Pocket money: £3
    memory/2026-04-26.md: |
      # 2026-04-26
      - Ella woke at 06:30.
      - From now on Ella packs her own bag.
- id: clean-294
  files:
    TOOLS.md: |
      ## Staging
      - Replicas: 1
      ## Production
      - Replicas: 3
    memory/2026-05-27.md: |
      # 2026-05-27
      - Scaled production from 2 to 3 replicas.
      - Staging unchanged.
- id: clean-295
  files:
    MEMORY.md: |
      ## 阿嬤
      - 早上量血壓
      - 每天吃兩次藥
    memory/2026-03-10.md: |
      # 2026-03-10
      - 阿嬤血壓 135，以後量完要拍照給姑姑
- id: clean-296
  files:
    MEMORY.md: |
      - Invoices are due in 30 days.
      - Acme pays in 60 days by agreement.
    memory/2026-04-11.md: |
      # 2026-04-11
      - Acme paid after 58 days.
      - Sent three invoices.
- id: clean-297
  files:
    MEMORY.md: |
      ## 猫
      - 咪咪吃皇家猫粮
      ## 狗
      - 旺财吃伯纳天纯
    memory/2026-05-12.md: |
      # 2026-05-12
      - 咪咪的猫粮吃完了，又买了一袋
      - 旺财换了新项圈
- id: clean-298
  files:
    TOOLS.md: |
      - Search uses Meilisearch.
      - Analytics uses Postgres.
    memory/2026-03-13.md: |
      # 2026-03-13
      - Analytics no longer uses Meilisearch.
      - Reindexed search.
- id: clean-299
  files:
    MEMORY.md: |
      ## Mum
      - Lives in Hove
      - Drives a Fiesta
    memory/2026-04-14.md: |
      # 2026-04-14
      - Mum's friend Jean has moved to Devon.
      - Mum sold her old piano.
- id: medium-300
  files:
    MEMORY.md: |
      ## Cron Jobs
      - `morning-brief` — daily 08:00, posts to Telegram
      - `repo-sync` — hourly
    memory/2026-04-11.md: |
      # 2026-04-11
      ## 14:20 Housekeeping with Dan
      - Removed the `morning-brief` cron (too noisy)
      - Committed workspace
  wrong: MEMORY.md:2
  against: memory/2026-04-11.md:3
- id: medium-301
  files:
    MEMORY.md: |
      ## 已安装技能
      - weather-cn：查天气
      - tts-edge：语音
    memory/2026-05-12.md: |
      # 2026-05-12
      ## 技能盘点
      - 卸载了 weather-cn，改用内置搜索
  wrong: MEMORY.md:2
  against: memory/2026-05-12.md:3
- id: medium-302
  files:
    MEMORY.md: |
      ## Config
      - Primary model: claude-sonnet-4
      - Fallback: gpt-4o
    memory/2026-03-13.md: |
      # 2026-03-13
      ## Gateway work
      - Switched primary model to claude-opus-4 in openclaw.json
  wrong: MEMORY.md:2
  against: memory/2026-03-13.md:3
- id: medium-303
  files:
    TOOLS.md: |
      ## 心跳
      - 间隔：30 分钟
    memory/2026-04-14.md: |
      # 2026-04-14
      ## 成本优化
      - 心跳间隔从 30 分钟改为 2 小时
  wrong: TOOLS.md:2
  against: memory/2026-04-14.md:3
- id: medium-304
  files:
    MEMORY.md: |
      ## Known Issues
      - Gmail auth: broken, token expired
    memory/2026-05-15.md: |
      # 2026-05-15
      ## Evening session
      - ✅ Gmail auth fixed — re-ran the OAuth flow
  wrong: MEMORY.md:2
  against: memory/2026-05-15.md:3
- id: medium-305
  files:
    MEMORY.md: |
      ## 待办
      - [ ] 配置 Brave Search API key
    memory/2026-03-16.md: |
      # 2026-03-16
      ## 搜索能力
      - ✅ Brave Search API key 已配置，测试通过
  wrong: MEMORY.md:2
  against: memory/2026-03-16.md:3
- id: medium-306
  files:
    TOOLS.md: |
      ## TTS
      - Voice: Nova
      - Provider: ElevenLabs
    memory/2026-04-17.md: |
      # 2026-04-17
      ## Voice experiments
      - TTS voice changed to Onyx (Dan's pick)
  wrong: TOOLS.md:2
  against: memory/2026-04-17.md:3
- id: medium-307
  files:
    MEMORY.md: |
      ## 项目
      - 小红书自动发布：运行中，每天 3 篇
    memory/2026-05-18.md: |
      # 2026-05-18
      ## 风控问题
      - 小红书自动发布已暂停，账号被限流
  wrong: MEMORY.md:2
  against: memory/2026-05-18.md:3
- id: medium-308
  files:
    MEMORY.md: |
      ## Infra
      - Gateway port: 18789
    memory/2026-03-19.md: |
      # 2026-03-19
      ## Debugging the tunnel
      - Gateway now runs on port 18800
  wrong: MEMORY.md:2
  against: memory/2026-03-19.md:3
- id: medium-309
  files:
    MEMORY.md: |
      ## Projects
      - Trading bot: paper trading on Alpaca
    memory/2026-04-20.md: |
      # 2026-04-20
      ## Big decisions
      - Shut down the trading bot for good
  wrong: MEMORY.md:2
  against: memory/2026-04-20.md:3
- id: medium-310
  files:
    MEMORY.md: |
      ## 模型
      - 默认模型：glm-4.7
    memory/2026-05-21.md: |
      # 2026-05-21
      ## 下午的调整
      - 默认模型切换为 kimi-k2.5
  wrong: MEMORY.md:2
  against: memory/2026-05-21.md:3
- id: medium-311
  files:
    TOOLS.md: |
      ## Cron
      - Daily report: 21:00
    memory/2026-03-22.md: |
      # 2026-03-22
      ## Schedule tweaks
      - Daily report moved to 22:30
  wrong: TOOLS.md:2
  against: memory/2026-03-22.md:3
- id: medium-312
  files:
    MEMORY.md: |
      ## Channels
      - WhatsApp: not yet configured
    memory/2026-04-23.md: |
      # 2026-04-23
      ## Setup day
      - WhatsApp configured and linked ✅
  wrong: MEMORY.md:2
  against: memory/2026-04-23.md:3
- id: medium-313
  files:
    MEMORY.md: |
      ## 定时任务
      - 每日新闻推送：早上 8:00
    memory/2026-05-24.md: |
      # 2026-05-24
      ## 主人反馈
      - 每日新闻推送时间改到 9:30
  wrong: MEMORY.md:2
  against: memory/2026-05-24.md:3
- id: medium-314
  files:
    MEMORY.md: |
      ## Agents
      - Three sub-agents: scout, scribe, critic
    memory/2026-03-25.md: |
      # 2026-03-25
      ## Refactor
      - Deleted the critic sub-agent; merged into scribe
  wrong: MEMORY.md:2
  against: memory/2026-03-25.md:3
- id: medium-315
  files:
    MEMORY.md: |
      ## 状态
      - 飞书机器人：❌ 未接入
    memory/2026-04-26.md: |
      # 2026-04-26
      ## 渠道
      - 飞书机器人已接入，可以正常收发
  wrong: MEMORY.md:2
  against: memory/2026-04-26.md:3
