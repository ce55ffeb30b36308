S My uncle repair bicycles in small shed .
A 2 3|||R:VERB:SVA|||repairs|||REQUIRED|||-NONE-|||0
A 5 5|||M:DET|||a|||REQUIRED|||-NONE-|||0

S He says that the work are never boring .
A 5 6|||R:VERB:SVA|||is|||REQUIRED|||-NONE-|||0

S Last spring he teached me how to mend a tyre .
A 3 4|||R:VERB:INFL|||taught|||REQUIRED|||-NONE-|||0

S I keep my tools in a green box .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S We planted tomatos behind the kitchen .
A 2 3|||R:SPELL|||tomatoes|||REQUIRED|||-NONE-|||0

S When the rain stopped the snails came out .
A 4 4|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0

S The garden is bigger then it looks .
A 4 5|||R:SPELL|||than|||REQUIRED|||-NONE-|||0

S Nobody waters the beans on Sundays .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our ferry left the harbour in six .
A 5 6|||R:PREP|||at|||REQUIRED|||-NONE-|||0

S I listened the engine all night .
A 2 2|||M:PREP|||to|||REQUIRED|||-NONE-|||0

S The captain , who wore a yellow coat , waved at us .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S There was many gull above the deck .
A 1 2|||R:VERB:SVA|||were|||REQUIRED|||-NONE-|||0
A 3 4|||R:NOUN:NUM|||gulls|||REQUIRED|||-NONE-|||0

S library in my village opens twice a week .
A 0 0|||M:DET|||The|||REQUIRED|||-NONE-|||0

S I borrowed three book about volcanoes .
A 3 4|||R:NOUN:NUM|||books|||REQUIRED|||-NONE-|||0

S If I will finish them , I will ask for more .
A 2 3|||U:VERB:TENSE||||||REQUIRED|||-NONE-|||0

S The librarian knows every reader by name .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S My neighbour is astronomer .
A 3 3|||M:DET|||an|||REQUIRED|||-NONE-|||0

S She explained me why the moon change its shape .
A 2 2|||M:PREP|||to|||REQUIRED|||-NONE-|||0
A 6 7|||R:VERB:SVA|||changes|||REQUIRED|||-NONE-|||0

S We discussed about comets until midnight .
A 2 3|||U:PREP||||||REQUIRED|||-NONE-|||0

S Her telescope stands on the roof .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Yesterday I bake my first loaf .
A 2 3|||R:VERB:TENSE|||baked|||REQUIRED|||-NONE-|||0

S was as hard as a brick .
A 0 0|||M:PRON|||It|||REQUIRED|||-NONE-|||0

S I think that I used too many flour .
A 6 7|||R:ADJ|||much|||REQUIRED|||-NONE-|||0

S The ducks in the park did not complain .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S Our choir practise in an old mill .
A 2 3|||R:VERB:SVA|||practises|||REQUIRED|||-NONE-|||0

S I am looking forward to sing at the harvest fair .
A 5 6|||R:VERB:FORM|||singing|||REQUIRED|||-NONE-|||0

S However my voice is rather weak .
A 1 1|||M:PUNCT|||,|||REQUIRED|||-NONE-|||0

S The conductor gives us warm tea before we begin .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0

S The night train was more colder than the platform .
A 4 5|||U:ADV||||||REQUIRED|||-NONE-|||0

S I wanted sleep , but a parrot kept talking .
A 2 2|||M:VERB:FORM|||to|||REQUIRED|||-NONE-|||0

S Its owner apologised of the noise .
A 3 4|||R:PREP|||for|||REQUIRED|||-NONE-|||0

S We reached the coast at dawn .
A -1 -1|||noop|||-NONE-|||REQUIRED|||-NONE-|||0
