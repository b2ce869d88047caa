-- Random choices that no call under test can disturb.
local chance = {}

local MODULUS = 2 ^ 31 - 1
local state = 1

function chance.fraction()
  state = state * 48271 % MODULUS
  return state / MODULUS
end

function chance.seed(seed)
  state = seed * 7919 % (MODULUS - 1) + 1
  for _ = 1, 5 do chance.fraction() end
end

function chance.of(share) return chance.fraction() < share end
function chance.between(low, high) return low + math.floor(chance.fraction() * (high - low + 1)) end
function chance.pick(list) return list[chance.between(1, #list)] end

function chance.shuffled(list)
  local copy = {}
  for index, item in ipairs(list) do
    local place = chance.between(1, index)
    copy[index] = copy[place]
    copy[place] = item
  end
  return copy
end

return chance
