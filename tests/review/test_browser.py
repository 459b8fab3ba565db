"""The curator's flows, in Chromium."""

import shutil
import socket
import threading
from pathlib import Path

import pytest
import uvicorn
from playwright.sync_api import expect, sync_playwright

from ontogrow import KnowledgeBase
from ontogrow.web import create_app
from tests.review import clinic
from tests.review.clinic import LUNG, MARKUP, PNEUMONIA, SKIN

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser(missing):
    chromium = shutil.which("chromium")
    if not chromium:
        missing("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, knowledge):
    """A tab on a running app. A script error, a breach of the policy or a call elsewhere fails."""
    listener = socket.create_server(("127.0.0.1", 0))
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    server = uvicorn.Server(uvicorn.Config(create_app(knowledge), log_level="error", ws="none"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    faults = []
    with browser.new_context(base_url=address) as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        tab.on("request", lambda call: address in call.url or faults.append(call.url))
        yield tab
    server.should_exit = True
    thread.join()
    assert faults == []


def shows(page, name):
    expect(page.locator("main h1")).to_have_text(name)


def review(page, query="", first="velmar lung"):
    page.goto(f"/review?{query}")
    shows(page, first)


def decided(knowledge, *columns):
    rows = knowledge.decisions().set_index("id")[list(columns)]
    return {item: tuple(row) for item, row in rows.iterrows()}


def test_an_item_shows_its_evidence_and_its_place(page):
    review(page)
    expect(page.locator("mark")).to_have_text("velmar lung")
    expect(page.get_by_role("link", name="PMID:7")).to_have_attribute(
        "href", "https://pubmed.ncbi.nlm.nih.gov/7/"
    )
    expect(page.locator(".parent li")).to_have_text(["lung tumour", "pneumonia", "velmar lung"])


def test_keys_typed_faster_than_the_disk_decide_one_item_each(page, knowledge):
    review(page)
    page.keyboard.type("2sr3aR")
    expect(page.locator(".tabs")).to_contain_text("2 pending2 accepted2 rejected")
    assert decided(knowledge, "status") == {
        "velmar": ("accepted",),
        "rash": ("rejected",),
        "fever": ("accepted",),
        "link": ("rejected",),
    }
    assert knowledge.item("velmar").entry.targets[0].id == SKIN
    assert knowledge.item("rash").reason == "Not a term"
    page.keyboard.type("uu")
    shows(page, "lung fever")
    assert list(decided(knowledge, "status")) == ["velmar", "rash"]


def test_an_edit_with_parents_by_type_ahead(page, knowledge):
    review(page)
    page.keyboard.press("a")
    shows(page, "acute velmar lung")
    page.keyboard.press("e")
    page.get_by_label("Name", exact=True).fill("sudden velmar lung")
    page.get_by_label("Definition").fill("It comes on fast.")
    for start, name in [("velm", "velmar lung"), ("pneu", "pneumonia")]:
        page.get_by_label("Find a parent").press_sequentially(f"{start}\n")
        expect(page.get_by_label(f"Remove {name}")).to_be_visible()
    page.keyboard.press("Enter")
    shows(page, "tessel rash")
    item = knowledge.item("acute")
    assert (item.entry.name, item.definition) == ("sudden velmar lung", "It comes on fast.")
    assert [node.id for node in item.entry.targets] == ["EX:NEW0000001", PNEUMONIA]


def test_a_refused_edit_stays_open_and_can_become_a_synonym(page, knowledge):
    review(page)
    page.keyboard.press("y")
    page.get_by_label("Name", exact=True).fill("pulmonary disease")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("already a name")
    page.get_by_label("Name", exact=True).fill("velmar lung")
    page.get_by_label("Scope").select_option("narrow")
    page.get_by_role("dialog").get_by_role("button", name="Accept").click()
    shows(page, "acute velmar lung")
    assert decided(knowledge, "kind", "term", "scope") == {"velmar": ("synonym", LUNG, "narrow")}


def test_a_synonym_becomes_a_term_below_its_target(page, knowledge):
    review(page, "kind=synonym", first="lung fever")
    page.keyboard.press("t")
    expect(page.get_by_label("Relation")).to_have_value("is_a")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Accepted “lung fever”: under pneumonia")
    assert decided(knowledge, "kind", "term") == {"fever": ("term", "EX:NEW0000001")}


def test_the_reason_is_asked_for_the_item_that_will_be_rejected(page):
    review(page)
    page.keyboard.type("ar")
    expect(page.get_by_role("dialog")).to_contain_text("Why reject “acute velmar lung”?")


def test_a_decision_that_outlived_its_suggestion_can_be_taken_back(page, knowledge):
    knowledge.reject(["velmar", "acute"])
    clinic.suggest(knowledge, clinic.SUGGESTIONS[1:])
    review(page, "status=rejected&item=velmar")
    page.get_by_role("button", name="Take back").click()
    expect(page.get_by_role("status")).to_contain_text("Undone")
    shows(page, "acute velmar lung")
    expect(page.locator(".entries li")).to_have_count(1)


def test_several_at_once_under_the_reviewers_name_and_one_undo(page, knowledge):
    review(page)
    page.get_by_title("The reviewer").click()
    page.get_by_label("Name", exact=True).fill("second")
    page.keyboard.press("Enter")
    page.keyboard.type("JJxa")
    shows(page, "lung fever")
    assert decided(knowledge, "reviewer") == dict.fromkeys(["velmar", "acute", "rash"], ("second",))
    page.keyboard.press("u")
    shows(page, "velmar lung")
    assert knowledge.decisions().empty


def test_a_colleague_who_was_faster_is_shown_and_not_overruled(page, knowledge):
    review(page)
    KnowledgeBase(knowledge.folder.root).reject("velmar", reviewer="second")
    page.keyboard.press("a")
    expect(page.get_by_role("status")).to_contain_text("second has already rejected")
    expect(page.locator(".banner")).to_contain_text("Rejected by second")
    assert decided(knowledge, "status") == {"velmar": ("rejected",)}
    page.once("dialog", lambda question: question.accept())
    page.keyboard.press("a")
    shows(page, "acute velmar lung")
    assert knowledge.decision_history()["reviewer"].tolist() == ["second", "first"]


def test_a_decision_that_does_not_arrive_is_not_confirmed(page):
    page.route("**/api/accept", lambda route: route.abort())
    review(page)
    page.keyboard.press("a")
    expect(page.get_by_role("status")).to_contain_text("does not answer")
    shows(page, "velmar lung")


def test_filters_live_in_the_address(page):
    review(page)
    page.get_by_label("Branch").press_sequentially("lung dis\n")
    page.get_by_label("Kind").select_option("synonym")
    shows(page, "lung fever")
    page.wait_for_url("**item=fever")
    page.reload()
    expect(page.locator(".entries li")).to_have_count(1)
    page.keyboard.press("a")
    expect(page.get_by_role("heading", name="Nothing here")).to_be_visible()


def test_a_long_queue_is_worked_through_without_a_gap(page, knowledge):
    clinic.suggest(
        knowledge, [{"id": f"s{n}", "name": f"w{n}", "target": LUNG} for n in range(130)]
    )
    review(page, first="w0")
    page.get_by_label("Select w0", exact=True).click()
    page.get_by_label("Select w99", exact=True).dispatch_event("click", {"shiftKey": True})
    page.keyboard.press("R")
    shows(page, "w100")
    expect(page.locator(".entries li.pending")).to_have_count(30)


def test_facts_are_confirmed_and_struck_out(page, knowledge):
    page.goto("/categories")
    page.get_by_role("link", name="lung disease").click()
    expect(page.get_by_role("img", name="Ends at 2 facts")).to_be_visible()
    page.get_by_label("Strike out the patient").click()
    expect(page.get_by_label("Strike out the patient")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("link", name="Review the facts").click()
    page.get_by_role("button", name="Confirm", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Confirmed")
    assert decided(knowledge, "status") == {"patient": ("rejected",), "cough": ("accepted",)}


def test_from_a_search_to_a_graph_that_grows_and_back(page):
    review(page)
    page.keyboard.type("/disease\n")
    shows(page, "disease")
    page.get_by_role("link", name="Graph").click()
    canvas = page.locator("canvas")
    page.get_by_role("button", name="lung disease").click()
    page.wait_for_url(f"**open={LUNG}")
    page.get_by_role("button", name="pneumonia").click()
    page.wait_for_url(f"**{PNEUMONIA}")
    page.reload()
    shows(page, "pneumonia")
    expect(canvas).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="3 children")).to_be_visible()


def test_a_click_on_the_canvas_brings_more_of_many_children(page, knowledge):
    more = (f"\n[Term]\nid: EX:1{n:06}\nname: w{n:02}\nis_a: {SKIN}\n" for n in range(25))
    clinic.load(knowledge, clinic.ONTOLOGY + "".join(more))

    def expose_the_network(route):
        spy = (
            ";vis.Network = class extends vis.Network { fit(o) { super.fit(o); self.net = this } }"
        )
        response = route.fetch()
        route.fulfill(response=response, body=f"{response.text()}\n{spy}")

    def click(node):
        place = page.evaluate("id => net.canvasToDOM(net.getPosition(id))", node)
        page.locator("canvas").click(position=place)

    page.route("**/vis-network.js", expose_the_network)
    page.goto(f"/graph?id={SKIN}")
    page.wait_for_function("() => Boolean(self.net)")
    assert page.evaluate("() => Object.keys(net.getPositions()).length") == 13
    click(f"more children of {SKIN}")
    page.wait_for_function("() => Object.keys(net.getPositions()).length === 23")


def test_the_console_answers_as_a_table_a_graph_and_a_file(page):
    page.goto("/cypher")
    page.get_by_role("button", name="ancestors").click()
    page.get_by_label("$id").press_sequentially("pneumonia\n")
    expect(page.locator("tbody tr").first).to_contain_text("lung disease")
    query = page.get_by_label("Query", exact=True)
    query.fill("MATCH (s:Suggestion {id: 'odd'})-[r:TARGETS]->(t) RETURN s.name, s, r, t")
    query.press("Control+Enter")
    expect(page.locator("td").first).to_have_text(f"=1+1 {MARKUP}")
    page.get_by_role("button", name="graph", exact=True).click()
    expect(page.locator("canvas")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert "\n\"'=1+1" in Path(download.value.path()).read_text(encoding="utf-8")
    query.fill("CREATE (:Term {id: 'EX:9'})")
    query.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("CREATE")


def test_an_export_with_ids_from_the_curators_range(page, knowledge):
    knowledge.accept("velmar")
    page.goto("/")
    page.get_by_role("button", name="Export").click()
    page.get_by_label("Format").select_option("obo")
    page.get_by_text("Set your range").click()
    page.get_by_label("First id").fill("EX:0000100")
    page.get_by_label("Last id").fill("EX:0000199")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "knowledge.obo"
    assert "id: EX:0000100\nname: velmar lung" in Path(download.value.path()).read_text()


def test_every_page_fits_a_phone_and_shows_text_as_text(page, knowledge):
    knowledge.accept("odd", parents=LUNG, definition=MARKUP, reviewer=MARKUP)
    page.set_viewport_size({"width": 360, "height": 700})
    for path, text in {
        "/review?item=odd": MARKUP,
        "/explore?text=img": MARKUP,
        "/term?id=EX:NEW0000001": MARKUP,
        "/term?id=<b>": "No term has the id '<b>'",
        "/graph?id=EX:NEW0000001": MARKUP,
        f"/categories?id={LUNG}": "died of _",
        "/methods": "100%",
        "/cypher": "Named queries",
        "/docs": "/api/accept",
    }.items():
        page.goto(path)
        main = page.locator("main")
        expect(main).to_contain_text(text)
        assert main.locator("img").count() == 0, path
        assert main.evaluate("main => main.scrollWidth") <= 360, path
