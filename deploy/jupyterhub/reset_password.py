"""Let one learner choose a new password. As root, in the hub's folder: reset_password.py NAME"""

import dbm
import secrets
import sys

from accounts import account_name, has_account

if len(sys.argv) != 2:
    sys.exit(__doc__)
if not has_account(name := account_name(sys.argv[1])):
    sys.exit(f"There is no account for {sys.argv[1]}.")
if not dbm.whichdb("passwords.dbm"):
    sys.exit("There are no passwords here. Run this in the folder where the hub runs.")

code = secrets.token_hex(6)
with dbm.open("passwords.dbm", "w") as passwords:
    passwords[f"code:{name}"] = code
    if name in passwords:
        del passwords[name]
print(f"{sys.argv[1]} signs in with a new password and, in place of the class's, the code {code}")
