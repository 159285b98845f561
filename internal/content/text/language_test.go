package text

import "testing"

func TestAWordFindsItsOtherFormsInEachLanguage(t *testing.T) {
	for _, c := range []struct{ typed, headline string }{
		{"Wärmepumpe", "Wärmepumpen boomen"},
		{"Kraftwerk", "Streit mit den Kraftwerken der Region"},
		{"Haus", "Neue Häuser"},
		{"journal", "Les journaux du soir"},
		{"securite", "La sécurité des ports"},
		{"elección", "Las elecciones del domingo"},
		{"negociacion", "Las negociaciones del ministro"},
		{"elezione", "Il risultato delle elezioni"},
		{"governo", "Os governos não cedem"},
		{"verkiezing", "Uitslag van de verkiezingen is er niet"},
		{"bil", "Bilarna är för dyra"},
		{"regering", "Regeringen er ikke enig"},
		{"regjering", "Regjeringen blir ikke enig"},
		{"talo", "Talossa ei ole ketään"},
		{"kormány", "Az új kormányok nem döntenek"},
		{"guvern", "Guvernul și opoziția"},
		{"kitap", "Yeni kitaplar için indirim"},
		{"выборы", "Итоги выборов"},
		{"طاقة", "أسعار الطاقة"},
		{"كتاب", "معرض الكتاب"},
		{"الانتخابات", "انتخابات مبكرة"},
		{"وزير", "لقاء بالوزير"},
		{"أمن", "مجلس الأمن"},
		{"نفط", "سوق للنفط"},
		{"حكومة", "الحكومات والشعوب"},
	} {
		query := ParseQuery(c.typed)
		if !query.Matches(query.Count(c.headline, "")) {
			t.Errorf("%s does not find %q, read as %s", c.typed, c.headline, languages[LanguageOf(c.headline, "")].code)
		}
	}
}

func TestOneLanguagesRulesDoNotApplyToAnother(t *testing.T) {
	for typed, headline := range map[string]string{
		"Biden":    "A bid for the club",
		"internet": "The intern and the senator",
		"news":     "New rules for the road",
		"كتاب":     "تاب الرجل",
	} {
		query := ParseQuery(typed)
		if query.Matches(query.Count(headline, "")) {
			t.Errorf("%s finds %q", typed, headline)
		}
	}
}

func TestAnyOf(t *testing.T) {
	want := `("red cat" OR "the who")`
	if got := AnyOf([]string{"Red cats", "?", "The Who"}).expression(); got != want {
		t.Errorf("got %s", got)
	}
	if !AnyOf([]string{"?"}).Empty() {
		t.Error("a query of no words is not empty")
	}
}
