"""One report that puts the core's results together.

The data flows one way: `cases` counts the rows, `measure` turns the counts into `findings`,
`wording` turns those into a `document`, and `formats` lays the document out.
"""
