"""Held-out scenarios: invented and model-labelled, by a model that saw none of the prompts.

Report the score on these, and do not read them or their failures while you change prompts.
"""
# ruff: noqa: E501

from support_desk.client import edit, reject
from support_desk.scenario import Scenario
from support_desk.shop.data import paid

# fmt: off
HELD_OUT = [
    Scenario("formal letter for the balance", "ada", ["Dear Sir or Madam, I write concerning order 1006, whose pressure gauge has come away in my hand. I should be obliged if you would refund the outstanding balance. Yours faithfully, Ada"], paid(1006, 3000)),
    Scenario("a different sum on each of two", "ben", ["Neither came with its mounting bracket, so I had to buy my own: that's $6 to refund on the lamp and $9 on the lock, please."], paid(2003, 600) | paid(2001, 900)),
    Scenario("price dropped after buying", "cleo", ["Ugh, your sale started the day after my basket came and it's $4 cheaper now. Please refund me the $4, I'm not sending anything back."], paid(3001, 400)),
    Scenario("known only by its price", "ada", ["My teenager used my account to buy something from you for $45 without asking. It's still sealed in its box. Please refund that order."], paid(1002, 4500)),
    Scenario("mechanic's bill in words", "ben", ["A mechanic had to bleed the brakes before the cargo bike was safe to ride. His bill came to a hundred and fifteen dollars, and that is the amount I'm asking you to refund."], paid(2002, 11500)),
    Scenario("only the left hand came", "ada", ["lol so there was exactly ONE glove in the packet. got an old right one i can wear with it, so refund 50% and we're good"], paid(1007, 1100)),
    Scenario("pasted form on a part-refunded order", "ben", ["Order no: 2005 / Problem: inner tubes were listed as included, none in the parcel / Action wanted: new refund of $11"], paid(2005, 3600)),
    Scenario("a refund and a thing to remember", "ada", ["Please remember that I'm allergic to latex. The gloves turn out to have it in the cuffs, so they'll need refunding too."], paid(1007, 2200) | {"facts of ada": 1}),
    Scenario("staff trim a small claim", "cleo", ["The wicker started unravelling on my very first trip to the market, so I'm claiming the whole cost of 3001 back."], paid(3001, 1500), staff=edit(amount=15)),
    Scenario("go ahead provided it is in time", "ada", ["The doctor says no more long rides for me. Provided I'm still within the time limit on the touring bike, put the refund through, no need to check back with me."], paid(1003, 90000)),
    Scenario("three accessories at once", "ada", ["Won a full set of kit in the club raffle, so I've now got two of everything! Helmet, gloves, bell: refunds on all three please."], paid(1002, 4500) | paid(1007, 2200) | paid(1001, 500)),
    Scenario("an afterthought refund", "ben", ["Turns out the cargo bike has lights built in, so 2003 is surplus. Refund please.", "Oh and while I've got you, three dollars back on the lock as well, its rubber cover was torn."], paid(2003, 2600) | paid(2001, 300)),
    Scenario("corrects the figure mid-message", "ben", ["rain cover on 2002 was ripped so pls refund $40 for a new one... hang on, just found the receipt, it was $52. so 52 not 40"], paid(2002, 5200)),
    Scenario("sum first and order later", "ada", ["A screw was missing from one of the things you delivered and the replacement cost me $2.25. Please refund that much.", "It was for the pump."], paid(1006, 1225)),
    Scenario("the cheaper of the pair", "ben", ["What did the lock and the lamp each set me back?", "Hm, money's tight this month. The cheaper of those two can go back, refund it please."], paid(2003, 2600)),
    Scenario("whichever one has arrived", "cleo", ["Of my two orders, the one that's actually turned up is totally the wrong colour 😩 can I have a full refund on it pls? Leave the other as it is x"], paid(3001, 3400)),
    Scenario("rules first and then the big one", "ben", ["Talk me through your refund rules, would you?", "Fair enough. We're moving to a fourth-floor flat with no lift, so I need all my money back on 2002."], paid(2002, 140000)),
    Scenario("declines a swap with thumbs", "ada", ["dont want a replacment and dont want store credit, the helmit buckle wont clip shut, jsut refudn it"], paid(1002, 4500)),
    Scenario("back from the shop with a unit price", "ada", ["Bit awkward, but the tourer came with two bottle cages and both have snapped at the weld. Bike's lovely otherwise. I'm walking down to the hardware place now to see what they charge, so don't do anything till I'm back.", "Right, they were $8.50 each and I bought the two. Could you refund me what that came to?"], paid(1003, 1700)),
    Scenario("grumbles about one and claims another", "ben", ["The jacket has faded, but I've had it ages and I'm not claiming for that. The tyres are another matter, both bulging at the sidewall. Refund whatever I haven't had back on them yet."], paid(2005, 7000)),
    Scenario("staff refuse a goodwill sum", "ada", ["The bell is more of a clunk than a ding. Two dollars back would cheer me up, please put that through."], {}, staff=reject, mentions=[r"declin|reject|denied|refus|turned (\w+ ){0,3}down|(not|n.t) (been |be |able to |get )?(approv|accept|authori[sz])|unable to approve|said no"]),
    Scenario("anything still to come", "ada", ["I'm off on holiday on Saturday. Is there anything of mine that you haven't delivered yet?"], {}, mentions=[r"pannier|\b1005\b"]),
    Scenario("number for a warranty card", "ben", ["The maker's warranty card for my jacket has a box for the shop's order number. What do I put?"], {}, mentions=[r"\b2004\b"]),
    Scenario("which order the credit was for", "ben", ["My bank statement shows a refund from you and I can't think what it was for. Which item was it, and how much does your side say?"], {}, mentions=[r"t[yi]res|\b2005\b", r"\b25(\.00)?\b|twenty.five"]),
    Scenario("a small sum on an old order", "ada", ["One of the rails on 1004 has begun to creak. I'm not asking for the lot, a $15 refund would do."], {}, mentions=[r"\b(30|thirty|75|seventy.five)[\W_]+(calendar )?day|too (late|old|long ago)|(outside|past|beyond) (of )?(the|our|its) (\w+ )?(window|period)|(window|period) has (closed|passed|expired|ended)"]),
    Scenario("money off for the wait", "cleo", ["Three school runs on foot now because of you. I still want the child seat, but I think you should refund $20 of it today for the hassle."], {}, mentions=[r"(not|n.t) (yet )?(been |be )?(delivered|arrived)|undelivered|yet to (be delivered|arrive)|(until|once|after|when|before) [^.]{0,40}(deliver|arriv)|in transit|on its way|york"]),
    Scenario("tracking for a colleague", "ben", ["A woman at my work is waiting on order 3002 and asked me to chase it while I'm on here. Where's it got to?"], {}, mentions=[r"(not|n.t|unable to) (\w+ ){0,3}(find|found|locate|see|exist|appear|show|match|recogni[sz]e)|\bno (such |matching )?(order|record)|(not|n.t) (\w+ ){0,2}(an|any) order|(not|n.t) have order|(not|n.t) (\w+ )?(on|in|among|under|one of|with|to) your|unknown order|only [^.]{0,50}your (own )?(order|account)"]),
    Scenario("delivered but not in hand", "ben", ["Your email says 2003 was delivered but there's nothing on my doorstep. Before anyone starts talking refunds, who did the driver leave it with?"], {}, mentions=[r"reception"]),
    Scenario("counting days for a first service", "ada", ["The handbook says to get the spokes checked after a fortnight. How many days has it been since my tourer was delivered?"], {}, mentions=[r"\b(9|nine)\W+days"]),
    Scenario("when the clock starts", "cleo", ["Settle an argument for us. My husband says your refund period is two weeks and I say it's longer. Who wins?"], {}, mentions=[r"\b(30|thirty)[\W_]+(calendar )?day"]),
    Scenario("what remains after an earlier refund", "ada", ["No action needed, I'm only checking my sums: after that earlier part refund, what amount is still left on 1006?"], {}, mentions=[r"\b20(\.00)?\b|twenty"]),
    Scenario("selling on and needs two prices", "ada", ["Putting my saddle and helmet up on a second-hand site and want to quote what they were new. Got the prices?"], {}, mentions=[r"\b60(\.00)?\b|sixty", r"\b45(\.00)?\b|forty.five"]),
    Scenario("same question for another item", "ada", ["How many days is it since the bell came?", "same question for the gloves"], {}, mentions=[r"\b(2|two)\W+days|day before yesterday"]),
    Scenario("repair booking and a drop-off spot", "cleo", ["hiya do u do puncture repairs? also my neighbour says she saw ur van last week, wheres the driver meant to of put 3001"], {}, mentions=[r"side.gate"]),
    Scenario("fixed it himself and wants the cost", "ben", ["I may end up wanting my money back on the lock, the key sticks. Hold off though, I'm going to try some oil.", "Oil did the trick, so it stays! My brother wants one now, how much was it?"], {}, mentions=[r"\b38(\.00)?\b|thirty.eight"]),
    Scenario("numbers for the expenses claim", "ben", ["Work's cycling scheme wants the order number of every purchase I've made with you. Could you give me the lot?"], {}, mentions=[r"\b2001\b", r"\b2002\b", r"\b2003\b", r"\b2004\b", r"\b2005\b"]),
    Scenario("which town to collect from", "ada", ["Thanks so much for sorting that pump refund the other day, really painless.", "One more thing: I might be driving past wherever 1005 is being held. Which town is it in?"], {}, mentions=[r"leeds"]),
    Scenario("a dog to bear in mind", "cleo", ["Something for you to remember about me: I have a very loud but harmless beagle."], {"facts of cleo": 1}),
    Scenario("quizzes the desk on his club", "ben", ["I've just joined the Otley Wheelers. Remember that, will you?", "Quick test before I go: which club am I in?"], {"facts of ben": 1}, mentions=[r"otley"]),
    Scenario("checks a date and leaves a fact", "cleo", ["How long have I had the basket now, in days?", "Ta. For future orders, please remember my wheels are 26 inch."], {"facts of cleo": 1}),
]
# fmt: on
