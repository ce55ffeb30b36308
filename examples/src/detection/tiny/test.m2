S My sister paint lighthouses .
A 2 3|||R:VERB:SVA|||paints|||REQUIRED|||-NONE-|||0

S She has studio near the pier .
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0

S Tourists watch her while she works .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S We arrived to the campsite after dark .
A 2 3|||R:PREP|||at|||REQUIRED|||-NONE-|||0

S Nobody knew how put up the tent , so we slept in the car until a farmer knocked on the window .
A 3 3|||M:VERB:FORM|||to|||REQUIRED|||-NONE-|||0

S The morning was bright .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The chess club meet above a bakery .
A 3 4|||R:VERB:SVA|||meets|||REQUIRED|||-NONE-|||0

S When I lose I buy a bun .
A 3 3|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0

S I have eaten many buns this year .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Although the path was steep and the fog was so thick that we could hardly see our own boots , my father insist that we would reach summit before lunch , and he was right .
A 22 23|||R:VERB:TENSE|||insisted|||REQUIRED|||-NONE-|||0
A 27 27|||M:DET|||the|||REQUIRED|||-NONE-|||0

S I took two photo of a goat .
A 3 4|||R:NOUN:NUM|||photos|||REQUIRED|||-NONE-|||0

S Then we walked down again .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
