import re

from support import synth
from views.strategies import save, solved

from synth import explain
from synth.families.loader import load_game
from synth.kernel.tables import Table
from synth.render.session import play_part
from synth.strategies.playing import Player
from synth.strategies.published import published_strategy


def transcript(part, strategy, answers):
    said, answers = [], iter(answers)
    play_part(part, strategy, lambda question: next(answers), said.append)
    return "\n".join(said)


def test_a_piped_play_shows_its_rows_and_asks_again(tmp_path):
    folder = save(published_strategy(load_game("mulligan")), tmp_path)
    text = synth("play", "mulligan", folder, stdin="joker\nK\n k-BLACK \r\n\nrrbb\nsmall\n").stdout
    assert "joker is not an option" in text and "K could be K-black, K-red" in text
    number = 1 + (folder / "master_card.csv").read_text().splitlines().index("K-black,RRBB,Q-black")
    assert f"master_card.csv row {number}: bob_card=K-black, bob_plays=RRBB -> Q-black" in text
    assert text.count("slave_play.csv row") == 4 and text.endswith("The team wins.\n")


def test_the_input_may_end_early():
    assert "The input ended" in synth("play", "mulligan", "published", stdin="K-red\n").stdout


def test_a_missing_row_loses():
    game = load_game("mulligan")
    picks = {"master_card": published_strategy(game)["master_card"]}
    text = transcript(game.parts[0], picks, ["K-red", "RRRR", "large"])
    assert "master_plays.csv has no row" in text and text.endswith("The team loses.")


def test_a_casino_graph():
    game, strategy = solved("casino", rounds=18, mulligans=5)
    text = transcript(game.parts[0], strategy, "RBBRRBRBBBRRBRBRRB")
    assert "Round 18: Bob Black" in text and text.endswith("The team wins.")


def test_a_rules_file():
    game, strategy = solved("liar")
    text = transcript(game.parts[0], strategy, ["3", "true"])
    assert text.count("ask.csv row") == 5 and text.endswith("The team wins.")


def told(rules, move):
    part = load_game(rules).parts[0]
    tables = {name: Table(each, {("*",) * len(each.seen): move}) for name, each in part.schemas.items()}
    return transcript(part, tables, []).split("\n")[:-1]


def test_a_run_keeps_an_order_that_may_matter():
    def rules(game):
        return all(game.decide("step", "ab", room=room) for room in (2, 0, 1))

    assert told(rules, "a") == [
        "Knowing nothing, step chooses a for room 2, 0, 1.",
        "    step.csv: room=* -> a",
    ]


def test_a_history_says_only_what_the_moves_do_not():
    def rules(game):
        said = heard = ()
        for _ in range(2):
            said += (game.decide("say", (1, 2), said=said, heard=heard),)
            heard += (10 * said[-1],)
        return True

    assert [line for line in told(rules, "1") if "adds" in line] == ["That adds 10 to heard."]


def test_a_worked_play_says_which_move_of_a_run_it_works_out():
    def rules(game):
        secret = game.adversary("secret", range(5))
        return all(game.decide("put", range(5), secret=secret, at=at) == (secret + at) % 5 for at in range(3))

    page = " ".join(explain(rules, {"put": lambda secret, at: (secret + at) % 5}).text.split())
    assert page.count("Knowing") == 1 and re.search(
        r"It chooses (\d) for [^.]*at=2[^.]* since [^.]* = \1", page
    )


def test_listing_plays_agrees_with_the_referee():
    game, strategy = solved("hard")
    for part in game.parts:
        plays = {tuple(each.choices) for each in Player(part, strategy).every_play() if each.won}
        assert len(plays) == part.verify(strategy).plays
