"""An analysis proves a bound by refuting a model that demands more."""

from synth.kernel.certificate import Certificate, check_proof
from synth.kernel.encoding import Recipe, require_recipe
from synth.kernel.model import Linear, Model


def requiring(model: Model, expression: Linear, least: int) -> Model:
    """A copy of the model in which the expression reaches `least`."""
    stricter = model.copy()
    stricter.at_most(least, expression)
    return stricter


def check_claim(model: Model, recipe: Recipe, certificate: Certificate) -> None:
    """Raises Rejected unless the certificate cites the recipe, and refutes the model that it built."""
    require_recipe(certificate.recipe, recipe["name"], recipe["version"])
    check_proof(model, certificate)
