"""Ulam's liar game: find the secret item with yes-or-no questions, though one answer may be a lie."""

# Source: the Rényi-Ulam game. OEIS A286496 lists the questions needed against one lie.


def rules(game, items=4, questions=5, lies=1):
    secret = game.adversary("secret", range(items))
    return game.then(ask, secret, "", items, questions, lies)


def ask(game, secret, answers, items, questions, lies):
    if len(answers) >= questions:
        return game.decide("name", range(items), answers=answers) == secret
    # A question is "is it one of these?". The table says, item by item, which ones it lists.
    listed = game.decide("ask", [False, True], answers=answers, item=secret)
    lie = lies > 0 and game.adversary("lie", [False, True])
    return game.then(ask, secret, answers + ("Y" if listed != lie else "N"), items, questions, lies - lie)
