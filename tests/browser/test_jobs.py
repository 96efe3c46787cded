from client import Client
from made import SAMPLES
from playwright.sync_api import expect

from fsviz.storage.store import Store


def start_long_study(tab):
    tab.upload(SAMPLES / "plastics.csv")
    tab.page.get_by_text("Resampling").first.click()
    tab.page.get_by_label("Repeats").first.fill("100")
    tab.page.get_by_label("Repeats").first.blur()
    tab.agree_and_run()
    expect(tab.page.locator("#progress-words")).to_contain_text("of 1000", timeout=60_000)
    return tab.page.url.rsplit("/", 1)[1]


def test_cancel_after_a_reload_ends_the_job(tab, server):
    study = start_long_study(tab)
    tab.page.reload()
    tab.page.click("#cancel")
    tab.says("The study was cancelled")
    assert not Store(server.folder).is_locked(study)
    with tab.page.expect_response(lambda answer: '"again"' in (answer.request.post_data or "")):
        tab.page.click("#again")
    tab.page.reload()
    tab.says("Ranking: ")
    tab.page.click("#cancel")
    tab.says("The study was cancelled")


def test_cancel_keeps_what_is_finished(tab, server):
    slow_error = {"selectors": ["anova_f"], "repeats": 50, "classifier": "mlp"}
    client = Client(server.address)
    client.wait(study := client.run(SAMPLES / "coffee.csv", **slow_error), "Testing", 600)
    tab.visit(f"{server.address}study/{study}").wait_for_views()
    tab.page.click("#cancel")
    tab.says("What was finished is shown below")
    tab.says("reliable signal")
    assert tab.read("stability", "g.data.length")


def test_a_study_survives_a_restart(open_tab, own_server):
    tab = open_tab(own_server.address)
    tab.run(SAMPLES / "coffee_rankings.csv")
    before = tab.read("stability", "g.data[0].y")
    assert own_server.stop() == 0
    own_server.start()
    tab.page.reload()
    tab.wait_for_views()
    assert tab.read("stability", "g.data[0].y") == before


def test_bad_input_gets_a_message_and_earlier_studies_stay(tab, coffee_address, tmp_path):
    path = tmp_path / "one class.csv"
    path.write_text("class,1000,1002,1004\n" + "".join(f"a,{i}.5,2.{i},3.{i}\n" for i in range(8)))
    tab.upload(path)
    tab.agree_and_run()
    tab.refuses("two classes or more")
    tab.page.click(".brand")
    expect(tab.page.locator(".saved")).to_contain_text("Instant coffee")


def test_progress_arrives_over_a_slow_link(open_tab, server):
    tab = open_tab(server.address)
    tab.upload(SAMPLES / "coffee_rankings.csv")
    tab.page.wait_for_selector("#run")
    network = tab.page.context.new_cdp_session(tab.page)
    slow = {"offline": False, "latency": 400, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", slow)
    tab.agree_and_run()
    tab.wait_until_finished()
    assert tab.read("stability", "g.data.length")


def test_late_news_of_one_study_does_not_reach_the_page_of_another(tab, open_tab, coffee_address):
    page, held = open_tab(coffee_address).page, []
    first = coffee_address.split("?")[0].split("/")[-1]

    def hold(route):
        asked = route.request.post_data
        if "progress-words" in asked and first not in asked:
            held.append(route)
        else:
            route.continue_()

    page.wait_for_selector("#map .point")
    page.click(".brand")
    page.route("**/_dash-update-component*", hold)
    with page.expect_request(lambda request: "progress-words" in (request.post_data or "")):
        page.locator(".sample").last.click()
    page.evaluate("history.go(-2)")
    page.wait_for_selector("#map .point")
    page.evaluate(
        """() => new MutationObserver(() => (window.changed = true))
            .observe(document.getElementById("progress"), {attributeFilter: ["class"]})"""
    )
    with page.expect_response(lambda answer: answer.request == held[0].request):
        held[0].continue_()
    page.fill("#k-box", "7")
    expect(page.locator(".strip")).to_contain_text("of 7 (")
    assert not page.evaluate("window.changed")
