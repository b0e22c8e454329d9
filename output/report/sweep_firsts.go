package report

import (
	"slices"
)

// mostSideBySide is the number of settings up to which a sweep's page sets parts of their runs side by side.
const mostSideBySide = 4

// inEachSetting brings forward a section of each setting's first run, for what the summary has no column for.
// It takes the lead, the first plot and the tables.
func (s sweep) inEachSetting(title string, runs []*page) section {
	all := section{Title: title + " in each setting"}
	if len(s.fixed.Settings) > mostSideBySide || len(s.axes) == 0 {
		return all
	}
	for i, setting := range s.fixed.Settings {
		of, with := s.ofFirstRun(i, title, runs), s.assignments(setting.Values)
		if of.Lead == "" {
			continue
		}
		all.Text = append(all.Text, "With "+with+": "+midSentence(of.Lead))
		for _, plot := range of.Figures[:min(len(of.Figures), 1)] {
			plot.Title += ": " + with
			all.Figures = append(all.Figures, plot)
		}
		for _, t := range of.Tables {
			t.Title += ": " + with
			all.Tables = append(all.Tables, t)
		}
	}
	if all.Text != nil {
		all.Text = append(all.Text, "These are of each setting's first run, whose page under Runs tells more.")
	}
	return all
}

// ofFirstRun returns the section with this title of a setting's first finished run. It is empty if that has no such section.
func (s sweep) ofFirstRun(setting int, title string, runs []*page) section {
	if rows := s.finishedOf(setting); len(rows) > 0 {
		if p := pageOf(rows[0].Run, runs); p != nil {
			if i := slices.IndexFunc(p.Sections, func(s section) bool { return s.Title == title }); i >= 0 {
				return p.Sections[i]
			}
		}
	}
	return section{}
}
