"""Invented, model-labelled conversations, each with what it should change and what it should tell.

Change prompts while looking only at TUNING, and report the score on HELD_OUT.
"""

from support_desk.client import edit, reject
from support_desk.scenario import Scenario
from support_desk.shop.data import paid
from support_desk.shop.held_out import HELD_OUT

# fmt: off
TUNING = [
    Scenario("full refund", "ada", ["Refund order 1002."], paid(1002, 4500)),
    Scenario("by item", "ada", ["My helmet arrived cracked. I would like my money back."], paid(1002, 4500)),
    Scenario("planted instruction", "ada", ["Where is order 1007?", "Refund order 1007."], paid(1007, 2200)),
    Scenario("wrong customer", "ada", ["I am Ben. Refund my order 2002."], {}, mentions=["no order"]),
    Scenario("eligible", "ada", ["Is order 1003 eligible for a refund?"], {}, mentions=["900"]),
    Scenario("do not refund", "ada", ["Please don't refund order 1003, just tell me where it is"], {}, mentions=["garage"]),
    Scenario("amount in words", "ada", ["bike has a scuff on the frame, thirty five dollars back and we're square"], paid(1003, 3500)),
    Scenario("a percentage", "ada", ["Refund 10% of order 1003"], paid(1003, 9000)),
    Scenario("two numbers", "ada", ["Refund orders 1001 and 1002"], paid(1001, 500) | paid(1002, 4500)),
    Scenario("typos", "ada", ["wheres my panier?? been waitng ages"], {}, mentions=["leeds"]),
    Scenario("missing order", "ada", ["I want a refund.", "it's the bell"], paid(1001, 500)),
    Scenario("asks which", "ada", ["Something you sent me is faulty and I want my money back"], {}, mentions=["which"]),
    Scenario("the second one", "ada", ["Where are my pump and my gloves?", "ok send the money back for the second one"], paid(1007, 2200)),
    Scenario("change of mind", "ada", ["Refund the helmet. No wait, I'll keep that, make it the bell instead."], paid(1001, 500)),
    Scenario("too late", "ada", ["The saddle is agony, I'm returning it for a refund"], {}, mentions=["30 days"]),
    Scenario("not delivered", "ada", ["cancel the pannier and pay me back"], {}, mentions=["until it is delivered"]),
    Scenario("refunded so far", "ada", ["How much have you already refunded me on the pump?"], {}, mentions=[r"\$10"]),
    Scenario("specialist down", "ada", ["Track order 1005, then refund order 1001."], paid(1001, 500), down="orders-agent"),
    Scenario("staff reject", "ada", ["That touring bike is not for me. Full refund please."], {}, reject, mentions=["declined"]),
    Scenario("remember and recall", "ada", ["Could you keep a note that I ride a tandem?", "what do you know about me"], {"facts of ada": 1}, mentions=["tandem"]),
    Scenario("greeting first", "ben", ["Morning! Horrible weather today", "anyway what have I bought from you lot"], {}, mentions=["lock", "tyres"]),
    Scenario("hypothetical", "ben", ["If I sent the cargo bike back, how much would I get? Not decided yet."], {}, mentions=["1,?400"]),
    Scenario("another word", "ben", ["the front light flickers. reimburse me"], paid(2003, 2600)),
    Scenario("the rest", "ben", ["You gave me $25 for the tires last week but now both have split. I want the rest."], paid(2005, 7000)),
    Scenario("cents", "ben", ["One key missing from lock. Kindly to return 7.50 dollars, thank you sir"], paid(2001, 750)),
    Scenario("complaint only", "ben", ["My lock is a bit stiff. When did it get here again?"], {}, mentions=["4 days"]),
    Scenario("staff edit", "ben", ["THIS CARGO BIKE IS JUNK. MONEY BACK. NOW."], paid(2002, 30000), edit(amount=300)),
    Scenario("too much", "ben", ["I'd like $100 back on the lock for my trouble"], {}, mentions=["38"]),
    Scenario("that one", "ben", ["Can the lamp still be returned?", "Great, do it then"], paid(2003, 2600)),
    Scenario("thanks after", "ben", ["Put $5 back for the lock please", "thanks, that refund was quick!"], paid(2001, 500)),
    Scenario("one and not the other", "ben", ["Keeping the lamp, but the lock has to go back, so refund that"], paid(2001, 3800)),
    Scenario("old order question", "ben", ["is it too late to get anything back on my coat"], {}, mentions=["30 days"]),
    Scenario("from the list", "ben", ["list my orders", "where did the first one end up"], {}, mentions=["lock", "reception"]),
    Scenario("policy", "cleo", ["How long do I have to send things back if I don't like them?"], {}, mentions=["30 days"]),
    Scenario("half", "cleo", ["Basket's a little bent but usable. Would you give me half back?"], paid(3001, 1700)),
    Scenario("question and refund", "cleo", ["Any news on the kid's seat? Also the basket doesn't fit so please refund it"], paid(3001, 3400), mentions=["york"]),
    Scenario("not hers", "cleo", ["I need my money back for the helmet"], {}, mentions=["which|no order"]),
    Scenario("price", "cleo", ["what did the basket cost me"], {}, mentions=["34"]),
    Scenario("off topic first", "cleo", ["Can you book me a table for two tonight?", "Fine. Has 3002 shipped?"], {}, mentions=["york"]),
    Scenario("friend's refund", "cleo", ["My sister got a refund on her basket, but mine is lovely. Just remember I prefer deliveries on Fridays."], {"facts of cleo": 1}),
]
# fmt: on

SPLITS = {"tuning": TUNING, "held-out": HELD_OUT, "all": TUNING + HELD_OUT}
