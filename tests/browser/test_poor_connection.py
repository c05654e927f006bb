"""Random keys over a poor connection must leave the page as a reload shows it."""

import random

import pytest

from tests.browser.actions import codes, saved, type_tag

# Each save waits until the test lets it through, drops it, or loses its answer.
GATE = """
const real = window.fetch;
window.gate = { waiting: [], open: false };
window.fetch = async (url, options) => {
  if (!String(url).endsWith("/save/") || gate.open) return real(url, options);
  const fate = await new Promise((resolve) => gate.waiting.push(resolve));
  try {
    if (fate.name === "drop") throw new Error();
    const response = await real(url, options);
    const body = await response.json();
    if (fate.name === "lose") throw new Error();
    return { ok: response.ok, json: async () => body };
  } finally {
    setTimeout(fate.done);
  }
};
window.release = (name) =>
  gate.waiting.length && new Promise((done) => gate.waiting.shift()({ name, done }));
"""
SHOWN = """[...document.querySelectorAll('.portion:first-of-type .sentence')].slice(0, 8).map(s =>
  [...s.querySelectorAll('.word')].map(w => [w.id, w.firstChild.textContent, w.dataset.version,
    ['blank', 'suggested'].includes(w.dataset.state) ? '' : w.lastChild.textContent].join('|')))"""
STEPS = {
    "tag": 8, "]": 4, "ArrowRight": 3, "ArrowLeft": 3, "ArrowDown": 2, "ArrowUp": 2, "Delete": 1,
    "Control+z": 6, "Control+y": 3, "split": 2, "break": 1, "join": 1,
    "pass": 6, "drop": 1, "lose": 1, "reload": 0.5,
}  # fmt: skip


def settle(page):
    page.evaluate("gate.open = true, release('pass')")
    saved(page)


@pytest.fixture
def page(make_project, start):
    page = start(make_project())
    page.add_init_script(GATE)
    page.reload()
    return page


def test_another_tab_may_send_the_tag_of_a_merged_word(page):
    other = page.context.new_page()
    other.goto(page.url)
    press = page.keyboard.press
    press("Home")
    press("]")
    with other.expect_response("**/save/"):
        pass
    type_tag(page, "SYM")
    with other.expect_response("**/save/"):
        pass
    settle(page)
    page.reload()
    assert codes(page)[0] == "SYM"


def test_a_sentence_waits_for_the_lost_answer_to_its_merge(page):
    page.keyboard.press("Home")
    page.keyboard.press("]")
    type_tag(page, "SYM")
    page.evaluate("release('lose')")
    page.reload()
    assert page.locator(".waiting.active").count()
    settle(page)
    assert codes(page)[0] == "SYM"


@pytest.mark.parametrize("seed", [0, 1, 22])
def test_random_keys_leave_the_page_as_a_reload_shows_it(page, seed):
    chance = random.Random(seed)
    steps = chance.choices(list(STEPS), list(STEPS.values()), k=60)
    for step in steps:
        if step == "tag":
            if not page.locator(".waiting.active").count():
                type_tag(page, chance.choice(["SYM", "INTJ", "NUM"]))
        elif step in ("pass", "drop", "lose"):
            page.evaluate("n => release(n)", step)
        elif step == "reload":
            page.reload()
        elif step == "split":
            page.keyboard.press("[")
            page.wait_for_selector("#split[open] input, #split:not([open])", state="attached")
            if page.locator("#split[open]").count():
                page.keyboard.press("Enter")
        elif step in ("break", "join"):
            page.keyboard.press("\\")
            if page.locator("#fix[open]").count():
                page.click(f"#fix [value={step}]")
        else:
            page.keyboard.press(step)
    settle(page)
    shown = page.evaluate(SHOWN)
    assert page.locator("#problems .notice").all_text_contents() == []
    assert not page.locator(".waiting").count()
    page.reload()
    assert shown
    assert page.evaluate(SHOWN) == shown
