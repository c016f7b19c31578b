"""A user's rules, with their parameters bound."""

from collections.abc import Callable, Container
from functools import cached_property, partial

from synth.frontend.identity import by_identity
from synth.frontend.kept_state import Watch
from synth.frontend.reach import Reach
from synth.kernel.calls import Then


class Rules(partial[object]):
    """The function, with its parameters bound. Rules from a file can be loaded again.

    With `unmerged`, they are only ever run as written, however long that takes.
    """

    reload: Callable[[], "Rules"] | None = None
    unmerged = False

    def __call__(self, /, *game: object, **named: object) -> object:
        outcome = partial.__call__(self, *game, **named)
        return self._marked(outcome) if type(outcome) is Then else outcome

    @cached_property
    def _marked(self) -> Callable[[Then], Then]:
        return by_identity(self.reach)

    @cached_property
    def reach(self) -> Reach:
        """As it was before the first play."""
        package = str(getattr(self.func, "__module__", "")).partition(".")[0]
        root = self.func, *self.args, *self.keywords.values()
        return Reach(root, "" if package == "synth" else package, bool(self.reload))

    @property
    def lasting(self) -> Container[object]:
        return self.reach.functions

    def fresh(self) -> "Rules":
        """A copy that no play has touched."""
        if self.reload:
            return self.reload()
        Watch(self.reach).put_back()
        return self
