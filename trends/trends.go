package trends

import (
	"slices"
	"strconv"

	"github.com/kith/kith/cover"
)

// Options steer [Timeline.Count]. The zero value is the default.
type Options struct {
	// Period is the years in a period; 0 picks a round number that gives at most 15 periods.
	Period int
	// IDs lies beside the cover's Names. Without it, communities are numbered from 1.
	IDs []string
	// Only, if set, limits the count, as to the matches of a query.
	Only *Selection
}

// Selection picks events: the given rows or, if Rows is nil, those of the given nodes.
type Selection struct {
	Nodes []int32
	Rows  []int32 // of the papers or links
}

// Trends is the activity of some communities, period by period.
type Trends struct {
	Query string `json:"query,omitempty"` // set by kith.Model.Trends
	Level int    `json:"level,omitempty"` // and so is this
	Unit  Unit   `json:"unit"`
	// Noun is what to call one event: the nodes of a citation network are papers.
	Noun string `json:"noun"`

	// The last period ends with the latest year, so only the first can be short.
	Period  int      `json:"period"`  // in years
	Periods []string `json:"periods"` // such as "2011-2015", or "2015"
	Starts  []int    `json:"starts"`  // the first year of each
	Last    int      `json:"last"`    // the latest year
	Totals  []int    `json:"totals"`  // every dated event of each, in a community or not

	Counted int `json:"counted"` // events in the communities' counts
	Outside int `json:"outside"` // dated events in no community
	Undated int `json:"undated"`

	// RecentFrom is the year in which about the latest third of the events
	// begins, or 0 if all are of one year.
	RecentFrom  int         `json:"recent_from,omitempty"`
	Communities []Community `json:"communities"` // beside the cover's Names
}

// Community is the activity of one community.
type Community struct {
	ID       string  `json:"id"`
	Name     string  `json:"name"`
	Counts   []int   `json:"counts"` // beside Trends.Periods
	Total    int     `json:"total"`
	MeanYear float64 `json:"mean_year,omitempty"`

	// Its share of all events before Trends.RecentFrom, and from then on.
	EarlierShare float64   `json:"earlier_share"`
	RecentShare  float64   `json:"recent_share"`
	Trend        Direction `json:"trend"`
}

// Count gives the trends of c's communities. A paper counts once, for the
// community that has most of its nodes and, among equals, that of the earliest.
// A node or a link counts for each community that it touches.
func (t *Timeline) Count(c *cover.Cover, o Options) *Trends {
	events := t.events(o.Only)
	r := &Trends{Unit: t.Unit, Noun: t.noun, Communities: make([]Community, len(c.Names))}
	byYear := make([]int, lastYear+1)
	for _, event := range events {
		byYear[t.years[event]]++
	}
	r.Undated, byYear[0] = byYear[0], 0
	periodOf := r.layOut(byYear, o.Period)
	r.RecentFrom = recentFrom(byYear)
	for i, name := range c.Names {
		r.Communities[i] = Community{ID: strconv.Itoa(i + 1), Name: name, Counts: make([]int, len(r.Periods)), Trend: Steady}
		if o.IDs != nil {
			r.Communities[i].ID = o.IDs[i]
		}
	}
	recent, votes := make([]int, len(c.Names)), make([]int32, len(c.Names))
	var nodes, homes []int32
	for _, event := range events {
		year := int(t.years[event])
		if year == 0 {
			continue
		}
		nodes = t.nodesOf(event, nodes)
		if homes = homesOf(c, nodes, t.Unit == Papers, votes, homes); len(homes) == 0 {
			r.Outside++
			continue
		}
		r.Counted++
		for _, home := range homes {
			community := &r.Communities[home]
			community.Counts[periodOf[year]]++
			community.Total++
			community.MeanYear += (float64(year) - community.MeanYear) / float64(community.Total)
			if year >= r.RecentFrom {
				recent[home]++
			}
		}
	}
	if r.RecentFrom != 0 {
		r.judge(recent, sum(byYear[:r.RecentFrom]), sum(byYear[r.RecentFrom:]))
	}
	return r
}

// homesOf lists the communities of the nodes, or only the one that has most of
// them. Votes is all zeros before and after.
func homesOf(c *cover.Cover, nodes []int32, single bool, votes, homes []int32) []int32 {
	homes = homes[:0]
	for _, v := range nodes {
		for _, home := range c.Of(v) {
			if votes[home]++; votes[home] == 1 {
				homes = append(homes, home)
			}
		}
	}
	if len(homes) == 0 {
		return homes
	}
	best := slices.MaxFunc(homes, func(a, b int32) int { return int(votes[a] - votes[b]) })
	for _, home := range homes {
		votes[home] = 0
	}
	if single {
		return append(homes[:0], best)
	}
	return homes
}

// mostPeriods fit a line of a terminal.
const mostPeriods = 15

// layOut sets the periods and their totals, and gives the period of each year.
func (r *Trends) layOut(byYear []int, period int) (periodOf []int) {
	r.Period, r.Periods, r.Starts, r.Totals = max(period, 1), []string{}, []int{}, []int{}
	first, last := slices.IndexFunc(byYear, func(n int) bool { return n > 0 }), lastYear
	if first < 0 {
		return nil
	}
	for byYear[last] == 0 {
		last--
	}
	if period <= 0 {
		round := []int{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000}
		r.Period = round[slices.IndexFunc(round, func(years int) bool { return years*mostPeriods > last-first })]
	}
	r.Last = last
	periodOf = make([]int, len(byYear))
	for start := first; start <= last; {
		end, label := start+(last-start)%r.Period, strconv.Itoa(start)
		if end > start {
			label += "-" + strconv.Itoa(end)
		}
		r.Periods, r.Starts, r.Totals = append(r.Periods, label), append(r.Starts, start), append(r.Totals, sum(byYear[start:end+1]))
		for ; start <= end; start++ {
			periodOf[start] = len(r.Periods) - 1
		}
	}
	return periodOf
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}
