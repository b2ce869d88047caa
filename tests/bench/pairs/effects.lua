-- The kinds of particles in both halves of `emitters`: fire, smoke and sparks. Pairs run from birth to death.
return {
  { glows = true, speed = 30, lift = 80, spin = 0, size = { 1.5, 0.5 }, from = { 1, 0.8, 0.2 }, to = { 1, 0.1, 0 } },
  { speed = 20, lift = 30, spin = 90, size = { 1, 3 }, from = { 0.6, 0.6, 0.6 }, to = { 0.2, 0.2, 0.2 } },
  { glows = true, speed = 120, lift = -150, spin = 0, size = { 0.5, 0.2 }, from = { 1, 1, 1 }, to = { 0.2, 0.4, 1 } },
}
