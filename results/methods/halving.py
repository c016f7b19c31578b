"""Ask for the secret's binary digits, one by one."""


def ask(answers, item):
    return item >> len(answers) & 1 == 1


def name(answers):
    return int(answers[::-1].replace("Y", "1").replace("N", "0"), 2)
