"""Learners' Linux accounts: their names, and the firewall that keeps their servers apart."""

import hashlib
import pwd
import re
import subprocess
import unicodedata

PREFIX = "learner-"
"""Keeps learners away from root and the machine's other accounts."""

# A rule can see only a packet's sender. So each connection is marked with the learner who opens it,
# and is judged when the server answers. An answer with no sender, as in a SYN flood, is dropped.
_TABLE = """
table inet class_hub
delete table inet class_hub
table inet class_hub {
    chain callers { }
    chain servers { }
    chain output {
        type filter hook output priority 0
        oif lo ct state new jump callers
        oif lo ct mark != 0 tcp flags & (syn | ack) == syn | ack jump answers
    }
    chain answers {
        jump servers
        meta skuid >= 0 accept
        drop
    }
}
"""
_EACH_LEARNER = """
add rule inet class_hub callers meta skuid {id} ct mark set {id}
add rule inet class_hub servers meta skuid {id} ct mark != {id} drop
"""


def account_name(typed):
    """The same for each way of capitalising a name. Empty if it has no letter or digit."""
    name = " ".join(unicodedata.normalize("NFKC", typed).casefold().split()).removeprefix(PREFIX)
    if not any(map(str.isalnum, name)):
        return ""
    if re.fullmatch(r"[a-z0-9._-]{1,24}", name):
        return PREFIX + name
    # Linux refuses a name such as "zoë". The digest keeps it apart from "zoé".
    plain = re.sub(r"[^a-z0-9]", "", unicodedata.normalize("NFKD", name))[:15]
    return f"{PREFIX}{plain}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def has_account(name):
    try:
        return bool(pwd.getpwnam(name))
    except KeyError:
        return False


def keep_learners_apart():
    """Let no learner connect to another's server. A lesson's servers ask for no password."""
    ids = [account.pw_uid for account in pwd.getpwall() if account.pw_name.startswith(PREFIX)]
    rules = _TABLE + "".join(_EACH_LEARNER.format(id=id) for id in ids)
    subprocess.run(["nft", "--file", "-"], input=rules, text=True, check=True)
