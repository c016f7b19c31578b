"""The hook by which Jupyter shows a record."""


class Displayed:
    def _repr_html_(self) -> str:
        # The one import that points away from the kernel. It runs only in a notebook.
        from synth.render.notebook import html

        return html(self)
