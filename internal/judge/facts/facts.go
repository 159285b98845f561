// Package facts reads the figures, versions, dates, negations and names in plain text, and says whether
// two texts state different facts. It is pure. One tokeniser (piece.go), one reader of numbers
// (number.go) and one list of opposites (sides.go) serve a question for each way in which texts are related:
//
//   - Compare, for two versions of one text: has it changed, and does the change matter?
//   - Clash, for texts in nearly the same words: can they be copies?
//   - Edition.Differs, for headlines in any words: are they about different releases or episodes?
//   - Dissenters, for the reports of one event: which contradict the rest?
//   - Figures, Dates and Names, for a note and its sources: what does each claim?
package facts
