package main

import "testing"

func TestWhatANoteIsCheckedFor(t *testing.T) {
	item := fresh("Parts sold")
	item.text = "On 3 March Ann Rowe sold 40 kg of parts in Leeds. The bug was opened for 8.0, and fixed in MySQL 8.4.0."
	w, s := oneFeed(t)
	w.ok("add", s.publish("/records", item), "Records Found 1000")
	id := w.fetch().Items[0].ID
	for note, miss := range map[string]string{
		"The parts were sold by Tom Price.": "Tom Price is not in " + id,
		"The parts were sold in York.":      "York is not in " + id,
		"They were sold on 13 March.":       "13 March is not in " + id + ", which has 3 March",
		"It came to 40 tonnes.":             "40 tonnes is not in " + id + ", which has 40 kg",
		"There are 1000 red lines.":         "1000 is not in " + id,
	} {
		holds(t, w.ok("vault", "add", "Topic", id, "--note", note), miss)
	}
	for _, note := range []string{"A bug in MySQL 8.0.", "On March 3, says Records Found, Rowe sold 40 kilos."} {
		lacks(t, w.ok("vault", "add", "Topic", id, "--note", note), "unverified")
	}
}

func TestANoteMayCompareWithWhatItsItemUsedToSay(t *testing.T) {
	item := fresh("Outage")
	item.text = "The fault took down 40 servers."
	w, s := oneFeed(t, item)
	id := w.fetch().Items[0].ID
	item.text = "The fault took down 4 servers."
	s.publish("/feed", item)
	w.ok()
	lacks(t, w.ok("vault", "add", "Topic", id, "--note", "It hit 4 servers, not 40."), "unverified")
	holds(t, w.ok("vault", "add", "Other", id, "--note", "It hit 40 servers."), "40 is not in "+id+", which has 4")
}

func TestASourceGivenByItsAddressIsCheckedIfTheArchiveHasIt(t *testing.T) {
	item := fresh("Outage")
	item.text = "The fault took down 4 servers."
	w, _ := oneFeed(t, item)
	w.ok()
	output := w.ok("vault", "add", "Topic", "--url", item.link, "--date", "2027-01-01", "--note", "It hit 90 servers.")
	holds(t, output, "90 is not in", "which has 4")
}

func TestASourceWhoseTextWeLackIsSaidToBeUnchecked(t *testing.T) {
	w, _ := oneFeed(t)
	holds(t, w.ok("vault", "add", "Topic", "--url", "https://elsewhere.example/a", "--date", "2027-01-01",
		"--note", `It hit 90 servers, and "nobody was told of it".`), "not checked against https://elsewhere.example/a")
}

func TestANoteMayCompareWithAnEarlierEntryOfItsPage(t *testing.T) {
	first, second := fresh("Offer"), fresh("Second offer")
	first.text = "The offer from Ann Rowe is $568 billion."
	second.text = "The offer is now $928 billion."
	w, _ := oneFeed(t, first, second)
	ids := idsByTitle(w)
	const note = "It is $928 billion, up from the $568 billion of Ann Rowe."
	w.ok("vault", "add", "Topic", ids["Offer"], "--note", "An offer of $568 billion came from Ann Rowe.")
	lacks(t, w.ok("vault", "add", "Topic", ids["Second offer"], "--note", note), "unverified")
	holds(t, w.ok("vault", "add", "Other", ids["Second offer"], "--note", note), "$568 billion is not in", "Ann Rowe is not")
}
