from synth.cli import options, shell


def command(as_json: options.Json = False) -> None:
    """List the bundled games."""
    from synth import api

    games = api.list_games()
    if as_json:
        shell.say_json({"games": games})
    else:
        width = max(map(len, games))
        shell.say(*(f"{name:{width}}  {about}" for name, about in games.items()))
