S My cousin collect maps of islands .
A 2 3|||R:VERB:SVA|||collects|||REQUIRED|||-NONE-|||0

S She is patient person .
A 2 2|||M:DET|||a|||REQUIRED|||-NONE-|||0

S The oldest one hangs above her bed .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S We waited the tram in the snow .
A 2 2|||M:PREP|||for|||REQUIRED|||-NONE-|||0

S Two child were selling chestnuts .
A 1 2|||R:NOUN:NUM|||children|||REQUIRED|||-NONE-|||0

S I bought some because my hands were cold .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The museum have a room full of clocks .
A 2 3|||R:VERB:SVA|||has|||REQUIRED|||-NONE-|||0

S At noon they all ring together .
A 2 2|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0

S The guard wears earplugs .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Last winter I learn to skate .
A 3 4|||R:VERB:TENSE|||learned|||REQUIRED|||-NONE-|||0

S I tried stop and hit a fence .
A 2 2|||M:VERB:FORM|||to|||REQUIRED|||-NONE-|||0

S My knees remember it well .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our cat sleeps at the laundry basket .
A 3 4|||R:PREP|||in|||REQUIRED|||-NONE-|||0

S is impossible to move her .
A 0 0|||M:PRON|||It|||REQUIRED|||-NONE-|||0

S She purrs when the dryer starts .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S I want to become beekeeper .
A 4 4|||M:DET|||a|||REQUIRED|||-NONE-|||0

S Bees is calmer than people think .
A 1 2|||R:VERB:SVA|||are|||REQUIRED|||-NONE-|||0

S My grandmother gave me her veil .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The bridge was builded by monks .
A 3 4|||R:VERB:INFL|||built|||REQUIRED|||-NONE-|||0

S Everything depends the height of the river .
A 2 2|||M:PREP|||on|||REQUIRED|||-NONE-|||0

S Carts still cross it in summer .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S I lost my umbrela at the market .
A 3 4|||R:SPELL|||umbrella|||REQUIRED|||-NONE-|||0

S Luckily a fishmonger found it .
A 1 1|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0

S It smells of herring now .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
