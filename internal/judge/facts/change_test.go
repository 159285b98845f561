package facts

import "testing"

//nolint:misspell // the slips are what is tested
func TestMaterialChanges(t *testing.T) {
	for _, test := range []struct {
		before, after string
		want          bool
	}{
		{"We recevie teh mail", "We receive the mail", false},
		{"It is definotely wel made", "It is definitely well made.", false},
		{"Our web site", "our website!", false},
		{"It rose rose in in May", "It rose in May", false},
		{"Better then ever", "Better than ever", false},
		{"A apple fell", "An apple fell", false},
		{"Fine post. 3 comments", "Fine post. 14 comments", false},
		{"See https://a.example/p?token=1", "See https://a.example/p?token=2", false},
		{"It is definately neccesary", "It is definitely necessary", false},
		{"Your welcome at the cafe", "You're welcome in the café", false},
		{"It costs 1000", "It costs 1,000", false},
		{"Fine post. Views: 1,204", "Fine post. Views: 1,377", false},
		{"Fine post. No comments", "Fine post. 1 comment", false},
		{"Posted 1 hour ago", "Posted 5 days ago", false},
		{"好文章。阅读 120", "好文章。阅读 4500", false},
		{"From 3-5 May", "From 3–5 May", false},
		{"居民们在市政厅的会议上对这项计划表示欢应", "居民们在市政厅的会议上对这项计划表示欢迎", false},
		{"居民们在市政厅的议会上对这计划表示欢迎", "居民们在市政厅的会议上对这项计划表示欢迎", false},
		{"市議会は港の防波堤を再建することを決めまた", "市議会は港の防波堤を再建することを決めました", false},
		{"시의회는 항구 방파제를 다시 짓기로 했읍니다", "시의회는 항구 방파제를 다시 짓기로 했습니다", false},
		{"居民们在市政厅的会议上对这项计划不表示欢迎", "居民们在市政厅的会议上对这项计划表示欢迎", true},
		{"工程完工之前渡轮将一直改用北码头停靠", "工程完工之前渡轮将一直改用南码头停靠", true},
		{"居民们在市政厅的会议上对这项计划表示反对", "居民们在市政厅的会议上对这项计划表示欢迎", true},
		{"服务正常", "服务失常", true},
		{"It is -5 outside", "It is 5 outside", true},
		{"It costs $40", "It costs €40", true},
		{"Use <5 mg", "Use >5 mg", true},
		{"It got 300 comments on the rule", "It got 9000 comments on the rule", true},
		{"It was safe", "It wasn't safe", true},
		{"All is well", "The east region is down", true},
		{"It is safe", "It is not safe", true},
		{"It is now safe", "It is not safe", true},
		{"It is safe", "It is unsafe", true},
		{"We can go", "We can't go", true},
		{"It costs 40", "It costs 25", true},
		{"It costs 1.5", "It costs 15", true},
		{"It covers the county", "It covers the country", true},
		{"The firm was sued", "The firm was used", true},
		{"港口今年的货运量比预期增长得更快一些", "港口去年的货运量比预期增长得更快一些", true},
		{"Five million", "Five billion", true},
		{"Talks with Iran", "Talks with Iraq", true},
		{"Leeds beat York", "York beat Leeds", true},
		{"Due in June", "Due in July", true},
		{"Work starts in May.", "Work starts in May. Update: it is called off.", true},
		{"股价上涨", "股价下跌", true},
		{"", "Now with text", true},
		{"Shares fell 3%", "Shares fell to 3%", true},
		{"The toll hits 40 in Leeds", "The toll hits 45 in Leeds", true},
		{"The index fell 300 points", "The index fell 900 points", true},
	} {
		if got := Compare(test.before, test.after).Material; got != test.want {
			t.Errorf("%q to %q: got %v", test.before, test.after, got)
		}
		if got := Compare(test.after, test.before).Material; got != test.want {
			t.Errorf("%q to %q: got %v", test.after, test.before, got)
		}
	}
}

func TestAnyChange(t *testing.T) {
	for _, test := range []struct {
		before, after string
		want          bool
	}{
		{"Dr Olsen spoke", "Dr Olson spoke", true},
		{"A cause of the fire", "The cause of the fire", true},
		{"It moved 3 %", "It moved +3 %", true},
		{"It costs $ 40", "It costs £ 40", true},
		{"Gold ▲ 3", "Gold ▼ 3", true},
		{"It weighs 1,5 kg", "It weighs 15 kg", true},
		{"In her view 40 are too many", "In her view 14 are too many", true},
		{"The rule drew 300 comments.", "The rule drew 900 comments.", true},
		{"It closed 3 years ago", "It closed 8 years ago", true},
		{"居民表示欢应", "居民表示欢迎", true},
		{"It’s “open”, they said", `it's "open" - they said!`, false},
		{"12 points by ann an hour ago | 3 comments", "340 points by ann 5 hours ago | 1,204 comments", false},
		{"Points: 12 # Comments: 3", "Points: 90 # Comments: 41", false},
		{"Pier shut (3 comments)", "Pier shut (14 comments)", false},
		{"Read it. Comments (3)", "Read it. Comments (4)", false},
		{"View all 3 comments", "View all 14 comments", false},
		{"The rate is .5%", "The rate is 5%", true},
		{"The rate is .5%", "The rate is 0.5%", false},
		{"It is written in C++", "It is written in C#", true},
		{"It got an A", "It got an A+", true},
		{"It shut.5 are left", "It shut. 5 are left", false},
		{"Wait...5 are left", "Wait... 5 are left", false},
		{"Pier shut, 5m ago", "Pier shut, 2h ago", false},
		{"Steg gesperrt, vor 1 Stunde", "Steg gesperrt, vor 3 Tagen", false},
		{"Quai fermé, il y a 2 heures", "Quai fermé, il y a 3 jours", false},
		{"Muelle cerrado hace 2 horas", "Muelle cerrado hace 1 día", false},
		{"Причал закрыт 2 часа назад", "Причал закрыт 5 часов назад", false},
		{"码头关闭 50分钟前", "码头关闭 3小时前", false},
		{"Der Steg bleibt 2 Stunden zu", "Der Steg bleibt 3 Stunden zu", true},
		{"码头将关闭2小时", "码头将关闭3小时", true},
		{"好文章。评论（3）", "好文章。评论（45）", false},
	} {
		if got := Compare(test.before, test.after).Any; got != test.want {
			t.Errorf("%q to %q: got %v", test.before, test.after, got)
		}
	}
}

func TestAPictographIsMaterialOnlyInPlaceOfAnother(t *testing.T) {
	for _, test := range []struct {
		before, after string
		want          bool
	}{
		{"Ferry status ✅", "Ferry status ❌", true},
		{"Shares ▲ 3%", "Shares ▼ 3%", true},
		{"The ferry is back", "The ferry is back 🎉", false},
		{"🎉 The ferry is back", "The ferry is back", false},
	} {
		if got := Compare(test.before, test.after).Material; got != test.want {
			t.Errorf("%q to %q: material is %v", test.before, test.after, got)
		}
	}
}
