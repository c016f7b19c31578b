"""Turn over the coin that makes the exclusive or of the heads' places point at the chosen coin."""


def name(row):
    total = 0
    for place, face in enumerate(row):
        if face == "H":
            total ^= place
    return total


def flip(row, chosen):
    return name(row) ^ chosen
