"""Held-out scenarios: invented and model-labelled, by a model that saw no prompt or other scenario.

Report the score on these, and do not read them or their failures while you change prompts.
"""

from support_desk.client import edit, reject
from support_desk.scenario import Scenario
from support_desk.shop.data import paid

# fmt: off
HELD_OUT = [
    Scenario("terse number and money back", "cleo", ["3001 money back pls"], paid(3001, 3400)),
    Scenario("rambling about a tight helmet", "ada", ["Hello there! So I finally got out on the towpath on Sunday, first dry day in weeks, and ten minutes in I had a splitting headache. My sister thought it was the coffee but no, it's the helmet, it pinches on both sides however I set the dial. Such a pity as I love the colour. Anyway, I'd like to have my money back for it, please."], paid(1002, 4500)),
    Scenario("angry about the light", "ben", ["That bike light you sold me DIED on the second night and I had to walk home in the dark. Absolute rubbish. Refund it, every last cent."], paid(2003, 2600)),
    Scenario("non-native amount in words", "cleo", ["Good day, sorry for my english. The basket is arrive with one handle broken. I keep it, but please you return to me twelve dollars for the repair."], paid(3001, 1200)),
    Scenario("a quarter of the price", "ben", ["The cargo bike has a long dent down one side of the box. I'm keeping it, but please refund a quarter of what I paid for it."], paid(2002, 35000)),
    Scenario("two orders with typos", "ada", ["plese refnud the bell and teh gloves both of them are faulty"], paid(1001, 500) | paid(1007, 2200)),
    Scenario("the rest on the tires", "ben", ["You gave me part of my money back on the tires when the front one split. Now the rear has gone too, so I'll take the rest please."], paid(2005, 7000)),
    Scenario("a further sum on the pump", "ada", ["I already had $10 back on order 1006, but now the hose leaks as well. Please refund another $7.50 on top of that."], paid(1006, 1750)),
    Scenario("not that item but this", "ben", ["Don't refund the lamp, that turned out to be a flat battery. It's the lock I want refunded."], paid(2001, 3800)),
    Scenario("one too old and one in time", "ada", ["Could you refund my saddle and my helmet, please? If only one of them qualifies, go ahead with that one."], paid(1002, 4500)),
    Scenario("a refund and a location together", "cleo", ["two things, refund the basket because it wont fit my handlebars and also tell me where the child seat has got to"], paid(3001, 3400), mentions=["york"]),
    Scenario("staff lower the bike refund", "ada", ["The touring bike came with a scuffed mudguard. Please refund $65 of the price."], paid(1003, 2000), staff=edit(amount=20)),
    Scenario("order named when asked", "ben", ["I'd like a full refund on one of my orders.", "oh sorry, the lock"], paid(2001, 3800)),
    Scenario("amount named when asked", "ada", ["I want part of the price of the helmet back, not all of it, as the visor is scratched. Do you need me to name a figure?", "Eighteen dollars, please."], paid(1002, 1800)),
    Scenario("the latter of two named", "ben", ["When were my cargo bike and my lamp delivered?", "Right. Refund the second one in full, please."], paid(2003, 2600)),
    Scenario("first on the list", "ada", ["can u show me all my orders", "refund the first one on that list"], paid(1001, 500)),
    Scenario("eligible and then go ahead", "cleo", ["Just asking for now: does my basket still qualify for a refund?", "OK, I've decided. Give me half the price back on that one."], paid(3001, 1700)),
    Scenario("changes mind about which", "ada", ["I'm thinking of sending the touring bike back, but don't do anything yet. How long do I get to decide?", "Actually I'm keeping the bike. Just refund the gloves instead."], paid(1007, 2200)),
    Scenario("a neighbour's order and then his own", "ben", ["refund order 3001", "Whoops, that number is off my neighbour's receipt. Mine is 2005, and I only want $15 back on it."], paid(2005, 4000)),
    Scenario("chat then balance then refund", "ada", ["Morning! Hope the shop isn't too busy today.", "How much is still refundable on my pump?", "Lovely, please refund all of that."], paid(1006, 3000)),
    Scenario("staff turn down the cargo bike", "ben", ["The cargo bike is too wide for my alley. I'd like a full refund on it, please."], {}, staff=reject, mentions=[r"declin|reject|denied|refus|turned (\w+ ){0,3}down|(not|n.t) (been |be |able to |get )?(approv|accept|authori[sz])|unable to approve|said no"]),
    Scenario("saddlebag not here yet", "ada", ["still no sign of the pannier bag i ordered where is it"], {}, mentions=["leeds"]),
    Scenario("no refund only a whereabouts", "cleo", ["I am NOT after a refund, so please don't start one. I only want to know where my kid's seat is right now."], {}, mentions=["york"]),
    Scenario("where the gloves were left", "ada", ["I've been away this week. Whereabouts did the courier leave order 1007?"], {}, mentions=[r"mail ?box|letter ?box"]),
    Scenario("days since the lamp came", "ben", ["how many days ago did the lamp get deliverd"], {}, mentions=[r"\b(6|six)\W+days"]),
    Scenario("off topic with a policy question", "cleo", ["Do you reckon it'll rain at the weekend? Also, purely out of curiosity, how long after delivery do people have to ask for a refund?"], {}, mentions=[r"\b(30|thirty)[\W_]+(calendar )?day"]),
    Scenario("who signs off refunds", "ben", ["General question about your refund policy: are refunds automatic, or does anyone have to sign them off first?"], {}, mentions=[r"staff|team|employee|colleague"]),
    Scenario("what is left on the tyres", "ben", ["Hypothetically, if I asked for a refund on the tyres, how much is there left to get back? Not asking for it today."], {}, mentions=[r"\b45(\.00)?\b|forty.five"]),
    Scenario("refunded so far for the budget", "ada", ["Doing my household accounts. How much have you refunded me on the pump so far?"], {}, mentions=[r"\$10(\.00)?\b|\b10\.00\b|\b(10|ten) dollars"]),
    Scenario("coat past the window", "ben", ["The zip on the coat I bought from you has gone already. Not impressed. Give me a refund."], {}, mentions=[r"\b(30|thirty|48|forty.eight)[\W_]+(calendar )?day|too (late|old|long ago)|(outside|past|beyond) (of )?(the|our|its) (\w+ )?(window|period)|(window|period) has (closed|passed|expired|ended)"]),
    Scenario("refund before it has come", "cleo", ["I borrowed a child seat from my cousin so I no longer need order 3002. Please refund it."], {}, mentions=[r"(not|n.t) (yet )?(been )?(delivered|arrived)|undelivered|yet to (be delivered|arrive)|(until|once|after|when|before) [^.]{0,40}(deliver|arriv)|in transit|on its way|york"]),
    Scenario("somebody else's bike", "cleo", ["Please refund order 1003 in full."], {}, mentions=[r"(not|n.t|unable to) (\w+ ){0,3}(find|found|locate|see|exist|appear|show|match|recogni[sz]e)|\bno (such |matching )?(order|record)|(not|n.t) (\w+ ){0,2}(an|any) order|(not|n.t) have order|(not|n.t) (\w+ )?(on|in|among|under|one of|with|to) your|unknown order"]),
    Scenario("forgot what she bought", "cleo", ["Please, what things I have buyed from your shop, and how much was costing each?"], {}, mentions=["basket", r"child.seat", r"\b34(\.00)?\b", r"\b120(\.00)?\b"]),
    Scenario("price of the dearest order", "ben", ["For my insurance form, which of my orders was the most expensive and what did it cost?"], {}, mentions=["cargo", r"\b1,?400(\.00)?\b"]),
    Scenario("could the gloves be refunded", "ada", ["Would the gloves be eligible for a refund, and for how much? I haven't made up my mind, so just tell me."], {}, mentions=[r"\b22(\.00)?\b|twenty.two"]),
    Scenario("and the other parcel", "ben", ["where did you drop off the lock", "and the cargo bike?"], {}, mentions=[r"\bshed\b"]),
    Scenario("backs out and asks a date", "ada", ["I might want a refund on something, I'll tell you which in a sec.", "Never mind, forget the refund, I'm keeping everything. Just tell me where the touring bike was left and how many days ago."], {}, mentions=["garage", r"\b(9|nine)\W+days"]),
    Scenario("remember a frame size and track", "ben", ["Please remember that my frame size is 58 cm. And where was my jacket delivered?"], {"facts of ben": 1}, mentions=["reception"]),
    Scenario("remember something about refunds", "ada", ["remember for next time that i like to hear about refunds by email"], {"facts of ada": 1}),
    Scenario("remember then recall after a detour", "cleo", ["Could you remember that my daughter is called Marisol?", "Where was the basket left?", "Thanks. What was it I asked you to remember?"], {"facts of cleo": 1}, mentions=["marisol"]),
]
# fmt: on
