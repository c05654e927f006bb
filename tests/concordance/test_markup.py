from annotator.concordance.lines import Line
from annotator.concordance.markup import lines_html, ticks_html
from annotator.grid.rows import Row, Word
from annotator.projects.models import Project

MARKUP = '"><script>&'


def test_users_text_stays_text_in_lists_that_no_template_escapes():
    word = Word(1, MARKUP, tag=MARKUP, code=MARKUP, ranked=MARKUP, by=MARKUP)
    row = Row(1, 1, [word], hidden=False)
    project, lines = Project(language_code="km"), [Line(row, word, MARKUP, MARKUP)]
    lists = [
        row.words_html(),
        lines_html(project, lines),
        ticks_html(project, lines, ticked=True, by=True),
    ]
    assert [html.count("&quot;&gt;&lt;script&gt;&amp;") for html in lists] == [4, 6, 7]
    assert "<script>" not in "".join(lists)
